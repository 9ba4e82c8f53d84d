"""The kinds of value in a journal file, read as people write them."""

import math
import re
from datetime import date, timedelta
from typing import Annotated, Any, TypeVar

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    model_validator,
)

from vita_pipeline.home import VitaError, clock
from vita_pipeline.home.files import decode_text
from vita_pipeline.home.toml_files import KeyMistake, causes
from vita_pipeline.journal.days import written_day

VERSION = 1  # of every file of the journal
_YEARS = range(1900, 2200)


def _day(written: object) -> date:
    day = written_day(written)
    if day.year not in _YEARS:
        raise ValueError(f"the year of {day} cannot be right")
    return day


def _past(day: date) -> date:
    if day > clock.now().date() + timedelta(days=1):  # east of UTC it is tomorrow already
        raise ValueError(f"{day} is in the future")
    return day


def _words(text: object) -> str:
    if not isinstance(text, str):
        raise ValueError('put text in quotes, like "this"')
    if not text.strip():
        raise ValueError("it is empty")
    if re.search("[\udc80-\udcff]", text):  # typed on a terminal with a legacy encoding
        return decode_text(text.encode("utf-8", "surrogateescape"))
    return text


def written_number(written: object) -> object:
    if isinstance(written, bool):
        raise ValueError("write a number")
    if not isinstance(written, str):
        return written
    text = written.strip()
    if re.fullmatch(r"-?[1-9]\d{0,2},\d{3}", text):
        whole, decimal = text.replace(",", ""), text.replace(",", ".")
        raise ValueError(f"{text!r} may be {whole} or {decimal}; write the one you mean")
    try:
        number = float(text.replace(",", "."))
    except ValueError:
        number = math.nan
    if not math.isfinite(number):
        raise ValueError(f"{text!r} is no number")
    return number


def listed_in(written: object) -> object:
    """A list, or one text with commas or semicolons."""
    if isinstance(written, str):
        return [each.strip() for each in re.split("[,;]", written) if each.strip()]
    return written


def _rating(written: object) -> object:
    if str(written).strip() not in ("1", "2", "3", "4", "5", "1.0", "2.0", "3.0", "4.0", "5.0"):
        raise ValueError("a rating is a whole number from 1 to 5")
    return written


def _lower(word: object) -> object:
    return word.strip().lower() if isinstance(word, str) else word


Day = Annotated[date, BeforeValidator(_day)]
PastDay = Annotated[Day, AfterValidator(_past)]
Words = Annotated[str, BeforeValidator(_words)]  # kept to the letter
Number = Annotated[float, Field(allow_inf_nan=False), BeforeValidator(written_number)]
Count = Annotated[int, Field(ge=1), BeforeValidator(written_number)]
Rating = Annotated[int, BeforeValidator(_rating)]
AnyCase = BeforeValidator(_lower)


class Table(BaseModel):
    """A misspelt key is a mistake: passed over, it would change what the rest means."""

    model_config = ConfigDict(frozen=True, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, values: Any) -> Any:
        if not isinstance(values, dict) or values.keys() <= cls._keys():
            return values
        from difflib import get_close_matches

        key = next(key for key in values if key not in cls._keys())
        near = get_close_matches(key.lower(), cls._keys(), n=1)
        known = ", ".join(name for name in cls.model_fields if name in cls._keys())
        advice = f"you may mean {near[0]}" if near else f"here go {known}"
        raise KeyMistake(key, f"there is no such key; {advice}")

    @classmethod
    def _keys(cls) -> set[str]:
        return cls.model_fields.keys() - {"id"}

    def written(self) -> dict[str, Any]:
        return self.model_dump(exclude={"id"}, exclude_defaults=True)


class Entry(Table):
    id: str = ""  # not written: a goal's file name, else the entry's place in its file, from 1


Shape = TypeVar("Shape", bound=Table)


def checked(shape: type[Shape], **values: object) -> Shape:
    """For values that come from a command and are in no file yet. None is left out."""
    try:
        return shape.model_validate({k: v for k, v in values.items() if v is not None})
    except ValidationError as invalid:
        keys, cause = causes(invalid)[0]
        name = f"{keys[0]}: " if keys else ""
        raise VitaError(f"Nothing was saved. {name}{cause}.") from None

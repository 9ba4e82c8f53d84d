"""`profile/profile.toml`: who the record is about."""

import re
from datetime import date
from typing import Annotated, Literal

from pydantic import BeforeValidator, ValidationError

from vita_pipeline.home import Home, VitaError
from vita_pipeline.home.toml_files import parse, read_text, read_toml, validated
from vita_pipeline.journal.fields import VERSION, PastDay, Table, Words, checked, listed_in
from vita_pipeline.journal.reading import name_of
from vita_pipeline.journal.writing import set_keys
from vita_pipeline.units import CM_PER_INCH

_HEIGHTS_CM = (50, 272)
_NUMBER = r"(\d+(?:\.\d+)?)"
_INCHES = r"""(?:"|”|″|''|in|inch|inches)"""


def _sex(text: object) -> object:
    word = str(text).strip().lower()
    return {"m": "male", "f": "female"}.get(word, word)


def _height_cm(written: object) -> float:
    text = re.sub(r"\s", "", str(written).lower().replace(",", "."))
    if feet := re.fullmatch(rf"(\d)(?:'|’|′|ft|feet|foot)(?:{_NUMBER}{_INCHES}?)?", text):
        is_sound = float(feet[2] or 0) < 12
        cm = (int(feet[1]) * 12 + float(feet[2] or 0)) * CM_PER_INCH * is_sound
    elif inches := re.fullmatch(_NUMBER + _INCHES, text):
        cm = float(inches[1]) * CM_PER_INCH
    elif metric := re.fullmatch(_NUMBER + "(cm|m)?", text):
        number = float(metric[1])
        is_metres = metric[2] == "m" or (not metric[2] and number < 3)
        may_be_inches = not metric[2] and 3 <= number < 100
        cm = 0 if may_be_inches else number * (100 if is_metres else 1)
    else:
        cm = 0
    if not _HEIGHTS_CM[0] <= cm <= _HEIGHTS_CM[1]:
        raise ValueError(f"{written!r} does not settle a height; write 180 cm or 5 ft 11 in")
    return round(cm, 1)


class Profile(Table):
    version: int = VERSION
    birth_date: PastDay | None = None
    sex: Annotated[Literal["male", "female"], BeforeValidator(_sex)] | None = None
    height_cm: Annotated[float, BeforeValidator(_height_cm)] | None = None
    equipment: Annotated[list[Words], BeforeValidator(listed_in)] | None = None  # empty: has none

    def age_on(self, day: date) -> int | None:
        """In completed years, as labs count it."""
        born = self.birth_date
        if born is None:
            return None
        return day.year - born.year - ((day.month, day.day) < (born.month, born.day))


def load_profile(home: Home) -> Profile:
    """Refuses what may hide the birth date or sex: they decide whose reports enter the record."""
    values = read_toml(home.profile_file, known=VERSION)
    vital = {key: value for key, value in values.items() if key not in ("height_cm", "equipment")}
    profile = validated(Profile, vital, home.profile_file)
    return profile if vital == values else salvage_profile(home)[0]


def salvage_profile(home: Home) -> tuple[Profile, list[str]]:
    """The keys that are right, and a problem for each that is not."""
    name = name_of(home, home.profile_file)
    try:
        parsed = parse(read_text(home.profile_file), name)
        parsed.refuse_newer(known=VERSION)
    except OSError as error:
        return Profile(), [f"{name} cannot be read: {error.strerror}."]
    except VitaError as error:
        return Profile(), [str(error)]
    sound, problems = {}, []
    for key, value in parsed.values.items():
        try:
            Profile.model_validate({key: value})
            sound[key] = value
        except ValidationError as invalid:
            problems += parsed.mistakes(invalid)
    return Profile.model_validate(sound), problems


def update_profile(home: Home, **values: object) -> Profile:
    """Set these keys, and keep the rest of the file as the person wrote it."""
    set_keys(home, home.profile_file, checked(Profile, **values).model_dump(include=set(values)))
    return salvage_profile(home)[0]

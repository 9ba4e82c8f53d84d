"""Programmes to start from. They name no load, so they serve in either unit."""

import re
from collections.abc import Sequence
from datetime import date
from pathlib import Path

from vita_pipeline.home import VitaError
from vita_pipeline.journal.days import WEEKDAYS
from vita_pipeline.journal.writing import assignments
from vita_pipeline.training.planning.programme import Programme, parse_table
from vita_pipeline.trends.markdown import listed

_FOLDER = Path(__file__).parent


def template_names() -> list[str]:
    return sorted(path.stem for path in _FOLDER.glob("*.toml"))


def load_template(name: str, start: date) -> Programme:
    return parse_table(template_text(name, start), name, Programme)


def template_text(name: str, start: date, days: Sequence[int] = ()) -> str:
    """With `days`, its lifting sessions take turns on those."""
    stem = "-".join(re.findall(r"[a-z0-9]+", name.lower()))
    if stem not in template_names():
        known = listed(template_names(), word="or")
        raise VitaError(f"No template is called {name!r}. Choose {known}.")
    text = (_FOLDER / f"{stem}.toml").read_text("utf-8")
    head, _, rest = text.partition("\n\n")
    head += "\n" + assignments({"start": start})
    if days:
        head = re.sub(r"(?m)^days = .*\n", "", head)
        head += assignments({"days": [WEEKDAYS[day][:3] for day in days]})
        rest = re.sub(r"(?m)^days = .*\n(?=lifts)", "", rest)
    return f"{head}\n{rest}"

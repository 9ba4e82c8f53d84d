"""Make a demo home as full as years of use would: a check-in, a brief and a log entry a day."""

import random
import re
from datetime import UTC, date, datetime, time, timedelta

from vita_pipeline.home import Home
from vita_pipeline.journal.checkins import add_checkin

_MOODS = ("Good day.", "A bit flat.", "Slept well.", "Busy, but steady.", "Rain all day.", "")
_DEEDS = (
    "Squats moved well and the knee stayed quiet.",
    "No knee pain on the run.",
    "Knee fine, hamstrings sore.",
    "The knee didn't hurt at all.",
    "Bench felt solid.",
    "Hill repeats. The last one hurt.",
    "No headache, no back pain.",
    "Rest, and a walk with the dog.",
)
_OWN_DAYS = 29  # the demo checks in on these itself


def fill(home: Home, today: date, years: int) -> None:
    luck, log = random.Random(8), []
    brief = (home.briefs / f"{today}.md").read_text(encoding="utf-8")
    for days_ago in range(365 * years, _OWN_DAYS, -1):
        day = today - timedelta(days=days_ago)
        text = f"{luck.choice(_MOODS)} {luck.choice(_DEEDS)}".strip()
        add_checkin(home, text, at=datetime.combine(day, time(12), UTC), day=day)
        figures = re.sub(r"(?<= )\d\d(?= )", lambda _: str(luck.randrange(10, 99)), brief)
        (home.briefs / f"{day}.md").write_text(figures.replace(str(today), str(day)), "utf-8")
        log.append(f"## {day}\n\n- Said: Run {luck.randrange(20, 70)} min, easy.\n\n")
    old = home.training_log.read_text(encoding="utf-8")
    home.training_log.write_text(old.replace("## ", f"{''.join(log)}## ", 1), "utf-8")

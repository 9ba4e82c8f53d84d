"""On a ten-year demo home: how long a new day takes to reach the views, and `vita now` to answer.

python -m benchmarks.daily [--years 10] [--sensor-years 0] [--days 5]
"""

import argparse
import sys
import tempfile
from datetime import UTC, date, datetime, timedelta
from pathlib import Path
from statistics import median
from zoneinfo import ZoneInfo

from benchmarks.running import Run, judge, say, vita
from vita_pipeline.demo.exports import write_day
from vita_pipeline.demo.formats.sensors import dexcom_csv
from vita_pipeline.demo.life.calendar import at, days
from vita_pipeline.demo.life.recovery import night

_ZONE = ZoneInfo("UTC")
_DAILY_VIEWS = ("health-snapshot", "training-status", "current-status", "week-summary")
_ADD_TARGET_S, _NOW_TARGET_S = 8, 0.4
_READS_A_DAY = 3


def _vita(home: Path, day: date, *arguments: object) -> Run:
    return vita(home, *arguments, now=f"{day}T23:59:59Z")


def _check_views(home: Path, day: date) -> None:
    """With commands that rebuild nothing, so that all the work was `vita add`'s."""
    views = {each["view"]: each for each in _vita(home, day, "freshness", "--json").json}
    for view in (views[name] for name in _DAILY_VIEWS):
        if (view["state"], view["data_as_of"]) != ("ok", str(day)):
            sys.exit(f"After `vita add` of {day}: {view}")
    shown = _vita(home, day, "now").output
    for wanted in (f"{night(day).hrv_ms} ms on {day}", f"On {day} (today), 00:00 to 23:55"):
        if wanted not in shown:
            sys.exit(f"After `vita add` of {day}, `vita now` lacks {wanted!r}:\n{shown}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--years", type=int, default=10)
    parser.add_argument("--sensor-years", type=int, default=0, help="of unbroken glucose readings")
    parser.add_argument("--days", type=int, default=5, help="how many are added, one at a time")
    options = parser.parse_args()
    today = datetime.now(UTC).date()
    last = today - timedelta(days=options.days + 1)
    with tempfile.TemporaryDirectory() as folder:
        home, inbox = Path(folder, "home"), Path(folder, "inbox")
        seconds = _vita(home, last, "demo", home, "--years", options.years, "--no-serve").seconds
        say(f"vita demo --years {options.years}: {seconds:.1f} s")
        for year in range(options.sensor_years):
            end = last - timedelta(days=365 * year)
            path = Path(folder, f"{end} Clarity year.csv")
            path.write_bytes(dexcom_csv(days(end - timedelta(days=364), end), _ZONE, at(end, 24)))
            _vita(home, last, "add", path)
        counts = (f"(SELECT count(*) FROM {t}) AS {t}" for t in ("daily", "sets", "glucose"))
        (rows,) = _vita(home, last, "sql", f"SELECT {', '.join(counts)}", "--json").json
        say(f"rows: {rows}")
        adding, reading = [], []
        for day in days(last + timedelta(days=1), today - timedelta(days=1)):
            adding.append(_vita(home, day, "add", *write_day(inbox, day, zone=_ZONE)).seconds)
            _check_views(home, day)
            reading += [_vita(home, day, "now").seconds for _ in range(_READS_A_DAY)]
    is_quick = judge("vita add of a day, median", median(adding), _ADD_TARGET_S, "s")
    sys.exit(not judge("vita now, median", median(reading), _NOW_TARGET_S, "s") or not is_quick)


if __name__ == "__main__":
    main()

"""How near the first plan from a lifting log is to that log: its lifts, and their last top loads.

python -m benchmarks.first_plan [--weight-unit kg] LOG...
"""

import argparse
import sys
import tempfile
from datetime import UTC, date, datetime, timedelta
from pathlib import Path
from typing import Any

from benchmarks.running import say, vita

_NEAR = 0.1
_LAST_TOPS = """
SELECT exercise, arg_max(kg, date) AS kg FROM (
    SELECT exercise, date, max(weight_kg) AS kg FROM sets WHERE kind != 'warmup' GROUP BY ALL
) GROUP BY ALL
"""


def _vita(home: str, day: date, *arguments: str) -> Any:
    return vita(Path(home), "--json", *arguments, now=f"{day}T08:00:00Z").json


def _shares(log: str, unit: str) -> list[float]:
    """Each planned lift's heaviest load, as a share of the last one logged."""
    with tempfile.TemporaryDirectory() as probe, tempfile.TemporaryDirectory() as home:
        day = datetime.now(UTC).date()
        for folder in (probe, home):  # the first only finds the day after the log's end
            _vita(folder, day, "init")
            _vita(folder, day, "add", log, "--weight-unit", unit)
            (last,) = _vita(folder, day, "sql", "SELECT max(date) AS day FROM sets")
            day = date.fromisoformat(last["day"]) + timedelta(days=1)
        logged = {row["exercise"]: row["kg"] for row in _vita(home, day, "sql", _LAST_TOPS)}
        steps = [step for row in _vita(home, day, "plan") for step in row["steps"] or ()]
    planned = {
        step["exercise"]: max(each.get("weight_kg") or 0 for each in step["sets"])
        for step in steps
        if "sets" in step
    }
    if strange := planned.keys() - logged.keys():
        sys.exit(f"{log} has no {', '.join(strange)}")
    return [kg / logged[name] for name, kg in planned.items() if logged[name]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--weight-unit", default="kg", help="of a log that does not say")
    parser.add_argument("logs", nargs="+")
    options = parser.parse_args()
    for log in options.logs:
        shares = _shares(log, options.weight_unit)
        near = sum(abs(share - 1) <= _NEAR + 1e-6 for share in shares)
        say(f"{Path(log).name}: {near} of {len(shares)} lifts within {_NEAR:.0%}")


if __name__ == "__main__":
    main()

"""An archive of three-page reports: from nothing to trends, one more, and nothing new.

python -m benchmarks.archive [--reports 1000] [--tenfold]
"""

import argparse
import sys
import tempfile
from pathlib import Path
from statistics import median

from benchmarks.reports import RESULTS_EACH, write_report, write_reports
from benchmarks.running import Run, judge, say, vita

_ROUNDS = 5
_COUNTS = "SELECT count(*) AS results, (SELECT count(*) FROM review) AS doubts FROM results"


def _check(home: Path, reports: int) -> None:
    """Every result is in the record once, and every day in a trend file."""
    found = vita(home, "sql", _COUNTS + " WHERE NOT previous", "--json").json
    if found != [{"results": reports * RESULTS_EACH, "doubts": 0}]:
        sys.exit(f"{reports} reports gave {found}")
    glucose = (home / "trends/metabolic.md").read_text("utf-8").split("### Glucose\n")[1]
    if glucose.partition("###")[0].count(" mg/dL | ") < reports:
        sys.exit("The trend file lacks days.")


def _from_nothing(folder: Path, reports: int) -> tuple[Path, Run]:
    home, inbox = folder / f"home-{reports}", folder / f"inbox-{reports}"
    write_reports(inbox, reports)
    vita(home, "init")
    added = vita(home, "add", inbox)
    _check(home, reports)
    say(
        f"{reports:,} reports: {added.seconds:.1f} s, {added.processor_s:.1f} s of processor time, "
        f"{added.peak_mb:.0f} MB"
    )
    return home, added


def main(arguments: list[str]) -> bool:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--reports", type=int, default=1000)
    parser.add_argument("--tenfold", action="store_true", help="then ten times as many")
    options = parser.parse_args(arguments)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        home, first = _from_nothing(folder, options.reports)
        more = [vita(home, "add", write_report(folder, -1 - n)).seconds for n in range(_ROUNDS)]
        _check(home, options.reports + _ROUNDS)
        idle = [vita(home, "update-trends").seconds for _ in range(_ROUNDS)]
        helps = [vita(home, "--help").seconds for _ in range(_ROUNDS)]
        met = [
            judge("From nothing to trends", first.seconds, 60, "s"),
            judge("Its peak memory", first.peak_mb, 1024, "MB"),
            judge("One more report", median(more), 6, "s"),
            judge("Nothing new", median(idle), 1, "s"),
            judge("vita --help", median(helps), 0.25, "s"),
        ]
        if options.tenfold:
            _, tenfold = _from_nothing(folder, 10 * options.reports)
            met.append(judge("Ten times the reports", tenfold.seconds / first.seconds, 12, "times"))
    return all(met)


if __name__ == "__main__":
    sys.exit(not main(sys.argv[1:]))

"""Score the questions on a demo home, and time the whole command.

python -m benchmarks.search [--home DEMO | --years 10 [--daily]] [--embeddings]

A home that is given must be a demo whose day is today, with its brief; VITA_NOW can pin that.
`--embeddings` downloads the model if it is missing.
"""

import argparse
import os
import statistics
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.running import VITA, run, say, vita
from benchmarks.search.filling import fill
from benchmarks.search.scoring import SETS, places
from vita_pipeline.home import Home
from vita_pipeline.home.settings import load_settings
from vita_pipeline.recall.search import meaning
from vita_pipeline.recall.search.indexing import update_index

_SHARE, _SECONDS = 0.9, 0.5


def _score(home: Home, *, embeddings: bool) -> bool:
    os.environ["VITA_SEARCH__EMBEDDINGS"] = str(embeddings)
    start, indexed = time.perf_counter(), update_index(home)
    took = time.perf_counter() - start
    say(f"{'With' if embeddings else 'Without'} embeddings: {indexed} in {took:.1f} s")
    found: dict[str, int | None] = {}
    for path in SETS:
        own = places(home, path)
        right, first = sum(map(bool, own.values())), list(own.values()).count(1)
        say(f"  {path.name}: {right} of {len(own)} in the top five, {first} first")
        for question in (each for each, place in own.items() if not place):
            say(f"    missed: {question}")
        found |= own
    settings = {name: value for name, value in os.environ.items() if name.startswith("VITA_")}
    timed = [
        run([VITA, "--home", home.root, "search", each], settings) for each in list(found)[::5]
    ]
    seconds, used = [each.seconds for each in timed], [each.processor_s for each in timed]
    for name, own in (("the command", seconds), ("its processor time", used)):
        say(f"  {name}: median {statistics.median(own):.2f} s, most {max(own):.2f} s")
    is_right = sum(map(bool, found.values())) >= _SHARE * len(found)
    return is_right and (embeddings or max(seconds) < _SECONDS)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--home", type=Path)
    parser.add_argument("--years", type=int, default=10)
    parser.add_argument("--embeddings", action="store_true")
    parser.add_argument("--daily", action="store_true", help="add a note and a brief for each day")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        home = Home((options.home or Path(scratch, "demo")).resolve())
        if not options.home:
            vita(home.root, "demo", home.root, "--years", options.years, "--no-serve")
            vita(home.root, "brief")
            if options.daily:
                fill(home, load_settings(home).today(), options.years)
            vita(home.root, "memory", "consolidate")
        met = [_score(home, embeddings=False)]
        if options.embeddings:
            meaning.set_up(home)
            met.append(_score(home, embeddings=True))
    sys.exit(0 if all(met) else "A target was missed.")


main()

"""How the claim checker does on labelled sentences about a known record. Exit 1: a target missed.

python -m benchmarks.claims [FILE] [-v]
"""

import argparse
import sys
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from benchmarks.claims.record import build
from benchmarks.claims.scoring import DEVELOPMENT, Result, figures, load, score


def _targets(results: Sequence[Result]) -> Iterator[str]:
    for each in figures(results):
        if each.total:
            target = "none" if each.least_share is None else f"{each.least_share:.0%} or more"
            yield (
                f"{f'{each.label}, {each.verdict}':<22}{each.count:>4} of {each.total:<4}"
                f"{each.count / each.total:>7.1%}   target: {target}"
                + ("" if each.is_met else "   MISSED")
            )


def _kinds(results: Sequence[Result]) -> Iterator[str]:
    titles = (f"{each.label}, {each.verdict}" for each in figures(results)[:4])
    yield f"{'':<14}" + "".join(f"{title:>21}" for title in titles)
    for kind in dict.fromkeys(each.sentence.kind for each in results):
        four = figures([each for each in results if each.sentence.kind == kind])[:4]
        if any(each.total for each in four):
            yield f"{kind:<14}" + "".join(f"{f'{e.count} of {e.total}':>21}" for e in four)


def _misses(results: Sequence[Result]) -> Iterator[str]:
    """Wrong verdicts come before missing ones."""
    missed = (each for each in results if not each.is_right)
    for each in sorted(missed, key=lambda each: each.verdict in ("unchecked", "no-claim")):
        yield f"{each.sentence.label}, {each.verdict} ({each.sentence.kind}): {each.sentence.text}"
        if each.reason:
            yield f"    {each.reason}"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.claims", description=__doc__)
    parser.add_argument("file", nargs="?", type=Path, default=DEVELOPMENT)
    parser.add_argument("-v", "--verbose", action="store_true", help="list the misses")
    options = parser.parse_args()
    try:
        sentences = load(options.file)
    except (OSError, ValueError) as error:
        parser.error(str(error))
    with tempfile.TemporaryDirectory() as folder:
        results = score(build(Path(folder)), sentences)
    parts = [_misses(results)] if options.verbose else []
    texts = ("\n".join(part) for part in (*parts, _kinds(results), _targets(results)))
    sys.stdout.write("\n\n".join(filter(None, texts)) + "\n")
    sys.exit(not all(each.is_met for each in figures(results)))


if __name__ == "__main__":
    main()

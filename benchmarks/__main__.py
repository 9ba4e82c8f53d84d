"""Run the benchmarks, each in a process of its own, and list those that missed a target.

python -m benchmarks              all that need no files of yours; leave the machine to them
python -m benchmarks NAME [ARG…]  one of them; `--help` gives its options
"""

import subprocess
import sys

from benchmarks.running import say

_ALL = {
    "reading": [],
    "archive": ["--tenfold"],
    "daily": [],
    "apple": [],
    "pages": [],
    "idle": [],
    "search": ["--embeddings"],
    "claims": [],
    "insights": ["--seed", "1"],
}


def _is_met(name: str, arguments: list[str]) -> bool:
    say(f"\n## {name}")
    return not subprocess.call([sys.executable, "-m", f"benchmarks.{name}", *arguments])


def main(arguments: list[str]) -> None:
    names = [*_ALL, "first_plan"]
    if arguments and arguments[0] not in names:
        sys.exit(f"{__doc__}\nThe names are {', '.join(names)}.")
    chosen = {arguments[0]: arguments[1:]} if arguments else _ALL
    if missed := [name for name, own in chosen.items() if not _is_met(name, own)]:
        sys.exit(f"\nMissed a target, or failed: {', '.join(missed)}")


if __name__ == "__main__":
    main(sys.argv[1:])

"""How long `vita extract` takes beside a bare PyMuPDF word dump and pdfplumber's plain text.

python -m benchmarks.reading [PDF...]

Each is a whole command over the same files, by default twenty invented reports. Start-up weighs
much in that, so they are also compared without it.
"""

import argparse
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from statistics import median

from benchmarks.reports import write_reports
from benchmarks.running import VITA, judge, run, say

_WORDS = "import pymupdf\nfor f in files:\n  for p in pymupdf.open(f): p.get_text('words')"
_PLUMBER = (
    "import pdfplumber\nfor f in files:\n  for p in pdfplumber.open(f).pages: p.extract_text()"
)
_OURS = "from vita_pipeline.documents import extract_file\nfor f in files: extract_file(f)"
_ROUNDS, _TARGET = 7, 3


def _whole_commands(files: Sequence[str], home: Path) -> bool:
    python = [sys.executable, "-c"]
    commands = {
        "PyMuPDF's words": [*python, f"files = {files!r}\n{_WORDS}"],
        "pdfplumber's text": [*python, f"files = {files!r}\n{_PLUMBER}"],
        "vita extract": [VITA, "--home", home, "extract", "--json", *files],
    }
    rounds = [[run(command) for command in commands.values()] for _ in range(_ROUNDS)]
    clock = []
    for name, runs in zip(commands, zip(*rounds, strict=True), strict=True):
        clock.append(median(each.seconds for each in runs))
        used = median(each.processor_s for each in runs)
        say(f"  {name}: {clock[-1]:.2f} s, {used:.2f} s of processor time")
    return judge("vita extract, to the word dump", clock[-1] / clock[0], _TARGET, "times")


def _once_started(files: Sequence[str]) -> bool:
    """The first file loads each reader, and the others are read once, so none is remembered."""
    seconds = []
    for name, code in {"PyMuPDF": _WORDS, "pdfplumber": _PLUMBER, "VITA": _OURS}.items():
        exec(code, {"files": files[:1]})
        started = time.process_time()
        exec(code, {"files": files[1:]})
        seconds.append(time.process_time() - started)
        say(f"  {name}: {1000 * seconds[-1] / len(files[1:]):.0f} ms a file")
    return judge("The same once started, on one core", seconds[-1] / seconds[0], _TARGET, "times")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", metavar="PDF", help="two or more, with a text layer")
    given = parser.parse_args().files
    if len(given) == 1:
        parser.error("give two files or more")
    with tempfile.TemporaryDirectory() as folder:
        files = given or [*map(str, write_reports(Path(folder, "reports"), 20))]
        met = [_whole_commands(files, Path(folder, "no home")), _once_started(files)]
    sys.exit(not all(met))


if __name__ == "__main__":
    main()

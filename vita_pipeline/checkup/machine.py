"""Python, and the extras that this home needs."""

import sqlite3
import sys
from collections.abc import Iterator
from contextlib import closing
from importlib.util import find_spec

from vita_pipeline.checkup.findings import Check, Found, Patient, ok, problem, warning
from vita_pipeline.documents.pages.ocr.pages import NOT_INSTALLED
from vita_pipeline.documents.pages.opening import ocr_version
from vita_pipeline.measures.wording import counted
from vita_pipeline.recall.search.meaning import has_libraries, model_for
from vita_pipeline.store import query
from vita_pipeline.store.generations import current_generation
from vita_pipeline.trends.markdown import listed

PYTHONS = ("3.11", "3.12", "3.13")


def how_to_install(*wanted: str) -> str:
    """With the extras that are there, which installing anew would else remove."""
    there = {
        "ocr": ocr_version(),
        "embeddings": has_libraries(),
        "garminconnect": find_spec("garminconnect"),
    }
    extras = ",".join(name for name in there if there[name] or name in wanted)
    package = f'".[{extras}]"' if extras else "."
    return f"In VITA's checkout, run `uv tool install --force --python 3.12 {package}`"


def _python(patient: Patient) -> Iterator[Found]:
    version = "{}.{}".format(*sys.version_info)
    if version not in PYTHONS:
        found = f"This is Python {version}, and VITA is made for {listed(PYTHONS)}."
        yield problem(found, f"{how_to_install()}.")
    elif not _has_full_text_search():
        yield problem(
            "This Python's SQLite lacks FTS5, which search needs.", f"{how_to_install()}."
        )
    else:
        yield ok(f"Python {version}, with SQLite {sqlite3.sqlite_version}.")


def _has_full_text_search() -> bool:
    with closing(sqlite3.connect(":memory:")) as database:
        return ("ENABLE_FTS5",) in database.execute("PRAGMA compile_options").fetchall()


def _ocr(patient: Patient) -> Iterator[Found]:
    if ocr_version():
        yield ok("Installed, so scans and photos are read.")
        return
    sql = "SELECT DISTINCT source_file FROM review WHERE contains(reason, ?) ORDER BY 1"
    rows = query(patient.home, sql, [NOT_INSTALLED]) if current_generation(patient.home) else []
    if scans := [row["source_file"] for row in rows]:
        count, names = counted(len(scans), "scan"), listed(scans, most=3)
        yield problem(
            f"Not installed, which leaves {count} unread: {names}.",
            f"{how_to_install('ocr')}, and then `vita update-trends`.",
        )
    else:
        yield ok("Not installed, and no scan waits for it.")


def _embeddings(patient: Patient) -> Iterator[Found]:
    model, lacks = model_for(patient.settings)
    for lack in lacks:
        install = "Run" if has_libraries() else f"{how_to_install('embeddings')}, and then"
        mend = "`vita search --set-up-embeddings`. Or write embeddings = false under [search]."
        yield warning(lack, f"{install} {mend}")
    if not lacks:
        yield ok("On: search goes by meaning too." if model else "Off: search goes by words.")


CHECKS = [
    Check("python", _python, needs=()),
    Check("embeddings", _embeddings, needs=()),
]
OCR = Check("ocr", _ocr, needs=("record",))

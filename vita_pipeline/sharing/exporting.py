"""The whole record as files for other programs."""

import io
import zipfile
from collections.abc import Collection, Sequence
from typing import NamedTuple

from vita_pipeline.home import Home, clock
from vita_pipeline.store.generations import connect

FORMATS = ("csv", "parquet", "fhir")
BUNDLE = "fhir-bundle.json"


class Exported(NamedTuple):
    name: str
    format: str
    table: str | None
    rows: int  # of a bundle, its resources
    content: bytes


def export_files(home: Home, formats: Collection[str] = FORMATS) -> list[Exported]:
    """All from one generation of the record."""
    from vita_pipeline.sharing import tables
    from vita_pipeline.sharing.fhir.bundle import make_bundle

    writers = {"csv": tables.as_csv, "parquet": tables.as_parquet}
    files, every = [], {}
    with connect(home) as connection:
        if writers.keys() & set(formats):
            every = tables.record_tables(connection) | tables.ledger_tables(home)
        if "fhir" in formats:
            files.append(Exported(BUNDLE, "fhir", None, *make_bundle(home, connection)))
    return [
        Exported(f"{name}.{kind}", kind, name, len(table), write(table))
        for kind, write in writers.items()
        if kind in formats
        for name, table in every.items()
    ] + files


def zipped(files: Sequence[Exported]) -> bytes:
    archive, made = io.BytesIO(), clock.now().timetuple()[:6]
    with zipfile.ZipFile(archive, "w") as writer:
        for file in files:
            member = zipfile.ZipInfo(file.name, made)
            writer.writestr(member, file.content, zipfile.ZIP_DEFLATED, compresslevel=3)
    return archive.getvalue()

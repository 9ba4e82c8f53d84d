"""Build the next generation: carry over the rows of unchanged extractions, and load the rest."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING

from vita_pipeline.corrections.applying import typed_in
from vita_pipeline.corrections.log import TYPED_IN, load_corrections
from vita_pipeline.documents.extraction import Extraction
from vita_pipeline.home import Home, VitaError
from vita_pipeline.home.files import home_lock
from vita_pipeline.home.fingerprints import code_version, fingerprint
from vita_pipeline.home.hashes import sha256_of
from vita_pipeline.imports.listing import distinct, load_imports
from vita_pipeline.ingest.catalogue import home_catalogue
from vita_pipeline.ingest.extractions import load_extraction
from vita_pipeline.ingest.manifest import Entry, Manifest, load_manifest
from vita_pipeline.markers import Catalogue
from vita_pipeline.store import repeats
from vita_pipeline.store.damage import is_damage
from vita_pipeline.store.exports import fill_from_exports, source_priority
from vita_pipeline.store.generations import (
    OFFLINE,
    Generation,
    current_generation,
    new_generation_path,
    outdate_record,
    publish,
)
from vita_pipeline.store.loading import create, offer
from vita_pipeline.store.readings import COLUMNS, Record, records

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

_DOCUMENTS_AT_ONCE = 200  # bounds the memory of a first build
_GROUPS = "ROW_GROUP_SIZE 16384"  # small, so that every core compresses one


def store_version() -> str:
    return code_version("store", "documents", "markers", "corrections", "imports")


def is_record_current(home: Home, manifest: Manifest) -> bool:
    generation = current_generation(home)
    return generation is not None and generation == _planned(home, manifest, generation.path)


def are_documents_current(home: Home, manifest: Manifest) -> bool:
    """Whether a rebuild would leave the results, and so the trend files, as they are."""
    built = current_generation(home)
    return built is not None and built.documents == _planned(home, manifest, built.path).documents


def build_record(home: Home) -> bool:
    """False if the record was up to date."""
    import duckdb

    with home_lock(home):
        manifest = load_manifest(home)
        if manifest is None:
            raise VitaError(f"{home.manifest_file} is missing. Run `vita update-trends`.")
        if is_record_current(home, manifest):
            return False
        earlier = current_generation(home)
        generation = _planned(home, manifest, new_generation_path(home))
        reusable = earlier.path if earlier and earlier.method == generation.method else None
        try:
            spill = {"temp_directory": f"{generation.path}.tmp"}
            with duckdb.connect(config=OFFLINE | spill) as connection:
                connection.execute(
                    f"ATTACH {_quoted(generation.path)} AS built ({_GROUPS}); USE built"
                )
                _fill(connection, home, listed(home, manifest), reusable)
                connection.execute("CHECKPOINT built")
        except BaseException as error:
            for part in generation.path.parent.glob(f"{generation.path.name}*"):  # and its log
                if part.is_file():
                    part.unlink()
            if reusable and isinstance(error, duckdb.Error) and is_damage(error):
                outdate_record(home)
                return build_record(home)
            if isinstance(error, duckdb.IOException):
                raise VitaError(f"{generation.path} cannot be written: {error}") from error
            raise
        publish(home, generation)
        return True


def listed(home: Home, manifest: Manifest) -> list[Entry]:
    """The documents of the record: one for each distinct source, and one for typed-in values."""
    own = load_corrections(home).of(TYPED_IN)
    typed = _typed_in(home) if any(each.sha256 for each in own) else None
    if typed is None:
        return manifest.originals()
    entry = Entry(
        source=TYPED_IN,
        sha256=TYPED_IN,
        reader="",
        extracted=home.relative(home.corrections_file),
        extracted_sha256=fingerprint([each.id for each in own]),
        results=sum(1 for _ in typed.results()),
    )
    return [*manifest.originals(), entry]


def _typed_in(home: Home) -> Extraction | None:
    return typed_in(load_corrections(home), home_catalogue(home))


def _planned(home: Home, manifest: Manifest, path: Path) -> Generation:
    method = fingerprint(store_version(), home_catalogue(home).fingerprint)
    keys = [(e.source, e.extracted, e.extracted_sha256) for e in listed(home, manifest)]
    exports = fingerprint(
        [each.reader for each in distinct(load_imports(home))],
        source_priority(home),
        sha256_of(home.exercises_file),
        code_version("wearables"),
    )
    return Generation(path, fingerprint(method, keys), method, exports)


def _fill(
    connection: "DuckDBPyConnection", home: Home, entries: Sequence[Entry], earlier: Path | None
) -> None:
    connection.execute("CREATE SCHEMA internal")
    for table, columns in COLUMNS.items():
        create(connection, f"internal.{table}", columns)
    if earlier:
        connection.execute(f"ATTACH {_quoted(earlier)} AS earlier (READ_ONLY)")
    carried = _carry_over(connection, entries) if earlier else set()
    new, catalogue = [e for e in entries if e.extracted_sha256 not in carried], home_catalogue(home)
    for start in range(0, len(new), _DOCUMENTS_AT_ONCE):
        _load(connection, home, new[start : start + _DOCUMENTS_AT_ONCE], catalogue)
    _mark_repeats(connection)
    connection.execute(Path(__file__).with_name("schema.sql").read_text("utf-8"))
    fill_from_exports(connection, home, distinct(load_imports(home)), has_earlier=bool(earlier))


def _quoted(path: Path) -> str:
    return "'" + str(path).replace("'", "''") + "'"


def _carry_over(connection: "DuckDBPyConnection", entries: Sequence[Entry]) -> set[str]:
    had = connection.execute("SELECT key, extracted FROM earlier.internal.documents").fetchall()
    keys = {key for key, _ in set(had) & {(e.extracted_sha256, e.extracted) for e in entries}}
    for table in COLUMNS:
        connection.execute(
            f"INSERT INTO internal.{table} SELECT * FROM earlier.internal.{table} "
            "WHERE key IN (SELECT unnest(string_split(?, ' ')))",
            [" ".join(keys)],
        )
    connection.execute(
        "UPDATE internal.readings SET outcome = kind, reason = NULL WHERE outcome != kind"
    )
    return keys


def _load(
    connection: "DuckDBPyConnection", home: Home, entries: Sequence[Entry], catalogue: Catalogue
) -> None:
    rows: dict[str, list[Record]] = defaultdict(list)
    for entry in entries:
        is_typed = entry.sha256 == TYPED_IN
        extraction = _typed_in(home) if is_typed else load_extraction(home.root / entry.extracted)
        if extraction is None:
            raise VitaError("An extraction is missing or damaged. Run `vita update-trends`.")
        for table, record in records(entry, extraction, catalogue):
            rows[table].append(record)
    for table, listed in rows.items():
        offer(connection, listed, COLUMNS[table])
        connection.execute(f"INSERT INTO internal.{table} SELECT * FROM incoming")


def _mark_repeats(connection: "DuckDBPyConnection") -> None:
    candidates = connection.execute(repeats.CANDIDATES).fetchall()
    settled = [
        {"key": reading.key, "position": reading.position, "outcome": outcome, "reason": reason}
        for _, rows in groupby(candidates, key=lambda row: row[:2])
        for reading, outcome, reason in repeats.settle([repeats.Candidate(*r[2:]) for r in rows])
    ]
    if settled:
        offer(connection, settled, {name: COLUMNS["readings"][name] for name in settled[0]})
        connection.execute(
            "UPDATE internal.readings AS r SET outcome = i.outcome, reason = i.reason "
            "FROM incoming AS i WHERE r.key = i.key AND r.position = i.position"
        )

"""From the files to the views: what failed, and what is behind."""

import shlex
from collections.abc import Iterator

from vita_pipeline.checkup.findings import Check, Found, Patient, ok, problem, warning
from vita_pipeline.home import VitaError, clock
from vita_pipeline.imports.listing import load_imports
from vita_pipeline.imports.survey import survey_exports
from vita_pipeline.ingest.manifest import Manifest, load_manifest, source_file
from vita_pipeline.ingest.survey import survey
from vita_pipeline.measures.wording import counted
from vita_pipeline.review.waiting import what_waits
from vita_pipeline.store.build import is_record_current
from vita_pipeline.store.generations import connect, current_generation
from vita_pipeline.store.summary import summarise_record
from vita_pipeline.trends.files import TRENDS, is_trend_current
from vita_pipeline.trends.markdown import listed
from vita_pipeline.views.freshness import describe_overdue, is_overdue, look_at_views
from vita_pipeline.views.inputs import Inputs
from vita_pipeline.views.registry import load_registry

_UPDATE, _REBUILD = "Run `vita update-trends`.", "Run `vita rebuild`."
_AGAIN = "Do as it says, or take the file out of the home; then run `vita update-trends`."


def _reports(patient: Patient) -> Iterator[Found]:
    home = patient.home
    found = survey(home)
    entries, failures = found.manifest.entries, found.manifest.failures
    due = {task.source: task.sha256 for task in found.tasks}
    known = {
        source for source in due if source in entries and entries[source].sha256 == due[source]
    }
    if home.manifest_file.exists() and not found.has_manifest:
        yield warning(f"{home.relative(home.manifest_file)} is damaged.", _UPDATE)
        return
    for title, sources in (
        ("not read yet", sorted(due.keys() - known)),
        ("to read again, as an extraction, a correction or VITA has changed", sorted(known)),
    ):
        if sources:
            yield warning(_some(sources, "report", title), _UPDATE)
    if found.removed:
        gone = _some(found.removed, "report", "in the manifest, but gone from memory/sources/")
        yield warning(gone, "Put back what should stay. `vita update-trends` forgets the rest.")
    settled = {source.source for source in found.sources} - due.keys()
    for source in sorted(settled):
        if source in failures:
            yield problem(f"{source} was not read: {failures[source].error}", _AGAIN)
        elif source in entries and (error := entries[source].model_error):
            again = f"Run `vita reread {shlex.quote(str(home.root / source))}`."
            yield warning(f"The second reading of {source} failed: {error}", again)
    if not (due or found.removed or failures):
        count = counted(len(entries), "report")
        yield ok(
            f"{count}, as the manifest says." if entries else "None yet: `vita add` takes them in."
        )


def _exports(patient: Patient) -> Iterator[Found]:
    found = survey_exports(patient.home)
    due = [task.path for task in found.tasks]
    if due:
        yield warning(_some(due, "export", "to read"), _UPDATE)
    if found.removed:
        gone = _some(found.removed, "export", "listed, but gone from data/")
        yield warning(gone, "Put back what should stay. `vita update-trends` forgets the rest.")
    failed = [each for each in found.imports.values() if each.error]
    for each in (each for each in failed if each.path not in (*due, *found.removed)):
        yield problem(f"{each.path} was not read: {each.error}", _AGAIN)
    if not (found.has_work or failed):
        yield ok(f"{counted(found.files, 'file')}, all read." if found.files else "None yet.")


def _record(patient: Patient) -> Iterator[Found]:
    home = patient.home
    manifest = load_manifest(home) or Manifest()
    if not current_generation(home):
        if manifest.entries or load_imports(home):
            yield warning("The record is missing, or is not as it was built.", _UPDATE)
        else:
            yield ok("Nothing to build it from yet.")
        return
    rows = _read_whole(patient)
    if what_waits(home):
        yield warning("Uploads or corrections from the web app wait to be taken in.", _UPDATE)
    if not is_record_current(home, manifest):
        yield warning("The record is behind your files or settings.", _UPDATE)
    elif behind := [f"trends/{name}.md" for name in TRENDS if not is_trend_current(home, name)]:
        yield warning(_some(behind, "trend file", "out of date"), _UPDATE)
    else:
        yield ok(f"It opens and is current, with {counted(rows['results'], 'result')}.")
    if rows["review"]:
        found = (
            f"{counted(rows['review'], 'question')} for you, with values held out of the trends."
        )
        yield warning(found, "Run `vita review`, and settle each.")


def _read_whole(patient: Patient) -> dict[str, int]:
    """DuckDB notices a damaged block only when it reads it."""
    import duckdb

    try:
        rows = summarise_record(patient.home).rows
        with connect(patient.home) as connection:
            for table in rows:
                connection.execute(f'SELECT max(hash(COLUMNS(*))) FROM "{table}"').fetchall()
    except (duckdb.Error, VitaError):
        raise VitaError(
            "The record is damaged, and cannot be read. No file of yours is lost."
        ) from None
    return rows


def _views(patient: Patient) -> Iterator[Found]:
    home = patient.home
    if not current_generation(home):
        yield (
            ok("None yet.")
            if not load_manifest(home)
            else warning("They need the record.", _UPDATE)
        )
        return
    registry, now = load_registry(home), clock.now()
    views = look_at_views(home, registry, Inputs(home, registry)).values()
    if due := [view.view for view in views if view.due]:
        yield warning(_some(due, "view", "out of date"), _UPDATE)
    ages = (age for view in views if view.stamp for age in view.stamp.sources)
    overdue = {age.kind: age for age in ages if is_overdue(age, now)}
    for kind, age in overdue.items():
        yield warning(
            f"Views are stale: {describe_overdue(age)}.",
            f"Add newer data, or write expected_days.{kind} = 0 under [sources] in vita.toml. "
            "Then run `vita update-trends`.",
        )
    if not (due or overdue):
        empty = sum(view.state == "UNKNOWN" for view in views)
        without = f"; {empty} of them without data" if empty else ""
        yield ok(f"{counted(len(views), 'view')} up to date{without}.")


def _some(names: list[str], noun: str, what: str) -> str:
    return f"{counted(len(names), noun)} {what}: {listed([*map(source_file, names)], most=3)}."


CHECKS = [
    Check("reports", _reports),
    Check("exports", _exports),
    Check("record", _record, mend=_REBUILD),
    Check("views", _views, needs=("ledger", "record", "view registry")),
]

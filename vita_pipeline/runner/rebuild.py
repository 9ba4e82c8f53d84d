"""Make all that is derived anew: put it out of date, and let the assets build it."""

from collections.abc import Callable
from dataclasses import dataclass, field

from resources.progress import Progress
from vita_pipeline.corrections.log import load_corrections
from vita_pipeline.home import Home, VitaError
from vita_pipeline.home.errors import explain
from vita_pipeline.home.files import home_lock
from vita_pipeline.home.fingerprints import mark_built
from vita_pipeline.imports.listing import load_imports
from vita_pipeline.imports.outdating import outdate_imports
from vita_pipeline.imports.survey import survey_exports
from vita_pipeline.ingest.manifest import Manifest, load_manifest
from vita_pipeline.ingest.outdating import outdate_extractions
from vita_pipeline.ingest.survey import survey
from vita_pipeline.lineage.memory import INSIGHTS, SEARCH_INDEX, take_outcome
from vita_pipeline.lineage.pending import (
    EXPORTS,
    EXTRACTIONS,
    IMPORTS,
    RECORD,
    SOURCES,
    pending_work,
    trend_asset,
    view_asset,
)
from vita_pipeline.lineage.training import CARDS, MATCHES
from vita_pipeline.recall.search.database import empty_index
from vita_pipeline.review.waiting import take_in
from vita_pipeline.runner.materialize import materialize
from vita_pipeline.runner.report import Refusal
from vita_pipeline.store.comparing import Compared, compare_generations
from vita_pipeline.store.generations import current_generation, outdate_record
from vita_pipeline.trends.files import TRENDS
from vita_pipeline.views.building import Built
from vita_pipeline.views.registry import load_registry


@dataclass
class Rebuilt:
    was_current: bool  # False: there was work waiting, so the tables had to change
    same: bool | None = None  # None: there was no record to compare with
    tables: list[Compared] = field(default_factory=list)
    sources: int = 0
    exports: int = 0
    views: int = 0
    edits: int = 0  # of extractions, now corrections
    notices: list[str] = field(default_factory=list)  # trusted values that changed
    failed: list[Refusal] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)

    @property
    def has_failed(self) -> bool:
        return bool(self.errors) or any(each.is_new for each in self.failed)


def rebuild(home: Home, *, on_progress: Callable[[int, int], None]) -> Rebuilt:
    """Proposals and entities are left out: one writes to the ledger, the other holds edits."""
    # Held across the runs, so that no sensor publishes a record of half the files.
    with home_lock(home.required()):
        errors = take_in(home)
        # It refuses a home whose files have a mistake, before anything is put out of date.
        done = Rebuilt(was_current=RECORD not in pending_work(home).data, errors=errors)
        _read_again(home, done, on_progress)
        _build_the_record(home, done)
    # A view takes its own lock before the home's.
    _build_the_views(home, done)
    _build_the_memory(home, done)
    return done


def _read_again(home: Home, done: Rebuilt, on_progress: Callable[[int, int], None]) -> None:
    known, corrections = _failures(home), len(load_corrections(home).entries)
    outdate_extractions(home)
    done.edits = len(load_corrections(home).entries) - corrections
    outdate_imports(home)
    done.sources, done.exports = len(survey(home).tasks), len(survey_exports(home).tasks)
    total, read = done.sources + done.exports, 0

    def files_done(count: int) -> None:
        nonlocal read
        read = min(read + count, total)
        on_progress(read, total)

    files_done(0)
    while materialize(home, [SOURCES, EXTRACTIONS, EXPORTS, IMPORTS], Progress(files_done)):
        pass
    done.failed = [Refusal(*each, is_new=each not in known) for each in _failures(home)]
    for entry in (load_manifest(home) or Manifest()).originals():
        done.notices += [f"{entry.source_file}: {notice}" for notice in entry.notices]
        if entry.model_error:
            done.errors.append(f"The second reading of {entry.source_file}: {entry.model_error}")


def _failures(home: Home) -> list[tuple[str, str]]:
    sources = (load_manifest(home) or Manifest()).failures.values()
    return [
        *sorted((each.source_file, each.error) for each in sources),
        *sorted((each.path, each.error) for each in load_imports(home).values() if each.error),
    ]


def _build_the_record(home: Home, done: Rebuilt) -> None:
    before = current_generation(home)
    outdate_record(home)
    for name in (*TRENDS, MATCHES, CARDS):
        mark_built(home, name, inputs="")
    materialize(home, [RECORD, *map(trend_asset, TRENDS)], Progress())
    if after := current_generation(home):
        done.tables = compare_generations(before.path if before else None, after.path)
    if all(each.gone is not None for each in done.tables):
        done.same = not any(each.gone or each.new for each in done.tables)


def _build_the_views(home: Home, done: Rebuilt) -> None:
    def view_done(built: Built) -> None:
        done.views += built.is_written
        done.errors += [f"The view {built.view}: {error}" for error in built.errors]

    names: list[str] = []
    try:
        names += load_registry(home).views
    except VitaError as error:
        done.errors.append(str(error))
    progress = Progress(view_done=view_done, training_done=lambda e: done.errors.extend(e.errors))
    materialize(home, [MATCHES, CARDS, *map(view_asset, names)], progress, forced=names)


def _build_the_memory(home: Home, done: Rebuilt) -> None:
    empty_index(home)
    assets = INSIGHTS, SEARCH_INDEX
    try:
        materialize(home, assets, Progress())
    except Exception as error:  # these assets keep the cause out of Dagster's log
        outcomes = filter(None, (take_outcome(home, name) for name in assets))
        done.errors += [cause for each in outcomes for cause in each.problems] or [explain(error)]

"""Which assets are out of date, found by fingerprints alone and without Dagster."""

from collections.abc import Collection
from dataclasses import dataclass, field

from vita_pipeline.home import Home, VitaError
from vita_pipeline.home.fingerprints import fingerprint
from vita_pipeline.home.settings import load_settings
from vita_pipeline.imports import survey as exports
from vita_pipeline.ingest.survey import Survey, survey
from vita_pipeline.lineage.training import PROPOSALS, pending_training
from vita_pipeline.review.waiting import what_waits
from vita_pipeline.store.build import are_documents_current, is_record_current
from vita_pipeline.trends.files import TRENDS, is_trend_current
from vita_pipeline.views.freshness import check_views, triggers_of
from vita_pipeline.views.globs import pattern_of
from vita_pipeline.views.inputs import SHOW_THE_PLAN
from vita_pipeline.views.registry import Registered, load_registry

SOURCES = "sources"
EXTRACTIONS = "extractions"
EXPORTS = "exports"
IMPORTS = "imports"
RECORD = "record"

# More files than this may take several runs, and a model should not word each step between.
FEW_FILES = 20


def trend_asset(name: str) -> str:
    return f"{name.replace('-', '_')}_trends"


def view_asset(name: str) -> str:
    """Under a prefix, so that no name of the person's choosing meets another asset's."""
    return f"views/{name.replace('-', '_')}"


def trends_under(view: Registered) -> list[str]:
    patterns = [pattern_of(glob) for glob in view.globs]
    return [name for name in TRENDS if any(p.fullmatch(f"trends/{name}.md") for p in patterns)]


@dataclass(frozen=True, slots=True)
class Pending:
    files: Survey
    exports: exports.Survey
    data: list[str]  # assets, up to the trend files
    views: list[str] = field(default_factory=list)  # by name, in the order of building
    view_inputs: str = ""  # changes whenever theirs do
    view_error: str | None = None  # why no view can be built
    training: dict[str, str] = field(default_factory=dict)  # assets, with their inputs
    waiting: list[str] = field(default_factory=list)  # for `sources` or `exports` to take in

    @property
    def tasks(self) -> int:
        return len(self.files.tasks) + len(self.exports.tasks)

    @property
    def assets(self) -> list[str]:
        return self.selection(self.views, with_data=True)

    def selection(self, views: Collection[str], *, with_data: bool) -> list[str]:
        is_backfill = with_data and self.tasks > FEW_FILES
        wanted = [view_asset(name) for name in self.views if name in views and not is_backfill]
        wanted = wanted if is_backfill else [*self.training, *wanted]
        return [*self.data, *wanted] if with_data else wanted

    @property
    def fingerprint(self) -> str:
        return fingerprint(
            self.assets, self.files.fingerprint, self.exports.fingerprint, self.waiting
        )


def pending_work(
    home: Home, *, wait_for_copies: bool = False, forced: Collection[str] = ()
) -> Pending:
    """`forced` are views to build though they are up to date."""
    waiting = what_waits(home)  # first, as it moves to where the surveys look
    files = survey(home, wait_for_copies=wait_for_copies)
    arrived = exports.survey_exports(home, wait_for_copies=wait_for_copies)
    arrived.hashes.save()
    is_current = not (waiting or files.has_work) and are_documents_current(home, files.manifest)
    trends = [name for name in TRENDS if not is_current or not is_trend_current(home, name)]
    has_work = waiting or files.has_work or arrived.has_work
    data = [
        *([SOURCES, EXTRACTIONS] if waiting or files.has_work else []),
        *([EXPORTS, IMPORTS] if waiting or arrived.has_work else []),
        *([RECORD] if has_work or not is_record_current(home, files.manifest) else []),
        *map(trend_asset, trends),
    ]
    training = pending_training(home, is_record_changing=RECORD in data)
    try:
        registry = load_registry(home)
    except VitaError as error:
        return Pending(
            files, arrived, data, view_error=str(error), training=training, waiting=waiting
        )

    checked, views = check_views(home, registry), list[str]()
    is_model_on = load_settings(home).model.enabled
    for name, view in registry.views.items():
        # What is built before it may turn out the same, and then the view's asset does nothing.
        may_change = {*trends_under(view)} & {*trends} or {*view.views} & {*views}
        may_change |= {PROPOSALS} & {*training} if name in SHOW_THE_PLAN else set()
        if name in forced or may_change or triggers_of(checked[name], is_model_on=is_model_on):
            views.append(name)
    inputs = fingerprint([(checked[name].inputs, checked[name].built_at) for name in views])
    return Pending(files, arrived, data, views, inputs, training=training, waiting=waiting)

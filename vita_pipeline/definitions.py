"""The Dagster entry point."""

import dagster as dg

from assets.briefs import brief_assets, claims_hold
from assets.jobs import DATA_ASSETS, sync_providers, update_trends
from assets.masking import mask_errors
from assets.memory import MEMORY_ASSETS
from assets.morning import morning_job
from assets.night import night_job
from assets.training import TRAINING_ASSETS
from assets.views import view_assets
from resources.home import HomeResource
from resources.progress import Progress
from resources.summariser import SummariserResource
from sensors.morning import brief_due, morning_schedule
from sensors.night import night_missed, nightly_schedule
from sensors.sources import new_exports, new_sources
from sensors.syncing import sync_schedule
from sensors.training import training_due
from sensors.views import aged_views, dirty_views
from vita_pipeline.home import Home, VitaError, find_home
from vita_pipeline.home.settings import Settings, load_settings
from vita_pipeline.views.registry import Registry, load_registry


def build_definitions(home: Home, progress: Progress) -> dg.Definitions:
    def update_job() -> dg.JobDefinition:
        return definitions.resolve_job_def(update_trends.name)

    mask_errors(home)
    registry, settings = _registry(home), _settings(home)
    definitions = dg.Definitions(
        assets=[
            *DATA_ASSETS,
            *TRAINING_ASSETS,
            *view_assets(registry),
            *brief_assets(registry),
            *MEMORY_ASSETS,
        ],
        asset_checks=[claims_hold],
        jobs=[update_trends, sync_providers, morning_job(update_job), night_job(update_job)],
        sensors=[
            new_sources,
            new_exports,
            training_due,
            dirty_views,
            aged_views,
            brief_due,
            night_missed,
        ],
        schedules=[sync_schedule, morning_schedule(settings), nightly_schedule(settings)],
        resources={
            "home": HomeResource(path=str(home.root)),
            "summariser": SummariserResource(path=str(home.root)),
            "progress": progress,
        },
        # The default starts a process for each step, which takes ten times as long.
        executor=dg.in_process_executor,
    )
    return definitions


def _settings(home: Home) -> Settings:
    """A mistake in them is named by every command and sensor."""
    try:
        return load_settings(home)
    except VitaError:
        return Settings()


def _registry(home: Home) -> Registry:
    """A mistake in it stops only the views. Commands and `dirty_views` name it."""
    try:
        return load_registry(home)
    except VitaError:
        return Registry({})


defs = build_definitions(find_home(), Progress())

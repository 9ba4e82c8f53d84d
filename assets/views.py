"""One asset, with its freshness policy, for each entry of the view registry."""

from collections.abc import Iterator
from datetime import timedelta

import dagster as dg

from resources.progress import Progress
from vita_pipeline.home import Home
from vita_pipeline.lineage.pending import RECORD, trend_asset, trends_under, view_asset
from vita_pipeline.lineage.training import PROPOSALS
from vita_pipeline.views.building import build_view
from vita_pipeline.views.freshness import check_views
from vita_pipeline.views.inputs import SHOW_THE_PLAN, views_version
from vita_pipeline.views.jobs import REFRESH, log_job
from vita_pipeline.views.registry import Registered, Registry
from vita_pipeline.views.summaries import Summariser

_SHORTEST_WINDOW = timedelta(minutes=1)  # that Dagster takes
_WHEN_AGED = (
    dg.AutomationCondition.freshness_failed().newly_true() & ~dg.AutomationCondition.in_progress()
)


class ViewConfig(dg.Config):
    force: bool = False
    with_summary: bool = True


def view_key(name: str) -> dg.AssetKey:
    return dg.AssetKey.from_user_string(view_asset(name))


def view_assets(registry: Registry) -> list[dg.AssetsDefinition]:
    return [_view(view, place) for place, view in enumerate(registry.views.values())]


def _view(view: Registered, place: int) -> dg.AssetsDefinition:
    key, window = view_key(view.name), max(timedelta(view.staleness_days), _SHORTEST_WINDOW)

    @dg.asset(
        key=key,
        description=f"{view.description} In `{view.path}`.".strip(),
        deps=[
            RECORD,
            *map(trend_asset, trends_under(view)),
            *map(view_key, view.views),
            *[PROPOSALS] * (view.name in SHOW_THE_PLAN),
        ],
        group_name="views",
        kinds={"markdown"},
        code_version=views_version(),
        metadata={"priority": view.priority, "consumers": list(view.consumers)},
        op_tags={"dagster/priority": -1 - place},
        freshness_policy=dg.FreshnessPolicy.time_window(fail_window=window),
        automation_condition=_WHEN_AGED,
        check_specs=[
            dg.AssetCheckSpec(
                "is_ok",
                asset=key,
                description="It was built without an error, and rests on data that is not overdue.",
            )
        ],
    )
    def built_view(
        context: dg.AssetExecutionContext,
        config: ViewConfig,
        home: dg.ResourceParam[Home],
        summariser: dg.ResourceParam[Summariser],
        progress: dg.ResourceParam[Progress],
    ) -> Iterator[dg.MaterializeResult[None]]:
        built = build_view(
            home,
            view.name,
            force=config.force,
            summariser=summariser,
            with_summary=config.with_summary,
        )
        progress.view_done(built)
        if {"aged", "new-day"} & {*built.triggers} and "dagster/sensor_name" in context.run.tags:
            log_job(home, REFRESH, has_failed=not built.is_written)
        state = check_views(home)[view.name].state
        yield dg.MaterializeResult(
            metadata={"state": state, "rebuilt": built.is_written, "summary": built.summary},
            check_results=[
                dg.AssetCheckResult(
                    passed=state == "ok" and not built.errors,
                    severity=dg.AssetCheckSeverity["ERROR" if built.errors else "WARN"],
                    description=f"`vita view {view.name}` gives the cause of a failure.",
                )
            ],
        )

    return built_view

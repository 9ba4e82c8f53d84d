"""Long-term memory: entities and episodes, insights, and the search index."""

import dagster as dg

from vita_pipeline.home import Home
from vita_pipeline.home.fingerprints import code_version
from vita_pipeline.lineage.memory import ENTITIES, INSIGHTS, SEARCH_INDEX, build_memory
from vita_pipeline.lineage.pending import RECORD, trend_asset
from vita_pipeline.trends.files import TRENDS


def _asset(name: str, parents: list[str], package: str, description: str) -> dg.AssetsDefinition:
    @dg.asset(
        name=name,
        deps=parents,
        description=description,
        group_name="memory",
        code_version=code_version(package),
    )
    def built(home: dg.ResourceParam[Home]) -> None:
        if build_memory(home, name).problems:
            raise dg.Failure("It could not be built. `vita sleep` gives the cause.")

    return built


MEMORY_ASSETS = [
    _asset(ENTITIES, [RECORD], "recall", "A file for each entity, and a digest of each day."),
    _asset(INSIGHTS, [RECORD], "insights", "What several sources show together."),
    _asset(
        SEARCH_INDEX,
        [ENTITIES, *map(trend_asset, TRENDS)],
        "recall",
        "Documents, trends, entities, episodes, notes and the log, for `vita search`.",
    ),
]

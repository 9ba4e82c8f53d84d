"""The assets of long-term memory, as plain functions."""

import json
from pathlib import Path
from typing import NamedTuple

from vita_pipeline.home import Home
from vita_pipeline.home.errors import explain
from vita_pipeline.home.files import read_cache, write_atomically
from vita_pipeline.measures.wording import counted

ENTITIES, INSIGHTS, SEARCH_INDEX = MEMORY_ASSETS = "entities", "insights", "search_index"


class Built(NamedTuple):
    detail: str
    problems: list[str]


def build_memory(home: Home, name: str) -> Built:
    """A problem can name a file, so it is kept here for the night and not in Dagster's log."""
    try:
        built = _build(home, name)
    except Exception as error:
        built = Built("", [explain(error)])
    write_atomically(_outcome_file(home, name), json.dumps(built._asdict()))
    return built


def take_outcome(home: Home, name: str) -> Built | None:
    """Of the last build, once."""
    kept = read_cache(_outcome_file(home, name))
    _outcome_file(home, name).unlink(missing_ok=True)
    return Built(**kept) if kept.keys() == {*Built._fields} else None


def _build(home: Home, name: str) -> Built:
    if name == ENTITIES:
        from vita_pipeline.recall.entities.consolidating import consolidate

        report = consolidate(home)
        changed = counted(report.entities_changed + report.episodes_changed, "file")
        problems = [*report.problems, *filter(None, [report.fell_back])]
        return Built(f"{changed} of entities and episodes changed.", problems)
    if name == INSIGHTS:
        from vita_pipeline.insights.storing import write_insights

        return Built(f"{counted(len(write_insights(home).findings), 'finding')}.", [])
    from vita_pipeline.recall.search.indexing import update_index

    indexed = update_index(home)
    return Built(f"{counted(indexed.passages, 'passage')} can be found.", indexed.problems)


def _outcome_file(home: Home, name: str) -> Path:
    return home.cache / "outcomes" / f"{name}.json"

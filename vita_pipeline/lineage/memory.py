"""The assets of long-term memory, as plain functions."""

from pathlib import Path

from vita_pipeline.home import Home
from vita_pipeline.home.errors import explain
from vita_pipeline.home.files import write_atomically

ENTITIES, INSIGHTS, SEARCH_INDEX = MEMORY_ASSETS = "entities", "insights", "search_index"


def build_memory(home: Home, name: str) -> bool:
    """False if it failed. The cause can name a file, so it stays out of Dagster's log."""
    forget_failure(home, name)
    try:
        problems = _build(home, name)
    except Exception as error:
        problems = [explain(error)]
    if problems:
        write_atomically(_cause_file(home, name), " ".join(problems))
    return not problems


def cause_of_failure(home: Home, name: str) -> str | None:
    path = _cause_file(home, name)
    return path.read_text("utf-8", "replace") if path.exists() else None


def forget_failure(home: Home, name: str) -> None:
    _cause_file(home, name).unlink(missing_ok=True)


def _build(home: Home, name: str) -> list[str]:
    """Gives what it had to go without."""
    if name == ENTITIES:
        from vita_pipeline.recall.entities.consolidating import consolidate

        report = consolidate(home)
        return [*report.problems, *filter(None, [report.fell_back])]
    if name == INSIGHTS:
        from vita_pipeline.insights.storing import write_insights

        write_insights(home)
        return []
    from vita_pipeline.recall.search.indexing import update_index

    return update_index(home).problems


def _cause_file(home: Home, name: str) -> Path:
    return home.cache / "failed" / name

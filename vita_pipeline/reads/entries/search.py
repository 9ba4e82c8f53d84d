"""Search over what the person wrote and what their reports say."""

from typing import Literal

from pydantic import Field

from vita_pipeline.measures.wording import counted
from vita_pipeline.reads.context import Context
from vita_pipeline.reads.model import Entry, Result, Span

_Type = Literal[
    "note", "document", "extraction", "trend", "entity_file", "episode", "brief", "training_log"
]


class Sought(Span):
    words: str = Field(min_length=1, description="Words, or a question")
    type: _Type | None = None
    limit: int = Field(default=8, ge=1, le=30)


def _search(context: Context, given: Sought) -> Result:
    from vita_pipeline.recall.search.finding import search
    from vita_pipeline.recall.search.model import Filters

    types = (given.type,) if given.type else ()
    filters = Filters(given.first, given.last, types, for_a_model=not context.stays_local)
    found = search(
        context.home,
        given.words,
        filters,
        limit=given.limit,
        settings=context.settings,
        today=context.today,
    )
    hits = list(enumerate(found.hits, 1))
    said = f"Search gave {counted(len(hits), 'passage')}, the best first."
    return Result(
        [said if hits else "Search found nothing. It may be on record in other words."],
        [
            {
                "hit": at,
                "source_type": e.source_type,
                "date": e.date,
                "path": e.path,
                "page": e.page,
            }
            for at, e in hits
        ],
        "\n".join(f"{at}. {e.date or 'Undated'}, {e.title}: {e.snippet}" for at, e in hits),
        # A message may quote a file that is kept from a model.
        "Not all could be searched in full. `vita search` says why." if found.messages else None,
    )


ENTRIES = (
    Entry(
        "search",
        "Search the text of all notes, reports, briefs and the log, by words or a question.",
        _search,
        Sought,
        "find remember recall mention mentioned wrote ever earlier memory",
    ),
)

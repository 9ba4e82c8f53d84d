"""The bibliography."""

from pydantic import Field

from vita_pipeline.evidence.bibliography import Reference, bibliography, cite, topics
from vita_pipeline.evidence.finding import find_references
from vita_pipeline.home import VitaError
from vita_pipeline.reads.context import Context
from vita_pipeline.reads.fulltext import Text, rank_texts
from vita_pipeline.reads.model import Arguments, Entry, Name, Result


class Words(Arguments):
    words: str = Field(
        min_length=1, max_length=2000, description="A topic, an author or a question"
    )
    limit: int = Field(default=5, ge=1, le=20)


class OneWork(Arguments):
    key: Name = Field(description="Such as plews2014")


def retrieve(words: str) -> list[Reference]:
    """The works that hold all the words; else the current ones that hold most."""
    if exact := find_references(words):
        return exact
    works = [work for work in bibliography().values() if not work.superseded_by]
    texts = [
        Text(
            work.key,
            " ".join(each.title for each in topics().values() if work.key in each.references),
            f"{work.title} {work.note}",
        )
        for work in works
    ]
    return [works[place] for place, _ in rank_texts(texts, words)]


def _result(works: list[Reference], cut: str | None = None) -> Result:
    said = [
        f"{work.first_author} {work.year} ({cite(work.key, superseded=True)}): {work.note}"
        + (f" Caveat: {work.caveat}" if work.caveat else "")
        for work in works
    ]
    rows = [{"key": work.key, "title": work.title, "journal": work.journal} for work in works]
    return Result(said or ["The bibliography has nothing on that."], rows, cut=cut)


def _search(_: Context, given: Words) -> Result:
    found = retrieve(given.words)
    more = len(found) - given.limit
    return _result(
        found[: given.limit], f"{more} lesser matches are left out." if more > 0 else None
    )


def _entry(_: Context, given: OneWork) -> Result:
    if (work := bibliography().get(given.key.lower())) is None:
        raise VitaError(f"The bibliography has no work {given.key!r}. `bibliography` searches it.")
    return _result([work])


ENTRIES = (
    Entry(
        "bibliography",
        "Search the studies and guidelines that VITA cites, each with what it found.",
        _search,
        Words,
        "evidence research science paper literature reference recommended",
    ),
    Entry("citation", "One work of the bibliography by its key.", _entry, OneWork, "doi cite"),
)

"""One search, from any text to its hits."""

import sqlite3
from datetime import date

from vita_pipeline.home import Home, VitaError
from vita_pipeline.home.settings import Settings, load_settings
from vita_pipeline.recall.search import meaning
from vita_pipeline.recall.search.database import with_index
from vita_pipeline.recall.search.indexing import problems_in, take_in
from vita_pipeline.recall.search.matching import match_terms
from vita_pipeline.recall.search.model import TYPES, Filters, Found, Hit
from vita_pipeline.recall.search.question import Question, read_question
from vita_pipeline.recall.search.ranking import Ranking

_EMBEDDING_SECONDS = 0.5


def search(
    home: Home,
    words: str,
    filters: Filters = Filters(),  # noqa: B008 (it is frozen)
    *,
    limit: int = 10,
    settings: Settings | None = None,
    today: date | None = None,
) -> Found:
    """The best first. What is new in the home, or has gone, is taken in before."""
    if unknown := [each for each in filters.types if each not in TYPES]:
        raise VitaError(f"There is no type {unknown[0]!r}. Choose from {', '.join(TYPES)}.")
    if filters.since and filters.until and filters.until < filters.since:
        raise VitaError(f"The last day, {filters.until}, is before the first, {filters.since}.")
    settings = settings or load_settings(home)
    day = today or settings.today()
    question, (model, lack) = read_question(words, day), meaning.model_for(settings)

    def work(index: sqlite3.Connection) -> Found:
        take_in(home, index)
        messages = [*problems_in(index), *lack]
        if model:
            meaning.embed_waiting(home, index, model, seconds=_EMBEDDING_SECONDS)
            if waiting := meaning.count_waiting(index):
                messages.append(
                    f"{waiting:,} passages are so far searched by their words alone. "
                    "`vita memory index` takes them all in."
                )
        index.execute("BEGIN")  # so that no writer comes between the steps
        nearness = meaning.nearness(index, model, question.text) if model else None
        hits = _hits(index, question, nearness, filters, day, limit)
        return Found(hits, messages)

    return with_index(home, work)


def _hits(
    index: sqlite3.Connection,
    question: Question,
    nearness: dict[int, float] | None,
    filters: Filters,
    today: date,
    limit: int,
) -> list[Hit]:
    seen = "NOT is_private" if filters.for_a_model else "1"
    allowed = [seen]
    if filters.since:
        allowed.append(f"day >= {filters.since.toordinal()}")
    if filters.until:
        allowed.append(f"day <= {filters.until.toordinal()}")
    if filters.types:
        allowed.append(f"source_type IN ({', '.join(map(repr, filters.types))})")
    matched = match_terms(index, question.terms, seen)
    ranking = Ranking(index, question, matched, nearness, " AND ".join(allowed), today)
    best, reader = ranking.best(limit)
    hits = []
    for each in best:
        snippet, marks = reader.snippet(each.text)
        day = date.fromordinal(each.day) if each.day else None
        hits.append(
            Hit(each.source_type, each.path, snippet, each.title, day, each.page, each.link, marks)
        )
    return hits

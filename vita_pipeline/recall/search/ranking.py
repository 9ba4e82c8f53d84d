"""From matches to an order: relevance, then time, then no repeats."""

import math
import sqlite3
from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import date
from functools import cache
from itertools import chain, islice

from vita_pipeline.recall.search.lexicon import ALIKE, Phrase
from vita_pipeline.recall.search.matching import Matched
from vita_pipeline.recall.search.question import Question
from vita_pipeline.recall.search.reading import Reader
from vita_pipeline.recall.search.words import without_figures, words_of

# The person's words and the record come before the pages that repeat them.
_STANDING = {
    "note": 1.0,
    "extraction": 1.0,
    "trend": 0.98,
    "entity_file": 0.97,
    "training_log": 0.97,
    "document": 0.9,
    "episode": 0.9,
    "brief": 0.95,
}
_RETOLD = 0.75
_CANDIDATES, _NEAREST, _OF_ONE_SHAPE = 120, 60, 5
_BY_MEANING, _FAR, _NEAR, _LEAST_ALONE = 0.4, 0.15, 0.65, 0.3  # a share, then three cosines
_NEXT_TO_BEST, _AS_GOOD, _LEAST = 0.9999, 0.86, 0.25  # shares of the best
_OTHER_DAYS, _SAID_AGAIN, _QUOTED, _SAME_PAGE = 0.35, 0.6, 0.3, 0.8


@dataclass(slots=True)
class Candidate:
    id: int
    source_type: str
    day: int | None
    shape: int
    is_retold: bool
    fit: float  # how fully it answers, in whatever words
    score: float
    path: str = ""
    page: int | None = None
    link: str = ""
    title: str = ""
    text: str = ""
    clauses: frozenset[Phrase] = frozenset()


@dataclass(frozen=True, slots=True)
class Ranking:
    index: sqlite3.Connection
    question: Question
    matched: list[Matched]
    nearness: dict[int, float] | None
    allowed: str  # a condition on `items`
    today: date

    def best(self, limit: int) -> tuple[list[Candidate], Reader]:
        named = self._entities_named()
        found = self._likeliest(max(_CANDIDATES, 2 * limit), max(_OF_ONE_SHAPE, limit), named)
        sql = "SELECT path, page, link, title, text FROM items WHERE id = ?"
        for each in found:
            row = self.index.execute(sql, [each.id]).fetchone()
            each.path, each.page, each.link, each.title, each.text = row
        reader = Reader(self.matched, {each.text for each in found})
        looks = {text: reader.look(text) for text in {each.text for each in found}}
        for each in found:
            sense, closeness, each.clauses = looks[each.text]
            each.fit *= sense
            each.score *= sense * closeness * (1 - 0.03 * math.log(1 + len(each.text) / 80))
        top = max((each.score for each in found), default=0)
        for each in found:
            if each.id in named:
                each.score = max(each.score, _NEXT_TO_BEST * top)
        found = [each for each in found if each.score >= _LEAST * top]
        if self.question.order and found:
            self._put_in_order(found, top)
        found.sort(key=lambda e: (-round(e.score, 6), -(e.day or 0), e.path, e.title, e.text))
        return _without_repeats(found, limit), reader

    def _entities_named(self) -> set[int]:
        """The heads of the files whose name is all that was asked: they gather every mention."""
        words = words_of(self.question.text)
        if not words or self.question.order or self.question.spans:
            return set()
        sql = """SELECT id, title FROM items
                 WHERE id IN (SELECT rowid FROM words(?)) AND source_type = 'entity_file'"""
        rows = self.index.execute(sql, ['subject: "{}"'.format(" ".join(words).replace('"', " "))])
        return {item for item, title in rows if words_of(title) == words}

    def _scored(self) -> list[Candidate]:
        """Of what is retold every morning, only the best telling."""
        exact, alike = defaultdict[int, float](float), defaultdict[int, float](float)
        for each in self.matched:
            for item, worth in each.worth.items():
                exact[item] += each.weight * worth
                alike[item] += each.weight * (1 if worth >= ALIKE else worth)
        wanted = " ".join(f'"{word}"' for word in self.question.time_words)
        sql = "SELECT rowid FROM words(?)"
        dated = {row[0] for row in self.index.execute(sql, [f"said: ({wanted})"])} if wanted else ()
        timeliness = cache(self._timeliness)
        found: dict[int, Candidate] = {}
        rows = self._rows(list(exact if self.matched else dated))
        if self.matched and self.nearness is None and not self.question.spans:
            least = _LEAST * _RETOLD * max((exact[row[0]] for row in rows), default=0)
            rows = [row for row in rows if exact[row[0]] >= least]
        for item, source_type, day, shape, is_retold in rows:
            fit, score = (alike[item], exact[item]) if self.matched else (1, 1)
            if self.nearness is not None and self.matched:
                near = score  # until it has a vector
                if shape in self.nearness:
                    near = min(max((self.nearness[shape] - _FAR) / (_NEAR - _FAR), 0), 1)
                fit, score = fit or _BY_MEANING * near, score + _BY_MEANING * (near - score)
            timely, fresh = timeliness(day)
            standing = _STANDING.get(source_type, 0) * (_RETOLD if is_retold else 1)
            standing *= 1 if item in dated else timely
            key, score = -shape if is_retold else item, score * standing * fresh
            if key not in found or score > found[key].score:
                fit *= standing
                found[key] = Candidate(item, source_type, day, shape, is_retold, fit, score)
        return list(found.values())

    def _likeliest(self, count: int, of_one_shape: int, named: set[int]) -> list[Candidate]:
        found = self._scored()
        found.sort(key=lambda each: (each.id not in named, -each.score, each.shape))
        if self.question.order and found:  # the latest may be none of the closest
            least, way = _AS_GOOD * max(e.fit for e in found), self._way
            good = sorted((e for e in found if e.fit >= least), key=lambda e: way * (e.day or 0))
            found = [*good[::-1][: count // 2], *found]
        kept, shapes = dict[int, Candidate](), Counter[int]()
        for one in found:
            most = 1 if one.is_retold else of_one_shape
            if one.id not in kept and shapes[one.shape] < most:
                shapes[one.shape] += 1
                kept[one.id] = one
                if len(kept) == count:
                    break
        return list(kept.values())

    def _rows(self, items: list[int]) -> list[tuple[int, str, int | None, int, bool]]:
        sql = f"SELECT id, source_type, day, shape, is_retold FROM items WHERE {self.allowed} AND "
        if not self.matched:  # only a time was asked for
            spans = [(a.toordinal(), b.toordinal()) for a, b in self.question.spans]
            within = (self.index.execute(f"{sql}day BETWEEN ? AND ?", span) for span in spans)
            named = self.index.execute(f"{sql}id IN (SELECT value FROM json_each(?))", [str(items)])
            return list(chain(named, *within))
        nearest = islice((self.nearness or {}).items(), _NEAREST)
        shapes = [shape for shape, cosine in nearest if cosine >= _LEAST_ALONE]
        sql += """id IN (SELECT value FROM json_each(?) UNION ALL
                  SELECT id FROM items WHERE shape IN (SELECT value FROM json_each(?)))"""
        return self.index.execute(sql, (str(items), str(shapes))).fetchall()

    @property
    def _way(self) -> int:
        return -1 if self.question.order == "oldest" else 1

    def _timeliness(self, day: int | None) -> tuple[float, float]:
        """How well the day suits the times that were named, and a slight lead for the recent."""
        if day is None:
            return _OTHER_DAYS if self.question.spans else 1, 0.95
        age = max(self.today.toordinal() - day, 0)
        fresh = 1 - 0.08 * (age / (age + 365) if self._way > 0 else 365 / (age + 365))
        if not self.question.spans:
            return 1, fresh
        away = min(max(a.toordinal() - day, day - b.toordinal()) for a, b in self.question.spans)
        return 1 if away <= 0 else _OTHER_DAYS + 0.3 / (1 + away / 7), fresh

    def _put_in_order(self, found: list[Candidate], top: float) -> None:
        """Those that answer about as fully as the best go before the rest, by their days."""
        least = _AS_GOOD * max(each.fit for each in found)
        good = [e for e in found if e.fit >= least and e.day and e.score >= 0.6 * top]
        # An entity's day is that of its latest mention, which says more than its name does.
        good = [each for each in good if each.source_type != "entity_file"] or good
        good.sort(key=lambda each: (self._way * (each.day or 0), each.score, each.text))
        for place, each in enumerate(good, 1):
            each.score = top * (1 + 0.2 * place / len(good))


def _without_repeats(found: list[Candidate], limit: int) -> list[Candidate]:
    """Each pick lowers what says the same, and takes the rest of its page or section out."""
    words = {e.id: set(words_of(without_figures(e.text))) for e in found}
    picked: list[Candidate] = []
    while found and len(picked) < limit:
        pick = max(found, key=lambda each: round(each.score, 6))
        picked.append(pick)
        found = [each for each in found if each is not pick and not _is_same_page(each, pick)]
        for each in found:
            own, picks = words[each.id], words[pick.id]
            shared = len(own & picks)
            if each.is_retold and len(picks) > 2 and shared >= 0.85 * len(picks):
                each.score *= _QUOTED
            elif _says_the_same(each, pick) or shared >= 0.8 * len(own | picks) > 0:
                each.score *= _SAID_AGAIN
            elif each.is_retold and each.path == pick.path:
                each.score *= _SAME_PAGE
    return picked


def _says_the_same(one: Candidate, other: Candidate) -> bool:
    are_texts = one.source_type == other.source_type and one.source_type in ("note", "document")
    return one.shape == other.shape or (are_texts and one.clauses == other.clauses != frozenset())


def _is_same_page(one: Candidate, other: Candidate) -> bool:
    is_paged = one.source_type in ("document", "trend")
    return is_paged and (one.path, one.page, one.title) == (other.path, other.page, other.title)

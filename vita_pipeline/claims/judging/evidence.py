"""What the writer's own reads settle, where the record cannot."""

import re
from collections.abc import Iterator
from datetime import date
from functools import cached_property
from typing import Any, NamedTuple

from vita_pipeline.claims.judging.fitting import fits_number
from vita_pipeline.claims.judging.truth import FALSE, TRUE, Finding, Truth
from vita_pipeline.claims.language.clauses import Clause
from vita_pipeline.claims.language.quantities import Quantity
from vita_pipeline.claims.language.times import DAY, When
from vita_pipeline.claims.language.vocabulary import unit_phrases, units, words_of
from vita_pipeline.claims.manifest import Manifest, Read
from vita_pipeline.claims.sentences import split_sentences

_SAME_WORD = {
    "avg": "mean", "average": "mean", "averaged": "mean", "max": "highest", "maximum": "highest",
    "peak": "highest", "peaked": "highest", "min": "lowest", "minimum": "lowest", "sum": "total",
    "hr": "heart", "bpm": "heart", "n": "count",
}  # fmt: skip
_IDLE = {
    "value",
    "level",
    "in",
    "of",
    "the",
    "per",
    "rate",
    "score",
    "count",
    "overall",
    "num",
    "total",
}
_STATISTICS = {"mean", "highest", "lowest", "median"}
_NAMING = ("metric", "marker", "name", "exercise", "sport", "label", "measure")
_ISO_DAY = re.compile(r"\d{4}-\d\d-\d\d")
_LIGHT = (
    "filler", "personal", "article", "of", "on", "in", "at", "for", "plain", "present", "past",
    "perfect", "break", "source", "when", "amount", "opinion", "now", "total", "by", "to", "from",
    "pronoun", "as",
)  # fmt: skip


class _Cell(NamedTuple):
    read: str
    label: str
    words: frozenset[str]
    about: frozenset[str]  # the other words of its row, and of its read's name
    unit: str | None
    value: float
    day: date | None
    days_asked: tuple[date, ...]


def essence(sentence: str) -> str:
    """Without Markdown, spacing, case and the full stop."""
    return re.sub(r"[\s*_`\\]+", "", sentence).casefold().rstrip(".!")


class Evidence:
    def __init__(self, manifest: Manifest | None, today: date) -> None:
        reads = manifest.reads if manifest else []
        self._reads = [each for each in reads if each.by != "checker" and not each.error]
        self._today = today

    @cached_property
    def _statements(self) -> dict[str, str]:
        return {
            essence(text[start:end]): read.id
            for read in reversed(self._reads)
            for text in read.statements
            for start, end in split_sentences(text)
        }

    def stating(self, sentence: str) -> str | None:
        """The read that has this very sentence."""
        return self._statements.get(essence(sentence))

    @cached_property
    def _cells(self) -> list[_Cell]:
        return [cell for read in self._reads for row in read.rows for cell in _cells(read, row)]

    def judge(self, clause: Clause) -> Finding | None:
        """Only a plain value, under a label that the clause names and does not go beyond."""
        amounts = clause.amounts
        is_plain = not (
            clause.relation or clause.status or clause.is_negated or clause.factor or clause.delta
        )
        if (
            not self._reads
            or len(amounts) != 1
            or not is_plain
            or clause.main.anchor
            or clause.has("ever", "streak", "general")
        ):
            return None
        if clause.extreme and not clause.is_extreme_named:
            return None
        every = _stems(" ".join(each.text for each in clause.tokens if not each.when)) | _stems(
            amounts[0].unit or ""
        )
        heavy = (
            e
            for e in clause.tokens
            if not e.has(*_LIGHT) or e.has("subject", "mean", "highest", "unsettled")
        )
        needed = _stems(" ".join(each.text for each in heavy)) - _IDLE
        whens = (
            [clause.main.when or clause.during]
            if not clause.borrowed
            else [e for e, sure in clause.borrowed if sure]
        )
        own = [
            cell
            for cell in self._cells
            if cell.words - {"mean"}
            and cell.words - {"mean"} <= every
            and needed <= cell.words | cell.about
            and not (needed & _STATISTICS) - cell.words
        ]
        cells = [each for each in own if any(self._is_of(each, when, own) for when in whens)]
        for cell in cells:
            if _fits(amounts[0], cell) is TRUE:
                return Finding(TRUE, note=_note(cell), reads=(cell.read,))
        is_sure = len(cells) == 1 and cells[0].day and whens[0] and whens[0].kind == "day"
        if is_sure and _fits(amounts[0], cells[0]) is FALSE and needed:
            return Finding(FALSE, note=_note(cells[0]), reads=(cells[0].read,))
        return None

    def _is_of(self, cell: _Cell, when: When | None, alike: list[_Cell]) -> bool:
        if when is None:
            return cell.day is None or cell.day == max(each.day or date.min for each in alike)
        if not when.spans:
            return False
        span = when.span.shifted(when.is_night)
        if cell.day:
            return (
                span.holds(cell.day) and sum(bool(e.day and span.holds(e.day)) for e in alike) == 1
            ) or (span.days == 1 and span.holds(cell.day))
        ends = (
            (span.last, span.last + DAY, self._today)
            if span.last >= self._today
            else (span.last, span.last + DAY)
        )
        asked = cell.days_asked
        is_open_ended = len(asked) == 1 and (span.days == 1 or span.last >= self._today)
        return (
            bool(asked)
            and abs(asked[0] - span.first) <= DAY * (when.kind == "rolling")
            and (asked[-1] in ends or is_open_ended)
        )


def _note(cell: _Cell) -> str:
    return (
        f"Read {cell.read} has {cell.label} {cell.value:.6g}"
        + f" on {cell.day}" * bool(cell.day)
        + "."
    )


def _fits(amount: Quantity, cell: _Cell) -> Truth | None:
    said, own = units().get(amount.unit or ""), units().get(cell.unit or "")
    if said and own:
        is_alike = said.dimension == own.dimension
        return fits_number(amount, cell.value * own.size / said.size) if is_alike else None
    return fits_number(amount, cell.value)


def _stems(text: str) -> frozenset[str]:
    words = (
        _SAME_WORD.get(each, each) for each in words_of(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text))
    )
    return frozenset(
        e if e in _STATISTICS | _IDLE else re.sub(r"(?<=...)(?:ed|ing|(?<!s)s)$", "", e)
        for e in words
        if not e[0].isdigit()
    )


def _leaves(
    content: Any, path: str = "", day: date | None = None, about: str = ""
) -> Iterator[tuple[str, float, date | None, str]]:
    if isinstance(content, list):
        for each in (each for each in content if isinstance(each, dict)):
            yield from _leaves(each, path, day, about)
    elif isinstance(content, dict):
        texts = {key: each for key, each in content.items() if isinstance(each, str)}
        day = next((found for each in texts.values() for found in _days_in(each[:10])), day)
        named = " ".join(each for key, each in texts.items() if key in _NAMING)
        for key, each in content.items():
            label = f"{named} {texts.get('unit', '')}" if key == "value" and named else key
            yield from _leaves(
                each, label if label != "value" else path, day, f"{about} {named} {path}"
            )
    elif isinstance(content, int | float) and not isinstance(content, bool):
        yield path, content, day, about


def _days_in(text: str) -> Iterator[date]:
    for found in _ISO_DAY.findall(text):
        try:
            yield date.fromisoformat(found)
        except ValueError:
            continue


def _cells(read: Read, row: dict[str, Any]) -> Iterator[_Cell]:
    asked = " ".join(map(str, read.arguments.values()))
    days = tuple(sorted(set(_days_in(asked))))
    is_query = bool(re.search(r"(?i)\b(?:select|values|from)\b", asked))
    for label, value, day, about in _leaves(row):
        if is_query and _is_typed(asked, label, value):
            continue
        words = words_of(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", label))
        unit = unit_phrases().meanings.get(words[-1:]) if len(words) > 1 else None
        unit = None if unit in ("steps", "reps", "sets", "days", "times") else unit
        own = _stems(" ".join(words[:-1] if unit else words))
        context = (
            _stems(f"{about} {read.name} {asked if is_query else ''} {words[-1] if words else ''}")
            - _STATISTICS
        )
        is_one_day = day is None and len(days) == 1 and not is_query
        yield _Cell(
            read.id, label, own - _IDLE, context, unit, value, days[0] if is_one_day else day, days
        )


def _is_typed(query: str, label: str, value: float) -> bool:
    """A query can return any number that its writer puts into it."""
    query = _ISO_DAY.sub(" ", query)
    if not re.search(r"(?i)\bfrom\s+\(*\s*(?!values|range|unnest|generate)[a-z\"]", query):
        return True
    if value in map(float, re.findall(r"(?<![\w.])\d+(?:\.\d+)?", query)):
        return True
    constant = (
        rf"(?i)(?:select|,)(?:[\s\d.+*/()'-]|::\w+|\w+\((?!\*))+(?:as\s+)?\"?{re.escape(label)}\b"
    )
    return any(re.search(r"\d", each) for each in re.findall(constant, query))

"""Read a table's row as one short sentence for each cell."""

from collections.abc import Sequence

from vita_pipeline.claims.language.reading import Reader
from vita_pipeline.claims.language.segments import EXTREMES
from vita_pipeline.claims.language.tokens import Token, plain
from vita_pipeline.claims.sentences import cells_of

_EMPTY = ("", "-", "–", "—", "n/a", "na")
_LABELLING = (
    "", "marker", "metric", "measure", "test", "name", "date", "day", "week", "when", "lift",
    "sport", "exercise", "biomarker", "item", "id", "unit", "units", "month", "activity",
)  # fmt: skip
_BLAND = (
    "value", "result", "your value", "your result", "reading", "status", "flag", "notes", "note",
    "comment", "trend",
)  # fmt: skip


def sentences_of_row(reader: Reader, row: str, columns: Sequence[str]) -> list[tuple[str, bool]]:
    """Each with whether its labels are plain enough for the reading to be sure."""
    titles = [plain(each) for each in columns]
    cells = dict(enumerate(plain(each) for each in cells_of(row)[: len(titles)]))
    read = {at: reader.tokens(text) for at, text in cells.items()}
    unit = next((text for at, text in cells.items() if titles[at] in ("unit", "units")), "")
    labels = [
        at for at in cells if titles[at] in _LABELLING or (at == 0 and not _has(read[at], "amount"))
    ]
    labels = [at for at in labels if titles[at] not in ("id", "unit", "units")]
    if "sport" in titles:
        labels = [at for at in labels if titles[at] != "name"]
        cells = {at: text for at, text in cells.items() if titles[at] != "name"}
    time = " ".join(cells[at] for at in labels if _is_time(read[at]))
    subject = " ".join(cells[at] for at in labels if not _is_time(read[at]))
    timed = [
        title for title in titles if _has(reader.tokens(title), "when", "previous", "latest", "now")
    ]
    sentences = []
    for at, text in cells.items():
        if at in labels or text in _EMPTY or titles[at] in ("id", "unit", "units"):
            continue
        title, _, in_brackets = titles[at].removesuffix(")").partition(" (")
        is_unit = any(e.quantity and e.quantity.unit for e in reader.tokens(f"1 {in_brackets}"))
        title = title if is_unit else titles[at]
        text += (
            f" {in_brackets if is_unit else unit}" * text[-1].isdigit() * (not _is_time(read[at]))
        )
        heading = reader.tokens(title)
        labelled = [*heading, *reader.tokens(subject)]
        is_sure = not _has(labelled, "amount", "to", "by", "of", "pronoun", "unknown", *EXTREMES)
        when = "" if _has([*heading, *read[at]], "when") else time
        if _has(heading, "change") and len(timed) == 2:
            first, second = sorted(timed, key=lambda each: _start(reader.tokens(each)))
            sentences.append((f"{subject} {second} {text} versus {first}", is_sure))
        else:
            is_sure &= not (when and _has(heading, "change"))  # it may be from the row above
            said = f"{when} {subject} {'' if title in _BLAND else title} {text}"
            sentences.append((said.strip(), is_sure))
    return sentences


def _has(tokens: Sequence[Token], *tags: str) -> bool:
    return any(each.has(*tags) for each in tokens)


def _is_time(tokens: Sequence[Token]) -> bool:
    return len(tokens) == 1 and _has(tokens, "when")


def _start(tokens: Sequence[Token]) -> int:
    days = [each.when.span.first.toordinal() for each in tokens if each.when and each.when.spans]
    return days[0] if days else 10**7 * _has(tokens, "latest", "now")

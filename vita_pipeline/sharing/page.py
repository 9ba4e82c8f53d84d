"""A page as blocks of plain text, which Markdown, the PDF and the web app each set their way."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date

from vita_pipeline.sharing.shown import Shown
from vita_pipeline.trends.markdown import bullets, escape, table


@dataclass(frozen=True, slots=True)
class Heading:
    text: str
    is_minor: bool = False


@dataclass(frozen=True, slots=True)
class Paragraph:
    text: str
    tone: str = "plain"  # or `alert`, `name` or `small`


@dataclass(frozen=True, slots=True)
class Bullets:
    items: Sequence[str]


@dataclass(frozen=True, slots=True)
class Table:
    titles: Sequence[str]
    rows: Sequence[Sequence[str]]
    marked: Collection[int] = ()  # rows that are out of range
    widths: Sequence[float] = ()  # shares, on paper
    groups: Mapping[int, str] = field(default_factory=dict)  # titles above rows, on paper


@dataclass(frozen=True, slots=True)
class Charts:
    """Markdown has none."""

    series: Sequence[Shown]
    captions: Sequence[str] = ()


Block = Heading | Paragraph | Bullets | Table | Charts


@dataclass(frozen=True, slots=True)
class Page:
    title: str
    blocks: Sequence[Block]
    first_day: date | None = None  # if set, days are counted from it and no date may be drawn


def section(title: str, sentences: Sequence[str]) -> list[Block]:
    return [Heading(title), Bullets(sentences)] if sentences else []


def trimmed(
    titles: Sequence[str], rows: Iterable[Sequence[str]], marked: Collection[int] = ()
) -> list[Block]:
    """A table without its empty columns; nothing if it has no rows."""
    rows = list(rows)
    kept = [n for n in range(len(titles)) if any(row[n] for row in rows)]
    cells = [[row[n] for n in kept] for row in rows]
    return [Table([titles[n] for n in kept], cells, marked)] if kept else []


def reworded(page: Page, change: Callable[[str], str]) -> Page:
    """Every text of the page passes through `change`."""

    def block(old: Block) -> Block:
        match old:
            case Heading() | Paragraph():
                return replace(old, text=change(old.text))
            case Bullets():
                return Bullets([*map(change, old.items)])
            case Table():
                rows = [[*map(change, row)] for row in old.rows]
                return replace(old, titles=[*map(change, old.titles)], rows=rows)
        return old

    return replace(page, title=change(page.title), blocks=[*map(block, page.blocks)])


def as_markdown(page: Page) -> str:
    parts = [f"# {escape(page.title)}"]
    for block in page.blocks:
        match block:
            case Heading():
                parts.append(f"{'###' if block.is_minor else '##'} {escape(block.text)}")
            case Paragraph():
                parts.append(
                    ("**{}**" if block.tone == "alert" else "{}").format(escape(block.text))
                )
            case Bullets():
                parts.append(bullets(block.items))
            case Table():
                rows = (map(escape, row) for row in block.rows)
                parts.append(table([*map(escape, block.titles)], map(list, rows)))
    return "\n\n".join(parts) + "\n"

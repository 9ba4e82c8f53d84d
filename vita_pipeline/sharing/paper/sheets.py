"""Sheets that are filled from the top. MuPDF's stories shape any script and find its font."""

import html
import io
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import pymupdf

# As wide as A4 and as high as Letter, so that either prints it whole.
WIDTH, HEIGHT, MARGIN = 595, 792, 42
BOTTOM = HEIGHT - 50
INNER = WIDTH - 2 * MARGIN

Colour = tuple[float, float, float]
Painter = Callable[[pymupdf.Page], object]

INK: Colour = (0.1, 0.12, 0.14)
MUTED: Colour = (0.36, 0.39, 0.42)
RULE: Colour = (0.82, 0.84, 0.86)
ACCENT: Colour = (0.08, 0.36, 0.42)
ALERT: Colour = (0.66, 0.16, 0.08)
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff\u202a-\u202e\u2066-\u2069]+")
_ENDLESS = 100_000


class Style(NamedTuple):
    size: float = 9
    is_bold: bool = False
    colour: Colour = INK
    align: str = "left"


@dataclass(frozen=True, slots=True)
class Text:
    story: pymupdf.Story
    width: float
    height: float


def measure(text: str, style: Style, width: float) -> Text:
    red, green, blue = (round(255 * each) for each in style.colour)
    css = (
        f"@page {{margin: 0}} body {{margin: 0; font-family: sans-serif; font-size: {style.size}px;"
        f"line-height: 1.25; color: rgb({red}, {green}, {blue}); text-align: {style.align};"
        f"font-weight: {'bold' if style.is_bold else 'normal'}; overflow-wrap: break-word}}"
    )
    # MuPDF decodes entities twice, unless an element ends the text between the two rounds.
    markup = html.escape(_CONTROL.sub(" ", text)).replace("&amp;", "&amp;<span></span>")
    story = pymupdf.Story(markup, user_css=css)
    _, filled = story.place(pymupdf.Rect(0, 0, width, _ENDLESS))
    return Text(story, width, max(filled[3], 0) if text.strip() else 0)


class Sheets:
    def __init__(self) -> None:
        self._file = io.BytesIO()
        self._writer = pymupdf.DocumentWriter(self._file)
        self._texts: list[list[tuple[Text, float, float]]] = [[]]
        self._painters: list[list[Painter]] = [[]]
        self.y: float = MARGIN

    @property
    def count(self) -> int:
        return len(self._texts)

    def make_room(self, height: float) -> bool:
        """Whether that took a new sheet."""
        if self.y + height <= BOTTOM or self.y == MARGIN:
            return False
        self._texts.append([])
        self._painters.append([])
        self.y = MARGIN
        return True

    def put(self, text: Text, x: float, y: float, *, sheet: int = -1) -> None:
        if text.height:
            self._texts[sheet].append((text, x, y))

    def paint(self, painter: Painter) -> None:
        """Beneath the text."""
        self._painters[-1].append(painter)

    def rule(self, colour: Colour = RULE, width: float = 0.4) -> None:
        ends = (MARGIN, self.y), (WIDTH - MARGIN, self.y)
        self.paint(lambda page: page.draw_line(*ends, color=colour, width=width))

    def finish(self, title: str) -> bytes:
        """Its metadata is the title alone."""
        for texts in self._texts:
            device = self._writer.begin_page(pymupdf.Rect(0, 0, WIDTH, HEIGHT))
            for text, x, y in texts:
                text.story.draw(device, pymupdf.Matrix(1, 0, 0, 1, x, y))
            self._writer.end_page()
        self._writer.close()
        with pymupdf.open(stream=self._file.getvalue()) as document:
            for number, painters in enumerate(self._painters):
                page = document[number]
                page.wrap_contents()
                texts = page.get_contents()
                for painter in painters:
                    painter(page)
                painted = [each for each in page.get_contents() if each not in texts]
                order = " ".join(f"{each} 0 R" for each in (*painted, *texts))
                document.xref_set_key(page.xref, "Contents", f"[{order}]")
            document.set_metadata({"title": title})
            document.subset_fonts()
            return bytes(document.tobytes(garbage=3, deflate=True, no_new_id=True))

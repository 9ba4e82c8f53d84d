"""Read the pages of one file that need OCR, or say why they stay unread."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import median
from typing import TYPE_CHECKING

from vita_pipeline.documents.pages.layout import Page
from vita_pipeline.documents.pages.ocr.reading import ocr_version, read_once
from vita_pipeline.documents.pages.ocr.typesetting import typeset

if TYPE_CHECKING:
    from PIL.Image import Image

# Our choices: several minutes of work; and a whole page at about 300 dots an inch.
MAX_SCANNED_PAGES = 60
LONGEST_SIDE = 3300
# Our choices too. Charts and logos leave some strips unread on a good page.
_LEGIBLE, _FEW_STRIPS, _UNREAD = 0.8, 5, 0.2

NOT_INSTALLED = (
    'is a picture, and reading it takes OCR. Run `pip install ".[ocr]"` in VITA\'s checkout, '
    "or start VITA with `./run`, which installs it"
)
_NOTHING_FOUND = "is a picture in which OCR found no text. If it has some, scan it again, sharper"

_PARTLY_READ = (
    "is a picture that OCR could read only in part, so results may be missing. "
    "Scan it again, flat and sharper"
)


@dataclass
class Scanner:
    content: bytes
    cache: Path | None
    _count: int = 0

    def read(self, page: Page, draw: Callable[[], tuple["Image", float]]) -> Page:
        """`page` holds whatever text the file has there, which stands in if OCR cannot run."""
        self._count += 1
        if ocr_version() is None:
            return _unread(page, NOT_INSTALLED)
        if self._count > MAX_SCANNED_PAGES:
            limit = f"is a picture, and OCR reads {MAX_SCANNED_PAGES} pages a file. Split the file"
            return _unread(page, limit)
        reading = read_once(self.content, page.number, draw, self.cache)
        if not reading.phrases:
            return (
                replace(page, is_picture=False)
                if reading.is_blank
                else _unread(page, _NOTHING_FOUND)
            )
        scanned = typeset(reading, page)
        sureness = median(word.confidence for phrase in reading.phrases for word in phrase)
        if sureness < _LEGIBLE or reading.unread > _FEW_STRIPS + _UNREAD * len(reading.phrases):
            return replace(scanned, is_picture=True, why_unread=_PARTLY_READ)
        return scanned


def _unread(page: Page, why: str) -> Page:
    has_guess = page.is_recognised and bool(page.lines)
    return replace(page, is_picture=not has_guess, why_unread=why)

"""A process that draws one page upright, so that a bad file can crash or hang only this.

It reads a request on its input and writes a PNG, which says how the file's coordinates lie on it.
"""

import json
import math
import os
import sys
from collections import Counter
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from vita_pipeline.documents.pages.pictures import picture_suffix
from vita_pipeline.home.files import read_cache

if TYPE_CHECKING:
    from PIL.Image import Image

PLACING = "vita-placing"
LOCKED = 3  # the exit code for a wrong password

_LONGEST_SIDE = 2400  # pixels: small print stays sharp on a dense screen
_MOST_MEMORY = 3 * 2**30
_LEVEL = 0.3  # degrees of tilt that are not worth the blur of turning


def draw(content: bytes, number: int, password: str | None, scanned: Path | None) -> bytes:
    """`scanned` is what OCR has kept of the page, which knows which way is up."""
    import io

    from PIL.Image import Resampling
    from PIL.PngImagePlugin import PngInfo

    if picture_suffix(content):
        image, scale, angle = _picture(content, number)
    else:
        image, scale, angle = _pdf_page(content, number, password)
    if scanned and (projection := read_cache(scanned).get("to_file")):
        angle = _direction(projection, image.width / scale / 2, image.height / scale / 2)
    square = 90 * round(angle / 90)
    angle = square if abs(angle - square) < _LEVEL else angle
    upright = image.rotate(angle, Resampling.BICUBIC, expand=True, fillcolor="white")
    notes, file = PngInfo(), io.BytesIO()
    notes.add_text(PLACING, json.dumps([scale, angle, image.width, image.height]))
    upright.save(file, "PNG", pnginfo=notes, compress_level=1)
    return file.getvalue()


def _picture(content: bytes, number: int) -> tuple["Image", float, float]:
    """By the reader's own function, so that both mean the same pixels."""
    from vita_pipeline.documents.pages.pictures import check_picture, draw_picture

    check_picture(content)
    image, units = draw_picture(content, number - 1)
    width = image.width
    image.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE))
    return image, image.width / width / units, 0


def _pdf_page(content: bytes, number: int, password: str | None) -> tuple["Image", float, float]:
    import pymupdf

    with pymupdf.open(stream=content, filetype="pdf") as document:
        if document.needs_pass and not document.authenticate(password or ""):
            raise SystemExit(LOCKED)
        page = document[number - 1]
        stated = -page.rotation
        page.set_rotation(0)  # which the coordinates of text ignore
        scale = _LONGEST_SIDE / max(page.rect.width, page.rect.height)
        image = page.get_pixmap(matrix=pymupdf.Matrix(scale, scale)).pil_image()
        return image, scale, _writing_angle(page, stated)


def _writing_angle(page: Any, otherwise: float) -> float:
    amounts: Counter[int] = Counter()
    for block in page.get_text("dict", flags=0)["blocks"]:
        for line in block.get("lines", ()):
            angle = round(math.degrees(math.atan2(line["dir"][1], line["dir"][0])))
            if angle % 90 == 0:
                amounts[angle % 360] += sum(len(span["text"]) for span in line["spans"])
    return amounts.most_common(1)[0][0] if amounts else otherwise


def _direction(projection: list[float], x: float, y: float) -> float:
    """The angle at which a straightened row runs through this point of the file."""
    a, _, _, d, _, _, g, _, i = projection
    sign = math.copysign(1, i)
    return math.degrees(math.atan2(sign * (d - g * y), sign * (a - g * x)))


def main() -> None:
    with suppress(ImportError, ValueError, OSError):
        import resource

        resource.setrlimit(resource.RLIMIT_AS, (_MOST_MEMORY, _MOST_MEMORY))
    # Whatever a library prints must not end up in the picture.
    with os.fdopen(os.dup(1), "wb") as reply:
        os.dup2(2, 1)
        number, password, scanned = json.loads(sys.stdin.buffer.readline())
        reply.write(draw(sys.stdin.buffer.read(), number, password, scanned and Path(scanned)))


if __name__ == "__main__":
    main()

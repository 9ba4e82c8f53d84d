"""Where a box of the file lies on its drawn page, and pictures that outline it."""

import io
import json
import math
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from vita_pipeline.documents.extraction import Box
from vita_pipeline.home import VitaError
from vita_pipeline.review.pages.drawing import PLACING

if TYPE_CHECKING:
    from PIL.Image import Image

OUTLINE = (214, 40, 120)
_WASH, _LIGHT = (255, 246, 190), 160
_STEEPEST = math.radians(30)  # beyond it, the box around a tilted box says too little of that box
_STRETCH = 1.3  # a crop may be this much wider than asked, to hold its whole row
# Of a crop, in heights of the value's line.
_AROUND, _TALLEST_ROW, _BREAK = 1.5, 6, 1.2


class Sheet:
    """A drawn page."""

    def __init__(self, path: Path) -> None:
        try:
            self.image = _decoded(path, path.stat().st_mtime_ns)
            self._scale, angle, self._width, self._height = json.loads(self.image.info[PLACING])
        except (OSError, KeyError, ValueError, SyntaxError):
            path.unlink(missing_ok=True)
            raise VitaError(
                "The picture of the page was damaged. Reload to draw it anew."
            ) from None
        self._angle = math.radians(angle)

    def place(self, box: Box) -> Box:
        """In pixels. In a tilted scan the file's box is the one around the tilted words."""
        x0, y0, x1, y1 = (each * self._scale for each in box)
        x, y = (x0 + x1 - self._width) / 2, (y0 + y1 - self._height) / 2
        cos, sin = math.cos(self._angle), math.sin(self._angle)
        x, y = x * cos + y * sin + self.image.width / 2, y * cos - x * sin + self.image.height / 2
        wide, high, cos, sin = abs(x1 - x0), abs(y1 - y0), abs(cos), abs(sin)
        if sin > cos:
            wide, high, cos, sin = high, wide, sin, cos
        if sin < math.sin(_STEEPEST):
            shear = cos * cos - sin * sin
            wide, high = (
                max((wide * cos - high * sin) / shear, wide / 2),
                max((high * cos - wide * sin) / shear, min(high, self.image.height / 120)),
            )
        left, right = (min(max(at, 0), self.image.width) for at in (x - wide / 2, x + wide / 2))
        top, bottom = (min(max(at, 0), self.image.height) for at in (y - high / 2, y + high / 2))
        return left, top, right, bottom

    def whole(self, value: Box | None = None) -> "Image":
        return _outlined(self.image.copy(), self.place(value)) if value else self.image

    def crop(self, value: Box, row: Box | None, *, lines_wide: float) -> "Image":
        """The value in its row. Of a row that is too long, its start is set beside the value."""
        from PIL import Image, ImageDraw

        spot = x0, y0, x1, y1 = self.place(value)
        left, top, right, bottom = self.place(row) if row else spot
        line = min(max(y1 - y0, self.image.height / 120), self.image.height / 55)
        if bottom - top > _TALLEST_ROW * line:
            top, bottom = y0, y1
        top, bottom = min(top, y0) - _AROUND * line, max(bottom, y1) + _AROUND * line
        left, right, room = min(left, x0) - line, max(right, x1) + line, lines_wide * line
        room = max(room, right - left) if right - left <= _STRETCH * room else room
        if right - left <= room or x1 + 3 * line - left <= room or x1 - x0 > room / 3:
            spans = [(left, max(left + room, x1 + line))]
        else:
            start = max(left + 0.42 * room, min(x0 - 1.5 * line, right - 0.55 * room))
            start = min(start, x0 - line)
            spans = [(left, left + 0.42 * room), (start, start + 0.55 * room)]
        gap = round(_BREAK * line)
        height = round(bottom - top)
        widths = [round(end - start) for start, end in spans]
        crop, at = Image.new("RGB", (sum(widths) + gap * (len(spans) - 1), height), "white"), 0
        for (start, _), width in zip(spans, widths, strict=True):
            shift = at - round(start), -round(top)
            part = Image.new("RGB", (width, height), "white")
            part.paste(self.image, (-round(start), -round(top)))
            crop.paste(part, (at, 0))
            if at:
                for y in range(0, height, max(gap // 2, 2)):
                    dash = (at - gap // 2, y, at - gap // 2, y + gap // 4)
                    ImageDraw.Draw(crop).line(dash, "gray", 2)
            at += width + gap
        return _outlined(crop, (x0 + shift[0], y0 + shift[1], x1 + shift[0], y1 + shift[1]))


def as_jpeg(image: "Image") -> bytes:
    file = io.BytesIO()
    image.save(file, "JPEG", quality=88, subsampling=0)
    return file.getvalue()


def _outlined(image: "Image", box: Box) -> "Image":
    """On light paper the print shows through, so that no sign or decimal point is hidden."""
    from PIL import Image, ImageChops, ImageDraw, ImageStat

    line = min(box[3] - box[1], box[2] - box[0], 40)
    pen = max(2, round(line / 9))
    dx, dy = pen + max(line / 3, 3), pen + max(line / 10, 1)
    frame = round(box[0] - dx), round(box[1] - dy), round(box[2] + dx), round(box[3] + dy)
    part = image.crop(frame)
    ink, edge = Image.new("RGB", part.size, "white"), (0, 0, part.width - 1, part.height - 1)
    ImageDraw.Draw(ink).rounded_rectangle(edge, pen, _WASH, OUTLINE, pen)
    marked = ImageChops.multiply(part, ink)
    if ImageStat.Stat(part.convert("L")).median[0] < _LIGHT:
        ImageDraw.Draw(marked).rounded_rectangle(edge, pen, None, OUTLINE, pen)
    image.paste(marked, frame[:2])
    return image


@lru_cache(maxsize=3)
def _decoded(path: Path, _written: int) -> "Image":
    from PIL import Image

    with Image.open(path, formats=("PNG",)) as image:
        return image.convert("RGB")

"""A photo or a scan as pages. Its coordinates are pixels, as a viewer shows it."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from vita_pipeline.documents.pages.errors import UnreadableFileError
from vita_pipeline.documents.pages.layout import Page

if TYPE_CHECKING:
    from PIL.Image import Image

# Our choice: a 64-megapixel camera fits, and decoding takes a few hundred megabytes at most.
MAX_PIXELS = 80_000_000

_SUFFIXES = {b"\xff\xd8\xff": ".jpg", b"\x89PNG": ".png", b"II*\0": ".tif", b"MM\0*": ".tif"}
_END_MARKS = {".jpg": b"\xff\xd9", ".png": b"IEND"}


def picture_suffix(content: bytes) -> str | None:
    if content.startswith(b"RIFF") and content[8:12] == b"WEBP":
        return ".webp"
    return next((suffix for mark, suffix in _SUFFIXES.items() if content.startswith(mark)), None)


def lacks_end_mark(start: bytes, end: bytes) -> bool:
    return _END_MARKS.get(picture_suffix(start) or "", b"") not in end


def check_picture(content: bytes) -> int:
    """The number of its pages, once each has been decoded."""
    with _opened(content) as image:
        # The further frames of other formats are previews, depth maps or animation.
        count: int = getattr(image, "n_frames", 1) if image.format == "TIFF" else 1
        for index in range(count):
            image.seek(index)
            if image.width * image.height > MAX_PIXELS:
                raise _too_large()
            image.draft(None, (1, 1))  # a JPEG decodes faster when small
            image.load()
        return count


def read_picture(content: bytes, cache: Path | None) -> list[Page]:
    from vita_pipeline.documents.pages.ocr.pages import Scanner

    scanner = Scanner(content, cache)
    return [
        scanner.read(Page(index + 1, []), partial(draw_picture, content, index))
        for index in range(check_picture(content))
    ]


def draw_picture(content: bytes, index: int) -> tuple["Image", float]:
    from PIL import Image, ImageOps

    from vita_pipeline.documents.pages.ocr.pages import LONGEST_SIDE

    with _opened(content) as opened:
        opened.seek(index)
        image = ImageOps.exif_transpose(opened)
    if image.mode.startswith("I"):  # sixteen bits, which converting would clip to white
        image = image.convert("I").point(lambda level: level / 257).convert("L")
    width = image.width
    image = image.convert("RGBA")
    image.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
    paper = Image.new("RGBA", image.size, "white")
    return Image.alpha_composite(paper, image).convert("RGB"), width / image.width


@contextmanager
def _opened(content: bytes) -> Iterator["Image"]:
    from PIL import Image

    try:
        with (
            warnings.catch_warnings(action="ignore"),
            Image.open(io.BytesIO(content), formats=("JPEG", "PNG", "TIFF", "WEBP")) as image,
        ):
            yield image
    except Image.DecompressionBombError as error:
        raise _too_large() from error
    except (OSError, ValueError, SyntaxError, EOFError, TypeError) as error:
        raise UnreadableFileError(
            "the picture is truncated or damaged. Download or copy it again."
        ) from error


def _too_large() -> UnreadableFileError:
    return UnreadableFileError(
        f"the picture has more than {MAX_PIXELS // 10**6} million pixels. "
        "Save it at a lower resolution: 300 dots an inch are enough."
    )

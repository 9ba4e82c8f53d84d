"""Streams Apple's XML through expat, after mending what iOS is known to write wrongly.

The DTD is dropped unread. Some versions of iOS break it, and without it no entity can expand.
"""

import codecs
import re
from collections.abc import Callable, Iterator
from typing import IO
from xml.parsers import expat

from vita_pipeline.wearables.encodings import utf16_encoding
from vita_pipeline.wearables.limits import (
    MAX_UNPACKED_BYTES,
    MAX_XML_DEPTH,
    MAX_XML_TAG_BYTES,
    LimitError,
)
from vita_pipeline.wearables.records import ExportError

Attributes = dict[str, str]
Handler = Callable[[Attributes, int], None]  # with the element's depth; the root's is 1

_CHUNK_BYTES = 2**20
_ROOT = re.compile(rb"<HealthData[\s>/]")
_CONTROL = bytes(set(range(32)) - set(b"\t\n\r"))
# iOS 16 writes a workout statistic's `endDate` as a second `startDate`.
_SECOND_START = re.compile(rb'(<WorkoutStatistics\s[^>]{0,200}?startDate="[^"]{25}" )startDate=')
_AGAIN = "Export it again: Health, your picture, Export All Health Data."


class Elements:
    def __init__(self) -> None:
        # Every value that is used is ASCII. As Latin-1, any saved encoding of the rest is valid.
        self._parser = expat.ParserCreate("ISO-8859-1")
        self._lines_before = 0

    @property
    def line(self) -> int:
        return self._lines_before + self._parser.CurrentLineNumber

    def parse(
        self, file: IO[bytes], handlers: dict[str, Handler], sift: Callable[[bytes], bytes]
    ) -> None:
        """`sift` gets whole tags first, and may take out elements if it leaves their lines."""
        stack: list[str] = []

        def start(name: str, attributes: Attributes) -> None:
            stack.append(name)
            if len(stack) > MAX_XML_DEPTH:
                raise LimitError(f"its XML is nested more than {MAX_XML_DEPTH} deep. {_AGAIN}")
            if handler := handlers.get(name):
                handler(attributes, len(stack))

        self._parser.StartElementHandler = start
        self._parser.EndElementHandler = stack.remove
        try:
            for chunk in self._after_prolog(_whole_tags(_chunks(file))):
                mended = _SECOND_START.sub(rb"\1endDate=", chunk.translate(None, _CONTROL))
                self._parser.Parse(sift(mended), False)
        except expat.ExpatError as error:
            cause = expat.ErrorString(error.code)
            raise ExportError(
                f"its XML is damaged at line {self.line} ({cause}). {_AGAIN}"
            ) from None
        finally:
            # Or a cycle through the handlers keeps every row until the collector next runs.
            self._parser.StartElementHandler = None
        try:
            self._parser.Parse(b"", True)
        except expat.ExpatError:
            raise ExportError(
                f"its XML is cut off at line {self.line}, so days could be incomplete. {_AGAIN}"
            ) from None

    def _after_prolog(self, chunks: Iterator[bytes]) -> Iterator[bytes]:
        first = next(chunks, b"")
        root = _ROOT.search(first)
        prolog = first[: root.start()] if root else first
        if b"<!ENTITY" in prolog:
            raise ExportError(f"its XML declares entities, which Apple's never does. {_AGAIN}")
        if not root:
            raise ExportError(f"its XML has no HealthData element. {_AGAIN}")
        self._lines_before = prolog.count(b"\n")
        yield first[root.start() :]
        yield from chunks


def _chunks(file: IO[bytes]) -> Iterator[bytes]:
    chunk, size = file.read(_CHUNK_BYTES), 0
    encoding = utf16_encoding(chunk)
    decoder = codecs.getincrementaldecoder(encoding)("replace") if encoding else None
    while chunk:
        size += len(chunk)
        if size > MAX_UNPACKED_BYTES:
            raise LimitError(f"it is larger than the limit of {MAX_UNPACKED_BYTES >> 30} GB.")
        yield decoder.decode(chunk).encode() if decoder else chunk
        chunk = file.read(_CHUNK_BYTES)


def _whole_tags(chunks: Iterator[bytes]) -> Iterator[bytes]:
    held = next(chunks, b"")
    for chunk in chunks:
        cut = held.rfind(b"<")
        if len(held) - cut > MAX_XML_TAG_BYTES:
            raise LimitError(
                f"a tag of its XML is longer than {MAX_XML_TAG_BYTES >> 20} MB. {_AGAIN}"
            )
        if cut > 0:
            yield held[:cut]
        held = held[max(cut, 0) :] + chunk
    yield held

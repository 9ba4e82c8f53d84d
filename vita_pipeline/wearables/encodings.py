"""The encoding of an export, as apps write it and spreadsheets save it again."""

import codecs

_PIECE_BYTES = 64 * 1024


def utf16_encoding(head: bytes) -> str | None:
    """By its mark, or else by where the zeros stand."""
    if head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    pattern = "".join("x" if byte else "0" for byte in head[:4])
    return {"0x0x": "utf-16-be", "x0x0": "utf-16-le"}.get(pattern)


def encoding_of(content: bytes) -> str:
    if content.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return "utf-32"
    if encoding := utf16_encoding(content):
        return encoding
    if content.startswith(codecs.BOM_UTF8):
        return "utf-8-sig"
    decoder = codecs.getincrementaldecoder("utf-8")()  # It lets a cut last character pass.
    try:
        for start in range(0, len(content), _PIECE_BYTES):
            decoder.decode(content[start : start + _PIECE_BYTES])
    except UnicodeDecodeError:
        return "cp1252"
    return "utf-8"


def decode(content: bytes) -> str:
    return content.decode(encoding_of(content), "replace")

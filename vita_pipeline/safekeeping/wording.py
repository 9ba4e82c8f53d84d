"""Sizes as a person says them."""


def size_in_words(size: int) -> str:
    for unit, each in (("GB", 1e9), ("MB", 1e6), ("kB", 1e3)):
        if size >= each * 0.9995:
            return f"{size / each:,.{int(size < 9.95 * each)}f} {unit}"
    return f"{size} byte{'s' * (size != 1)}"

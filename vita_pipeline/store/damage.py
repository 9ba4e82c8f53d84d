"""DuckDB keeps a checksum of each block, which finds what a file's size and time do not show."""

import re

_DAMAGE = re.compile("Corrupt database|Serialization Error|IO Error: .*(?:Corrupt|not a valid)")


def is_damage(error: Exception) -> bool:
    return bool(_DAMAGE.match(str(error)))

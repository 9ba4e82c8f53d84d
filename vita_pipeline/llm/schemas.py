"""JSON schemas as a model is shown them."""

from collections.abc import Collection, Mapping
from typing import Any


def lean(schema: Mapping[str, Any], without: Collection[str] = ()) -> dict[str, Any]:
    """Titles only cost tokens, and so does null: an optional argument is left out instead."""
    kinds = [each for each in schema.get("anyOf", ()) if each != {"type": "null"}]
    if len(kinds) == 1:
        schema = {**kinds[0], **{key: value for key, value in schema.items() if key != "anyOf"}}
    kept = {k: v for k, v in schema.items() if k not in ("title", *without) and v is not None}
    for key in kept.keys() & {"properties", "$defs"}:
        kept[key] = {name: lean(each, without) for name, each in kept[key].items()}
    return kept | ({"items": lean(kept["items"], without)} if "items" in kept else {})

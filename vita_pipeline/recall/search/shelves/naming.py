"""The names by which a marker is sought."""

from typing import TYPE_CHECKING

from vita_pipeline.recall.search.lexicon import load_lexicon

if TYPE_CHECKING:
    from vita_pipeline.markers import Marker


def names_of(marker: "Marker") -> tuple[str, str]:
    """Its own names, and those of what it belongs to."""
    called = load_lexicon().called
    aliases = (alias.text for alias in marker.aliases if not alias.needs_unit)
    own = (marker.name, called.get(marker.id, ""), *aliases)
    short = (alias.text for alias in marker.aliases if alias.needs_unit)
    return ", ".join(own), ", ".join((marker.group, called.get(marker.group, ""), *short))

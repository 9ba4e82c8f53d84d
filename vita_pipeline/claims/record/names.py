"""Every name of a subject: the catalogue's, the everyday ones, and those of the person's lifts."""

from vita_pipeline.claims.language.tokens import Named
from vita_pipeline.claims.language.vocabulary import (
    Phrases,
    content,
    entries,
    tagged_phrases,
    words_of,
)
from vita_pipeline.claims.record import plans
from vita_pipeline.claims.record.opening import Record
from vita_pipeline.ingest.catalogue import home_catalogue
from vita_pipeline.markers import Catalogue
from vita_pipeline.trends.indices.definitions import INDICES

_COMMON_LIFTS = ("Bench Press", "Squat", "Deadlift", "Overhead Press")
_MOST_SESSION_NAMES = 200
_BY_CATALOGUE: dict[str, Phrases[Named]] = {}


def load_names(record: Record) -> Phrases[Named]:
    catalogue = home_catalogue(record.home)
    if catalogue.fingerprint not in _BY_CATALOGUE:
        _BY_CATALOGUE[catalogue.fingerprint] = _fixed_names(catalogue)
    names = _BY_CATALOGUE[catalogue.fingerprint].copy()
    for words, named in _lift_names(record).items():
        names.add(words, named)
    return names


def load_session_names(record: Record) -> dict[str, str]:
    """Each with its sport."""
    logged = record.rows(
        """SELECT name, mode(sport) FROM activities WHERE length(name) BETWEEN 1 AND 60
           GROUP BY 1 ORDER BY max(date) DESC, 1 LIMIT ?""",
        [_MOST_SESSION_NAMES],
    )
    return dict(logged) | plans.session_sports(record)


def _fixed_names(catalogue: Catalogue) -> Phrases[Named]:
    names: Phrases[Named] = Phrases(are_names=True)
    ordinary = tagged_phrases().meanings
    # A name in blood outranks the same name in urine, and a marker's own name another's alias.
    markers = sorted(
        catalogue.markers.values(), key=lambda each: each.specimen in ("blood", "body")
    )
    aliases = [
        (alias.text, marker.id)
        for marker in markers
        for alias in marker.aliases
        if alias.language == "en" and not alias.needs_unit
    ]
    turned = [(" ".join(reversed(e.name.split(", "))), e.id) for e in markers if ", " in e.name]
    for text, marker_id in (*aliases, *turned, *((each.name, each.id) for each in markers)):
        if words_of(text) not in ordinary and len(text) > 2:
            names.add(text, Named((f"marker:{marker_id}",)))
    for index in INDICES:
        names.add(index.name, Named((f"index:{index.id}",)))
    for meanings, text in content("subjects")["names"].items():
        sure, _, loose = meanings.partition("?")
        for phrase in entries(text):
            names.add(phrase, Named(tuple(sure.split()), tuple(loose.split())))
    return names


def _lift_names(record: Record) -> dict[str, Named]:
    """A name without its equipment is the variant that was done most."""
    rows = record.rows("SELECT exercise FROM sets GROUP BY 1 ORDER BY count(*) DESC, 1")
    every = dict.fromkeys([*(name for (name,) in rows), *plans.exercise_names(record)])
    logged = [name for name in every if words_of(name)]
    variants: dict[str, list[str]] = {}
    names: dict[str, Named] = {}
    for name in logged:
        bare, _, equipment = name.removesuffix(")").partition(" (")
        variants.setdefault(" ".join(words_of(bare)), []).append(f"lift:{name}")
        for full in (name, f"{equipment} {bare}", f"{equipment} {bare}s") if equipment else ():
            names[full] = Named((f"lift:{name}",))
    for name in _COMMON_LIFTS:
        variants.setdefault(name.lower(), [f"lift:{name}"])
    ordinary = tagged_phrases().meanings
    for bare, keys in variants.items():
        others = entries(content("subjects")["lifts"].get(bare, ""))
        for phrase in (bare, f"{bare}s", f"{bare}es", *others):
            if words_of(phrase) not in ordinary and (phrase not in variants or phrase == bare):
                names[phrase] = Named((keys[0],), tuple(keys[1:]))
    return {
        words: named
        for words, named in names.items()
        if words not in ("running", "walking", "cycling")
    }

"""Reads marker files: the built-in ones and the person's own share one format."""

import codecs
import re
from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any

import tomli  # The compiled tomllib: every command reads these files, and it takes a third as long.

from vita_pipeline.home.structured import BeyondLimitError, load_toml
from vita_pipeline.markers.model import BODY, Alias, CatalogueError, Marker

VERSION = 1
LANGUAGES = ("en", "de", "fr", "es", "it", "pt")
TRENDS = ("metabolic", "hormones", "blood-counts", "other-labs", "body-composition", "fitness")
SPECIMENS = ("blood", "urine", "stool", "saliva", "csf", "semen", "hair", "fluid", BODY)

_ALIAS_KEYS = (*LANGUAGES, "aliases", "with_unit")
_DEFAULT_KEYS = ("group", "trend", "specimen", "ignore", "text")
_MARKER_KEYS = (
    "name", "unit", "plausible", "loinc", "molar_mass", "valence", "factors", "scales",
    "names_of", "with_unit_of", "forms", "serum_only", *_DEFAULT_KEYS, *_ALIAS_KEYS,
)  # fmt: skip
_ID = re.compile(r"[a-z][a-z0-9]*(?:_[a-z0-9]+)*")

Table = Mapping[str, Any]


class _MistakeError(Exception):
    """A cause and its fix, before the file and the marker are put in front."""


def read_markers(content: bytes, file: str, markers: dict[str, Marker]) -> list[Marker]:
    """Adds a file's markers and aliases to `markers`. Returns those it added or extended."""
    tables = _parse(content, file)
    version = tables.pop("version", VERSION)
    if version != VERSION or isinstance(version, bool):
        raise CatalogueError(
            f"{file}: version {version!r} is not one that this VITA reads. "
            f"Write version = {VERSION} without quotes, or update VITA."
        )
    defaults = tables.pop("defaults", {})
    changed = []
    place = "defaults"
    try:
        _check_keys(defaults, _DEFAULT_KEYS)
        for place, table in tables.items():
            if place in markers:
                markers[place] = _extended(markers[place], table)
            else:
                markers[place] = _marker(place, table, defaults, markers)
            changed.append(markers[place])
    except _MistakeError as mistake:
        raise CatalogueError(f"{file}, [{place}]: {mistake}") from None
    return changed


def _parse(content: bytes, file: str) -> dict[str, Any]:
    try:
        # Pasted text brings no-break spaces, which look like spaces and which TOML refuses.
        return load_toml("\n".join(_decode(content).replace("\xa0", " ").splitlines()))
    except UnicodeDecodeError:
        raise CatalogueError(f"{file}: this is not readable text. Save it as UTF-8.") from None
    except BeyondLimitError as error:
        raise CatalogueError(f"{file}, line {error.line}: {error}. Correct that line.") from None
    except tomli.TOMLDecodeError as error:
        raise CatalogueError(
            f"{file}: {error}. Correct that line: text goes in straight quotes, "
            "numbers take a decimal point, and each [marker] and key appears once."
        ) from None


def _decode(content: bytes) -> str:
    """Whatever Windows editors save."""
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return content.decode("utf-16")
    if b"\0" in content[:2]:
        return content.decode("utf-16-be" if content[0] == 0 else "utf-16-le")
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError:
        return content.decode("cp1252")


def _marker(marker_id: str, table: Table, defaults: Table, known: Mapping[str, Marker]) -> Marker:
    _check_keys(table, _MARKER_KEYS)
    if not _ID.fullmatch(marker_id):
        raise _MistakeError("an id is lower-case words joined by underscores, such as my_marker.")
    if "name" not in table or "unit" not in table:
        raise _MistakeError(
            "no marker has this id, and a new one needs a name and a unit "
            f'(unit = "" if it has none).{_nearest(marker_id, known)}'
        )
    ignore = _texts(defaults, "ignore") + _texts(table, "ignore")
    table = {**defaults, **table}
    name = _text(table, "name", "")
    if not name:
        raise _MistakeError("name is empty. Write the marker's name.")
    forms = _forms(table, ("molar_mass", *_ALIAS_KEYS))
    aliases = [Alias(name, "en"), *_aliases(table, forms)]
    aliases += _names_of(table, "names_of", known)
    aliases += [a._replace(needs_unit=True) for a in _names_of(table, "with_unit_of", known)]
    loinc = _texts(table, "loinc")
    if loinc and (len(loinc) != 2 or not re.fullmatch(r"\d+-\d", loinc[0])):
        raise _MistakeError('write loinc = ["code", "official name"].')
    valence = table.get("valence")
    if valence is not None and (type(valence) is not int or valence < 1):
        raise _MistakeError("valence must be a whole number from 1 up.")
    if forms and "molar_mass" not in table:
        raise _MistakeError("a marker with forms needs a molar_mass of its own.")
    return Marker(
        id=marker_id,
        name=name,
        group=_text(table, "group", "Other"),
        trend=_choice(table, "trend", TRENDS, "other-labs"),
        specimen=_choice(table, "specimen", SPECIMENS, "blood"),
        unit=_text(table, "unit", ""),
        plausible=_limits(table.get("plausible")),
        loinc=loinc[0] if loinc else None,
        loinc_name=loinc[1] if loinc else None,
        text=_flag(table, "text"),
        serum_only=_flag(table, "serum_only"),
        molar_mass=_positive(table["molar_mass"], "molar_mass") if "molar_mass" in table else None,
        valence=valence,
        factors=_factors(table.get("factors", {})),
        scales=_texts(table, "scales"),
        forms=tuple(
            (form, _positive(forms[form].get("molar_mass"), "molar_mass")) for form in forms
        ),
        ignore=ignore,
        aliases=tuple(aliases),
    )


def _names_of(table: Table, name: str, known: Mapping[str, Marker]) -> tuple[Alias, ...]:
    """Another marker's aliases, without the display name that tells the two apart."""
    if name not in table:
        return ()
    source = _text(table, name, "")
    if source not in known:
        raise _MistakeError(f"{name} must be the id of an earlier marker, not {source!r}.")
    return known[source].aliases[1:]


def _extended(marker: Marker, table: Table) -> Marker:
    """A built-in marker gains names only: stored values depend on its unit and factors."""
    if isinstance(table, dict) and (
        fixed := set(table) & set(_MARKER_KEYS) - {*_ALIAS_KEYS, "forms"}
    ):
        raise _MistakeError(
            f"this marker is built in, so its {min(fixed)} cannot change. "
            "Keep only aliases here, or give your own marker another id."
        )
    _check_keys(table, (*_ALIAS_KEYS, "forms"))
    forms = _forms(table, _ALIAS_KEYS)
    if unknown := set(forms) - set(dict(marker.forms)):
        choices = ", ".join(dict(marker.forms)) or "none"
        raise _MistakeError(f"it has no form {min(unknown)!r}. Its forms: {choices}.")
    return replace(marker, aliases=(*marker.aliases, *_aliases(table, forms)))


def _forms(table: Table, allowed: Collection[str]) -> dict[str, Table]:
    forms = table.get("forms", {})
    if not isinstance(forms, dict):
        raise _MistakeError("write each form as a table: [marker.forms.name].")
    for form in forms.values():
        _check_keys(form, allowed)
    return forms


def _aliases(table: Table, forms: Mapping[str, Table]) -> list[Alias]:
    return [
        Alias(text, language if language in LANGUAGES else "", language == "with_unit", form)
        for form, source in ((None, table), *forms.items())
        for language in _ALIAS_KEYS
        if language in source
        for text in _texts(source, language)
    ]


def _check_keys(table: object, allowed: Collection[str]) -> None:
    if not isinstance(table, dict):
        raise _MistakeError("this must be a table. Put keys under a heading such as [my_marker].")
    for name in table:
        if name not in allowed:
            raise _MistakeError(
                f"unknown key {name!r}.{_nearest(name, allowed)} The keys: {', '.join(allowed)}."
            )


def _nearest(word: str, choices: Collection[str]) -> str:
    from difflib import get_close_matches

    close = get_close_matches(word.lower(), list(choices), n=1)
    return f" Did you mean {close[0]}?" if close else ""


def _text(table: Table, name: str, default: str) -> str:
    value = table.get(name, default)
    if not isinstance(value, str):
        raise _MistakeError(f"{name} must be text in quotes.")
    return value.strip()


def _flag(table: Table, name: str) -> bool:
    value = table.get(name, False)
    if not isinstance(value, bool):
        raise _MistakeError(f"{name} must be true or false, without quotes.")
    return value


def _texts(table: Table, name: str) -> tuple[str, ...]:
    if name not in table:
        return ()
    value = table[name]
    if isinstance(value, str):
        value = value.split("|")
    elif not isinstance(value, list) or not all(isinstance(item, str) for item in value):
        raise _MistakeError(f'write {name} = "one | two" or {name} = ["one", "two"].')
    return tuple(filter(None, map(str.strip, value)))


def _choice(table: Table, name: str, choices: tuple[str, ...], default: str) -> str:
    value = _text(table, name, default).lower()
    if value not in choices:
        raise _MistakeError(f"{name} is {value!r}. Choose one of: {', '.join(choices)}.")
    return value


def _number(value: object, name: str) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float) or not abs(value) < 1e300:
        raise _MistakeError(f"{name} must be a number, without quotes.")
    return float(value)


def _positive(value: object, name: str) -> float:
    number = _number(value, name)
    if number <= 0:
        raise _MistakeError(f"{name} must be above zero.")
    return number


def _limits(value: object) -> tuple[float, float] | None:
    if value is None:
        return None
    if isinstance(value, list) and len(value) == 2:
        low, high = (_number(limit, "each plausible limit") for limit in value)
        if low < high:
            return low, high
    raise _MistakeError("write plausible = [lowest, highest], with decimal points.")


def _factors(table: object) -> tuple[tuple[str, float, float], ...]:
    if not isinstance(table, dict):
        raise _MistakeError('write factors = { "pmol/L" = 0.5 }.')
    factors = []
    for unit, value in table.items():
        factor, offset = value if isinstance(value, list) and len(value) == 2 else (value, 0)
        factors.append(
            (unit, _positive(factor, f"the factor of {unit}"), _number(offset, "offset"))
        )
    return tuple(factors)

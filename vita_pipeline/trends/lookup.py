"""Find the series that a person means."""

from collections.abc import Sequence
from dataclasses import dataclass

from vita_pipeline.documents.language.vocabulary import plain_words
from vita_pipeline.home import Home, VitaError
from vita_pipeline.ingest.catalogue import home_catalogue
from vita_pipeline.markers import Marker
from vita_pipeline.trends.critical import recent_critical
from vita_pipeline.trends.elsewhere import point_elsewhere
from vita_pipeline.trends.indices.computing import Derived, derive
from vita_pipeline.trends.indices.definitions import INDICES, Index
from vita_pipeline.trends.indices.wording import describe_gaps
from vita_pipeline.trends.markdown import listed
from vita_pipeline.trends.series import Series, load_series


@dataclass(frozen=True, slots=True)
class Found:
    """A series, and what belongs on the same screen."""

    series: Series
    derived: Derived | None = None  # the series' own workings, or VITA's figure beside the lab's
    notices: Sequence[str] = ()

    @property
    def marker_id(self) -> str | None:
        return self.series.marker_id

    @property
    def name(self) -> str:
        return self.series.name


def find_series(home: Home, words: str) -> list[Found]:
    """The best match first. A near miss is suggested, never shown in its place."""
    named, wanted = home_catalogue(home).find(words), plain_words(words)
    own_name = [index for index in INDICES if _is_called(index, wanted)]
    matches = [series for marker in named for series in load_series(home, key=marker.id)]
    if not matches and not own_name:
        matches = [series for series in load_series(home) if plain_words(series.name) == wanted]
    ids = [series.marker_id for series in matches] or [marker.id for marker in named]
    indices = own_name or [index for index in INDICES if ids and index.printed_as == ids[0]]
    derived = next(iter(derive(home, indices[:1] if any(ids) or own_name else [])), None)
    found = [Found(series, notices=_notices(home, series)) for series in matches]
    if derived and derived.calculations and (own_name or not found):
        return [Found(derived.series, derived), *found]
    if found and not own_name:
        return [Found(found[0].series, derived, found[0].notices), *found[1:]]
    raise VitaError(_why_not(home, derived) if derived else _suggestion(home, words, named))


def _is_called(index: Index, wanted: tuple[str, ...]) -> bool:
    names = (index.id.replace("_", " "), index.name, *index.aliases)
    return "".join(wanted).replace("_", "") in {"".join(plain_words(name)) for name in names}


def _notices(home: Home, series: Series) -> list[str]:
    return [
        result.notice
        for result in recent_critical(home)
        if result.marker_id == series.marker_id
        and (series.marker_id or series.name.startswith(result.marker))
    ]


def _why_not(home: Home, derived: Derived) -> str:
    markers = home_catalogue(home).markers
    inputs = [markers[choices.split("|")[-1]].name for choices in derived.index.inputs]
    gaps = describe_gaps(derived) or [f"It needs {listed(inputs)} from one day of one report."]
    return "\n".join([f"The record has no value of {derived.index.name}.", *gaps])


def _suggestion(home: Home, words: str, named: Sequence[Marker]) -> str:
    suggested = {marker.id for marker in home_catalogue(home).suggest(words, limit=5)}
    wanted = set(plain_words(words))
    near = [
        series.name
        for series in load_series(home)
        if series.marker_id in suggested or (wanted and wanted <= set(plain_words(series.name)))
    ]
    near += [index.name for index in INDICES if wanted and wanted <= set(plain_words(index.name))]
    cause = (
        f"The record has no result of {named[0].name}" if named else f"No marker is named {words!r}"
    )
    advice = [f"Did you mean {' or '.join(near[:5])}?" if near else None, point_elsewhere(words)]
    return f"{cause}. {' '.join(filter(None, advice)) or f'The files in {home.trends} list all.'}"

"""Lab results, body scans, fitness tests and the indices derived from them."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date

from pydantic import Field

from vita_pipeline.home import VitaError
from vita_pipeline.journal.profile import load_profile
from vita_pipeline.measures.weight import describe_weight, load_weight
from vita_pipeline.measures.wording import dated
from vita_pipeline.reads.context import Context
from vita_pipeline.reads.model import Entry, Limit, Name, Result, Span
from vita_pipeline.reads.wording import describe_span, newest_of
from vita_pipeline.trends import body, fitness
from vita_pipeline.trends.changes import describe_standing, describe_trend
from vita_pipeline.trends.critical import is_recent, load_critical
from vita_pipeline.trends.indices.computing import derive
from vita_pipeline.trends.indices.definitions import INDICES, indices_of
from vita_pipeline.trends.indices.wording import describe_gaps, describe_index
from vita_pipeline.trends.lookup import find_series
from vita_pipeline.trends.overdue import find_overdue, resolve_intervals
from vita_pipeline.trends.reports import load_reports
from vita_pipeline.trends.series import FITNESS, Point, Series

_SCANNED = ("total_body_fat_pct", "lean_tissue", "bia_total_body_fat_pct")
_MOST_OF_A_SPAN = 60


class OneMarker(Span):
    name: Name = Field(description="A marker's or an index's name, id or alias, such as LDL")
    limit: Limit = 20


class Panel(Span):
    group: Name | None = Field(default=None, description="A word of a panel's name, like lipids")


def describe_result(series: Series, point: Point) -> str:
    if point is series.latest and point.is_out_of_range:
        return f"{describe_standing(series)}."
    limits = f"range {point.shown_range}" if point.shown_range else ""
    judged = ", ".join(filter(None, (point.shown_status, limits)))
    return (
        f"{series.name} was {series.amount(point)} on {point.date}{f' ({judged})' * bool(judged)}."
    )


def is_of_panel(series: Series, word: str) -> bool:
    return series.is_lab and (
        word.casefold() in series.group.casefold() or word.casefold() == series.trend
    )


def is_of_bone(series: Series) -> bool:
    return (series.marker_id or "").endswith(("_bmd", "_t_score"))


def is_of_fitness(series: Series) -> bool:
    return series.marker_id in ("vo2_max", "rmr")


def _row(series: Series, point: Point) -> dict[str, object]:
    return {
        "marker": series.name,
        "date": point.date,
        "value": point.value if point.value is not None else point.shown,
        "comparator": point.comparator,
        "unit": series.unit_of(point),
        "status": point.status,
        "source_file": point.source_file,
        "page": point.page,
    }


def _sources(all_series: Sequence[Series]) -> list[dict[str, object]]:
    places = dict.fromkeys((each.latest.source_file, each.latest.page) for each in all_series)
    return [{"source_file": file, "page": page} for file, page in places]


def _is_spanned(given: Span) -> bool:
    return bool(given.first or given.last)


def _within(all_series: Sequence[Series], given: Span) -> list[tuple[Series, Point]]:
    """The newest day first."""
    first, last = given.first or date.min, given.last or date.max
    found = [(e, point) for e in all_series for point in e.points if first <= point.date <= last]
    return sorted(found, key=lambda each: each[1].date, reverse=True)


def _when(context: Context, given: Span) -> str:
    last = given.last or max(context.today, given.first or context.today)
    return describe_span(given.first, last) if given.first else f"up to {last}"


def _listed(found: Sequence[tuple[Series, Point]], lead: Sequence[str] = ()) -> Result:
    said = [describe_result(*each) for each in found[:_MOST_OF_A_SPAN]]
    return newest_of([_row(*each) for each in found], _MOST_OF_A_SPAN, "results", [*lead, *said])


def _of_span(context: Context, all_series: Sequence[Series], given: Span, what: str) -> Result:
    found = _within(all_series, given)
    return _listed(found, [f"No {what} is on record {_when(context, given)}."] * (not found))


def _marker(context: Context, given: OneMarker) -> Result:
    found, *others = find_series(context.home, given.name)
    series, is_spanned = found.series, _is_spanned(given)
    points = [
        each
        for each in reversed(series.points)
        if (given.first or each.date) <= each.date <= (given.last or each.date)
    ]
    said = list(found.notices)
    if is_spanned:
        said += [describe_result(series, each) for each in points[: given.limit]]
        said += [f"{series.name} has no result in those days."] * (not points)
    if not is_spanned or not points:
        points = points or [series.latest]
        said.append(describe_result(series, series.latest))
    if points[0] is series.latest:
        said.append(f"{series.name}: {describe_trend(series)}")
    if series.is_derived and found.derived:
        said.append(f"{series.name} is derived by VITA. {describe_index(found.derived.index)}")
    said += [f"Also on record under that name: {each.name}." for each in others]
    return newest_of([_row(series, each) for each in points], given.limit, "results", said)


def _labs(context: Context, given: Panel) -> Result:
    labs = [each for each in context.series if each.is_lab]
    if not labs:
        return Result(["No lab result is on record."])
    last = max(each.latest.date for each in labs)
    if given.group is None and _is_spanned(given):
        return _of_span(context, labs, given, "lab result")
    if given.group is None:
        shown = [each for each in labs if each.latest.date == last]
        cut = f"{len(labs) - len(shown)} markers of earlier draws are left out; give a group."
        said = [describe_result(each, each.latest) for each in shown]
        return Result(said, _sources(shown), cut=cut if len(shown) < len(labs) else None)
    shown = [each for each in labs if is_of_panel(each, given.group)]
    if not shown:
        groups = ", ".join(dict.fromkeys(each.group for each in labs))
        raise VitaError(f"The record has no results of {given.group!r}. Its panels: {groups}.")
    if _is_spanned(given):
        result = _of_span(context, shown, given, "result of that panel")
        ends = [_ends(own) for each in shown if (own := _within([each], given))]
        return replace(result, statements=ends or result.statements)
    said = [describe_result(each, each.latest) + _before(each) for each in shown]
    return Result(said, _sources(shown))


def _ends(own: Sequence[tuple[Series, Point]]) -> str:
    """A marker's last result of a span, and its first."""
    (series, last), (_, first) = own[0], own[-1]
    earlier = f" Earlier: {series.amount(first)} on {first.date}." * (first.date < last.date)
    return describe_result(series, last) + earlier


def _before(series: Series) -> str:
    before = series.before
    return f" Before: {series.amount(before)} on {before.date}." if before else ""


def _flags_of_span(context: Context, given: Span) -> Result:
    found, when = _within([e for e in context.series if e.is_lab], given), _when(context, given)
    if not found:
        return Result([f"No lab result is on record {when}."])
    days = ", ".join(map(str, sorted({point.date for _, point in found})))
    flagged = [each for each in found if each[1].is_out_of_range]
    none = [f"No result was out of range {when}."] * (not flagged)
    return _listed(flagged, [f"Lab draws {when}: {days}.", *none])


def _flags(context: Context, given: Span) -> Result:
    if _is_spanned(given):
        return _flags_of_span(context, given)
    home, today = context.home, context.today
    said = [each.notice for each in load_critical(home) if is_recent(each.date, today)]
    labs = [each for each in context.series if each.is_lab]
    if not labs:
        return Result([*said, "No lab result is on record."])
    flagged = [each for each in labs if each.latest.is_out_of_range]
    flagged.sort(key=lambda each: each.latest.date, reverse=True)
    said.append(f"The last lab draw was on {dated(max(e.latest.date for e in labs), today)}.")
    said += [f"{describe_standing(each)}.{_before(each)}" for each in flagged]
    said += ["No marker was out of range at its latest result."] * (not flagged)
    overdue = find_overdue(context.series, resolve_intervals(home, context.settings.labs), today)
    said += [f"Overdue: {each.description}" for each in overdue] or ["No test is overdue."]
    return Result(said, _sources(flagged))


def _body(context: Context, given: Span) -> Result:
    series = context.series
    if _is_spanned(given):
        return _of_span(context, [e for e in series if e.marker_id in _SCANNED], given, "body scan")
    said = body.describe_dexa(series) + body.describe_bioimpedance(series)
    weighed = describe_weight(load_weight(context.home, context.today), context.person)
    scanned = [each for each in series if each.marker_id in _SCANNED]
    return Result([*(said or ["No body scan is on record."]), *weighed], _sources(scanned))


def _bone(context: Context, given: Span) -> Result:
    home = context.home
    shown = list(filter(is_of_bone, context.series))
    if _is_spanned(given):
        return _of_span(context, shown, given, "bone density")
    said = [describe_result(each, each.latest) + _before(each) for each in shown]
    said += body.describe_t_scores(context.series, load_profile(home), load_reports(home, "dexa"))
    return Result(said or ["No bone density is on record."], _sources(shown))


def _fitness(context: Context, given: Span) -> Result:
    home, series = context.home, context.series
    tested = list(filter(is_of_fitness, series))
    if _is_spanned(given):
        return _of_span(context, tested, given, "exercise or resting test")
    reports, derived = load_reports(home, "vo2max"), derive(home, indices_of(FITNESS))
    said = fitness.describe_vo2_test(series, reports, derived) + fitness.describe_rmr(series)
    return Result(said or ["No exercise or resting test is on record."], _sources(tested))


def _indices(context: Context, given: Span) -> Result:
    said, shown, found = [], [], derive(context.home, INDICES)
    if _is_spanned(given):
        return _of_span(context, [e.series for e in found if e.calculations], given, "index")
    for derived in found:
        if derived.calculations:
            shown.append(series := derived.series)
            said.append(describe_result(series, series.latest) + _before(series))
        elif gaps := describe_gaps(derived):
            said.append(f"{derived.index.name} has no value. {gaps[0]}")
    return Result(said or ["No index can be derived from the record."], _sources(shown))


ENTRIES = (
    Entry(
        "marker",
        "The trend of one lab marker, body or fitness measure, or derived index: each result with "
        "its range, report and page, and whether the change is beyond natural variation.",
        _marker,
        OneMarker,
        "level value history biomarker",
        needs_record=True,
        folders=("profile",),
    ),
    Entry(
        "labs",
        "The results of the last blood draw, or the latest of each marker of one panel.",
        _labs,
        Panel,
        "lab bloodwork test lipids cholesterol thyroid liver kidney hormones vitamins iron",
        needs_record=True,
    ),
    Entry(
        "lab_flags",
        "Lab results that are critical or out of range, and tests that are overdue.",
        _flags,
        Span,
        keywords="labs blood bloodwork abnormal high low flagged worry concern wrong retest due "
        "doctor checkup",
        needs_record=True,
    ),
    Entry(
        "body_composition",
        "Body fat, lean mass and visceral fat at the last scan, their change, and scale weight.",
        _body,
        Span,
        keywords="dexa dxa inbody bioimpedance muscle gained leaner recomposition",
        needs_record=True,
    ),
    Entry(
        "bone_density",
        "Bone mineral density and T-scores by DEXA.",
        _bone,
        Span,
        keywords="bmd bones osteoporosis osteopenia spine hip",
        needs_record=True,
        folders=("profile",),
    ),
    Entry(
        "fitness_tests",
        "VO2 max with its percentile and change, and resting metabolic rate (RMR).",
        _fitness,
        Span,
        keywords="fit fitter fitness aerobic cardio endurance metabolism vo2max",
        needs_record=True,
        folders=("profile",),
    ),
    Entry(
        "indices",
        f"Indices that VITA derives from results: {', '.join(each.name for each in INDICES)}.",
        _indices,
        Span,
        keywords="calculated ratio biological age insulin resistance",
        needs_record=True,
        folders=("profile",),
    ),
)

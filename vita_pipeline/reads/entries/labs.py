"""Lab results, body scans, fitness tests and the indices derived from them."""

from collections.abc import Sequence

from pydantic import Field

from vita_pipeline.home import VitaError
from vita_pipeline.journal.profile import load_profile
from vita_pipeline.measures.weight import describe_weight, load_weight
from vita_pipeline.measures.wording import dated
from vita_pipeline.reads.context import Context
from vita_pipeline.reads.model import Arguments, Entry, Limit, Name, Result, Span
from vita_pipeline.reads.wording import newest_of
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


class OneMarker(Span):
    name: Name = Field(description="A marker's or an index's name, id or alias, such as LDL")
    limit: Limit = 20


class Panel(Arguments):
    group: Name | None = Field(default=None, description="A word of a panel's name, like lipids")


def describe_result(series: Series, point: Point) -> str:
    if point is series.latest and point.is_out_of_range:
        return f"{describe_standing(series)}."
    limits = f"range {point.shown_range}" if point.shown_range else ""
    judged = ", ".join(filter(None, (point.shown_status, limits)))
    return (
        f"{series.name} was {series.amount(point)} on {point.date}{f' ({judged})' * bool(judged)}."
    )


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


def _marker(context: Context, given: OneMarker) -> Result:
    found, *others = find_series(context.home, given.name)
    series, is_spanned = found.series, bool(given.first or given.last)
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
    if given.group is None:
        shown = [each for each in labs if each.latest.date == last]
        cut = f"{len(labs) - len(shown)} markers of earlier draws are left out; give a group."
        said = [describe_result(each, each.latest) for each in shown]
        return Result(said, _sources(shown), cut=cut if len(shown) < len(labs) else None)
    word = given.group.casefold()
    shown = [each for each in labs if word in each.group.casefold() or word == each.trend]
    if not shown:
        groups = ", ".join(dict.fromkeys(each.group for each in labs))
        raise VitaError(f"The record has no results of {given.group!r}. Its panels: {groups}.")
    said = [describe_result(each, each.latest) + _before(each) for each in shown]
    return Result(said, _sources(shown))


def _before(series: Series) -> str:
    before = series.before
    return f" Before: {series.amount(before)} on {before.date}." if before else ""


def _flags(context: Context, _: Arguments) -> Result:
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


def _body(context: Context, _: Arguments) -> Result:
    series = context.series
    said = body.describe_dexa(series) + body.describe_bioimpedance(series)
    weighed = describe_weight(load_weight(context.home, context.today), context.person)
    scanned = [each for each in series if each.marker_id in _SCANNED]
    return Result([*(said or ["No body scan is on record."]), *weighed], _sources(scanned))


def _bone(context: Context, _: Arguments) -> Result:
    home = context.home
    shown = [e for e in context.series if (e.marker_id or "").endswith(("_bmd", "_t_score"))]
    said = [describe_result(each, each.latest) + _before(each) for each in shown]
    said += body.describe_t_scores(context.series, load_profile(home), load_reports(home, "dexa"))
    return Result(said or ["No bone density is on record."], _sources(shown))


def _fitness(context: Context, _: Arguments) -> Result:
    home, series = context.home, context.series
    reports, derived = load_reports(home, "vo2max"), derive(home, indices_of(FITNESS))
    said = fitness.describe_vo2_test(series, reports, derived) + fitness.describe_rmr(series)
    tested = [each for each in series if each.marker_id in ("vo2_max", "rmr")]
    return Result(said or ["No exercise or resting test is on record."], _sources(tested))


def _indices(context: Context, _: Arguments) -> Result:
    said, shown = [], []
    for derived in derive(context.home, INDICES):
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
        keywords="labs blood bloodwork abnormal high low flagged worry concern wrong retest due "
        "doctor checkup",
        needs_record=True,
    ),
    Entry(
        "body_composition",
        "Body fat, lean mass and visceral fat at the last scan, their change, and scale weight.",
        _body,
        keywords="dexa dxa inbody bioimpedance muscle gained leaner recomposition",
        needs_record=True,
    ),
    Entry(
        "bone_density",
        "Bone mineral density and T-scores by DEXA.",
        _bone,
        keywords="bmd bones osteoporosis osteopenia spine hip",
        needs_record=True,
        folders=("profile",),
    ),
    Entry(
        "fitness_tests",
        "VO2 max with its percentile and change, and resting metabolic rate (RMR).",
        _fitness,
        keywords="fit fitter fitness aerobic cardio endurance metabolism vo2max",
        needs_record=True,
        folders=("profile",),
    ),
    Entry(
        "indices",
        f"Indices that VITA derives from results: {', '.join(each.name for each in INDICES)}.",
        _indices,
        keywords="calculated ratio biological age insulin resistance",
        needs_record=True,
        folders=("profile",),
    ),
)

"""The lab results of a summary, the most pressing first."""

from collections.abc import Sequence
from datetime import date

from vita_pipeline.sharing.page import Block, Charts, Heading, Paragraph, Table
from vita_pipeline.sharing.shown import Shown
from vita_pipeline.sharing.summary.sources import Sources
from vita_pipeline.trends.conditions import changed_conditions
from vita_pipeline.trends.critical import is_recent
from vita_pipeline.trends.series import Point
from vita_pipeline.trends.variation import describe_variation, judge_change

_CHARTS, _LONGEST_RANGE = 6, 45
# Our choice of what most check-ups follow. They fill the places that flags and changes leave.
_USUAL = (
    "ldl_cholesterol", "hba1c", "egfr", "apolipoprotein_b", "hs_crp", "hemoglobin", "tsh", "alt",
    "glucose", "creatinine", "triglycerides",
)  # fmt: skip
_TITLES = ("Test", "Result", "Lab's range", "Flag", "Date", "Source", "Result before")
_WIDTHS = (21, 15, 12, 9, 10.5, 9.5, 26)
_VARIATION = (
    "Expected variation is how far apart two results fall, 19 times in 20, from measurement error "
    "and the body's own fluctuation. Of the tests repeated in the year to {}, {} "
    "could be judged so and {} could not."
)


def is_flagged(series: Shown) -> bool:
    return series.latest.is_out_of_range or series.latest.critical


def flagged(labs: Sequence[Shown], today: date, sources: Sources) -> list[Block]:
    found = sorted(filter(is_flagged, labs), key=lambda each: not each.latest.critical)
    recent = [each for each in found if is_recent(each.latest.date, today)]
    older = [each for each in found if each not in recent]
    blocks: list[Block] = []
    if recent or not older:
        none = Paragraph("No test's latest result is flagged or outside its lab's range.")
        blocks += [Heading("Out of range"), latest_table(recent, sources) if recent else none]
    if older:
        title = "Out of range when last tested, over a year ago"
        blocks += [Heading(title), latest_table(older, sources)]
    return blocks


def has_moved(series: Shown, last_draw: date) -> bool:
    judgement = judge_change(series.recorded) if is_recent(series.latest.date, last_draw) else None
    return judgement is not None and judgement.verdict == "exceeds"


def changes(labs: Sequence[Shown], last_draw: date, sources: Sources) -> list[Block]:
    compared = [each for each in labs if each.before and is_recent(each.latest.date, last_draw)]
    if not compared:
        return []
    rows = [
        (
            *(each.name, _before(each, sources)),
            f"{each.amount(each.latest)} on {each.latest.date} {sources.of(each.latest)}",
            _judgement(each),
        )
        for each in compared
        if has_moved(each, last_draw)
    ]
    judged = sum(judge_change(each.recorded) is not None for each in compared)
    table = Table(("Test", "Before", "Latest", "Judgement"), rows, widths=(17, 22, 22, 39))
    return [
        Heading("Changes beyond expected variation"),
        table if rows else Paragraph("None among the tests that could be judged."),
        Paragraph(_VARIATION.format(last_draw, judged, len(compared) - judged), "small"),
    ]


def charts(labs: Sequence[Shown], last_draw: date, sources: Sources) -> list[Block]:
    def rank(series: Shown) -> tuple[bool, bool, bool, bool, int]:
        usual = _USUAL.index(series.marker_id) if series.marker_id in _USUAL else len(_USUAL)
        return (
            not is_recent(series.latest.date, last_draw),
            *(not series.latest.critical, not is_flagged(series), not has_moved(series, last_draw)),
            usual,
        )

    wanted = [
        each
        for each in labs
        if len({point.date for point in each.points if point.value is not None}) > 1
        and (is_flagged(each) or has_moved(each, last_draw) or each.marker_id in _USUAL)
    ]
    chosen = sorted(wanted, key=rank)[:_CHARTS]
    captions = [f"Sources: {sources.of_all(each.points)}" for each in chosen]
    return [Heading("Over time"), Charts(chosen, captions)] if chosen else []


def panels(labs: Sequence[Shown], sources: Sources) -> list[Block]:
    order = list(dict.fromkeys(each.group for each in labs))
    members = sorted(labs, key=lambda each: order.index(each.group))
    table = latest_table(members, sources, is_grouped=True)
    return [Heading("Latest result of every lab test"), table] if labs else []


def latest_table(members: Sequence[Shown], sources: Sources, *, is_grouped: bool = False) -> Table:
    """Each result of a test's last day, since their order within it is not known."""
    points = [(s, p) for s in members for p in reversed(s.points) if p.date == s.latest.date]
    rows = [
        (
            *(series.name, series.amount(point) + " (not fasting)" * _is_fed(series, point)),
            *(_range(point), point.shown_status * (point.shown_status != "normal")),
            *(str(point.date), sources.of(point), _before(series, sources)),
        )
        for series, point in points
    ]
    marked = {at for at, (_, p) in enumerate(points) if p.is_out_of_range or p.critical}
    firsts = {series.group: at for at, (series, _) in reversed([*enumerate(points)]) if is_grouped}
    return Table(_TITLES, rows, marked, _WIDTHS, {at: group for group, at in firsts.items()})


def _range(point: Point) -> str:
    return point.shown_range if len(point.shown_range) <= _LONGEST_RANGE else "see the report"


def _is_fed(series: Shown, point: Point) -> bool:
    return point.fasting is False and series.marker_id in ("glucose", "insulin", "triglycerides")


def _before(series: Shown, sources: Sources) -> str:
    if (point := series.before) is None:
        return ""
    is_alike = series.unit_of(point) == series.unit_of(series.latest)
    amount = point.shown if is_alike else series.amount(point)
    is_elsewhere = not series.is_lab and "lab" in changed_conditions(series)
    return f"{amount} on {point.date} {sources.of(point)}" + ", elsewhere" * is_elsewhere


def _judgement(series: Shown) -> str:
    verdict = describe_variation(series.recorded).replace(" points", " percentage points")
    return " ".join([verdict, *(f"{note}." for note in changed_conditions(series).values())])

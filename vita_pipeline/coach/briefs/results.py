"""The results that a sentence rests on, and its retraction once one of them is corrected."""

from collections.abc import Iterator, Sequence
from datetime import date

from vita_pipeline.claims.manifest import Manifest, Read
from vita_pipeline.claims.verdicts import Checked
from vita_pipeline.coach.briefs.model import Item, Stated
from vita_pipeline.coach.memory.noting import quoted
from vita_pipeline.home import Home
from vita_pipeline.home.fingerprints import fingerprint
from vita_pipeline.store import query
from vita_pipeline.store.generations import current_generation
from vita_pipeline.trends.series import Point, Series, load_series

_SIDES = {"high": ", above its range", "low": ", below its range"}
_IN_RANGE = ("normal", "optimal", "borderline")


def result_fact(series: Series, point: Point) -> str:
    """As printed, so that a release which rounds otherwise retracts nothing."""
    side = point.status if point.is_out_of_range else ""
    return f"result|{point.date}|{fingerprint(point.printed_text, side)}|{_key(series)}"


def critical_fact(marker: str, day: date | None) -> str:
    return f"critical|{day}||{marker}"


def flagged_fact(day: date, series: Series) -> str:
    return f"flagged|{day}||{_key(series)}"


def clear_fact(day: date) -> str:
    """That nothing of that day is out of range."""
    return f"clear|{day}||"


def describe_result(series: Series, point: Point) -> str:
    side = ", in range" if point.status in _IN_RANGE else _SIDES.get(point.status or "", "")
    return f"{series.name} was {series.amount(point)} on {point.date}{side}."


def retraction_key(stated: Stated) -> str:
    return f"retracted:{fingerprint(stated.text)}"


def retractions(
    home: Home, everything: Sequence[Series], stated: Sequence[Stated]
) -> Iterator[Item]:
    facts = _facts(home, everything) if stated else set()
    by_key = {_key(series): series for series in everything}
    for each in stated:
        if gone := [fact for fact in each.rests_on if fact not in facts]:
            now = " ".join(dict.fromkeys(text for fact in gone for text in _instead(fact, by_key)))
            line = f"Retracted from the brief of {each.on}, after a correction: {quoted(each.text)}"
            yield Item(
                key=retraction_key(each),
                section="retracted",
                lines=[line, now] if now else [line],
                is_worth_an_update=True,
                is_medical=True,
                rests_on=[result_fact(*point) for fact in gone for point in _points(fact, by_key)],
            )


def _facts(home: Home, everything: Sequence[Series]) -> set[str]:
    points = [(series, point) for series in everything for point in series.points]
    flagged = [(p.date, series) for series, p in points if series.is_lab and p.is_out_of_range]
    critical = query(home, "SELECT marker, date FROM internal.readings WHERE critical")
    return {
        *(result_fact(series, point) for series, point in points),
        *(flagged_fact(*each) for each in flagged),
        *map(clear_fact, {point.date for _, point in points} - {day for day, _ in flagged}),
        *(critical_fact(row["marker"], row["date"]) for row in critical),
    }


def _points(fact: str, by_key: dict[str, Series]) -> list[tuple[Series, Point]]:
    kind, day, _, key = fact.split("|", 3)
    series = by_key.get(key) if kind == "result" else None
    return [(series, p) for p in series.points if str(p.date) == day] if series else []


def _instead(fact: str, by_key: dict[str, Series]) -> list[str]:
    if points := _points(fact, by_key):
        return [describe_result(*each) for each in points]
    return ["The record no longer holds that result."] * fact.startswith("result|")


def _key(series: Series) -> str:
    return series.marker_id or series.name


def stated_in(
    home: Home, claims: Sequence[Checked], manifest: Manifest, today: date
) -> list[Stated]:
    """Those of a model's sentences that the checker found among the results."""
    if current_generation(home) is None:
        return []
    by_name = {series.name.removesuffix(" %"): series for series in load_series(home)}
    reads = {each.id: each for each in manifest.reads if each.by == "checker"}

    def facts_of(read: Read) -> list[str]:
        series, days = by_name.get(read.arguments["subject"]), [e.get("date") for e in read.rows]
        return (
            [result_fact(series, p) for p in series.points if str(p.date) in days] if series else []
        )

    found = (
        (
            claim.text,
            [fact for name in claim.reads if name in reads for fact in facts_of(reads[name])],
        )
        for claim in claims
        if claim.verdict == "supported"
    )
    return [Stated(text=text, on=today, rests_on=facts) for text, facts in found if facts]

"""Insights, each with its chart, and the dated events."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import APIRouter, Form
from fastapi.responses import Response

from vita_pipeline.charts import (
    Datum,
    Days,
    Drawing,
    Hours,
    Layer,
    Ribbon,
    Span,
    Trace,
    Whisker,
    lay_out,
)
from vita_pipeline.charts.axes import Values
from vita_pipeline.evidence import cite
from vita_pipeline.home import VitaError
from vita_pipeline.insights import events
from vita_pipeline.insights.model import NO_CAUSE, Picture, Report
from vita_pipeline.insights.storing import Stored, read_insights, write_insights
from vita_pipeline.insights.wording import label, overview
from vita_pipeline.journal.days import typed_day
from vita_pipeline.journal.events import add_event
from vita_pipeline.web.site import Visit

router = APIRouter(prefix="/insights")
Field = Annotated[str, Form()]
_SIZE = (420.0, 150.0)


@dataclass(frozen=True, slots=True)
class _Departures(Hours):
    """An axis of more and less than usual."""

    unit: str = ""

    def ticks(self, most: int) -> list[tuple[float, str]]:
        ticks = Values.holding([self.start, self.end], 4).ticks()
        return [
            (at, f"{at:+,g} {self.unit}" if at else "usual")
            for at, _ in ticks
            if self.start <= at <= self.end
        ]


@router.get("")
def page(visit: Visit) -> Response:
    stored = read_insights(visit.home) or Stored(
        visit.kept("insights", lambda: _unstored(visit)), is_stale=False
    )
    findings = stored.report.findings
    return visit.page(
        "insights/insights.html",
        report=stored.report,
        is_stale=stored.is_stale,
        drawings={each.id: _drawn(each.picture) for each in findings if each.picture},
        events=visit.kept("events", lambda: events.all_events(visit.home, visit.today)),
        overview=overview(stored.report),
        no_cause=NO_CAUSE,
        label=label,
        cite=cite,
    )


@router.post("/renew")
def renew(visit: Visit) -> Response:
    write_insights(visit.home)
    return visit.go("/insights")


@router.post("/events")
def add(visit: Visit, text: Field = "", date: Field = "") -> Response:
    try:
        day = typed_day(date or "today", today=visit.today, looking="back")
    except ValueError as error:
        raise VitaError(f"Nothing was saved. Date: {error}.") from None
    if day > visit.today:
        raise VitaError(f"Nothing was saved. Date: {day} is in the future.")
    add_event(visit.home, text.strip(), day=day)
    write_insights(visit.home)
    return visit.go("/insights#events", "The event is added.")


@router.post("/events/drop")
def drop(visit: Visit, event: Field = "") -> Response:
    dropped = events.drop(visit.home, event, visit.today)
    write_insights(visit.home)
    return visit.go("/insights#events", f"Dropped: {dropped.text}")


def _unstored(visit: Visit) -> Report:
    """Before the first night. Looking at a page stores nothing."""
    from vita_pipeline.insights.reporting import work_out

    return work_out(visit.home, visit.settings.person, visit.today)


def _drawn(picture: Picture) -> Drawing:
    data = [
        Datum(each.x, each.y, each.label, symbol="diamond", role="out")
        if each.is_marked
        else Datum(each.x, each.y, each.label)
        for each in picture.spots
    ]
    layers: list[Layer] = [Span(*picture.usual)] if picture.usual else []
    layers += [Span(None, None, start=picture.since)] if picture.since else []
    layers += [Whisker(e.x, e.low, e.high) for e in picture.spots if e.low and e.high]
    if not picture.across:
        trace = Trace(data, has_line=bool(picture.since), gap=21)
        return lay_out(Days.around(data), [*layers, trace], _SIZE)
    layers.append(Ribbon([(each.x, each.low or 0, each.high or 0) for each in picture.fit]))
    layers.append(Trace([Datum(each.x, each.y) for each in picture.fit], has_marks=False))
    first, last = picture.spots[0].x, picture.spots[-1].x
    margin = (last - first) / 12
    axis = _Departures(first - margin, last + margin, picture.across)
    return lay_out(axis, [*layers, Trace(data, has_line=False)], _SIZE)

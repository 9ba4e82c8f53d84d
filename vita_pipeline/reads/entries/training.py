"""What was trained: sessions and their cards, notes, load, muscles and zones."""

from datetime import date

from pydantic import Field

from vita_pipeline.measures import muscles, zones
from vita_pipeline.measures.daily import WEEK
from vita_pipeline.measures.load import describe_load, describe_scale, load_training
from vita_pipeline.measures.sessions import Session, describe_sessions, load_sessions, show_distance
from vita_pipeline.measures.wording import duration, with_weekday
from vita_pipeline.reads.context import Context
from vita_pipeline.reads.model import Arguments, Entry, Limit, Name, Result, Span
from vita_pipeline.reads.wording import describe_span, left_out
from vita_pipeline.training.sessions import listing, verdicts
from vita_pipeline.training.sessions.capture import load_notes
from vita_pipeline.training.sessions.matching import load_matched, match_sessions


class Sessions(Span):
    sport: Name | None = Field(default=None, description="running, cycling, strength, …")
    limit: Limit = 12
    missed: bool = Field(default=False, description="Those accepted and not done, instead")


class OneSession(Arguments):
    name: Name | None = Field(default=None, description="An id or a day; else the last session")


def _sessions(context: Context, given: Sessions) -> Result:
    home, person, (first, last) = context.home, context.person, given.days(context.today, WEEK)
    sport = (given.sport or "").casefold()

    def done(since: date, until: date) -> list[Session]:
        return [each for each in load_sessions(home, since, until) if sport in ("", each.sport)]

    if given.missed:
        return _missed(context, first, last, sport)
    found, what = done(first, last), (sport or "training").capitalize()
    if found and first.year == 1900:  # it stands for "ever"
        first = found[0].date
    if not found:
        said = [f"{what} {describe_span(first, last)}: no session is on record."]
        earlier = done(date.min, first)[-1:]
        return Result(said + [f"The last before that: {_one(context, e)}" for e in earlier])
    shown = found[: -given.limit - 1 : -1]
    planned = {
        recording.id: each
        for each in load_matched(home, shown[-1].date, min(last, context.today))
        for recording in each.recordings
        if each.match.planned
    }
    said = [f"{what} {describe_span(first, last)}: {describe_sessions(found, person)}."]
    for session in shown:
        matched = planned.get(session.id)
        verdict = f" {verdicts.assess(matched, person).summary}" if matched else ""
        said.append(_one(context, session) + verdict)
    if len(found) > len(shown):
        said.insert(1, f"The one that took most time: {_one(context, max(found, key=_length))}")
    return Result(said, cut=left_out(len(found), given.limit, "sessions"))


def _missed(context: Context, first: date, last: date, sport: str) -> Result:
    matches = match_sessions(context.home, first, min(last, context.today))
    planned = [(e.planned, e.outcome) for e in matches if e.planned and e.outcome != "upcoming"]
    planned = [each for each in planned if sport in ("", each[0].workout.sport)]
    when = describe_span(first, last)
    if not planned:
        return Result([f"No accepted session was due {when}, so none counts as missed."])
    missed = [each for each, outcome in planned if outcome == "skipped"]
    said = [f"{each.workout.name} on {each.date} was missed." for each in reversed(missed)]
    unknown = sum(outcome == "unknown" for _, outcome in planned)
    said += [f"The record does not say whether {unknown} of them were done."] * bool(unknown)
    return Result([f"Accepted sessions due {when}: {len(planned)}. Missed: {len(missed)}.", *said])


def _length(session: Session) -> float:
    return session.duration_s or 0


def _one(context: Context, session: Session) -> str:
    parts = [
        session.sport,
        duration(session.duration_s) if session.duration_s else "",
        show_distance(session, context.person),
        f"mean heart rate {session.avg_hr_bpm:.0f} bpm" if session.avg_hr_bpm else "",
    ]
    name = f" {session.name[:60]}" if session.name and session.name.lower() != session.sport else ""
    return f"{with_weekday(session.date)}{name}: {', '.join(filter(None, parts))}."


def _card(context: Context, given: OneSession) -> Result:
    found = listing.find_sessions(context.home, given.name, context.today)
    cards = verdicts.load_cards(context.home, found)
    said = [listing.why_no_card(each) for each in found if not verdicts.has_card(each.match)]
    for card in cards:
        said.append(f"{card.name} on {card.date} ({card.quality.verdict}): {card.quality.summary}")
        for title, observations in (
            ("Record", card.records),
            ("Went well", card.went_well),
            ("Worth watching", card.worth_watching),
            ("Even better if", card.even_better_if),
        ):
            said += [f"{title}: {each.text}" for each in observations]
    rows = [
        {"exercise": e.exercise, "planned": e.planned, "done": e.done, "result": e.result}
        for card in cards
        for e in card.sets
    ]
    notes = "\n".join(f"{note.date}: {note.text}" for card in cards for note in card.notes)
    return Result(said or ["No such session is on record."], rows, notes)


def _notes(context: Context, given: Span) -> Result:
    first, last = given.days(context.today, 28)
    found = load_notes(context.home, first, last)
    said = [f"Session notes {describe_span(first, last)}: {len(found.entries)}.", *found.problems]
    return Result(said, quoted="\n".join(f"{e.date}: {e.text}" for e in reversed(found.entries)))


def _load(context: Context, _: Arguments) -> Result:
    load = load_training(context.home, context.today)
    rows = [
        {"first": week.first, "last": week.last, "sessions": len(week.sessions), "load": week.load}
        for week in load.weeks
    ]
    if not load.last_day:
        return Result(["No workout is on record."])
    scale = [describe_scale(load.scale)] if any(week.scores for week in load.weeks) else []
    return Result([*describe_load(load, context.person), *scale], rows)


def _muscles(context: Context, given: Span) -> Result:
    first, last = given.days(context.today, WEEK)
    volume, when = muscles.load_volume(context.home, first, last), describe_span(first, last)
    if not volume.sets:
        return Result([f"No work set is on record {when}."])
    each = ", ".join(f"{name.replace('_', ' ')} {n:g}" for name, n in volume.by_muscle.items())
    said = [f"Work sets {when}: {volume.sets}.", f"Sets for each muscle {when}: {each}."]
    return Result([*said, muscles.METHOD, *muscles.describe_unmapped(volume)])


def _zones(context: Context, given: Span) -> Result:
    own = zones.load_zones(context.home, context.today)
    if own is None:
        return Result(["Zones take a VO2 max report, or `vita profile --birth-date`."])
    first, last = given.days(context.today, 28)
    time = zones.time_in_zones(load_sessions(context.home, first, last), own)
    shares = zones.show_shares(time.seconds) or ["none"] * len(own.zones)
    said = [
        f"{zone.name}: {zone.limits}. Time in it {describe_span(first, last)}: {share}."
        for zone, share in zip(own.zones, shares, strict=True)
        if not zone.is_filler
    ]
    gaps = zones.describe_zone_gaps(time, (last - first).days + 1)
    return Result([*said, zones.describe_zones(own, context.today), *gaps])


ENTRIES = (
    Entry(
        "sessions",
        "Workouts in a span (7 days unless given): totals by sport, and each with its time, "
        "distance, pace and how it went against the plan.",
        _sessions,
        Sessions,
        "recent training trained exercise activity run ride swim mileage often many far",
        needs_record=True,
        folders=("training",),
    ),
    Entry(
        "session_card",
        "One session's verdict card: each set against the plan, what went well, what to watch.",
        _card,
        OneSession,
        "review last workout go went clean missed feedback",
        needs_record=True,
        folders=("training",),
    ),
    Entry(
        "session_notes",
        "The person's notes on their training sessions (28 days unless given).",
        _notes,
        Span,
        "pain sore form felt hurt wrote comment",
        folders=("training",),
    ),
    Entry(
        "training_load",
        "Training load (TRIMP) of the last 7 days against the 4 weeks before.",
        _load,
        keywords="acute chronic overtraining overdoing too much enough weekly workload",
        needs_record=True,
    ),
    Entry(
        "muscle_sets",
        "Work sets for each muscle in a span (7 days unless given).",
        _muscles,
        Span,
        "volume hypertrophy chest back legs glutes quads hamstrings shoulders arms neglected",
        needs_record=True,
    ),
    Entry(
        "zones",
        "Heart rate zones, and the time in each (28 days unless given).",
        _zones,
        Span,
        "intensity easy hard aerobic threshold cardio",
        needs_record=True,
        folders=("profile",),
    ),
)

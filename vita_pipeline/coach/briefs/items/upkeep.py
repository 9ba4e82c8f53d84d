"""What waits for the person, and what is too old to rely on."""

from collections.abc import Iterator
from datetime import date, timedelta

from vita_pipeline.coach.briefs.model import Item
from vita_pipeline.coach.delivery.standing import problems
from vita_pipeline.home import Home, clock
from vita_pipeline.imports.survey import survey_exports
from vita_pipeline.ingest.survey import survey
from vita_pipeline.ledger.decisions import load_decisions
from vita_pipeline.ledger.model import UNPROVEN, Decision
from vita_pipeline.measures.wording import counted, dated
from vita_pipeline.provider.status import TITLES, load_status
from vita_pipeline.store import query
from vita_pipeline.store.generations import current_generation
from vita_pipeline.training.gate.calendar import OPEN, is_overdue
from vita_pipeline.training.gate.standing import describe_standing, named
from vita_pipeline.trends.markdown import listed
from vita_pipeline.views import freshness, nights

# Our choice: today's advice rests on workouts, and the wearable has its age under recovery.
_REMINDED_DAYS = {"workouts": 1, "cgm": 7, "weight": 7, "checkins": 14, "labs": 28, "scans": 28}
_LONGEST_NIGHT = timedelta(minutes=30)  # after which Dagster ends a run


def decision_items(home: Home, today: date) -> Iterator[Item]:
    live = load_decisions(home, states=(*OPEN, *UNPROVEN))
    decisions = sorted((e for e in live if not is_overdue(e, today)), key=lambda e: e.proposal.date)
    for each in decisions:
        if each.state in UNPROVEN:
            yield Item(
                key=f"unproven:{each.id}",
                section="alerts",
                lines=[
                    f"{named(each)} is {describe_standing(each)}. Nothing is planned until that "
                    "is settled: `vita sweep` shows the way out."
                ],
                state=each.state,
                is_worth_an_update=each.state == "unverified",
            )
    for state, what in (
        ("proposed", "to accept or reject (`vita board`)"),
        ("accepted", "accepted and not yet carried out (`vita drain`)"),
    ):
        if own := [each for each in decisions if each.state == state]:
            first = f"{'The first' if own[1:] else 'It'} is {_short(own[0], today)}."
            line = f"{counted(len(own), 'decision')} {what}. {first}"
            ids = [each.id for each in own if state == "proposed"]
            yield Item(key=state, section="waiting", lines=[line], decisions=ids)


def _short(decision: Decision, today: date) -> str:
    title, day = " ".join(decision.proposal.title.split()), decision.proposal.date
    when = f", for {'today' if day == today else f'{day:%A}'}"
    return f"{title} ({decision.id}){when * decision.proposal.subject.startswith('day:')}"


def review_items(home: Home) -> Iterator[Item]:
    if count := query(home, "SELECT count(*) AS count FROM review")[0]["count"]:
        line = f"{counted(count, 'item')} from your reports to confirm (`vita review`)."
        yield Item(key="review", section="waiting", lines=[line], state=str(count), every_days=7)


def age_items(home: Home, today: date) -> Iterator[Item]:
    stamps = (view.stamp for view in freshness.check_views(home).values() if view.stamp)
    ages = sorted((age for stamp in stamps for age in stamp.sources), key=lambda age: age.newest)
    for kind, age in {age.kind: age for age in ages}.items():
        if kind in _REMINDED_DAYS and freshness.is_overdue(age, clock.now()):
            yield Item(
                key=f"old:{kind}",
                section="stale",
                lines=[f"Your newest {freshness.NOUNS[kind]} is of {dated(age.newest, today)}."],
                state=str(age.newest),
                every_days=_REMINDED_DAYS[kind],
            )


def unread_items(home: Home) -> Iterator[Item]:
    """A brief does not wait for a backfill, so it says what it goes without.

    A file that only waits to be read again, as all do after an upgrade, is in the record.
    """
    reports, exports = (survey(home), survey_exports(home))
    known = {each.sha256 for each in reports.manifest.entries.values()}
    known |= {each.sha256 for each in exports.imports.values() if not each.error}
    waiting = [task.sha256 for task in reports.tasks] + [task.sha256 for task in exports.tasks]
    if count := sum(sha256 not in known for sha256 in waiting):
        line = f"Not read yet, and so not in this brief: {counted(count, 'file')}."
        yield Item(key="unread", section="stale", lines=[line])
    elif current_generation(home) is None and (reports.manifest or exports.imports):
        line = "The record is not built, so this brief has no results or recovery."
        yield Item(key="unread", section="alerts", lines=[f"{line} Run `vita update-trends`."])


def night_items(home: Home) -> Iterator[Item]:
    """Of the last cycle that has ended or was cut short. Each is told once."""
    now = clock.now()
    ended = [
        e
        for e in nights.load_nights(home)
        if not e.unfinished or now - e.started_at > _LONGEST_NIGHT
    ]
    if not ended:
        return
    night = ended[-1]
    failed = listed([nights.TITLES[each.step] for each in night.failed]) if night.failed else None
    lines = [f"The nightly cycle failed to {failed}. `vita sleep --last` says why."] * bool(failed)
    if night.unfinished:
        step = nights.TITLES[night.unfinished[0]]
        lines.append(f"The nightly cycle was cut short before it could {step}.")
    if lines:
        yield Item(key="night", section="stale", lines=lines, state=night.id, every_days=None)


def connection_items(home: Home, today: date) -> Iterator[Item]:
    if undelivered := problems(home):
        yield Item(key="delivery", section="stale", lines=undelivered)
    for status in load_status(home):
        warning, title = status.warning(today), TITLES.get(status.provider)
        if not warning and status.state == "rate_limited":
            warning = f"The last sync with {title} was asked to wait. VITA tries again later."
        elif not warning and status.state == "failing":
            warning = f"The last sync with {title} failed. `vita sync` gives the cause."
        if warning:
            is_lost = status.state in ("expired", "signed_out")
            yield Item(
                key=f"provider:{status.provider}",
                section="alerts" if is_lost else "stale",
                lines=[warning],
                state=status.state,
                is_worth_an_update=is_lost,
            )

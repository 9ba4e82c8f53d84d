"""Today's sessions and the last ones, the week, and what is promised."""

from collections.abc import Iterator
from datetime import date, timedelta

from vita_pipeline.coach.briefs.items.today import today_items
from vita_pipeline.coach.briefs.model import Item
from vita_pipeline.coach.memory.noting import quoted
from vita_pipeline.home import Home
from vita_pipeline.home.fingerprints import fingerprint
from vita_pipeline.home.settings import Person
from vita_pipeline.journal.commitments import load_commitments
from vita_pipeline.journal.days import monday_of
from vita_pipeline.journal.goals import load_goals
from vita_pipeline.measures import goals
from vita_pipeline.measures.sessions import describe_sessions, load_sessions
from vita_pipeline.measures.wording import ago
from vita_pipeline.training.planning.week import NO_PROGRAMME
from vita_pipeline.training.sessions.card import Card
from vita_pipeline.training.sessions.listing import load_listed
from vita_pipeline.training.sessions.obstacle import load_obstacle
from vita_pipeline.training.sessions.verdicts import load_cards

_DAY, _WEEK = timedelta(days=1), timedelta(days=7)
_REVIEWED = timedelta(days=2)  # Our choice: an older session is no news, however late it syncs.
_SHORTER = {
    ", with no plan": "",
    "long enough, at an effort that cannot be judged": "as long as planned",
    ": its length cannot be judged": "",
    "Not done.": "not done.",
}
_RECORDS = 2  # at most, for one session


def session_items(home: Home, person: Person, today: date) -> Iterator[Item]:
    sessions = [
        each
        for each in load_listed(home, today - _REVIEWED, today + _WEEK)
        if each.match.sport != "walking"
    ]
    obstacle = load_obstacle(home)
    if obstacle and obstacle != NO_PROGRAMME:
        line = f"No session could be proposed. {' '.join(obstacle.split())}"
        yield Item(key="obstacle", section="today", lines=[line], state=obstacle)
    yield from today_items(home, sessions, person, today)
    for card in load_cards(home, [each for each in sessions if each.match.date <= today]):
        yield _review(card, today)


def _review(card: Card, today: date) -> Item:
    summary = card.quality.summary
    for words, shorter in _SHORTER.items():
        summary = summary.replace(words, shorter)
    lines = [f"{card.name} {ago(card.date, today)}: {summary}"]
    if card.quality.verdict in ("mixed", "short"):  # a note's words come with its hold
        own = (e for e in card.worth_watching if all(link.kind != "note" for link in e.links))
        lines = [" ".join([*lines, *[each.text for each in own][:1]])]
    lines += [f"A record: {each.text}" for each in card.records[:_RECORDS]]
    return Item(
        key=f"session:{card.date}:{card.activities[0] if card.activities else card.id}",
        section="training",
        lines=lines,
        every_days=None,
        weight=40 if card.records else 20,
        is_worth_an_update=bool(card.activities),
        cues=[card.name, *["record"] * bool(card.records)],
    )


def week_items(home: Home, person: Person, today: date) -> Iterator[Item]:
    """On Mondays."""
    if today != monday_of(today):
        return
    sessions = load_sessions(home, today - _WEEK, today - _DAY)
    if sessions:
        line = f"Last week: {describe_sessions(sessions, person)}."
        yield Item(key="week", section="training", lines=[line], cues=["last week"])
    for goal in (each for each in load_goals(home).entries if each.main):
        line = f"Your main goal, {quoted(goal.title)}: {goals.review_week(home, goal, today)}"
        yield Item(key="goal", section="training", lines=[line], is_medical=True)


def promise_items(home: Home, today: date) -> Iterator[Item]:
    for each in load_commitments(home).entries:
        if goals.is_open(each, today) and each.due <= today:
            yield Item(
                key=f"promise:{fingerprint(each.text, each.due)}",
                section="memory",
                lines=[f"{goals.describe_due(each, today)}: {quoted(each.text)}"],
                every_days=7,
                is_medical=True,  # the person's own words may be
            )

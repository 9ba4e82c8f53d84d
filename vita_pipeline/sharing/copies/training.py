"""Verdict cards and training figures, without notes and without the names that people give."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import date

from vita_pipeline.home import Home
from vita_pipeline.home.settings import Person
from vita_pipeline.measures import lift_wording
from vita_pipeline.measures.daily import WEEK
from vita_pipeline.measures.lifts import load_lifts
from vita_pipeline.measures.load import describe_load, load_training, show_load
from vita_pipeline.measures.sessions import load_sessions, show_distance
from vita_pipeline.measures.wording import duration, first_of
from vita_pipeline.sharing.page import Block, Heading, Paragraph, section, trimmed
from vita_pipeline.training.sessions.card import Card, Observation
from vita_pipeline.training.sessions.matching import Matched
from vita_pipeline.wearables.exercises import load_exercises

_RECENT_DAYS = 4 * WEEK


def stand_ins(names: Iterable[str]) -> dict[str, str]:
    """By folded name: the built-in catalogue's, else a number. A person's own may name anyone."""
    catalogue, found, unknown = load_exercises(), dict[str, str](), 0
    for name in names:
        known = catalogue.identify(name)
        if known and "." not in known.exercise_id:  # a watch's unknown code is spelled as it came
            found[name.casefold()] = known.name
        elif name.casefold() not in found:
            unknown += 1
            found[name.casefold()] = f"Exercise {unknown}"
    return found


def card_blocks(session: Matched, card: Card) -> list[Block]:
    lifts = session.match.lifts
    planned = [each.planned for each in lifts if each.planned] + session.match.unrecorded
    spelled = [each.exercise for each in lifts] + [each.exercise for each in planned]
    names = stand_ins(spelled)
    choices = "|".join(map(re.escape, sorted(filter(None, spelled), key=len, reverse=True)))
    pattern = re.compile(rf"(?<!\w)(?:{choices or '(?!)'})(?!\w)", re.IGNORECASE)

    def said(observations: Sequence[Observation]) -> list[str]:
        """What rests on a note quotes it."""
        return [
            pattern.sub(lambda found: names.get(found[0].casefold(), "An exercise"), each.text)
            for each in observations
            if all(link.kind != "note" for link in each.links)
        ]

    rows = [
        (
            *(str(each.position or ""), names[each.exercise.casefold()], each.done or ""),
            *(
                each.planned or "",
                each.result * (bool(card.decision) or each.result != "unplanned"),
            ),
        )
        for each in card.sets
    ]
    sets = trimmed(("Set", "Exercise", "Done", "Planned", "Result"), rows)
    verdict = f"{card.quality.verdict.capitalize()}. {card.quality.summary}"
    return [
        Paragraph(f"{card.sport.capitalize()} on {card.date}. {verdict}"),
        *section("Personal records", said(card.records)),
        *section("What went well", said(card.went_well)),
        *section("Worth watching", said(card.worth_watching)),
        *section("Even better if", said(card.even_better_if)),
        *([Heading("Sets"), *sets] if sets else []),
    ]


def load_blocks(home: Home, today: date, person: Person) -> list[Block]:
    return section("Load", describe_load(load_training(home, today), person))


def history_blocks(home: Home, today: date, person: Person) -> list[Block]:
    load = load_training(home, today)
    if load.last_day is None:
        return []
    first = first_of(_RECENT_DAYS, load.last_day)
    rows = [
        (
            *(str(each.date), each.sport, duration(each.duration_s) if each.duration_s else ""),
            *(show_distance(each, person), f"{each.avg_hr_bpm:.0f} bpm" if each.avg_hr_bpm else ""),
            show_load([score]) if (score := load.scale.score(each)) else "",
        )
        for each in reversed(load_sessions(home, first, load.last_day))
    ]
    titles = ("Date", "Sport", "Time", "Distance", "Mean heart rate", "Load")
    lifts = load_lifts(home, today, done_since=first)
    names = stand_ins(each.exercise for each in lifts)
    lifts = [replace(each, exercise=names[each.exercise.casefold()]) for each in lifts]
    lifted = trimmed(lift_wording.LIFT_TITLES, (lift_wording.lift_cells(e, person) for e in lifts))
    return [
        Heading("Latest sessions"),
        *trimmed(titles, rows),
        *([Heading("Lifts"), *lifted] if lifted else []),
    ]

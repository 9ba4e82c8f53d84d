"""Where the log's holds stand today, by the planner's own count."""

from dataclasses import dataclass, field
from datetime import date

from vita_pipeline.home import Home, VitaError
from vita_pipeline.home.settings import load_settings
from vita_pipeline.journal.training_log.index import Index
from vita_pipeline.journal.training_log.lines import Log
from vita_pipeline.store.generations import kept_open
from vita_pipeline.training.planning.core.holds import Held
from vita_pipeline.training.planning.core.schedule import Coach
from vita_pipeline.training.planning.gym import converted
from vita_pipeline.training.planning.loading import load_situation
from vita_pipeline.training.planning.logged.holds import corrected
from vita_pipeline.training.planning.logged.lifts import Lifts
from vita_pipeline.training.planning.logged.looking import Looked, look
from vita_pipeline.training.planning.names import Names
from vita_pipeline.training.planning.pauses import Hold, load_holds
from vita_pipeline.training.planning.programme import Slot, Span


@dataclass(frozen=True, slots=True)
class Standing:
    today: date
    looked: Looked
    names: Names
    unit: str
    holds: list[Held]  # ended ones too
    coach: Coach | None  # None: nothing can be planned, so no session is counted
    problems: list[str] = field(default_factory=list)

    def name_of(self, held: Held) -> str:
        return self.names.shown(held.hold.exercise)

    def is_open(self, held: Held) -> bool:
        hold = held.hold
        is_ended = hold.ended is not None and hold.ended <= self.today
        return not is_ended and held.is_on(max(self.today, hold.since))


def load_standing(home: Home, today: date) -> Standing:
    """A file with a mistake is among its problems."""
    with kept_open():
        return _load(home, today)


def _load(home: Home, today: date) -> Standing:
    problems, coach = list[str](), None
    try:
        loaded = load_situation(home, today)
        coach = Coach(loaded.situation) if loaded else None
    except VitaError as error:
        problems.append(str(error))
    lifts = Lifts(home, today, coach.situation.names if coach else _names(home))
    try:
        looked = look(home, today, lifts)
    except VitaError as error:
        looked, problems = Looked(Log(), Index(), []), [*dict.fromkeys([*problems, str(error)])]
    if coach:
        return Standing(today, looked, lifts.names, coach.situation.gym.unit, _held(coach), coach)
    unit, written = "kg", list[Hold]()
    try:
        unit, written = load_settings(home).person.weight_unit, load_holds(home)
    except VitaError as error:
        problems = [*dict.fromkeys([*problems, str(error)])]
    holds = corrected(written, looked.index.known, lifts.names.key, today)
    unit = next((each.unit for each in reversed(holds) if each.unit), unit)
    uncounted = [
        Held(each, each.load and converted(each.load, each.unit or unit, unit), (), None)
        for each in holds
    ]
    return Standing(today, looked, lifts.names, unit, uncounted, None, problems)


def _names(home: Home) -> Names:
    try:
        return Names.of(home)
    except VitaError:
        return Names()


def _held(coach: Coach) -> list[Held]:
    situation, found = coach.situation, dict[str, list[Held]]()
    others = (Slot(exercise=each.exercise, reps=Span(1, 30), sets=1) for each in situation.holds)
    for slot in (*coach.slots(), *others):
        if (key := situation.names.key(slot.exercise)) not in found:
            found[key] = coach.lifter.follow(slot, situation.today)[2]
    return [held for own in found.values() for held in own]

"""Which session falls on which of the coming days."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from datetime import date, timedelta

from vita_pipeline.home.fingerprints import fingerprint
from vita_pipeline.training.model import Match
from vita_pipeline.training.planning.core.cycle import Clock
from vita_pipeline.training.planning.core.earned import Earned
from vita_pipeline.training.planning.core.endurance import draft_endurance
from vita_pipeline.training.planning.core.history import exposures_of
from vita_pipeline.training.planning.core.holds import Held
from vita_pipeline.training.planning.core.lifting import Lifter
from vita_pipeline.training.planning.core.limits import as_usable, has
from vita_pipeline.training.planning.core.situation import Draft, Situation
from vita_pipeline.training.planning.core.strength import draft_strength
from vita_pipeline.training.planning.programme import Session, Slot, Span

DAYS = 7
_LIKE_SHARE = 0.3  # Our choice: of two sessions' lifts, so many must be common to both.
_EARLY_DAYS = 2


def coming_days(today: date) -> list[date]:
    return [today + timedelta(days=n) for n in range(DAYS)]


class Coach:
    def __init__(self, situation: Situation) -> None:
        self.situation, self.clock = situation, Clock(situation)
        self.lifter = Lifter(situation, self.clock)
        self._titles = {each.id: (each.name or "").strip() for each in situation.activities[-200:]}

    def draft_week(
        self,
        settled: Mapping[date, Sequence[str]] = {},
        closed: Collection[tuple[date, str]] = (),
    ) -> list[Draft]:
        """`settled` days keep the sessions of these names.

        A day and sport in `closed` gets no session, and still uses up its turn.
        """
        situation, drafts = self.situation, list[Draft]()
        programme, rotation = situation.programme, situation.programme.rotation
        recent = [(match, self.session_of(match)) for match in situation.done[-60:]]
        last = next((each for _, each in reversed(recent) if each in rotation), None)
        turn = rotation.index(last) + 1 if last else 0
        for day in coming_days(situation.today):
            trained = {match.sport for match, _ in recent if match.date == day}
            kept = [found for name in settled.get(day, ()) if (found := programme.named(name))]
            due = [each for each in programme.fixed_on(day) if not _was_early(each, day, recent)]
            due = [each for each in due if not _stands_near(each, day, settled)]
            if rotation and day.weekday() in programme.days:
                own = rotation[turn % len(rotation)]
                due = due if self._is_too_soon(own, day, recent) else [own, *due]
            sessions = kept + [e for e in due if all(e.sport != each.sport for each in kept)]
            for own in (e for e in sessions if e in rotation and e.sport not in trained):
                turn = rotation.index(own) + 1
            if not trained & {each.sport for each in sessions}:
                wanted = (each for each in sessions if (day, each.sport) not in closed)
                drafts += filter(None, (self.draft(each, day) for each in wanted))
        return drafts

    def draft(self, session: Session, day: date) -> Draft | None:
        situation = self.situation
        away = situation.trips.equipment_on(day)
        if session.sport == "cycling" and away is not None and not has(away, "bike"):
            return None
        if session.sport == "strength":
            draft = draft_strength(session, day, situation, self.clock, self.lifter)
            shape = [self.lifter.slot_on(slot, day) for slot in session.lifts]
            stated = situation.gym.model_dump(), situation.equipment if away is None else away
        else:
            draft, shape = draft_endurance(session, day, situation, self.clock), []
            stated = {}, None
        if draft is None:
            return None
        draft.why.evidence.extend(self._goals_of(session))
        grounds = draft.grounds | {"programme": repr((session, shape)), "equipment": repr(stated)}
        digests = {name: fingerprint(value) for name, value in grounds.items() if value}
        return replace(draft, grounds=digests)

    def standings(self) -> list[tuple[Slot, Earned]]:
        """What each lift of the programme that has been done has earned."""
        followed = ((slot, self.lifter.follow(slot, self.situation.today)) for slot in self.slots())
        return [(slot, earned) for slot, (_, earned, _) in followed if earned]

    def holds(self, *more: str) -> list[Held]:
        """Those on the programme's lifts and on `more` that have not ended, each once."""
        situation, found = self.situation, dict[str, list[Held]]()
        names = [*more, *(each.exercise for each in situation.holds)]
        others = [Slot(exercise=name, reps=Span(1, 30), sets=1) for name in names]
        for slot in (*self.slots(), *others):
            key = situation.names.key(slot.exercise)
            found.setdefault(key, self.lifter.follow(slot, situation.today)[2])
        every = (held for own in found.values() for held in own)
        return [held for held in every if held.is_on(max(situation.today, held.hold.since))]

    def slots(self) -> list[Slot]:
        situation = self.situation
        slots = (self.lifter.slot_on(each, situation.today) for each in situation.programme.slots)
        return list(dict.fromkeys(filter(None, (as_usable(each, situation) for each in slots))))

    def session_of(self, match: Match) -> Session | None:
        """The one that it was planned or logged as, or else the one that it is most like."""
        programme = self.situation.programme
        if match.planned and (named := programme.named(match.planned.basis.get("session"))):
            return named
        named = programme.named(self._titles.get(match.activity_id or ""))
        if named and named.sport == match.sport:
            return named
        own = [each for each in programme.session if each.sport == match.sport]
        if not match.lifts:
            return own[0] if len(own) == 1 else None
        done = set(exposures_of(match, "kg"))

        def likeness(session: Session) -> float:
            keys = self._keys(session)
            return len(keys & done) / (len(keys | done) or 1)

        best = max(programme.session, key=likeness)
        return best if likeness(best) >= _LIKE_SHARE else None

    def _keys(self, session: Session) -> set[str]:
        key, known = self.situation.names.key, self.situation.exposures
        options = ([key(name) for name in (s.exercise, *s.instead)] for s in session.lifts)
        return {next((each for each in keys if each in known), keys[0]) for keys in options}

    def _is_too_soon(
        self, session: Session, day: date, recent: Sequence[tuple[Match, Session | None]]
    ) -> bool:
        """Its first lift was done the day before, which the programme has as a day off."""
        eve = day - timedelta(days=1)
        if eve.weekday() in self.situation.programme.days or not session.lifts:
            return False
        first = self.situation.names.key(session.lifts[0].exercise)
        return any(m.date == eve and first in exposures_of(m, "kg") for m, _ in recent)

    def _goals_of(self, session: Session) -> list[str]:
        keys, key = self._keys(session), self.situation.names.key
        return [
            f"It serves your goal “{goal.title}”{f', due {goal.due}' if goal.due else ''}."
            for goal in self.situation.goals
            if (goal.lift and key(goal.lift) in keys) or goal.workouts == session.sport
        ]


def _stands_near(session: Session, day: date, settled: Mapping[date, Sequence[str]]) -> bool:
    """A weekly session is planned already for another day of about the same time."""
    near = (other for other in settled if 0 < abs((other - day).days) <= _EARLY_DAYS)
    return len(session.days) == 1 and any(session.name in settled[other] for other in near)


def _was_early(session: Session, day: date, recent: Sequence[tuple[Match, Session | None]]) -> bool:
    """It was done just before, on a day that is not its own and nearer to this one than another."""
    for match, done in recent:
        early = (day - match.date).days
        if done == session and (match.lifts or match.planned) and 0 < early <= _EARLY_DAYS:
            late = min((match.date.weekday() - own) % 7 for own in session.days)
            if late > early:
                return True
    return False

"""Apply requests to the diary, in memory."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date, timedelta
from typing import get_args

from vita_pipeline.home import VitaError
from vita_pipeline.measures.wording import with_weekday
from vita_pipeline.training.planning.core.limits import muscles_in
from vita_pipeline.training.planning.core.schedule import Coach, coming_days
from vita_pipeline.training.planning.core.situation import Draft, Why
from vita_pipeline.training.planning.days import basis_of
from vita_pipeline.training.planning.loading import Loaded
from vita_pipeline.training.planning.reshaping import requests as asked
from vita_pipeline.training.planning.reshaping.diary import Booked, Diary, Gap
from vita_pipeline.training.planning.reshaping.edits import as_asked, lifts_named
from vita_pipeline.training.planning.reshaping.requests import EDITS, Change, Edit
from vita_pipeline.trends.markdown import listed

_FARTHEST = timedelta(days=365)
_BEYOND = 3  # days after a session, on which it can be made up though they are not planned yet


class Reshaper:
    def __init__(self, loaded: Loaded, diary: Diary) -> None:
        self.loaded, self.diary, self.coach = loaded, diary, Coach(loaded.situation)
        self.booked, self.gaps = list(diary.booked), list(diary.gaps)
        self.today, self.week = loaded.situation.today, coming_days(loaded.situation.today)
        self.remarks: list[str] = []
        self.emptied: list[Booked] = []  # of which nothing could be kept

    def on(self, day: date, sport: str | None = None) -> list[Booked]:
        return [e for e in self.booked if e.day == day and sport in (None, e.workout.sport)]

    def book_ahead(self, day: date) -> bool:
        """What the programme has for a day beyond the plan, so that it can be moved."""
        closed = {each[:2] for each in self.gaps} | {(e.day, e.workout.sport) for e in self.booked}
        moved = {each.basis["moved"][0] for each in self.booked if "moved" in each.basis}
        for session in self.loaded.situation.programme.fixed_on(day):
            is_open = (day, session.sport) not in closed and str(day) not in moved
            if is_open and (draft := self.coach.draft(session, day)):
                basis = basis_of(draft, self.loaded)
                self.booked.append(Booked(day, draft.workout, basis, why=draft.why))
        return bool(self.on(day))

    def apply(self, change: Change) -> None:
        """Raises `VitaError` for what cannot be done. What has no effect is passed over."""
        if isinstance(change, asked.Restore):
            self._restore(change)
            return
        own = self.on(change.day, change.sport)
        if not isinstance(change, asked.Move):
            self._check(change.day)
        match change:
            case asked.Move():
                self._move(own, change)
            case asked.Swap():
                self._check(change.other, change.day)
                pairs = [(each, change.other) for each in own]
                pairs += [(each, change.day) for each in self.on(change.other, change.sport)]
                for each, day in pairs:
                    self._carry(each, day, change.cause)
            case asked.Rest():
                self._rest(own, change)
            case asked.Refit():
                for each in own:
                    edits = [e for e in _edits(each) if not isinstance(e, asked.OnlyEquipment)]
                    self._redo(each, each.day, edits, change.cause)
            case _:
                self._edit(own, change)

    def _check(self, day: date, other: date | None = None) -> None:
        if day == other:
            raise VitaError(f"Both days are {with_weekday(day)}. Give two different ones.")
        if day < self.today:
            raise VitaError(f"{with_weekday(day)} has passed, so its plan stays as it was.")
        if day > self.today + _FARTHEST:
            raise VitaError(f"{day} is over a year away. Check the date.")
        if other and max(day, other) > self.week[-1] and not self.on(max(day, other)):
            raise VitaError(
                f"{with_weekday(max(day, other))} is not planned yet: a plan reaches to "
                f"{with_weekday(self.week[-1])}. Ask again nearer the day."
            )

    def _move(self, own: Sequence[Booked], change: asked.Move) -> None:
        sources = [each.source for each in own]
        for each in own:
            if (day := change.to or self._free_day(each, change.avoid)) is None:
                self.remarks.append(f"No day is free for {each.workout.name}, so it is dropped.")
                self._drop(each, change.cause)
                continue
            self._check(day)
            if day == each.day:
                raise VitaError(f"{each.workout.name} is on {with_weekday(day)} already.")
            for other in self.on(day, each.workout.sport):
                if other in own:
                    continue
                if each.day < self.today:
                    self.remarks.append(f"It takes the place of {other.workout.name}.")
                    self._drop(other, change.cause)
                elif each.day in change.avoid:
                    self._make_way(other, (*change.avoid, day), change.cause)
                else:
                    self.remarks.append(
                        f"{with_weekday(day)} had {other.workout.name}, so the two change places."
                    )
                    self._carry(other, each.day, change.cause)
            beside = [other for other in self.on(day) if other.source not in sources]
            self.remarks += [f"{with_weekday(day)} also has {names_of(beside)}."] * bool(beside)
            self._carry(each, day, change.cause)

    def _make_way(self, session: Booked, avoid: Sequence[date], cause: str) -> None:
        day, had = self._free_day(session, avoid), f"{with_weekday(session.day)} had"
        fate = f"goes to {with_weekday(day)}" if day else "finds no free day, and is dropped"
        self.remarks.append(f"{had} {session.workout.name}, which {fate}.")
        if day:
            self._carry(session, day, cause)
        else:
            self._drop(session, cause)

    def _free_day(self, session: Booked, avoid: Sequence[date]) -> date | None:
        """Best not beside a session of the same muscles; then the nearest, and later if tied.

        In a full week it is a rest day just after the plan, or else a day of another sport.
        """
        programme = self.loaded.situation.programme
        shut = {*avoid, *(each.day for each in self.gaps), *(day for day, _ in self.diary.done)}
        taken = shut | {each.day for each in self.booked}
        later = (session.day + timedelta(days=n + 1) for n in range(_BEYOND))
        beyond = [
            day
            for day in later
            if day > self.week[-1] and day not in taken and not programme.fixed_on(day)
            if not (programme.rotation and day.weekday() in programme.days)
        ]
        free = [day for day in self.week if day not in taken]
        shared = [e for e in self.week if e not in shut and not self.on(e, session.workout.sport)]
        days = (free or beyond) if session.day <= self.week[-1] else (beyond or free)
        muscles = self._muscles(session)

        def cost(day: date) -> tuple[bool, int, bool]:
            near = (e for e in self.booked if e is not session and abs((e.day - day).days) == 1)
            clashes = any(muscles & self._muscles(each) for each in near)
            return clashes, abs((day - session.day).days), day < session.day

        return min(days or shared, key=cost, default=None)

    def _muscles(self, session: Booked) -> set[str]:
        found = (self.loaded.situation.names.find(e.exercise) for e in session.workout.lifts)
        return {m for each in found if each for m in each.primary_muscles} or {
            session.workout.sport
        }

    def _rest(self, own: Sequence[Booked], change: asked.Rest) -> None:
        for each in own:
            self._drop(each, change.cause)
        if change.day not in self.week or (change.even_if_free and not own):
            free = {(each.day, each.sport) for each in self.gaps}
            sports = [change.sport] if change.sport else get_args(asked.Sport)
            new = (each for each in sports if (change.day, each) not in free)
            self.gaps += [Gap(change.day, each, "", change.cause) for each in new]

    def _edit(self, own: Sequence[Booked], edit: Edit) -> None:
        if isinstance(edit, asked.Spare) and not muscles_in(edit.part):
            raise VitaError(f"{edit.part!r} is no part of the body that VITA knows.")
        if isinstance(edit, asked.SetLift):
            situation = self.loaded.situation
            own = [e for e in own if len(lifts_named(e.workout, edit.exercise, situation)) == 1]
            if not own:
                raise VitaError(
                    f"No one lift of {with_weekday(edit.day)} is called {edit.exercise!r}."
                )
        if isinstance(edit, asked.Shorten) and len(own) > 1:
            edit = edit.model_copy(update={"minutes": max(edit.minutes // len(own), 5)})
        for each in own:
            edits = [e for e in _edits(each) if _subject(e) != _subject(edit)]
            with_it, without = (self._draft(each, each.day, e) for e in ([*edits, edit], edits))
            is_idle = with_it and without and with_it.workout == without.workout
            if not is_idle or edits != _edits(each):
                self._redo(each, each.day, [*edits, edit], edit.cause)

    def causes(self) -> set[str]:
        """Of all that was asked for the coming days."""
        coming = [each for each in self.booked if each.day >= self.today]
        found = {edit.cause for each in coming for edit in _edits(each)}
        found |= {each.basis["moved"][1] for each in coming if "moved" in each.basis}
        return found | {each.cause for each in self.gaps}

    def _restore(self, change: asked.Restore) -> None:
        def is_meant(cause: str, day: date) -> bool:
            return cause in change.causes and (not change.days or day in change.days)

        for each in [e for e in self.booked if e.day >= self.today]:
            edits = [edit for edit in _edits(each) if not is_meant(edit.cause, each.day)]
            written, cause = each.basis.get("moved", (str(each.day), ""))
            home = date.fromisoformat(written)
            day = home if is_meant(cause, home) and home >= self.today else each.day
            if day != each.day or edits != _edits(each):
                self._redo(each, day, edits, "")
        for gap in [each for each in self.gaps if is_meant(each.cause, each.day)]:
            self.gaps.remove(gap)
            session = self.loaded.situation.programme.named(gap.session or None)
            draft = session and self.coach.draft(session, gap.day)
            is_free = not self.on(gap.day, gap.sport) and gap[:2] not in self.diary.done
            if draft and is_free:
                basis = basis_of(draft, self.loaded)
                self.booked.append(Booked(gap.day, draft.workout, basis, why=draft.why))

    def _carry(self, session: Booked, day: date, cause: str) -> None:
        if (day, session.workout.sport) in self.diary.done:
            raise VitaError(
                f"You have had your {session.workout.sport} for {with_weekday(day)} already."
            )
        first = session.basis.get("moved", [str(session.day)])[0]
        self.gaps.append(Gap(session.day, session.workout.sport, "", cause))
        # What was asked of a day stays with the day.
        edits: list[Edit] = [each for each in _edits(session) if isinstance(each, asked.SetLift)]
        edits += [e for other in self.diary.booked if other.day == day for e in _of_day(other)]
        self._redo(session, day, edits, cause, moved=[first, cause])

    def _drop(self, session: Booked, cause: str) -> None:
        self.booked.remove(session)
        self.gaps.append(Gap(session.day, session.workout.sport, session.session, cause))

    def _draft(self, old: Booked, day: date, edits: Sequence[Edit]) -> Draft | None:
        """As the planner would have it on that day, so that the next plan finds nothing to mend."""
        session = self.loaded.situation.programme.named(old.basis.get("session"))
        if session and "grounds" in old.basis:
            draft = self.coach.draft(session, day)
            return draft and as_asked(draft, edits, self.coach)
        new = [each for each in edits if each not in _edits(old)]
        return as_asked(Draft(day, old.session, old.workout, Why(), {}), new, self.coach)

    def _redo(
        self,
        old: Booked,
        day: date,
        edits: Sequence[Edit],
        cause: str,
        moved: list[str] | None = None,
    ) -> None:
        if (draft := self._draft(old, day, edits)) is None:
            self.emptied.append(old)
            self._drop(old, cause)
            return
        basis = basis_of(draft, self.loaded) if draft.grounds else {"session": old.session}
        moved = moved or old.basis.get("moved")  # its first day, and the cause
        basis |= {"moved": moved} if moved and moved[0] != str(day) else {}
        if (day, draft.workout) != (old.day, old.workout):
            self.booked[self.booked.index(old)] = replace(
                old, day=day, workout=draft.workout, basis=basis, why=draft.why
            )


def _edits(session: Booked) -> list[Edit]:
    return EDITS.validate_python(session.basis.get("edits", []))


def _of_day(session: Booked) -> list[Edit]:
    return [each for each in _edits(session) if not isinstance(each, asked.SetLift)]


def _subject(edit: Edit) -> str:
    """A later edit of the same subject takes the earlier one's place."""
    return edit.kind + getattr(edit, "part", "") + getattr(edit, "exercise", "").casefold()


def names_of(sessions: Sequence[Booked]) -> str:
    return listed(list(dict.fromkeys(each.workout.name for each in sessions)))

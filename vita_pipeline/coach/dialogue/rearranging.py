"""Skip, swap and move: find the sessions that the words mean."""

import re
from collections.abc import Sequence
from datetime import date

from vita_pipeline.coach.dialogue.reading.days import DAY, MARK, one_day
from vita_pipeline.coach.dialogue.reading.message import Reading
from vita_pipeline.coach.dialogue.reading.wishes import Wish
from vita_pipeline.coach.dialogue.wording import Unsure, spoken
from vita_pipeline.measures.wording import counted, with_weekday
from vita_pipeline.training.planning.core.limits import muscles_in
from vita_pipeline.training.planning.logged.lifts import fitting
from vita_pipeline.training.planning.reshaping.applying import Reshaper, names_of
from vita_pipeline.training.planning.reshaping.diary import Booked
from vita_pipeline.training.planning.reshaping.requests import Move, Rest, SetLift, Sport, Swap
from vita_pipeline.training.sessions.mentions import lifts_named, names_a_lift
from vita_pipeline.trends.markdown import listed

_SPORTS: dict[Sport, str] = {
    "running": r"runs?|running|jog",
    "cycling": r"rides?|riding|bike|cycling|cycle",
    "strength": r"lift|lifts|lifting|gym|weights|strength",
}
_EVERYTHING = re.compile(r"\b(?:everything|whole|all)\b")


class Rearranger:
    """Each method changes the week, and gives how the wish was read."""

    def __init__(
        self, week: Reshaper, reading: Reading, context: Sequence[date], cause: str
    ) -> None:
        """`context` has the days that the rest of the reply speaks of."""
        self._week, self._reading, self._context, self._cause = week, reading, context, cause
        self.handled: set[date] = set()
        self.has_left_out = False  # a lift

    def rest(self, wish: Wish, days: list[date]) -> str:
        """`days` are those that it names."""
        week = self._week
        if any(each.kind == "until" for each in self._reading.spans_of(wish)):
            days = days[:-1] or days  # "rest until Monday" trains on Monday
        if wish.what and (left_out := self._leave_out(wish, days)):
            return left_out
        days = days or [*self._context]
        if not days and "everything" in wish.clause:
            raise Unsure("On which days? Reply like “rest until Friday”.")
        sport = next((s for s, words in _SPORTS.items() if re.fullmatch(words, wish.what)), None)
        if wish.what and not (sport and days):
            own = self._named(wish.what, days)
            own = [each for each in own if days or each.day == own[0].day]
            for each in own:
                week.apply(Rest(day=each.day, sport=each.workout.sport, cause=self._cause))
            return f"no {names_of(own)} on {spoken(sorted({each.day for each in own}))}"
        days = days or [week.today]
        self.handled |= {*days}
        for day in days:
            week.apply(Rest(day=day, sport=sport, cause=self._cause))
        return f"{f'no {sport}' if sport else 'rest'} on {spoken(days)}"

    def _leave_out(self, wish: Wish, days: list[date]) -> str | None:
        """None if it names no lift. With none left of `this week`, it means the coming days."""
        week, is_open = self._week, re.search(r"\bfor (?:now|a while|a bit)\b", wish.clause)
        lifts = self._lifts(wish.what, days or (week.week if is_open else []))
        is_week = any(each.kind == "week" for each in self._reading.spans_of(wish))
        if not lifts and is_week and days[:1] == [week.today] and "weekend" not in wish.clause:
            lifts = self._lifts(wish.what, week.week)
        for day, name in lifts:
            week.apply(SetLift(day=day, exercise=name, sets=0, cause=self._cause))
        self.has_left_out |= bool(lifts)
        if lifts and days and days[-1] > week.week[-1] + DAY:
            week.remarks.append(
                f"A plan reaches to {with_weekday(week.week[-1])}, so tell me again then."
            )
        names = listed(list(dict.fromkeys(name for _, name in lifts)), word="or")
        return f"no {names} on {spoken(sorted({day for day, _ in lifts}))}" if lifts else None

    def swap(self, wish: Wish) -> str:
        days = self._ends(wish)
        own = self._named(wish.what, []) if wish.what else []
        firsts = {each.session: each.day for each in reversed(own)}
        if len(days) < 2 and not any(each.day in days for each in own):
            days += list(firsts.values())[-1:] if len(firsts) > 2 - len(days) else firsts.values()
        elif len(days) < 2:
            days += [day for day in firsts.values() if day not in days and len(firsts) == 2][:1]
        if len(days) > 2 or not (days or self._context):
            raise Unsure("Which two days? Reply like “swap Thursday and Friday”.")
        if len(days) < 2:
            return self._swap_one((days or self._context)[0])
        self._week.apply(Swap(day=days[0], other=days[1], cause=self._cause))
        self.handled |= {*days}
        return f"{with_weekday(days[0])} and {with_weekday(days[1])} change places"

    def _swap_one(self, day: date) -> str:
        """With the day that the reply is about, or if that has nothing to give, a free one."""
        week = self._week
        other = self._context[0] if self._context else week.today
        if other != day and week.on(other):
            week.apply(Swap(day=other, other=day, cause=self._cause))
            self.handled |= {other, day}
            return f"{with_weekday(other)} and {with_weekday(day)} change places"
        if day == week.today and not week.on(day) and self._is_by_weekday():
            self.handled |= {day} if week.book_ahead(day + 7 * DAY) else set()
            day += 7 * DAY * (day in self.handled)  # today's is done, so it is next week's
        if not week.on(day):
            return f"{with_weekday(day)} has no session to swap"
        return self.elsewhere(day, None)

    def _is_by_weekday(self) -> bool:
        return not any(each.words == "today" for each in self._reading.spans)

    def elsewhere(self, day: date, session: Booked | None) -> str:
        week, sport = self._week, session.workout.sport if session else None
        what = names_of(week.on(day, sport))
        week.apply(Move(day=day, sport=sport, avoid=tuple(self._context), cause=self._cause))
        self.handled.add(day)
        return f"{what} goes from {with_weekday(day)} to the nearest suitable free day"

    def move(self, wish: Wish) -> str:
        week, spans = self._week, self._reading.spans_of(wish)
        shift = next(((e.last - e.first).days + 1 for e in spans if e.kind == "length"), None)
        if re.search(r"\bbring\b.*\bback\b", wish.clause) and not spans:
            if self._reading.of("better", "usual"):
                return "you are better"
            raise Unsure("To take a change back, reply “feeling better” or “back to normal”.")
        if shift and re.search(r"\b(?:forward|earlier)\b", wish.clause):
            raise Unsure("To which day? Reply like “move Friday to Thursday”.")
        if shift and (_EVERYTHING.search(wish.clause) or any(e.kind == "week" for e in spans)):
            for day in sorted({e.day for e in week.booked if e.day >= week.today}, reverse=True):
                week.apply(Move(day=day, to=day + shift * DAY, cause=self._cause))
            return f"every session goes {counted(shift, 'day')} later"
        days = self._ends(wish)
        is_target = bool(re.search(r"\b(?:to|until|on|for) @\d+@[^@]*$|^do\b|will do", wish.clause))
        is_target |= any(each.kind == "until" for each in spans)
        to = days.pop() if days and not shift and (is_target or len(days) == 2) else None
        if len(days) > 1 or (not wish.what and not MARK.search(wish.clause) and not self._context):
            raise Unsure("Which session, and to which day? Reply like “move Friday to Sunday”.")
        own = [e for e in self._named(wish.what, days) if e.day != to][:1] if wish.what else []
        if wish.what and to and not own:
            return f"{names_of(self._named(wish.what, days))} is on {with_weekday(to)}"
        old = own[0].day if own else (days or self._context or [week.today])[0]
        sport = own[0].workout.sport if own else None
        if not (moving := week.on(old, sport)):
            return f"{with_weekday(old)} has no session to move"
        if (to := old + shift * DAY if shift else to) is None:
            return self.elsewhere(old, own[0] if own else None)
        avoid = tuple(self._context)
        week.apply(Move(day=old, sport=sport, to=to, avoid=avoid, cause=self._cause))
        self.handled |= {old, to}
        return f"{names_of(moving)} goes from {with_weekday(old)} to {with_weekday(to)}"

    def _ends(self, wish: Wish) -> list[date]:
        """In `Thursday to Tuesday` the two are no range, and each is the nearest of its name."""
        today, days = self._reading.today, []
        is_later = re.search(r"\b(?:push|postpone|delay|bump)\b", wish.clause)
        for span in self._reading.spans_of(wish):
            if span.kind == "week":
                if not any(each.kind == "length" for each in self._reading.spans_of(wish)):
                    raise Unsure("Which day of that week? Reply like “move Friday to Sunday”.")
            elif span.kind == "range":
                alone = one_day(span.words, today)
                is_ahead = is_later or (alone == today and span.words != "today")
                days += [span.first, span.last if is_ahead else alone]
            elif span.kind != "length":
                days.append(span.last)
        return days

    def _named(self, what: str, days: Sequence[date]) -> list[Booked]:
        """By its name, else its sport, else what it trains. Raises `Unsure` if none is."""
        week = self._week
        near = [e for e in week.booked if (e.day in days if days else e.day >= week.today)]
        near.sort(key=lambda each: each.day)
        said = {word.rstrip("s") for word in what.split()}
        found, known = list[Booked](), set[str]()
        for labels in (_name_words, _sport_words, self._part_words):
            own = [(each, (said - known) & labels(each)) for each in near]
            best = [(e, hit) for e, hit in own if hit and not any(hit < other for _, other in own)]
            found += [each for each, _ in best if each not in found]
            known |= {word for e, _ in best for word in said & (labels(e) | _sport_words(e))}
        if not found or said - known:
            when = f"on {spoken(days)}" if days else "in the coming week"
            raise Unsure(f"I found no session or lift called “{what}” {when}.")
        return found

    def _part_words(self, session: Booked) -> set[str]:
        """`leg day` is the one whose lifts are mostly for the legs."""
        names = self._week.loaded.situation.names
        lifts = [names.find(each.exercise) for each in session.workout.lifts]
        legs = sum(bool(e and muscles_in("legs") & {*e.primary_muscles}) for e in lifts)
        return set() if not lifts else {"leg", "lower", "body"} if 2 * legs > len(lifts) else set()

    def _lifts(self, what: str, days: Sequence[date]) -> list[tuple[date, str]]:
        """Unless the words are a session's own."""
        said, week = {word.rstrip("s") for word in what.split()}, self._week
        labels = (_name_words(e) | _sport_words(e) | self._part_words(e) for e in week.booked)
        if any(said <= each for each in labels):
            return []
        planned = [
            (each.day, lift.exercise)
            for each in sorted(week.booked, key=lambda each: each.day)
            if (each.day in days if days else each.day >= week.today)
            for lift in each.workout.lifts
        ]
        meant = self._lifts_meant(what)
        found = [(day, name) for day, name in planned if name in meant]
        firsts = {name: day for day, name in reversed(found)}
        return found if days else [(day, name) for day, name in found if firsts[name] == day]

    def _lifts_meant(self, what: str) -> list[str]:
        """Among all of the week, so that `squats` never means another lift on a day without."""
        week, said = self._week, what.split()
        known = [lift.exercise for each in week.booked for lift in each.workout.lifts]
        names = week.loaded.situation.names
        known = list(
            dict.fromkeys([*known, *(names.shown(e.exercise) for e in week.coach.slots())])
        )
        if re.fullmatch("press(?:es|ing)", what):  # nobody means the leg press by it
            known = [each for each in known if "leg" not in _stems(each)]
        if len(meant := fitting(what, known, names)) > 1 and not what.endswith(("s", "ing")):
            raise Unsure(f"“{what}” may be {meant[0]} or {meant[-1]}. Give more of the name.")
        if meant or not names_a_lift(what):
            return meant
        if len(said) == 1 or what in ("overhead pressing", "bench pressing"):
            return [known[n] for n in sorted(lifts_named(what, [[each] for each in known]))]
        for cut in range(1, len(said)):  # "squats or deadlifts"
            halves = " ".join(said[:cut]), " ".join(said[cut:])
            if all(map(names_a_lift, halves)) and all(own := [*map(self._lifts_meant, halves)]):
                return [*own[0], *own[1]]
        return []


def _stems(name: str) -> list[str]:
    return [word.rstrip("s") for word in re.findall(r"\w+", name.casefold())]


def _name_words(session: Booked) -> set[str]:
    sports = {word for own in _SPORTS.values() for word in own.replace("s?", "").split("|")}
    return {*_stems(session.session), *_stems(session.workout.name)} - sports


def _sport_words(session: Booked) -> set[str]:
    return {
        word.rstrip("s") for word in _SPORTS[session.workout.sport].replace("s?", "").split("|")
    }

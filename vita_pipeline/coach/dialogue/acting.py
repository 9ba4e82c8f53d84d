"""From what a reply asks for to changes of the week. The numbers of days are our choices."""

import re
from dataclasses import dataclass, field
from datetime import date

from vita_pipeline.coach.dialogue.reading import words
from vita_pipeline.coach.dialogue.reading.days import DAY, between
from vita_pipeline.coach.dialogue.reading.message import Reading
from vita_pipeline.coach.dialogue.reading.wishes import Wish
from vita_pipeline.coach.dialogue.rearranging import Rearranger
from vita_pipeline.coach.dialogue.travelling import Travel
from vita_pipeline.coach.dialogue.wording import Unsure, spoken
from vita_pipeline.training.planning.core.limits import muscles_in
from vita_pipeline.training.planning.reshaping import requests as asked
from vita_pipeline.training.planning.reshaping.applying import Reshaper
from vita_pipeline.trends.markdown import listed

_ILL_DAYS, _SORE_DAYS, _PAIN_DAYS, _ALARM_DAYS = 2, 3, 7, 7
_EASY_SESSIONS = 2  # after an illness
_SHORT_MINUTES = 30
_ILL, _RETURN, _SORE, _TIRED, _TRAVEL, _TRIP = "ill", "return", "sore", "tired", "travel", "trip"
_TITLES = {
    "alarm": "Rest",
    "ill": "Rest while ill",
    "travel": "Travel",
    "equipment": "Other equipment",
    "swap": "Swap",
    "move": "Move",
    "rest": "Skip",
    "short": "Short of time",
    "sore": "Go gently",
    "tired": "Lighter",
}


def title_of(reading: Reading) -> str:
    kinds = {each.kind for each in reading.wishes}
    return next((title for kind, title in _TITLES.items() if kind in kinds), "Back to the plan")


@dataclass(slots=True)
class Actor:
    """Called with the week, it changes it. It raises `Unsure` rather than guess."""

    reading: Reading
    travel: Travel
    read_as: list[str] = field(default_factory=list)
    advice: list[str] = field(default_factory=list)
    _has_left_out: bool = False  # a lift that the person named

    def __call__(self, week: Reshaper) -> None:
        reading = self.reading
        for wish in reading.of("usual", "better"):
            self._take_back(week, wish)
        self._refit(week)
        context, handled = self._rearrange(week)
        self._assume_no_gym(week)
        acts = {"alarm": self._alarm, "ill": self._ill, "sore": self._sore, "tired": self._tired}
        for wish in reading.of("alarm", "ill", "sore", "tired"):
            acts[wish.kind](week, wish)
        shorts = reading.of("short")
        for wish in [each for each in shorts if each.minutes] or shorts:
            days = reading.days_of(wish) or context or [week.today]
            self._short(week, wish, [e for e in days if wish.minutes or e not in handled])

    def _rearrange(self, week: Reshaper) -> tuple[list[date], set[date]]:
        """Gives the days that the reply is about, and those whose sessions it has placed."""
        reading, on_the_way = self.reading, self.travel.on_the_way
        moves = reading.of("swap", "move")
        # In "can't train today, move it to Sunday" the first half only says which day.
        is_linked = any(re.search(r"\b(?:it|that|instead)\b", each.clause) for each in moves)
        hindered = [e for e in reading.of("rest") if moves and (is_linked or self._gives_way(e))]
        about = [*reading.of("travel"), *hindered, *reading.of("ill", "short", "tired", "sore")]
        context = on_the_way or next(filter(None, map(reading.days_of, about)), [])
        is_of_today = bool(hindered) or (is_linked and bool(about))
        causes = [each.kind for each in reading.of("travel", "ill", "tired", "sore")]
        placer = Rearranger(week, reading, context or [week.today] * is_of_today, [*causes, ""][0])
        self.read_as += [f"you travel on {spoken(on_the_way)}"] * bool(on_the_way)
        for wish in (each for each in reading.of("rest", "swap", "move") if each not in hindered):
            self._place(placer, wish)
        for wish in hindered:
            days = reading.days_of(wish) or [week.today]
            if left := [each for each in days if each not in placer.handled]:
                self.read_as.append(placer.rest(wish, left))
        for day in [] if reading.of("short", "tired") else on_the_way:
            if day not in placer.handled and week.on(day):
                self.read_as.append(placer.elsewhere(day, None))
            elif day not in week.week or not placer.handled:
                week.apply(asked.Rest(day=day, even_if_free=True, cause=_TRAVEL))
        self._has_left_out = placer.has_left_out
        return context, placer.handled

    def _gives_way(self, rest: Wish) -> bool:
        """In `rest today, I'll do Lower tomorrow` the session has to move before it is dropped."""
        days, moves = {*self.reading.days_of(rest)}, self.reading.of("move")
        is_named = any(e.what and days.isdisjoint(self.reading.days_of(e)) for e in moves)
        return "no" in rest.clause or (is_named and not rest.what)

    def _place(self, placer: Rearranger, wish: Wish) -> None:
        """Pain and illness are acted on, though the rest is unclear."""
        try:
            if wish.kind == "rest":
                self.read_as.append(placer.rest(wish, self.reading.days_of(wish)))
            else:
                self.read_as.append(placer.swap(wish) if wish.kind == "swap" else placer.move(wish))
        except Unsure as unsure:
            if not any(e.kind == "ill" or (e.is_pain and e.parts) for e in self.reading.wishes):
                raise
            self.advice.append(str(unsure))

    def _days(self, week: Reshaper, wish: Wish, usual: int) -> list[date]:
        """`today` alone says when it is felt, and not when it will be over."""
        days = [each for each in self.reading.days_of(wish) if each >= week.today]
        is_told = days and days != [week.today]
        return days if is_told else between(week.today, week.today + (usual - 1) * DAY)

    def _take_back(self, week: Reshaper, wish: Wish) -> None:
        def is_meant(cause: str) -> bool:
            kind, _, part = cause.partition(":")
            kind = _ILL if kind == _RETURN else kind
            if wish.kind == "usual":
                return kind != _TRIP
            is_part = not (wish.parts and part) or muscles_in(part) & muscles_in(
                " ".join(wish.parts)
            )
            return kind in ((wish.what,) if wish.what else (_ILL, _SORE, _TIRED)) and bool(is_part)

        causes = tuple(filter(is_meant, sorted(week.causes())))
        days = tuple(self.reading.days_of(wish)) if wish.kind == "usual" else ()
        week.apply(asked.Restore(causes=causes, days=days))
        if wish.kind == "usual":
            self.read_as.append("back to the usual week")
        elif causes:
            self.read_as.append("you are better, so what was held back returns")
            if _ILL in causes:
                self._ease_back(week, week.today)
            elif _RETURN in causes:
                self.read_as[-1] = "you are better, so the sessions are as usual again"
        elif len(self.reading.wishes) == 1:
            self.read_as.append("you are well, and nothing was being held back for that")

    def _refit(self, week: Reshaper) -> None:
        travel = self.travel
        if travel.is_over:
            named = (self.reading.days_of(each) for each in self.reading.of("called_off"))
            days = tuple(travel.refitted or next(named, [week.today, week.today + DAY]))
            week.apply(asked.Restore(causes=(_TRAVEL, _TRIP), days=days))
            self.read_as += ["you are not away, so the usual sessions return"]
        elif travel.refitted:
            week.apply(asked.Restore(causes=(_TRIP,), days=tuple(travel.refitted)))
        for day in (each for each in dict.fromkeys(travel.refitted) if each >= week.today):
            week.apply(asked.Refit(day=day, cause=_TRIP))

    def _assume_no_gym(self, week: Reshaper) -> None:
        days = [each for each in self.travel.unequipped if each >= week.today]
        before = list(week.booked)
        for day in days:
            week.apply(asked.OnlyEquipment(day=day, equipment=(), cause=_TRIP))
        if days and not self.reading.of("rest"):
            done = ", so this is planned for none" * (week.booked != before)
            self.advice.append(
                f"You named no equipment{done}. Reply “hotel gym”, “dumbbells only” or “full "
                f"gym”, or “no training {days[0]} to {days[-1]}”."
            )

    def _alarm(self, week: Reshaper, _: Wish) -> None:
        days = between(week.today, week.today + (_ALARM_DAYS - 1) * DAY)
        for day in days:
            week.apply(asked.Rest(day=day, cause=_ILL))
        self.read_as.append(f"no training on {spoken(days)}")
        self.advice.append("Once a clinician has cleared you, reply “feeling better”.")

    def _ill(self, week: Reshaper, wish: Wish) -> None:
        days = self._days(week, wish, _ILL_DAYS)
        week.apply(asked.Restore(causes=(_RETURN,)))
        for day in days:
            week.apply(asked.Rest(day=day, even_if_free=True, cause=_ILL))
        self.read_as.append(f"you are ill, so rest on {spoken(days)}")
        self._ease_back(week, days[-1] + DAY)
        self.advice.append(
            "Reply “still ill” or “feeling better”, and the plan follows. VITA gives no medical "
            "advice: if it is severe or lasts, contact a clinician."
        )

    def _ease_back(self, week: Reshaper, first: date) -> None:
        days = sorted({each.day for each in week.booked if each.day >= first})[:_EASY_SESSIONS]
        for day in days:
            week.apply(asked.Lighter(day=day, cause=_RETURN))
        self.read_as += [f"an easy way back on {spoken(days)}"] * bool(days)

    def _sore(self, week: Reshaper, wish: Wish) -> None:
        if not wish.parts and any(each.parts for each in self.reading.of("sore")):
            return
        if not wish.parts and wish.is_pain:
            if self.reading.of("rest", "move", "swap", "ill"):
                return
            raise Unsure(
                "Where does it hurt? Reply like “my knee hurts”, or “rest today”. Have pain that "
                "is severe or lasts looked at."
            )
        days = self._days(
            week, wish, _PAIN_DAYS if wish.is_pain else _SORE_DAYS if wish.parts else 1
        )
        # Of a niggle, the person has said what is to go. What else works that part is eased.
        is_out = wish.is_pain and not (self._has_left_out and words.MILD.search(wish.clause))
        for day in days:
            if not wish.parts:
                week.apply(asked.Lighter(day=day, cause=_SORE))
            for part in wish.parts:
                cause = f"{_SORE}:{part}"
                week.apply(asked.Spare(day=day, part=part, is_pain=is_out, cause=cause))
        parts = listed(wish.parts)
        if wish.is_pain:
            done = "what loads it is left out" if is_out else "what else works it is lighter"
            self.read_as.append(f"pain ({parts}), so {done} on {spoken(days)}")
            self.advice.append(
                "Stop whatever hurts, and have pain that is severe or lasts looked at. Reply "
                "“feeling better” when it has gone."
            )
        else:
            what = f" ({parts}), so what works it is" if parts else ", so training is"
            self.read_as.append(f"soreness{what} lighter on {spoken(days)}")

    def _tired(self, week: Reshaper, wish: Wish) -> None:
        told = (self.reading.days_of(each) for each in self.reading.of("tired"))
        days = self.reading.days_of(wish) or next(filter(None, told), [week.today])
        if self.reading.of("rest", "move", "ill") and not any(map(week.on, days)):
            return
        for day in (each for each in days if each >= week.today):
            week.apply(asked.Lighter(day=day, cause=_TIRED))
        self.read_as.append(f"lighter on {spoken(days)}")
        self._note_if_empty(week, days)

    def _short(self, week: Reshaper, wish: Wish, days: list[date]) -> None:
        minutes = wish.minutes or _SHORT_MINUTES
        for day in (each for each in days if each >= week.today):
            week.apply(asked.Shorten(day=day, minutes=minutes, cause="short"))
        if days:
            self.read_as.append(f"at most {minutes} minutes on {spoken(days)}")
            self._note_if_empty(week, days)
        if days and not wish.minutes:
            self.advice.append("For another length, reply like “only 20 minutes today”.")

    def _note_if_empty(self, week: Reshaper, days: list[date]) -> None:
        if days[0] > week.week[-1]:
            self.advice.append("That is not planned yet, so tell me again within a week of it.")
        elif not any(map(week.on, days)):
            self.advice.append(f"No session is left to do on {spoken(days)}.")

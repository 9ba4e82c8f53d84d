"""A target's progress, and its pace against a straight line from the start to the due date."""

from dataclasses import dataclass
from datetime import date

from vita_pipeline.home import Home
from vita_pipeline.journal.goal_model import Goal
from vita_pipeline.measures.daily import WEEK
from vita_pipeline.measures.goal_levels import Level, Levels, amount, load_levels
from vita_pipeline.measures.wording import counted, dated, percent

# Our choices.
_SLACK = 0.05  # of the whole way
_FIRST_DAYS = 7  # in which no pace is judged


@dataclass(frozen=True, slots=True)
class Target:
    goal: Goal
    today: date
    levels: Levels

    @property
    def now(self) -> Level | None:
        return self.levels.now

    @property
    def start(self) -> Level | None:
        goal = self.goal
        if goal.start_value is None:
            return self.levels.start
        return Level(goal.start, goal.start_value, amount(goal, goal.start_value), "as you set it")

    @property
    def is_reached(self) -> bool:
        """`<5` proves at most 5, and never at least anything."""
        now = self.now
        if now is None or (now.comparator or "").startswith("<" if self.goal.sign > 0 else ">"):
            return False
        return self.goal.is_met_by(now.value)

    @property
    def is_measured_since(self) -> bool:
        return bool(self.now and self.start and self.now.date > self._from_day)

    @property
    def is_old(self) -> bool:
        return bool(self.now and (self.today - self.now.date).days > self.levels.speaks_for_days)

    @property
    def share(self) -> float | None:
        """Of the way from the start; below 0 when it moved away."""
        now, start = self.now, self.start
        if not now or not start or now.comparator or start.comparator:
            return None
        if not self.is_measured_since or self.goal.is_met_by(start.value):
            return None
        return (now.value - start.value) / (self.goal.limit - start.value)

    @property
    def time_share(self) -> float | None:
        """At the last measurement, not today: waiting for a lab puts no one behind."""
        due = self.goal.due
        if self.now is None or due is None or due <= self._from_day:
            return None
        return min((self.now.date - self._from_day) / (due - self._from_day), 1)

    @property
    def status(self) -> str:
        goal, now, share, time_share = self.goal, self.now, self.share, self.time_share
        if goal.start > self.today:
            return "not started"
        if now is None:
            return "no data"
        if self.is_reached:
            return "reached when last measured" if self.is_old else "reached"
        if goal.due and goal.due < self.today:
            return "past due"
        if (self.today - goal.start).days < _FIRST_DAYS:
            return "too early to tell"
        if not self.is_measured_since:
            return "measured only once" if now.date > goal.start else "not measured since the start"
        if self.is_old:
            return "no recent data"
        if share is None:
            return "pace unknown" if now.comparator or not self._has_slipped else "off target"
        if (now.date - self._from_day).days < _FIRST_DAYS:
            return "too early to tell"
        if time_share is None:
            return "closer" if share > 0 else "further away" if share < 0 else "unchanged"
        return "on pace" if share >= time_share - _SLACK and share >= 0 else "behind"

    @property
    def _has_slipped(self) -> bool:
        return bool(self.start and self.goal.is_met_by(self.start.value))

    @property
    def _from_day(self) -> date:
        return max(self.goal.start, self.start.date) if self.start else self.goal.start


def load_target(home: Home, goal: Goal, today: date) -> Target:
    return Target(goal, today, load_levels(home, goal, today))


def describe_limit(goal: Goal) -> str:
    return f"{'at least' if goal.sign > 0 else 'at most'} {amount(goal, goal.limit)}"


def describe_aim(target: Target) -> str:
    goal, subject = target.goal, target.levels.subject
    return f"{subject} {describe_limit(goal)}".strip() + f" by {goal.due}" * bool(goal.due)


def summarize_target(target: Target) -> str:
    now, share = target.now, target.share
    if now is None:
        return f"{target.levels.lack}."
    is_under_way = share is not None and share > 0 and not target.is_reached
    way = f"; {percent(share or 0)} of the way" * is_under_way
    return f"{_show(now, target.today)}{way}."


def describe_target(target: Target) -> list[str]:
    now, start = target.now, target.start
    if now is None:
        return [f"{target.levels.lack}.", *_describe_time(target)]
    sentences = [f"Latest: {_show(now, target.today)}."]
    if start and target.is_measured_since:
        sentences.append(f"At the start: {_show(start, target.today)}.")
        by = [(each.measured_by or "").casefold() for each in (start, now)]
        if by[0] not in by[1] and by[1] not in by[0]:
            sentences[-1] += (
                f" That was from {start.measured_by}, the latest from {now.measured_by}."
            )
    return [*sentences, *_describe_way(target, now), *_describe_time(target)]


def _show(level: Level, today: date) -> str:
    return level.shown + (f", {level.basis}" if level.basis else f" on {dated(level.date, today)}")


def _describe_way(target: Target, now: Level) -> list[str]:
    goal, start, share, time_share = target.goal, target.start, target.share, target.time_share
    if target.is_reached:
        return []
    if now.comparator:
        return ["A value given as a limit allows no exact distance to the target."]
    sentence = f"To go: {amount(goal, abs(goal.limit - now.value))}."
    if start and share is not None and share > 0:
        sentence += f" Done: {percent(share)} of the way"
        sentence += f", in {percent(time_share or 0)} of the time" * bool(time_share) + "."
    elif start and share:
        sentence += f" That is {amount(goal, abs(now.value - start.value))} more than at the start."
    return [sentence]


def _describe_time(target: Target) -> list[str]:
    goal, now = target.goal, target.now
    if goal.due is None or target.is_reached:
        return []
    days = (goal.due - target.today).days
    if days <= 0:
        return [f"It {'was' if days else 'is'} due on {dated(goal.due, target.today)}."]
    sentence = f"Time left: {counted(days, 'day')}."
    if now and not now.comparator and not target.is_old and days >= WEEK:
        days_for_it = (goal.due - max(now.date, goal.start)).days
        weekly = abs(goal.limit - now.value) * WEEK / days_for_it if days_for_it else 0
        if weekly:
            span, needed = ("4 weeks", 4 * weekly) if days > 26 * WEEK else ("week", weekly)
            rate = amount(goal, float(f"{needed:.2g}"))
            sentence += f" From the latest value, that takes {rate} every {span}."
    return [sentence]

"""How each goal stands, and what is promised.

A function that takes a home and a day gives Markdown bullets, with the mistakes in the files that
it read. The others give plain sentences.
"""

import os
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date, timedelta

from vita_pipeline.home import Home, VitaError
from vita_pipeline.journal.commitments import Commitment, load_commitments
from vita_pipeline.journal.days import monday_of
from vita_pipeline.journal.goal_model import Goal
from vita_pipeline.journal.goals import load_goals
from vita_pipeline.journal.objectives import Objective, load_objectives
from vita_pipeline.measures import habits, targets
from vita_pipeline.measures.daily import WEEK
from vita_pipeline.measures.goal_levels import Origin
from vita_pipeline.measures.wording import counted, dated, first_of, percent
from vita_pipeline.store.generations import current_generation
from vita_pipeline.trends.markdown import escape

RECENT_DAYS = 28
_MOST_PROBLEMS = 10


@dataclass(frozen=True, slots=True)
class Progress:
    """Its sentences are plain text."""

    goal: Goal
    aim: str
    status: str
    summary: str
    details: list[str]
    origin: Origin | None
    is_training: bool
    figures: dict[str, object]


def measure_goal(home: Home, goal: Goal, today: date) -> Progress:
    goal = goal.model_copy(update={"log": [each for each in goal.log if each.date <= today]})
    try:
        return _measure(home, goal, today)
    except VitaError as error:  # a mistake in another file, which the other goals may not need
        why = str(error).replace(f"{home.root}{os.sep}", "")
        return Progress(goal, "see its file", "not measured", why, [why], None, False, {})


def _measure(home: Home, goal: Goal, today: date) -> Progress:
    if goal.is_from_record and current_generation(home) is None and _has_files(home):
        raise VitaError("The record is not built yet. Run `vita update-trends`.")
    if goal.is_habit:
        habit = habits.load_habit(home, goal, today)
        is_counted = habit.has_data and habit.periods
        return Progress(
            goal,
            habits.describe_rule(habit),
            habit.status,
            habits.summarize_habit(habit),
            habits.describe_habit(habit),
            habit.origin,
            bool(goal.workouts) if goal.training is None else goal.training,
            {
                "streak": habit.streak.length if is_counted else None,
                "best_streak": habit.streak.best if is_counted else None,
                "last_done": habit.last_done,
            },
        )
    target = targets.load_target(home, goal, today)
    return Progress(
        goal,
        targets.describe_aim(target),
        target.status,
        targets.summarize_target(target),
        targets.describe_target(target),
        target.levels.origin,
        target.levels.is_fitness if goal.training is None else goal.training,
        {
            "value": target.now and target.now.value,
            "comparator": target.now and target.now.comparator,
            "measured_on": target.now and target.now.date,
            "share_done": target.share,
        },
    )


def _has_files(home: Home) -> bool:
    return any(any(folder.glob("*/[!.]*")) for folder in (home.data, home.sources))


def summarize_goal(progress: Progress) -> str:
    return f"{progress.goal.title} ({progress.aim}): {progress.status}. {progress.summary}".strip()


def review_week(home: Home, goal: Goal, monday: date) -> str:
    """Fits after its title. A habit is judged by the week that has ended."""
    progress = measure_goal(home, goal, monday)
    if not goal.is_habit or progress.status in ("not measured", "not started", "no data", "ended"):
        return f"{progress.status}. {progress.summary}".strip()
    habit = habits.load_habit(home, goal, monday)
    past = [each for each in habit.periods if 0 < (monday - each.first).days <= WEEK]
    verdicts = Counter(each.verdict for each in past)
    if not past:
        return "too early to tell."
    if verdicts["unknown"] == len(past):
        return "last week has too little data to tell."
    if habit.per == "day":
        gaps = f", with no data for {verdicts['unknown']}" * bool(verdicts["unknown"])
        return f"met on {verdicts['met']} of {counted(len(past), 'day')} last week{gaps}."
    streak = (habit.streak.length or 0) - (habit.periods[-1].verdict == "met")
    in_a_row = f" That makes {streak} weeks in a row." * (streak > 1 and not habit.streak.gaps)
    return f"{past[0].verdict} last week, with {past[0].done} of {goal.times or 1}.{in_a_row}"


def describe_goal(progress: Progress) -> list[str]:
    """All but its title."""
    goal = progress.goal
    notes = sorted((each for each in goal.log if each.note), key=lambda each: each.date)
    return [
        f"Status: {progress.status}.",
        f"Aim: {progress.aim}. Start: {goal.start}.",
        *progress.details,
        *[f"Why: {goal.why}"] * bool(goal.why),
        *(f"Your note of {each.date}: {each.note}" for each in notes[-1:]),
    ]


def describe_main_goal(home: Home, today: date) -> list[str]:
    loaded = load_goals(home)
    main = [measure_goal(home, goal, today) for goal in loaded.entries if goal.main]
    lines = as_lines(f"Main goal: {summarize_goal(each)}" for each in main)
    if loaded.entries and not main:
        lines = ["- No goal is the main one. Choose with `vita goal main NAME`."]
    return lines + describe_problems(loaded.problems)


def describe_training_goals(home: Home, today: date) -> list[str]:
    loaded = load_goals(home)
    measured = (
        measure_goal(home, goal, today)
        for goal in loaded.entries
        if goal.training or (goal.training is None and goal.is_from_record)
    )
    lines = as_lines(f"Goal: {summarize_goal(each)}" for each in measured if each.is_training)
    return lines + describe_problems(loaded.problems)


def describe_objectives(home: Home, today: date) -> list[str]:
    loaded = load_objectives(home)
    own = [each for each in loaded.entries if each.week == monday_of(today)]
    lines = as_lines(
        f"{each.state.capitalize()}: {each.text}"
        for state in ("open", "done")
        for each in own
        if each.state == state
    )
    return lines + describe_problems(loaded.problems)


def describe_commitments_due(home: Home, today: date) -> list[str]:
    """The open ones that are overdue, or due within a week."""
    loaded = load_commitments(home)
    soon = [each for each in loaded.entries if each.due <= today + timedelta(days=WEEK)]
    return as_lines(list_commitments_open(soon, today)) + describe_problems(loaded.problems)


def is_open(commitment: Commitment, today: date) -> bool:
    return commitment.state == "open" and (commitment.made or today) <= today


def describe_due(commitment: Commitment, today: date) -> str:
    due, days = commitment.due, (commitment.due - today).days
    if days < 0:
        return f"Overdue, was due on {dated(due, today)}"
    when = {0: "today", 1: "tomorrow"}.get(days, f"in {days} days")
    return f"Due on {due} ({when})"


def list_commitments_open(commitments: Sequence[Commitment], today: date) -> list[str]:
    waiting = sorted((each for each in commitments if is_open(each, today)), key=lambda e: e.due)
    return [f"{describe_due(each, today)}: {each.text}" for each in waiting]


def list_commitments_kept(commitments: Sequence[Commitment], today: date) -> list[str]:
    """One counts on its due date, or when it was settled if that day is still ahead."""
    first = first_of(RECENT_DAYS, today)
    decided = [
        (each.due if each.due <= today else each.settled or today, each)
        for each in commitments
        if each.state != "open" or each.due < today
    ]
    lately = [each for day, each in decided if first <= day <= today]
    recent, ever = _count_kept(lately), _count_kept([e for day, e in decided if day <= today])
    return [
        *[f"Last {RECENT_DAYS} days: {recent or 'none came due'}."] * bool(ever),
        *[f"In all: {ever}."] * (ever != recent),
        *(
            f"Missed, due on {each.due}: {each.text}" + f" (note: {each.note})" * bool(each.note)
            for each in lately
            if each.state == "missed"
        ),
    ]


def _count_kept(commitments: Sequence[Commitment]) -> str:
    """Silence is not a miss, but while there is any, no share is given."""
    count = Counter(each.state for each in commitments)
    parts = []
    if settled := count["kept"] + count["missed"]:
        share = f" ({percent(count['kept'] / settled)})" * (not count["open"])
        parts.append(f"{count['kept']} of {settled} kept{share}")
    parts += [f"{count['open']} overdue and not answered"] * bool(count["open"])
    return ", ".join(parts + [f"{count['dropped']} dropped"] * bool(count["dropped"]))


def list_objectives_done(objectives: Sequence[Objective], today: date) -> list[str]:
    sentences = []
    for name, back in (("This week", 0), ("Last week", 1)):
        monday = monday_of(today) - timedelta(weeks=back)
        own = [each for each in objectives if each.week == monday]
        count = Counter(each.state for each in own)
        parts = [f"{count['done']} of {count['done'] + count['open']} done"] * (
            len(own) > count["dropped"]
        )
        parts += [f"{count['dropped']} dropped"] * bool(count["dropped"])
        left = "; ".join(each.text for each in own if each.state == "open")
        if own:
            sentence = f"{name}, from Monday {monday}: {', '.join(parts)}."
            sentences.append(sentence + f" Open: {left}" * bool(left))
    return sentences


def describe_problems(problems: list[str]) -> list[str]:
    lines = as_lines(f"Not read: {problem}" for problem in problems[:_MOST_PROBLEMS])
    rest = len(problems) - _MOST_PROBLEMS
    return lines + [f"- And {rest} more, which `vita update-trends` lists."] * (rest > 0)


def as_lines(sentences: Iterable[str]) -> list[str]:
    """Bullets in which all is text, but for VITA's own commands."""
    return [f"- {as_markdown(sentence)}" for sentence in sentences]


def as_markdown(sentence: str) -> str:
    return re.sub(r"\\`(vita [a-zA-Z0-9 -]+)\\`", r"`\1`", escape(sentence))

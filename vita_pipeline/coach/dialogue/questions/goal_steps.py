"""Goal coaching by rule: each goal's pace, and the one next step that follows from it."""

import re
from datetime import date

from vita_pipeline.coach.dialogue.questions.question import Question
from vita_pipeline.home import Home
from vita_pipeline.ingest.catalogue import home_catalogue
from vita_pipeline.journal.goal_model import Goal
from vita_pipeline.journal.goals import load_goals
from vita_pipeline.measures import habits
from vita_pipeline.measures.goal_levels import lifts_named
from vita_pipeline.measures.goals import Progress, measure_goal
from vita_pipeline.measures.lifts import load_lifts
from vita_pipeline.measures.wording import counted
from vita_pipeline.reads.fulltext import search_words

NO_GOALS = (
    'You have no active goal. Add one with `vita goal add "Lift three times a week" --times 3 '
    "--per week --workouts strength`."
)
_OF_GOALS = (
    r"goals?|targets?|on (?:track|pace)|habits?|streaks?|focus|priorit\w*|work on|how am i doing|"
    r"how'?s it going|coach me|next steps?|will i (?:reach|hit|make|get)|behind"
)
_IN_TROUBLE = ("behind", "past due", "off target", "further away", "missed")
_UNMEASURED = ("no data", "no recent data", "measured only once", "not measured since the start")


def asks_of_goals(question: Question) -> bool:
    return question.has(_OF_GOALS) or not search_words(question.text)


def coach_goals(home: Home, today: date, goals: list[Goal]) -> list[str]:
    """A line for each: the main goal first, then those that need attention."""
    measured = [measure_goal(home, goal, today) for goal in goals]
    measured.sort(key=lambda each: (not each.goal.main, not each.status.startswith(_IN_TROUBLE)))
    return [
        f"{each.goal.title}: {each.status}. {each.summary} {_next_step(home, each, today)}".strip()
        for each in measured
    ]


def goals_named(home: Home, question: Question) -> list[Goal]:
    """Those on a marker, lift or metric that it names, or with two of its words in their title."""
    named, words = question.subjects, set(search_words(question.text))

    def is_meant(goal: Goal) -> bool:
        if goal.marker and named.markers:
            return any(e.name in named.markers for e in home_catalogue(home).find(goal.marker)[:1])
        if goal.lift and named.lifts:
            lifts = lifts_named(load_lifts(home, question.today), goal.lift)
            return any(each.exercise in named.lifts for each in lifts)
        shared = (words & set(search_words(goal.title))) - {"week", "times", "day"}
        return goal.metric in named.metrics or len(shared) >= 2 - question.has("goals?|habit")

    return [goal for goal in load_goals(home).entries if is_meant(goal)]


def _next_step(home: Home, progress: Progress, today: date) -> str:
    goal, status = progress.goal, progress.status
    if status in ("not measured", "not started"):
        return ""
    if status in ("reached", "ended"):
        return "Next: close it (`vita goal --help`), or raise it."
    if status == "past due":
        return "Next: give it a new date, or close it."
    if status in (*_UNMEASURED, "reached when last measured"):
        how = "a new result (`vita add`)" if goal.marker else "new data (`vita sync` or `vita add`)"
        return f"Next: {how if goal.is_from_record else 'log it with `vita goal log`'}."
    if goal.is_habit:
        periods = habits.load_habit(home, goal, today).periods
        left = (goal.times or 1) - (periods[-1].done if periods else 0)
        if status.startswith(("met", "missed")) or left <= 0:
            return f"Next: {'the same' if left <= 0 else 'begin'} again next {goal.per or 'week'}."
        when = "today" if goal.per == "day" else "by Sunday"
        return f"Next: {counted(left, 'more time')} {when}."
    rates = re.findall(r"that takes (.*)", " ".join(progress.details))
    pace = f"To get there by {goal.due} takes {rates[0]}" if rates else ""
    if not status.startswith(_IN_TROUBLE):
        return "Next: keep to what you are doing." * (status in ("on pace", "closer"))
    if goal.marker:
        return f"{pace} Next: talk over with a clinician what could move it, and when to retest."
    if goal.lift:
        return f"{pace} Next: make every planned session of it, or move the date."
    return f"{pace} Next: set one weekly habit that serves it, or move the date."

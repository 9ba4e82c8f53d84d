"""What the person writes: goals, promises, check-ins, the profile and food."""

from pydantic import Field

from vita_pipeline.journal.checkins import RATINGS, load_checkins
from vita_pipeline.journal.commitments import load_commitments
from vita_pipeline.journal.days import monday_of
from vita_pipeline.journal.goals import find_goal, load_goals
from vita_pipeline.journal.injuries import load_injuries
from vita_pipeline.journal.objectives import load_objectives
from vita_pipeline.journal.observations import load_observations
from vita_pipeline.journal.profile import salvage_profile
from vita_pipeline.measures import checkins, goals
from vita_pipeline.measures.daily import WEEK
from vita_pipeline.measures.identity import describe_injury
from vita_pipeline.nutrition import wording as food
from vita_pipeline.nutrition.body import load_body
from vita_pipeline.nutrition.days import daily_means, load_days
from vita_pipeline.nutrition.targets import find_targets
from vita_pipeline.reads.context import Context
from vita_pipeline.reads.model import Arguments, Day, Entry, Limit, Name, Result, Span
from vita_pipeline.reads.wording import describe_span, left_out
from vita_pipeline.training.planning.logged.lifts import Lifts
from vita_pipeline.training.planning.logged.looking import look
from vita_pipeline.training.planning.logged.understanding import open_items

_LONGEST_CHECKIN = 400


class Goals(Arguments):
    closed: bool = Field(default=False, description="Those reached or dropped, not the active")


class OneGoal(Arguments):
    name: Name = Field(description="Its id, or words of its title")


class Checkins(Span):
    words: Name | None = Field(default=None, description="Only those that hold this text")
    limit: Limit = 20


class Food(Arguments):
    last: Day | None = Field(default=None, description="The last day; else today")
    days: int = Field(default=1, ge=1, le=31)


def _goals(context: Context, given: Goals) -> Result:
    loaded = load_goals(context.home, closed=given.closed)
    if given.closed:
        said = [f"Goal {e.outcome or 'closed'} on {e.closed}: {e.title}." for e in loaded.entries]
        return Result([*(said or ["No goal is closed."]), *loaded.problems])
    measured = [goals.measure_goal(context.home, each, context.today) for each in loaded.entries]
    said = [
        f"{'Main goal' if e.goal.main else 'Goal'}: {goals.summarize_goal(e)}" for e in measured
    ]
    return Result([*(said or ["No goal is active."]), *loaded.problems])


def _goal(context: Context, given: OneGoal) -> Result:
    goal = find_goal(context.home, given.name)
    progress = goals.measure_goal(context.home, goal, context.today)
    lines = [f"Status: {progress.status}.", f"Aim: {progress.aim}.", *progress.details]
    words = [f"Why: {goal.why}"] * bool(goal.why)
    words += [f"{each.date}: {each.note}" for each in reversed(goal.log) if each.note]
    return Result([f"Goal: {goal.title}.", *lines], quoted="\n".join(words))


def _promises(context: Context, _: Arguments) -> Result:
    today = context.today
    promised, objectives = load_commitments(context.home), load_objectives(context.home)
    waiting = goals.list_commitments_open(promised.entries, today)
    logged = open_items(look(context.home, today, Lifts(context.home, today)).index.known)
    for each in (each for each in logged if each.role == "commit"):
        due = f", {'overdue, ' * (each.until < today)}due {each.until}" if each.until else ""
        waiting.append(f"In the training log{due}: {each.words}")
    week = [each for each in objectives.entries if each.week == monday_of(today)]
    said = [f"Open commitments: {len(waiting)}. Objectives of this week: {len(week)}."]
    lines = [*waiting, *(f"Objective, {each.state}: {each.text}" for each in week)]
    return Result([*said, *promised.problems, *objectives.problems], quoted="\n".join(lines))


def _checkins(context: Context, given: Checkins) -> Result:
    first, last = given.days(context.today, 365 if given.words else WEEK)
    loaded, when = load_checkins(context.home), describe_span(first, last)
    found = checkins.within(loaded.entries, first, last)
    said = [f"Check-ins {when}: {len(found)}."]
    for rating in () if given.words else RATINGS:
        if rated := checkins.mean_rating(found, rating, first, last):
            said.append(f"Mean {rating} {when}: {checkins.show_rating(rated)}.")
    word = (given.words or "").casefold()
    found = [each for each in found if word in checkins.describe_checkin(each).casefold()]
    said += [f"Of them, {len(found)} mention {word}."] * bool(word)
    longest = _LONGEST_CHECKIN if first < last else None
    lines = [checkins.describe_checkin(e, longest=longest) for e in found[: -given.limit - 1 : -1]]
    cut = left_out(len(found), given.limit, "check-ins")
    return Result([*said, *loaded.problems], quoted="\n".join(lines), cut=cut)


def _profile(context: Context, _: Arguments) -> Result:
    """The age serves a coach as well as the birth date, which would identify the person."""
    profile, problems = salvage_profile(context.home)
    injuries, age = load_injuries(context.home), profile.age_on(context.today)
    facts = [
        f"age {age}" if age is not None else "",
        profile.sex or "",
        f"height {profile.height_cm:g} cm" if profile.height_cm else "",
    ]
    current = [each for each in injuries.entries if each.is_current(context.today)]
    said = [
        f"Profile: {', '.join(filter(None, facts)) or 'not filled in (`vita profile`)'}.",
        f"Current injuries: {len(current) or 'none'}.",
    ]
    said += ["The profile has a mistake. `vita profile` names it."] * bool(problems)
    lines = [f"Injury. {describe_injury(each)}" for each in current]
    lines += [f"Equipment: {', '.join(profile.equipment)}"] if profile.equipment else []
    return Result([*said, *injuries.problems], quoted="\n".join(lines))


def _observations(context: Context, _: Arguments) -> Result:
    noted, injuries = load_observations(context.home), load_injuries(context.home)
    lines = [f"Injury. {describe_injury(each)}" for each in injuries.entries]
    lines += [f"{each.date}: {each.text}" for each in reversed(noted.entries)]
    said = f"Injuries: {len(injuries.entries)}. Observations: {len(noted.entries)}."
    return Result([said, *noted.problems, *injuries.problems], quoted="\n".join(lines))


def _food(context: Context, given: Food) -> Result:
    home, settings, last = context.home, context.settings, given.last or context.today
    targets = find_targets(load_body(home, last), settings)
    days = load_days(home, last, given.days)
    eaten = [day for day in days if day.standing]
    said = [food.describe_total(day, None, settings) for day in eaten]
    said = said or [f"No food is logged {describe_span(days[0].date, last)}."]
    said += [*food.describe_targets(targets, settings), *targets.notes]
    means = daily_means(days, context.today) if len(eaten) > 1 else {}
    rows = [
        {"of": key, "daily_mean": e.value, "days": e.days} for key, e in means.items() if e.days
    ]
    meals = [food.describe_meal(meal, settings) for day in eaten[::-1] for meal in day.standing]
    return Result(said, rows, "\n".join(meals))


_MEASURED = ("goals", "profile")
ENTRIES = (
    Entry(
        "goals",
        "Each goal and habit: whether it is on pace, and where it stands.",
        _goals,
        Goals,
        "target progress track streak behind ahead",
        folders=_MEASURED,
    ),
    Entry(
        "goal",
        "One goal in full: its start, what is left, the pace that it takes, and the person's why.",
        _goal,
        OneGoal,
        "reach deadline",
        folders=_MEASURED,
    ),
    Entry(
        "commitments",
        "The person's open commitments with their due dates, and this week's objectives.",
        _promises,
        keywords="promise todo task overdue",
        folders=("goals", "training", "memory/training-log.md"),
    ),
    Entry(
        "checkins",
        "Check-ins (7 days unless given): the person's words, and energy, focus and mood.",
        _checkins,
        Checkins,
        "check-in feel felt feeling journal diary stress stressed anxious motivation",
        folders=("checkins",),
    ),
    Entry(
        "profile",
        "Age, sex, height, equipment and current injuries.",
        _profile,
        keywords="old tall gym injured",
        folders=("profile",),
    ),
    Entry(
        "observations",
        "What the person has noted about themselves, and all injuries, healed ones too.",
        _observations,
        keywords="injury pain preference pattern learned",
        folders=("profile",),
    ),
    Entry(
        "food",
        "Meals logged with their energy and macros, and the daily targets with their basis.",
        _food,
        Food,
        "eat ate eaten eating nutrition diet calories kcal protein carbs fat macro deficit",
        folders=_MEASURED,
    ),
)

"""Week summary: sleep, activity and check-ins in the last 7 days, against the 7 before."""

from collections.abc import Sequence
from datetime import date, timedelta

from vita_pipeline.home import Home, VitaError
from vita_pipeline.home.settings import Person, load_settings
from vita_pipeline.journal.checkins import RATINGS, load_checkins
from vita_pipeline.journal.objectives import load_objectives
from vita_pipeline.journal.profile import salvage_profile
from vita_pipeline.measures import daily, goals, weeks
from vita_pipeline.measures.checkins import describe_checkin, show_day_ratings, within
from vita_pipeline.measures.daily import WEEK
from vita_pipeline.measures.goals import as_lines
from vita_pipeline.measures.load import load_training
from vita_pipeline.measures.recovery import load_recovery
from vita_pipeline.measures.sessions import Session, load_sessions
from vita_pipeline.measures.weight import load_weight
from vita_pipeline.measures.wording import dated, duration, first_of, with_weekday
from vita_pipeline.views.builders import resting_on, written
from vita_pipeline.views.builders.written import lines_under, plain_table
from vita_pipeline.views.facts import Facts

_LONGEST_QUOTE = 600  # characters
_NO_DATA = (
    "No sleep, activity or check-ins yet. Add an export with `vita add`, or say how you are "
    "with `vita checkin`."
)


def build(home: Home, today: date) -> Facts:
    person, loaded, first = load_settings(home).person, load_checkins(home), first_of(WEEK, today)
    days = [first + timedelta(days=n) for n in range(WEEK)]
    compared: list[weeks.Comparison] = []
    sources = [written.checking_in(loaded.entries, today)]
    mistakes = list(loaded.problems)
    measured = {day: ["", "", ""] for day in days}
    with written.open_record(home) as has_record:
        if has_record:
            recovery = load_recovery(home, today, person)
            compared = weeks.compare_daily(home, recovery, person)
            try:
                compared += weeks.compare_training(load_training(home, today), person)
            except VitaError as error:  # load goes by the profile, which may have a mistake
                mistakes += salvage_profile(home)[1] or [str(error)]
            measured = day_cells(home, days, person, of_the_last=" so far")
            sources += [
                resting_on.wearable(recovery, steps=daily.latest(home, "steps", today)),
                resting_on.workouts(home, today),
                resting_on.scale(home, load_weight(home, today)),
            ]
    compared += weeks.compare_checkins(loaded.entries, today)
    objectives, newest = load_objectives(home), resting_on.resting_on(sources, today)
    problems = goals.describe_problems(mistakes + objectives.problems)
    blocks = ["# Week summary", *lines_under("Mistakes in your files", problems)]
    if compared:
        titles = ("", f"{first} to {today}", f"The {WEEK} days before", "Change")
        blocks += [f"## The last {WEEK} days", *plain_table(titles, compared)]
        blocks.append("Means are of the days that have data. Today is not over yet.")
    elif newest:
        last = dated(max(each.date for each in newest), today)
        blocks.append(f"Nothing is on record for the last two weeks. The newest data is of {last}.")
    else:
        blocks.append(_NO_DATA)
    rows = [[with_weekday(d), *measured[d], *show_day_ratings(loaded.entries, d)] for d in days]
    if by_day := plain_table(("Day", "Sleep", "Steps", "Training", *map(str.title, RATINGS)), rows):
        blocks += ["## Day by day", *by_day]
    said = [each for each in within(loaded.entries, first, today) if each.text or each.answer]
    quotes = (describe_checkin(each, longest=_LONGEST_QUOTE) for each in said)
    blocks += lines_under("In your words", as_lines(quotes))
    done = goals.list_objectives_done(objectives.entries, today)
    return Facts("\n\n".join([*blocks, *lines_under("Objectives", as_lines(done))]) + "\n", newest)


def day_cells(
    home: Home, days: Sequence[date], person: Person, *, of_the_last: str = ""
) -> dict[date, list[str]]:
    """Each day's sleep, steps and training. `of_the_last` follows the last day's steps."""

    def shown(metric: str) -> dict[date, str]:
        readings = daily.series(home, metric, days[0], days[-1])
        return {each.date: daily.show(metric, each.value, person) for each in readings}

    def trained(session: Session) -> str:
        return session.sport + (f" {duration(session.duration_s)}" if session.duration_s else "")

    sessions = load_sessions(home, days[0], days[-1])
    sleep, steps = shown("sleep_s"), shown("steps")
    if days[-1] in steps:
        steps[days[-1]] += of_the_last
    return {
        day: [
            sleep.get(day, ""),
            steps.get(day, ""),
            ", ".join(trained(each) for each in sessions if each.date == day),
        ]
        for day in days
    }

"""The scorecard: ratings, the main goal, promises kept, and whether the scheduled jobs ran."""

from collections.abc import Sequence
from datetime import date, timedelta

from vita_pipeline.home import Home
from vita_pipeline.journal.checkins import RATINGS, Checkin, load_checkins
from vita_pipeline.journal.commitments import load_commitments
from vita_pipeline.journal.goals import load_goals
from vita_pipeline.journal.objectives import load_objectives
from vita_pipeline.measures import goals
from vita_pipeline.measures.checkins import count_days, mean_rating, show_day_ratings, show_rating
from vita_pipeline.measures.daily import WEEK
from vita_pipeline.measures.goals import RECENT_DAYS, Progress, as_lines
from vita_pipeline.measures.weeks import compare_checkins
from vita_pipeline.measures.wording import dated, first_of, with_weekday
from vita_pipeline.views.builders import written
from vita_pipeline.views.builders.resting_on import Source, resting_on
from vita_pipeline.views.builders.written import lines_under, plain_table
from vita_pipeline.views.facts import Facts
from vita_pipeline.views.jobs import describe_jobs

_HOW_TO_RATE = '`vita checkin "TEXT" --energy 4 --focus 3 --mood 4`'
_NO_MAIN_GOAL = "None yet. Mark one with `vita goal main NAME`, or add one with `vita goal add`."
_NO_COMMITMENTS = 'None yet. Make one with `vita commitment add "TEXT" --due friday`.'
_NO_OBJECTIVES = 'None this week or last. Set one with `vita objective add "TEXT"`.'


def build(home: Home, today: date) -> Facts:
    checkins, active = load_checkins(home), load_goals(home)
    commitments, objectives = load_commitments(home), load_objectives(home)
    with written.open_record(home):
        main = [goals.measure_goal(home, goal, today) for goal in active.entries if goal.main]
    problems = checkins.problems + active.problems + commitments.problems + objectives.problems
    promised = goals.list_commitments_kept(commitments.entries, today)
    promised += goals.list_commitments_open(commitments.entries, today)
    done = goals.list_objectives_done(objectives.entries, today)
    blocks = [
        "# CEO scorecard",
        *lines_under("Mistakes in your files", goals.describe_problems(problems)),
        "## Daily ratings",
        *_ratings([each for each in checkins.entries if each.date <= today], today),
        *lines_under("Main goal", _main_goal(main) or [_NO_MAIN_GOAL]),
        *lines_under("Commitments", as_lines(promised) or [_NO_COMMITMENTS]),
        *lines_under("Objectives", as_lines(done) or [_NO_OBJECTIVES]),
        *lines_under("Scheduled jobs", describe_jobs(home, today)),
    ]
    days = [each.settled or each.made or each.due for each in commitments.entries]
    newest = [
        *written.behind_goals(main, today),
        *written.journal("commitments", days, today),
        *written.journal("objectives", [each.week for each in objectives.entries], today),
    ]
    others = [Source(each) for each in newest if each.kind == "journal"]
    in_use = resting_on([written.checking_in(checkins.entries, today), *others], today)
    return Facts("\n\n".join(blocks) + "\n", list(dict.fromkeys(in_use + newest)))


def _ratings(checkins: Sequence[Checkin], today: date) -> list[str]:
    if not checkins:
        return [f"No check-ins yet. Rate a day with {_HOW_TO_RATE}."]
    first = first_of(RECENT_DAYS, today)
    month = {
        f"{name.capitalize()}, 1 to 5": show_rating(mean_rating(checkins, name, first, today))
        for name in RATINGS
    }
    whole = count_days(checkins, first, today)
    rows = [[*row, month.get(row.name, whole)] for row in compare_checkins(checkins, today)]
    titles = ("", f"Last {WEEK} days", f"The {WEEK} before", "Change", f"Last {RECENT_DAYS} days")
    days = [today - timedelta(days=back) for back in range(WEEK)]
    by_day = [[with_weekday(day), *show_day_ratings(checkins, day)] for day in days]
    return [
        f"The last check-in is of {dated(checkins[-1].date, today)}.",
        *plain_table(titles, rows),
        *(
            plain_table(("Day", *map(str.capitalize, RATINGS)), by_day)
            or [f"No ratings in the last {WEEK} days. Rate a day with {_HOW_TO_RATE}."]
        ),
    ]


def _main_goal(main: Sequence[Progress]) -> list[str]:
    return as_lines(
        sentence
        for each in main
        for sentence in (f"Goal: {each.goal.title}", *goals.describe_goal(each))
    )

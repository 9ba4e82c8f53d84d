"""Work out all the insights of a home."""

from collections import defaultdict
from datetime import date

from vita_pipeline.home import Home, VitaError
from vita_pipeline.home.settings import Person
from vita_pipeline.insights.draws import look_at_draws
from vita_pipeline.insights.events import all_events
from vita_pipeline.insights.examining import examine
from vita_pipeline.insights.lifting import load_lifted
from vita_pipeline.insights.loading import load_history
from vita_pipeline.insights.model import Report
from vita_pipeline.insights.retests import look_at_retests
from vita_pipeline.insights.scans import lean_scans, look_at_scans
from vita_pipeline.ledger.meals import load_meals
from vita_pipeline.nutrition.days import Day
from vita_pipeline.store.generations import current_generation, kept_open
from vita_pipeline.trends.series import as_of, load_series


def work_out(home: Home, person: Person, today: date) -> Report:
    events = all_events(home, today)
    problems = list(events.problems)
    if current_generation(home) is None:
        return Report(day=today, looks=[], problems=problems)
    with kept_open():
        history, lifted = load_history(home, person, today), load_lifted(home, today)
        series = as_of(load_series(home), today)
    scans, protein = lean_scans(series), {}
    try:
        protein = _protein(home, scans[0].date, scans[-1].date) if scans else {}
    except VitaError as error:
        problems.append(str(error))
    looks = [
        *examine(history, events.entries),
        *look_at_draws(series, lifted, person),
        *look_at_retests(series, events.entries),
        look_at_scans(scans, lifted, protein, person),
    ]
    return Report(day=today, looks=looks, problems=problems)


def _protein(home: Home, first: date, last: date) -> dict[date, float]:
    """Of the days on which every entry gives it."""
    by_day = defaultdict(list)
    for meal in load_meals(home, first, last)[0]:
        by_day[meal.date].append(meal)
    sums = {day: Day(day, meals, adds_up=True).sum_of("protein_g") for day, meals in by_day.items()}
    return {day: e.known for day, e in sums.items() if e.known is not None and not e.lacking}

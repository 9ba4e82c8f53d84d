"""Current status: what matters now."""

from datetime import date

from vita_pipeline.home import Home
from vita_pipeline.home.settings import load_settings
from vita_pipeline.measures import goals
from vita_pipeline.measures.glucose import describe_glucose, describe_last_day, load_glucose
from vita_pipeline.measures.load import describe_load, load_training
from vita_pipeline.measures.recovery import describe_readiness, describe_recovery, load_recovery
from vita_pipeline.store.generations import kept_open
from vita_pipeline.trends.critical import is_recent, load_critical
from vita_pipeline.trends.markdown import escape
from vita_pipeline.trends.rendering import section
from vita_pipeline.views.builders import resting_on
from vita_pipeline.views.builders.plan import plan_blocks
from vita_pipeline.views.builders.written import lines_under
from vita_pipeline.views.facts import Facts

_NO_DEVICES = (
    "No wearable, workout or glucose data yet. Add an export with `vita add`, or set up "
    "syncing with `vita connect`."
)


def build(home: Home, today: date) -> Facts:
    with kept_open():
        person = load_settings(home).person
        recovery, glucose = load_recovery(home, today, person), load_glucose(home, today)
        sources = [
            resting_on.wearable(recovery),
            resting_on.workouts(home, today),
            resting_on.cgm(home, glucose),
        ]
        critical = [result for result in load_critical(home) if is_recent(result.date, today)]
        sensed = describe_glucose(glucose, today)[:1] + describe_last_day(home, glucose, today)
        blocks = [
            "# Current status",
            *(f"**{escape(result.notice)}**" for result in critical),
            f"**{escape(describe_readiness(recovery))}**" if any(sources) else _NO_DEVICES,
            *plan_blocks(home, today, person, with_week=False),
            *lines_under("Commitments due", goals.describe_commitments_due(home, today)),
            *lines_under("This week's objectives", goals.describe_objectives(home, today)),
            *lines_under("Goal", goals.describe_main_goal(home, today)),
            *section("Recovery", describe_recovery(recovery)),
            *section("Training", describe_load(load_training(home, today), person)),
            *section("Glucose sensor", sensed),
        ]
    return Facts("\n\n".join(blocks) + "\n", resting_on.resting_on(sources, today))

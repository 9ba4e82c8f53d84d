"""A person with a programme, who replies, accepts and looks at what stands."""

from datetime import timedelta

from tests.measures.athlete import TODAY
from vita_pipeline.coach.dialogue.replying import reply
from vita_pipeline.home.settings import load_settings
from vita_pipeline.ledger.decisions import load_decisions
from vita_pipeline.training.gate.calendar import planned_sessions
from vita_pipeline.training.gate.deciding import accept
from vita_pipeline.training.gate.drain import drain
from vita_pipeline.training.planning.week import plan_week

SAT, SUN, MON, TUE, WED, THU, FRI = (TODAY + timedelta(days=n) for n in range(7))
USUAL = {SAT: "Lower", MON: "Upper", TUE: "Intervals", THU: "Full", FRI: "Ride"}
PROGRAMME = """version = 1
unit = "kg"
deload_after_weeks = 0

[[session]]
name = "Lower"
days = "sat"
lifts = [{ exercise = "squat", reps = 5 }, { exercise = "romanian deadlift", reps = 8 }]

[[session]]
name = "Upper"
days = "mon"
lifts = [{ exercise = "bench press", reps = 5 }, { exercise = "bent over row", reps = 8 }]

[[session]]
name = "Intervals"
sport = "running"
days = "tue"
minutes = 45
intervals = { times = 4, minutes = 4, rest_minutes = 3 }

[[session]]
name = "Full"
days = "thu"
lifts = [{ exercise = "squat", reps = 5 }, { exercise = "bench press", reps = 5 }]

[[session]]
name = "Ride"
sport = "cycling"
days = "fri"
minutes = 80
"""


class Week:
    def __init__(self, home, monkeypatch):
        self.home, self._monkeypatch = home, monkeypatch

    def go_to(self, day):
        self._monkeypatch.setenv("VITA_NOW", f"{day}T08:00:00Z")

    def plan(self):
        return plan_week(self.home, load_settings(self.home).today()).added

    def waiting(self):
        return load_decisions(self.home, states=["proposed"])

    def carry_out(self):
        """All that waits."""
        accept(self.home, [each.id for each in self.waiting()])
        return {each.decision.state for each in drain(self.home)}

    def settle(self):
        self.plan()
        self.carry_out()

    def say(self, text):
        return reply(self.home, text)

    def workouts(self):
        found = planned_sessions(self.home, SAT, FRI + timedelta(days=14))
        return {each.date: each.workout for each in found}

    def names(self):
        return {day: each.name for day, each in self.workouts().items()}

"""What Demo Person wrote down: who he is, what he aims for, and how his last weeks felt."""

from datetime import date, datetime, timedelta

from vita_pipeline.demo import imaging
from vita_pipeline.demo.life import physique, recovery
from vita_pipeline.demo.life.calendar import at, chance, days, illness, jet_lag
from vita_pipeline.demo.life.lifting import best_lb
from vita_pipeline.demo.life.training import LIGHT_WEEK, session, week_of_block
from vita_pipeline.home import Home
from vita_pipeline.journal.checkins import add_checkin
from vita_pipeline.journal.commitments import add_commitment
from vita_pipeline.journal.days import monday_of
from vita_pipeline.journal.goals import add_goal, add_occurrence
from vita_pipeline.journal.injuries import add_injury, heal_injury
from vita_pipeline.journal.objectives import add_objective
from vita_pipeline.journal.observations import add_observation
from vita_pipeline.journal.profile import update_profile
from vita_pipeline.units import KG_PER_LB

_DAYS_OF_CHECKINS = 28
_EQUIPMENT = ["barbell", "dumbbells", "rack", "cable machine", "leg machines", "road bike"]
_OBSERVATIONS = (  # days ago
    (320, "I train best after work. Runs have to happen before breakfast or not at all."),
    (200, "Slow, lighter squats calm the knee down. Jumping makes it worse."),
    (120, "A short night shows in my HRV the next morning, and in my patience by noon."),
    (40, "I stick to a plan when it has a number in it. Tell me the number."),
)
# Days ago, and all before the daily check-ins. The knee's follow the days in `imaging.py`.
_EARLIER_NOTES = (
    (340, "Signed up for the Invented Lakes Half Marathon. I would love to go under 1:45."),
    (310, "Started vitamin D, 2000 IU with breakfast."),
    (287, "Sharp pain at the front of my right knee on the last set of squats. Stopped there."),
    (270, "Knee still aches on the stairs, worst going down."),
    (252, "Saw Dr. Invented about the knee. She ordered an MRI and said no jumping for now."),
    (238, "First visit to my physio, Demo Physio. Slow step-downs and wall sits from now on."),
    (214, "Gave up my place in the Invented Lakes Half Marathon. Disappointed, but it is right."),
    (181, "Dr. Invented went through my cholesterol. More oats and fish, then test again."),
    (166, "Cut out coffee after noon. Falling asleep is already easier."),
    (150, "Started creatine, 5 g a day."),
    (131, "Bad headache all afternoon. I had hardly drunk any water."),
    (118, "The knee hurt a little after the long descent on the bike, and was gone by evening."),
    (95, "Demo Physio discharged me. The knee is pain-free on stairs and in deep squats."),
    (77, "Tight lower back after moving furniture, so I kept the deadlifts light."),
    (58, "Entered the Invented River 10K. First race since the knee."),
    (46, "Flu shot in the left arm. The shoulder was tender for a day."),
    (33, "Deadline week at work. Stressed, and eating badly."),
)
_ON_THE_SESSION = {
    "Lower": "Squats moved well and the knee stayed quiet.",
    "Upper": "Bench felt solid. Pull-ups are still the hard part.",
    "Full Body": "Deadlifts were heavy but clean.",
    "Easy Run": "Easy run before work, could have talked the whole way.",
    "Intervals": "Four by four this morning. The last one hurt.",
    "Long Ride": "Long ride, ate enough for once.",
}


def write_journal(home: Home, until: datetime) -> None:
    today = until.date()
    _profile(home, today)
    _goals(home, today)
    _objectives(home, today)
    _commitments(home, today)
    for days_ago, text in _EARLIER_NOTES:
        add_checkin(home, text, at=at(today - timedelta(days=days_ago), 21))
    for day in days(today - timedelta(days=_DAYS_OF_CHECKINS), today):
        if at(day, 21) <= until and chance("check-in", day).random() < 0.85:
            _checkin(home, day)


def _profile(home: Home, today: date) -> None:
    update_profile(
        home,
        birth_date=physique.BORN,
        sex="male",
        height_cm=100 * physique.HEIGHT_M,
        equipment=_EQUIPMENT,
    )
    add_injury(home, "Patellar tendinopathy, right knee", since=imaging.knee_hurt_since(today))
    heal_injury(home, "knee", day=imaging.knee_healed_on(today))
    for days_ago, text in _OBSERVATIONS:
        add_observation(home, text, day=today - timedelta(days=days_ago))


def _goals(home: Home, today: date) -> None:
    start, due = today - timedelta(days=84), today + timedelta(days=98)
    add_goal(
        home,
        "Lift three times a week",
        start=start,
        main=True,
        why="To be strong at seventy.",
        times=3,
        per="week",
        workouts="strength",
    )
    bench = "Bench Press (Barbell)"
    press_lb = 5 * round(best_lb(bench, due) / 5)
    add_goal(
        home, f"Bench {press_lb} lb", start=start, due=due, lift=bench, at_least=press_lb, unit="lb"
    )
    start, due = today - timedelta(days=366), today + timedelta(days=365)
    weight_lb = round(physique.body(due).total_kg / KG_PER_LB)
    for title, aim in (
        (
            f"Get down to {weight_lb} lb",
            {"metric": "weight_kg", "at_most": weight_lb, "unit": "lb"},
        ),
        ("Bring LDL under 100", {"marker": "ldl_cholesterol", "at_most": 99, "unit": "mg/dL"}),
    ):
        add_goal(home, title, start=start, due=due, main=False, **aim)
    start = today - timedelta(days=_DAYS_OF_CHECKINS)
    routine = add_goal(home, "Do the knee routine", start=start, times=4, per="week")
    for day in days(start, today - timedelta(days=1)):
        if chance("routine", day).random() < 0.65:
            add_occurrence(home, routine.id, day=day)


def _objectives(home: Home, today: date) -> None:
    monday = monday_of(today)
    for week in (monday - timedelta(days=7), monday):
        is_light = week_of_block(week) == LIGHT_WEEK
        training = "Keep the light week light" if is_light else "Hit every planned set on the bench"
        has_cooked = today >= week + timedelta(days=3)
        add_objective(home, training, week=week, state="done" if week < monday else "open")
        add_objective(home, "Cook fish twice", week=week, state="done" if has_cooked else "open")
    add_objective(home, "Lights out by eleven on work nights", week=monday)


def _commitments(home: Home, today: date) -> None:
    for text, due_in, was_kept in (
        ("Book the body scan", -17, True),
        ("No phone in the bedroom for a week", -11, False),
        ("Replace the running shoes", -5, True),
        ("Book the blood draw", -3, True),
        ("Send the new lab report to my doctor", 1, None),
        ("Plan the next training block", 5, None),
    ):
        due = today + timedelta(days=due_in)
        add_commitment(
            home,
            text,
            due=due,
            made=due - timedelta(days=7),
            state="open" if was_kept is None else "kept" if was_kept else "missed",
            settled=None if was_kept is None else due,
        )


def _checkin(home: Home, day: date) -> None:
    night, done, luck = recovery.night(day), session(day), chance("mood", day)

    def rating(spread: float) -> int:
        return min(max(round(0.8 + night.readiness / 25 + luck.gauss(0, spread)), 1), 5)

    if illness(day):
        state = "Down with a cold, so no training."
    elif jet_lag(day):
        state = "Still on the other time zone."
    elif night.asleep_s < 6.5 * 3600:
        state = "Short night, and I felt it all afternoon."
    elif night.readiness < 60:
        state = "A bit flat today."
    else:
        state = luck.choice(("Good day.", "Woke up before the alarm.", "Busy at work, but steady."))
    text = f"{state} {_ON_THE_SESSION[done.name]}" if done else state
    add_checkin(home, text, at=at(day, 21), energy=rating(0.3), focus=rating(0.6), mood=rating(0.6))

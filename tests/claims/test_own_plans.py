"""What a brief says of the programme, and of a session that was done on another day."""

import shutil
from datetime import date

from adapter.protocol import Lift, LiftSet, Put, Workout
from benchmarks.claims.record import TODAY, pinned
from tests.support.gate import propose
from vita_pipeline.claims.checking import check_prose
from vita_pipeline.claims.prescriptions import find_prescriptions
from vita_pipeline.home import Home
from vita_pipeline.training.gate.deciding import accept

YES, NO, OPEN = "supported", "contradicted", "unchecked"
PROGRAMME = """\
version = 1
name = "Mine"
unit = "kg"
start = 2026-05-04
block = [{ name = "Build", weeks = 3 }, { name = "Ease", weeks = 1, deload = true }]

[[session]]
name = "Extra"
days = ["tue"]
lifts = [{ exercise = "Front Squat (Barbell)", sets = 3, reps = 5, load = 60 }]
"""
EXPECTED = {
    "Legs on 11 May: 1 of 3 work sets met the plan; 2 missed.": [YES],
    "Legs on 11 May: 2 of 3 work sets met the plan; 1 missed.": [NO],
    "Legs on 12 May: 1 of 3 work sets met the plan; 2 missed.": [OPEN],
    "Squat on 11 May: 5, 4, 3 at 102.5 kg, where the plan had 3 x 5 at 102.5 kg.": [YES],
    "Squat on 11 May: 5, 4, 3 at 102.5 kg, where the plan had 3 x 8 at 102.5 kg.": [OPEN],
    "The next deload is from 2026-05-25 to 2026-05-31.": [YES],
    "The next deload is from 2026-05-25 to 2026-06-02.": [NO],
    "The next deload day is 2026-06-08.": [NO],
    "Your front squat is 100 kg.": [OPEN],  # the squat is
    "You ran 8 km yesterday. The nightly cycle failed to sync with your providers.": [YES, OPEN],
}


def test_a_session_is_held_to_its_own_plan(known, tmp_path, monkeypatch):
    home = Home(shutil.copytree(known.root, tmp_path / "copy", symlinks=True))
    (home.training / "programme.toml").write_text(PROGRAMME)
    squat = Lift(
        exercise="Squat (Barbell)",
        garmin="SQUAT/BARBELL_BACK_SQUAT",
        sets=(LiftSet(reps=5, weight_kg=102.5),) * 3,
    )
    legs = Put(
        date=date(2026, 5, 12), workout=Workout(name="Legs", sport="strength", steps=(squat,))
    )
    with pinned():
        with monkeypatch.context() as earlier:
            earlier.setenv("VITA_NOW", "2026-05-10T08:00:00Z")
            accept(home, [propose(home, legs)])
        checked = check_prose(home, "".join(f"#  Part\n\n{e}\n\n" for e in EXPECTED), TODAY)
        [front] = find_prescriptions(home, "Do front squats at 60 kg today.", TODAY)
    said = [each for each in checked if each.verdict != "no-claim"]
    assert [each.verdict for each in said] == [e for own in EXPECTED.values() for e in own], [
        each.reason for each in said
    ]
    assert (front.exercise, front.load_kg) == ("Front Squat (Barbell)", 60)

import errno
import os
from datetime import date

import fitdecode
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from adapter.credentials import Credentials
from adapter.protocol import Effort, Lift, LiftSet, ProviderError, Repeat, SignIn, Target
from adapter.providers.watch import Watch
from adapter.writing.comparing import compare
from adapter.writing.fit.decoding import decode, from_fit
from adapter.writing.fit.encoding import schedule_file, workout_file
from adapter.writing.fit.identity import FileId
from tests.support.targets import LB, MON, TUE, WED, Drive, connected, lift, put
from vita_pipeline.provider.process import credentials_folder
from vita_pipeline.wearables.exercises.garmin import named_pairs

MARK = "vita-0123456789"
THEIRS = FileId(manufacturer=1, product=65534, serial_number=7, time_created=1148000000)


@pytest.fixture
def target(home, monkeypatch, tmp_path):
    with connected("fit", home, monkeypatch, tmp_path) as target:
        yield target


@pytest.fixture
def drive(target):
    return target.far_side


def raw(folder, message, *names):
    """The numbers as they are in the files."""
    return [
        tuple(frame.get_raw_value(name, fallback=None) for name in names)
        for path in sorted(folder.iterdir())
        for frame in fitdecode.FitReader(path)
        if frame.frame_type == fitdecode.FIT_FRAME_DATA and frame.name == message
    ]


def test_a_lift_is_written_in_the_profiles_numbers(target, drive):
    steps = lift("Bench Press", *[(8, 50 * LB)] * 4), lift("Hack Squat", (10, 80), rest_s=None)
    outcome = target.send(put(TUE, *steps, unit="lb"))
    assert outcome.summary == "Legs is stored on the watch's disk and scheduled for 2026-05-19."
    assert "Eject and unplug" in outcome.notes[0]
    assert raw(drive.new, "workout", 4, 11, 6, 8) == [(10, 20, 5, "Tue 05-19 Legs")]
    # The length's kind and value, the target's value, the exercise, its load and unit.
    assert raw(drive.new, "workout_step", 1, 2, 4, 10, 11, 12, 13) == [
        (29, 8, 0, 0, 1, 2268, 2),
        (0, 120000, 0, None, None, None, None),
        (6, 0, 4, None, None, None, None),
        (29, 10, 0, 65534, 0, 8000, 2),
        (5, None, 0, None, None, None, None),
    ]
    assert raw(drive.new, "exercise_title", 0, 1, 2) == [
        (0, 1, "Bench Press (Barbell)"),
        (65534, 0, "Hack Squat (Machine)"),
    ]
    noon = (TUE - date(1989, 12, 31)).days * 86400 + 43200
    (workout_id,) = [row[1:] for row in raw(drive.new, "file_id", 0, 1, 2, 3, 4) if row[0] == 5]
    assert raw(drive.new, "schedule", 0, 1, 2, 3, 6) == [(*workout_id, noon)]


def test_intervals_are_written_in_the_profiles_numbers(target, drive):
    easy = Effort(role="warmup", seconds=600, target=Target(kind="heart_rate", low=95, high=157))
    fast = Effort(metres=1000, target=Target(kind="pace", low=1000 / 250, high=1000 / 240))
    rounds = Repeat(times=5, steps=(fast, Effort(role="recovery", seconds=90)))
    target.stored(put(MON, easy, rounds, Effort(role="cooldown"), sport="running"))
    # The length's kind and value, the target's kind, value and range, and the intensity.
    assert raw(drive.new, "workout_step", 1, 2, 3, 4, 5, 6, 7) == [
        (0, 600000, 1, 0, 195, 257, 2),
        (1, 100000, 0, 0, 4000, 4167, 0),
        (0, 90000, 2, 0, None, None, 4),
        (6, 1, None, 5, None, None, None),
        (5, None, 2, 0, None, None, 3),
    ]


@pytest.mark.slow
def test_every_garmin_name_is_read_back_as_itself():
    lifts = [Lift(exercise=pair, garmin=pair, sets=(LiftSet(reps=1),)) for pair in named_pairs()]
    held = from_fit(decode(workout_file(put(MON, *lifts), MARK)), MARK)
    assert tuple(step.garmin for step in held.workout.steps) == named_pairs()


_targets = st.builds(
    Target, kind=st.just("heart_rate"), low=st.integers(60, 140), high=st.integers(141, 210)
) | st.builds(Target, kind=st.just("pace"), low=st.floats(1, 3), high=st.floats(3, 15))
_alike = {
    "role": st.sampled_from(["warmup", "work", "recovery", "cooldown"]),
    "target": st.none() | _targets,
}
_efforts = st.builds(Effort, seconds=st.none() | st.integers(1, 30000), **_alike) | st.builds(
    Effort, metres=st.floats(10, 200000), **_alike
)
_sets = st.builds(
    LiftSet,
    kind=st.sampled_from(["work", "warmup"]),
    reps=st.integers(1, 3),
    weight_kg=st.none() | st.floats(0.5, 600),
)
_steps = st.one_of(
    _efforts,
    st.builds(Repeat, times=st.integers(2, 9), steps=st.lists(_efforts, min_size=1, max_size=3)),
    st.builds(
        lambda name, sets, times, rest_s: lift(name, *sets * times, rest_s=rest_s),
        st.sampled_from(["Squat", "Hack Squat", "Pec Deck", "Жим"]),
        st.lists(_sets, min_size=1, max_size=2),
        st.integers(1, 3),
        st.none() | st.integers(1, 600),
    ),
)


@pytest.mark.slow
@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(st.lists(_steps, min_size=1, max_size=5), st.integers(1, 2**40 - 1))
def test_any_workout_and_mark_survive_the_two_libraries(steps, number):
    planned, mark = put(TUE, *steps, sport="cycling"), f"vita-{number:010x}"
    held = from_fit(file := decode(workout_file(planned, mark)), mark)
    assert (compare(planned.workout, held.workout), held.oddities) == ([], [])
    assert (held.mark, file.file_id.day) == (mark, TUE)


def test_garmins_own_files_are_read_and_are_not_vitas(samples):
    strength, intervals = (
        from_fit(decode((samples / "fit" / f"workout_{name}.fit").read_bytes()), name)
        for name in ("strength_from_connect", "repeat_steps")
    )
    assert (strength.mark, intervals.mark) == (None, None)
    assert [
        (step.sets[0].kind, len(step.sets), step.sets[0].reps, step.sets[0].weight_kg, step.rest_s)
        for step in strength.workout.steps
        if step.garmin == "ROW/ALTERNATING_DUMBBELL_ROW"
    ] == [("warmup", 4, 8, 8, None), ("work", 6, 10, 10, 90)]
    assert "the file's step 5 ends on hr_less_than" in intervals.oddities


@pytest.mark.parametrize(
    "step",
    [
        lift("Leg Press", (5, 700)),
        lift("Squat", LiftSet(reps=5, seconds=30)),
        Effort(seconds=60, metres=400),
        Effort(seconds=10**9),
        Lift(exercise="Squat", garmin="SQUAT/INVENTED", sets=(LiftSet(reps=5),)),
    ],
)
def test_what_a_file_cannot_keep_is_refused_before_anything_changes(target, drive, step):
    removal, before = target.stored(put(MON)), drive.files()
    assert target.send(removal, put(TUE, step)).state == "failed"
    assert drive.files() == before


def test_a_workout_that_the_watch_has_filed_is_found_moved_and_removed(target, drive):
    (drive.workouts / "THEIRS.FIT").write_bytes(b"not a FIT file")
    (drive.new / "vita-notes.txt").write_text("mine")
    target.stored(put(TUE, name="Stays"))
    removal = target.stored(put(MON))
    drive.take_in()
    theirs = {path: content for path, content in drive.files().items() if content[8:12] != b".FIT"}
    outcome = target.read_back()
    assert (outcome.state, outcome.notes) == ("verified", [])
    assert target.send(removal, put(WED)).state == "verified"
    assert target.days() == [TUE, WED]
    drive.take_in()
    assert target.days() == [TUE, WED]
    assert len(raw(drive.schedule, "schedule", 6)) == 2
    assert len(drive.files()) == len(theirs) + 3
    assert theirs.items() <= drive.files().items()


def test_a_calendar_of_the_persons_is_left_alone(target, drive):
    (drive.schedule / "SCHEDULE.FIT").write_bytes(schedule_file([THEIRS], MON))
    before = drive.files()
    removal = target.stored(put(TUE))
    outcome = target.read_back()
    assert outcome.summary == "Legs is stored on the watch's disk."
    assert "leaves it alone" in " ".join(outcome.notes)
    assert len(list(drive.new.iterdir())) == 1
    assert [(held.dates, held.has_entry) for held in target.held()] == [([TUE], False)]
    assert target.send(removal).state == "verified"
    assert drive.files() == before


def test_an_unplugged_watch_fails_and_proves_no_removal(target, drive):
    removal = target.stored(put(MON))
    drive.unplug()
    assert target.read_back().state == "unverified"
    for change in (put(TUE), removal):
        outcome = target.send(change)
        assert outcome.state == "failed"
        assert "Plug it in" in outcome.summary
    assert list(drive.root.iterdir()) == []


def test_another_device_in_its_place_gets_nothing(target, drive):
    drive.identify(3400000002)
    assert "Another device" in target.send(put(MON)).summary
    assert list(drive.new.iterdir()) == []


def test_a_full_disk_leaves_nothing_on_it(target, drive, monkeypatch):
    def sync(descriptor, real=os.fsync):
        if (drive.new / "vita.tmp").exists():
            raise OSError(errno.ENOSPC, "No space left on device")
        real(descriptor)

    monkeypatch.setattr(os, "fsync", sync)
    outcome = target.send(put(MON))
    assert outcome.state == "failed"
    assert "No space left" in outcome.summary
    assert list(drive.new.iterdir()) == []


@pytest.mark.parametrize("damage", [lambda b: b"", lambda b: b[:-20], lambda b: b[:-1] + b"\x17"])
def test_a_damaged_file_is_unverified_and_then_replaced(target, drive, damage):
    target.stored(put(MON))
    (path,) = [path for path in drive.new.iterdir() if "schedule" not in path.name]
    path.write_bytes(damage(path.read_bytes() + b"\0"))
    assert "only part of it" in " ".join(target.read_back().differences)
    assert target.again().state == "verified"
    assert target.days() == [MON]


def test_the_watch_is_found_from_any_folder_near_it(home, tmp_path):
    watch = Watch(Credentials(credentials_folder(home), "fit"))
    new = tmp_path / "media" / "Watch" / "Internal Storage" / "Garmin" / "NEWFILES"
    new.mkdir(parents=True)
    for given_folder in (new, *new.parents[:4]):
        watch.sign_in(SignIn(address=str(given_folder)))
        assert watch.folders().new == new
    Drive(tmp_path / "media" / "Bike" / "Storage")
    for folder, why in (("media", "holds 2 devices"), ("nothing", "has no GARMIN/NewFiles")):
        with pytest.raises(ProviderError, match=why):
            watch.sign_in(SignIn(address=str(tmp_path / folder)))

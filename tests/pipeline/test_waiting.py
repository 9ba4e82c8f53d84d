"""Uploads and deferred corrections: no build passes them by, and no mishap loses one."""

import errno
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from resources.progress import Progress
from sensors.sources import new_sources
from tests.support.pdfs import draw, glucose_report
from vita_pipeline.demo.home import _earlier_files
from vita_pipeline.home import VitaError, snapshots
from vita_pipeline.imports import adding
from vita_pipeline.lineage.night import begin_night, take_step
from vita_pipeline.lineage.pending import pending_work
from vita_pipeline.reads.freshness import is_record_behind
from vita_pipeline.review import actions, deferred, intake, uploads
from vita_pipeline.review.items import find_result
from vita_pipeline.review.typed import Typed
from vita_pipeline.review.waiting import take_in, what_waits
from vita_pipeline.runner import update
from vita_pipeline.runner.briefing import todays_brief
from vita_pipeline.runner.materialize import materialize
from vita_pipeline.safekeeping.choosing import list_home
from vita_pipeline.store import query

REPORT = glucose_report()
MRI = draw(
    [
        "MRI RIGHT KNEE WITHOUT CONTRAST",
        "Exam Date: 03/17/2026",
        "FINDINGS: A cyst of 14 mm lies behind the knee.",
        "IMPRESSION: A small cyst.",
    ]
)
CSV = b"""\
Date,Workout Name,Duration,Exercise Name,Set Order,Weight (kg),Reps,Distance,Seconds,Notes
2026-03-02 18:00:00,Legs,45m,Squat (Barbell),1,100,5,0,0,
"""
ENDED = """
import os, pathlib, signal, sys
from vita_pipeline.home import Home
from vita_pipeline.review import intake
signal.signal(signal.SIGTERM, signal.SIG_DFL)  # whatever the test runner has handed down
intake.add_documents = lambda *_, **__: os.kill(os.getpid(), int(sys.argv[2]))
intake.take_uploads(Home(pathlib.Path(sys.argv[1])))
"""


def night(home):
    step = take_step(home, begin_night(), "rebuild", lambda a: materialize(home, a, Progress()))
    assert step.steps[0].outcome == "done"


def raising(error):
    def fail(*_, **__):
        raise error

    return fail


def kept(folder):
    return [path.read_bytes() for path in folder.rglob("*.pdf")]


@pytest.mark.slow
@pytest.mark.parametrize("run", [night, todays_brief, update])
def test_every_build_takes_in_what_waits(home, drop, build, tick, monkeypatch, run):
    drop("a.pdf", REPORT)
    build()
    assert not is_record_behind(home)
    typed = Typed("88", None, None, None, None, False)
    with monkeypatch.context() as busy:
        busy.setattr(deferred, "record_deferred", lambda home: None)
        deferred.record_soon(
            home, [actions.correct(home, find_result(home, "glucose", None), typed)]
        )
    assert is_record_behind(home) and "extractions" in tick(new_sources)
    uploads.offer_again(home, "knee.pdf", MRI)
    uploads.offer_again(home, "strong.csv", CSV)
    run(home)
    assert query(home, "SELECT value FROM results") == [{"value": 88}]
    assert query(home, "SELECT source_file FROM imaging") == [{"source_file": "imaging/knee.pdf"}]
    assert query(home, "SELECT reps FROM sets") == [{"reps": 5}]
    assert not is_record_behind(home) and pending_work(home).data == []


@pytest.mark.parametrize(
    ("name", "content", "owner", "step"),
    [
        ("a.pdf", REPORT, Path, "replace"),
        ("a.pdf", REPORT, intake, "add_documents"),
        ("a.csv", CSV, adding, "_copy"),
    ],
    ids=["writing", "anywhere", "export"],
)
def test_an_upload_outlasts_a_full_disk(home, monkeypatch, name, content, owner, step):
    uploads.offer_again(home, name, content)
    with monkeypatch.context() as full:
        full.setattr(owner, step, raising(OSError(errno.ENOSPC, "No space left on device")))
        for _ in range(3):
            (problem,) = take_in(home)
            assert "still waits" in problem and "The disk is full" in problem
    shutil.rmtree(home.cache)
    assert take_in(home) == what_waits(home) == []
    assert [path.read_bytes() for path in home.root.rglob(name)] == [content]


def test_an_upload_that_the_disk_will_not_give_up_is_no_bad_file(home):
    uploads.offer_again(home, "a.pdf", REPORT)
    (file,) = uploads.offered_in(*uploads.waiting_uploads(home))
    file.unlink()
    file.symlink_to("nowhere")
    assert "still waits" in take_in(home)[0] and file.is_symlink()


def test_an_interruption_is_no_crash(home, monkeypatch):
    uploads.offer_again(home, "a.pdf", REPORT)
    with monkeypatch.context() as stopping:
        stopping.setattr(intake, "add_documents", raising(KeyboardInterrupt))
        for _ in range(2):
            with pytest.raises(KeyboardInterrupt):
                take_in(home)
    assert take_in(home) == [] and kept(home.sources) == [REPORT]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("number", "place"), [(signal.SIGTERM, "memory/sources"), (signal.SIGKILL, "inbox/set-aside")]
)
def test_only_an_upload_that_twice_kills_the_update_is_set_aside(home, number, place):
    uploads.offer_again(home, "a.pdf", REPORT)
    for _ in range(2):
        ended = subprocess.run([sys.executable, "-c", ENDED, home.root, f"{number:d}"], check=False)
        assert ended.returncode == -number
    problems = take_in(home)
    assert [place in each for each in problems] == [True] * (number == signal.SIGKILL)
    uploads.clear_receipts(home, only_old=False)
    assert kept(home.root) == kept(home.root / place) == [REPORT] and not what_waits(home)


def test_the_inbox_is_private_and_backed_up_but_in_no_snapshot(home):
    uploads.offer_again(home, "a.pdf", REPORT)
    uploads.Upload(home).create("unfinished.pdf").close()
    inbox = uploads.uploads_folder(home)
    assert inbox.stat().st_mode & 0o077 == 0
    (home.root / "vita_pipeline").mkdir()  # a checkout
    listed = list_home(home, with_secrets=False).files
    assert [Path(name).name for name in listed if name.startswith("inbox/")] == ["a.pdf"]
    assert snapshots._files(home, [inbox]) == []


def test_the_demo_passes_over_a_receipt_but_not_over_an_upload(home):
    uploads.offer_again(home, "junk.bin", b"junk")
    with pytest.raises(VitaError, match=r"junk\.bin"):
        _earlier_files(home)
    take_in(home)
    assert _earlier_files(home) == {}


def test_an_upload_that_waits_in_the_cache_is_taken_in(home):
    uploads.offer_again(home, "a.pdf", REPORT)
    home.cache.mkdir(exist_ok=True)
    uploads.uploads_folder(home).rename(home.cache / "uploads")
    assert take_in(home) == [] and kept(home.sources) == [REPORT]

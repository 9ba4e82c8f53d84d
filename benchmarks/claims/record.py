"""An invented person's home, built by the real importers, in which every value is known."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from datetime import timedelta
from pathlib import Path
from unittest.mock import patch

from adapter.protocol import Effort, Lift, LiftSet, Put, Workout
from benchmarks.claims.exports import TODAY, exports
from benchmarks.claims.reports import reports
from tests.support.adapter import DirectAdapter
from tests.support.gate import propose
from vita_pipeline.home import Home
from vita_pipeline.home.starter import init_home
from vita_pipeline.imports.importing import import_exports
from vita_pipeline.ingest.sync import sync_extractions
from vita_pipeline.provider import process
from vita_pipeline.provider.connecting import connect_any_simulator
from vita_pipeline.provider.switch import enable_writes
from vita_pipeline.store.build import build_record
from vita_pipeline.training.gate.deciding import accept, reject
from vita_pipeline.training.gate.drain import drain
from vita_pipeline.training.planning.rearranging import move

_PROFILE = 'version = 1\nbirth_date = 1985-03-14\nsex = "male"\nheight_cm = 182\n'
_HOLDS = """\
version = 1

[[hold]]
exercise = "Squat (Barbell)"
since = 2026-05-12
load = 100
unit = "kg"
clean_sessions = 2
reason = "Missed reps at 102.5 kg"
"""


@contextmanager
def pinned() -> Iterator[None]:
    """The record's own morning, whatever the caller's clock and settings."""
    others = {name: value for name, value in os.environ.items() if not name.startswith("VITA_")}
    with patch.dict(os.environ, others | {"VITA_NOW": f"{TODAY}T08:00:00Z"}, clear=True):
        yield


def build(folder: Path) -> Home:
    """Read it under `pinned()`: by the real clock, its open decisions have expired."""
    home = Home(folder)
    with pinned():
        init_home(home, timezone="UTC")
        files = {home.sources / name: content for name, content in reports().items()}
        files |= {home.data / name: text.encode() for name, text in exports().items()}
        files[home.root / "profile" / "profile.toml"] = _PROFILE.encode()
        files[home.training / "holds.toml"] = _HOLDS.encode()
        for path, content in files.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
        sync_extractions(home)
        import_exports(home)
        build_record(home)
        _decide(home)
    return home


def _decide(home: Home) -> None:
    """Two workouts on the watch, a move that waits, one accepted and unsent, one rejected."""
    thursday, friday, saturday, sunday = (TODAY + timedelta(days=n) for n in range(1, 5))
    bench = Lift(
        exercise="Bench Press (Barbell)",
        garmin="BENCH_PRESS/BARBELL_BENCH_PRESS",
        sets=(LiftSet(reps=5, weight_kg=82.5),) * 3,
    )
    upper = Put(date=TODAY, workout=Workout(name="Upper", sport="strength", steps=(bench,)))
    tempo, ride, hills = (
        Put(date=day, workout=Workout(name=name, sport=sport, steps=(Effort(seconds=60 * long),)))
        for day, name, sport, long in (
            (thursday, "Tempo Run", "running", 40),
            (saturday, "Long Ride", "cycling", 150),
            (sunday, "Hill Repeats", "running", 35),
        )
    )
    connect_any_simulator(home)
    enable_writes(home, "simulator")
    accept(home, [propose(home, upper), propose(home, tempo)])
    with patch.object(process, "open_adapter", lambda home: nullcontext(DirectAdapter(home))):
        drain(home)
    accept(home, [propose(home, ride)])
    reject(home, [propose(home, hills)])
    move(home, TODAY, thursday, friday)

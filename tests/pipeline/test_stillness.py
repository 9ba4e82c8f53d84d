import os
from importlib import import_module
from types import SimpleNamespace

import pytest

from sensors import pacing, sources, training, views
from tests.support.pdfs import glucose_report
from vita_pipeline.lineage.pending import pending_work
from vita_pipeline.lineage.stillness import home_state
from vita_pipeline.runner import thrift
from vita_pipeline.views.freshness import read_view


@pytest.fixture(autouse=True)
def _one_minute(monkeypatch):
    monkeypatch.setenv("VITA_NOW", "2026-03-10T01:00:00Z")


@pytest.mark.parametrize(
    "name",
    [
        *("vita.toml", "markers.toml", "memory/corrections.jsonl", "memory/sources/a/b/c.pdf"),
        *("memory/extracted/medical/a.json", "memory/prompts/a.md", "data/cgm/a.csv"),
        *("inbox/a/b", "trends/a.md", "profile/a", "goals/active/a", "checkins/a"),
        *("training/notes/a.md", ".vita/store/CURRENT", ".vita/built/a"),
    ],
)
def test_a_file_that_comes_changes_or_goes_is_seen(home, name):
    path = home.root / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.unlink(missing_ok=True)
    without = home_state(home)
    path.write_text("one")
    first, written = home_state(home), path.stat()
    while path.stat().st_ctime_ns == written.st_ctime_ns:
        path.write_text("two")
        os.utime(path, ns=(written.st_atime_ns, written.st_mtime_ns))
    assert len({without, first, home_state(home)}) == 3
    path.unlink()
    assert home_state(home) == without


def test_sources_that_are_a_link_are_watched(home, tmp_path):
    home.sources.symlink_to(home.sources.rename(tmp_path / "elsewhere"))
    before = home_state(home)
    (tmp_path / "elsewhere" / "a.pdf").touch()
    assert home_state(home) != before


@pytest.mark.slow
def test_reading_a_home_changes_nothing(home, drop, build):
    drop("a.pdf", glucose_report())
    build()
    before = home_state(home)
    read_view(home, "health-snapshot")
    pending_work(home)
    assert home_state(home) == before


@pytest.mark.slow
@pytest.mark.parametrize(
    ("module", "sensor", "look"),
    [
        (sources, "new_sources", "pending_work"),
        (sources, "new_exports", "survey_exports"),
        (views, "dirty_views", "check_views"),
        (training, "training_due", "pending_training"),
    ],
)
def test_an_idle_sensor_looks_closely_only_after_a_change_or_a_minute(
    home, build, tick, monkeypatch, module, sensor, look
):
    build()
    looks, real = [], getattr(module, look)
    monkeypatch.setattr(module, look, lambda *a, **k: looks.append(1) or real(*a, **k))
    monkeypatch.setattr(views, "triggers_of", lambda *a, **k: [])

    def looks_after_two_ticks():
        assert tick(getattr(module, sensor)) + tick(getattr(module, sensor)) == []
        return len(looks)

    assert looks_after_two_ticks() == 1
    (home.root / "notes.txt").touch()
    assert looks_after_two_ticks() == 2
    monkeypatch.setenv("VITA_NOW", "2026-03-10T01:01:00Z")
    assert looks_after_two_ticks() == 3


def test_the_daemon_passes_over_an_idle_sensor_until_the_home_changes(home, monkeypatch):
    daemon, seconds = import_module("dagster._daemon.sensor"), iter(range(100))
    assert "is_under_min_interval" in daemon.execute_sensor_iteration.__code__.co_names
    monkeypatch.setattr(daemon, "is_under_min_interval", daemon.is_under_min_interval)
    monkeypatch.setattr(daemon, "get_elapsed", lambda state: 5)
    monkeypatch.setattr(thrift, "time", SimpleNamespace(monotonic=seconds.__next__))
    thrift.skip_idle_ticks(home)

    def waits(cursor, interval=1):
        state = SimpleNamespace(instigator_data=SimpleNamespace(cursor=cursor))
        return daemon.is_under_min_interval(state, SimpleNamespace(min_interval_seconds=interval))

    still, copying = pacing.idle("", home_state(home)).cursor, pacing.idle("").cursor
    assert [waits(still), waits(copying), waits(None), waits(None, 30)] == [1, 0, 0, 1]
    (home.data / "a.csv").touch()
    assert not waits(still)

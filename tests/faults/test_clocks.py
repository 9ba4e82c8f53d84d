"""The clock jumps, summer time begins and ends, and the home moves to another zone."""

import os
import time
from datetime import datetime, timedelta

import pytest

from adapter.protocol import ProviderError
from tests.support.gate import MON, NOW, propose, put, states, stored
from tests.support.mornings import day, nights, start_lifter, write
from vita_pipeline.coach.delivery.channels import save_channel
from vita_pipeline.coach.delivery.outlets.files import file_channel
from vita_pipeline.home import VitaError
from vita_pipeline.home.editing import set_settings
from vita_pipeline.home.settings import load_settings
from vita_pipeline.ledger.decisions import load_decisions
from vita_pipeline.lineage.morning import is_brief_due
from vita_pipeline.provider import standing
from vita_pipeline.store.build import build_record
from vita_pipeline.store.generations import outdate_record
from vita_pipeline.training.gate import deciding
from vita_pipeline.training.gate.drain import drain
from vita_pipeline.views.building import build_view
from vita_pipeline.views.freshness import read_view


@pytest.fixture
def at(monkeypatch):
    return lambda moment: monkeypatch.setenv("VITA_NOW", str(moment))


@pytest.fixture
def live(home, at, tmp_path):
    """Lets hours pass from a moment, with a brief whenever one is due. Gives all that were sent."""
    start_lifter(home, nights(-10, 0))
    save_channel(home, file_channel(home, str(tmp_path / "briefs")))

    def run(start, hours):
        for step in range(hours * 2):
            at(datetime.fromisoformat(start) + timedelta(minutes=30 * step))
            if is_brief_due(home):
                write(home)
        sent = sorted(path.stem.removeprefix("VITA ") for path in (tmp_path / "briefs").iterdir())
        log = home.training_log.read_text().splitlines()
        assert sorted(line[3:] for line in log if line.startswith("## ")) == sent
        return sent

    return run


@pytest.mark.slow
@pytest.mark.parametrize(
    ("zone", "brief_at", "start", "days"),
    [
        ("Europe/Berlin", "02:30", "2026-10-24T12:00+02:00", ["2026-10-24", "2026-10-25"]),  # twice
        ("Europe/Berlin", "02:30", "2027-03-27T12:00+01:00", ["2027-03-27", "2027-03-28"]),  # never
        ("America/Santiago", "00:00", "2026-09-05T12:00-04:00", ["2026-09-05", "2026-09-06"]),
    ],
)
def test_a_brief_at_an_hour_that_comes_twice_or_never(home, live, zone, brief_at, start, days):
    set_settings(home, {"person": {"timezone": zone}, "coach": {"brief_at": brief_at}})
    assert live(start, hours=24) == days


@pytest.mark.slow
def test_a_clock_that_was_a_year_ahead_costs_no_brief_and_doubles_none(home, live):
    live(NOW, hours=1)
    live("2027-05-18T08:00Z", hours=1)
    assert live(NOW, hours=25) == ["2026-05-18", "2026-05-19", "2027-05-18"]
    assert "2027" not in (home.briefs / "2026-05-19.md").read_text()
    proposed = [d.proposal.date for d in load_decisions(home, states=("proposed",))]
    assert day(3) in proposed


@pytest.mark.slow
def test_a_move_west_and_east_gives_each_day_one_brief(home, live):
    set_settings(home, {"person": {"timezone": "Pacific/Auckland"}})
    assert live("2026-05-18T20:00Z", hours=1) == ["2026-05-19"]
    set_settings(home, {"person": {"timezone": "America/Los_Angeles"}})
    assert live("2026-05-18T21:00Z", hours=24) == ["2026-05-18", "2026-05-19"]
    set_settings(home, {"person": {"timezone": "Pacific/Auckland"}})
    assert live("2026-05-19T21:00Z", hours=1) == ["2026-05-18", "2026-05-19", "2026-05-20"]


def test_what_has_expired_does_not_come_back_with_the_clock(home, simulator, at):
    accepted, proposed = propose(home, put(MON)), propose(home, put(day(1)))
    deciding.accept(home, [accepted])
    at("2026-05-20T08:00Z")
    drain(home)
    at(NOW)
    with pytest.raises(VitaError, match="expired"):
        deciding.accept(home, [proposed])
    drain(home)
    assert (set(states(home).values()), stored(home)) == ({"expired"}, [])


@pytest.mark.parametrize("change", ["ahead", "back", "zone"])
def test_a_view_of_another_day_is_not_taken_for_todays(home, at, change):
    start_lifter(home, nights(-10, 0))
    at("2026-05-18T12:30Z")
    build_view(home, "training-status")
    assert (read_view(home, "training-status").state, load_settings(home).today()) == ("ok", MON)
    if change == "zone":
        set_settings(home, {"person": {"timezone": "Pacific/Auckland"}})
    else:
        at("2026-05-20T12:30Z" if change == "ahead" else "2026-05-17T12:30Z")
    view = read_view(home, "training-status")
    assert (view.state, bool(view.due)) == ("STALE", True)


def test_a_pause_set_by_a_clock_that_was_ahead_does_not_last_the_year(home, at):
    at("2027-05-18T08:00Z")
    standing.record_failure(home, "hevy", ProviderError("rate_limited", "Slow down."))
    assert standing.is_paused(standing.status_of(home, "hevy"))
    at(NOW)
    assert not standing.is_paused(standing.status_of(home, "hevy"))


@pytest.mark.slow
def test_a_generation_from_the_future_is_cleared_away(home, build):
    build()
    left = home.cache / "store" / "gen-left.duckdb"
    left.touch()
    os.utime(left, (time.time() + 86400,) * 2)
    outdate_record(home)
    build_record(home)
    assert not left.exists()

"""Hevy, wger and a watch through the commands."""

import pytest

from tests.support import gate
from tests.support.hevy_routines import HevyRoutines
from tests.support.targets import MON, WED, Drive, put
from tests.support.vendors import KEY, serving
from tests.support.wger import Wger


@pytest.mark.slow
@pytest.mark.parametrize("name", ["hevy", "wger", "fit"])
def test_connect_accept_move_and_disconnect(name, home, adapter, vita, pipe, monkeypatch, tmp_path):
    with serving(HevyRoutines() if name == "hevy" else Wger()) as url:
        monkeypatch.setenv("HEVY_API_BASE_URL", url)
        monkeypatch.chdir(Drive(tmp_path / "watch").root)
        pipe(f"{'Token ' * (name == 'wger')}{KEY}\n".encode())
        where = {"hevy": [], "wger": ["--at", f"{url}/en/dashboard"], "fit": ["--at", "."]}[name]
        assert vita("connect", name, *where, "--writes", "--json").json["writes"]
        first = gate.propose(home, put(MON), provider=name)
        assert vita("device", "--json").json == []
        assert (vita("accept", first).code, vita("drain").code) == (0, 0)
        move = gate.propose(home, gate.remove(first, MON), put(WED), provider=name)
        assert (vita("accept", move).code, vita("drain").code) == (0, 0)
        (row,) = vita("device", "--json").json
        assert (row["date"], len(row["steps"][0]["sets"])) == (str(WED), 3)
        shown = vita("device").out
        assert ("scheduled for" in shown, "82.5 kg" in shown) == (name != "hevy", True)
        assert vita("disconnect", name, "--json").json["was_connected"]
    assert not list(home.secrets.rglob(f"{name}.json"))


def test_a_watch_is_neither_synced_nor_called(home, adapter, vita, tmp_path):
    assert vita("connect", "fit", "--at", Drive(tmp_path / "watch").root).code == 0
    outcome = vita("sync")
    assert outcome.code == 1
    assert "fetch" in outcome.err
    assert "fit" not in {row["provider"] for row in vita("calls", "--json").json}


@pytest.mark.parametrize(
    ("arguments", "code", "why"),
    [
        (["wger"], 2, "--at https://wger.de"),
        (["hevy", "--at", "there"], 2, "only wger and fit"),
        (["fit", "--at", "nowhere", "--writes"], 1, "has no GARMIN/NewFiles"),
    ],
)
def test_a_missing_or_wrong_place_connects_nothing(
    home, adapter, vita, monkeypatch, tmp_path, arguments, code, why
):
    monkeypatch.chdir(tmp_path)
    outcome = vita("connect", *arguments)
    assert outcome.code == code
    assert why in " ".join(outcome.err.split())
    assert not any(row["state"] or row["writes"] for row in vita("connect", "--json").json)

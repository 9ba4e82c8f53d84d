"""A restored home gives the same tables, board and search results as the original."""

import itertools
import subprocess
import sys
import threading
import time
from datetime import date

import pytest

from tests.support.web import NOW
from vita_pipeline.demo.home import make_demo_home
from vita_pipeline.home import Home
from vita_pipeline.ledger.meals import Meal, add_meal, load_meals, total_of
from vita_pipeline.provider.switch import enabled_providers

TABLES = ("results", "daily", "activities", "sets", "glucose")
QUESTIONS = ("When did my knee last hurt?", "LDL", "squat", "heron", "creatine")
DAY = date(2026, 7, 19)
_LDL = "marker_id = 'ldl_cholesterol'"


@pytest.fixture
def tables(vita):
    def of(home):
        queries = (f"SELECT * FROM {table} ORDER BY ALL" for table in TABLES)
        found = [vita("--home", home.root, "sql", query, "--json").json for query in queries]
        assert all(len(rows) > 20 for rows in found)
        return found

    return of


@pytest.fixture
def answers(vita):
    def of(home):
        commands = [("board",), ("food",), ("review",), ("correct", "--history"), ("brief",)]
        commands += [("search", question) for question in QUESTIONS]
        outcomes = {each: vita("--home", home.root, *each, "--json") for each in commands}
        assert all(each.code == 0 for each in outcomes.values())
        assert all(outcomes["search", question].json for question in QUESTIONS)
        return {command: outcome.json for command, outcome in outcomes.items()}

    return of


@pytest.mark.slow
def test_a_restored_home_answers_as_the_original(
    home, vita, tables, answers, tmp_path, monkeypatch
):
    def do(*words):
        outcome = vita(*words, "--json")
        assert outcome.code == 0, outcome.err
        return outcome.json

    monkeypatch.setenv("VITA_NOW", NOW)
    make_demo_home(home, years=1)

    # The first backup falls in the first update, beside a writer of the ledger.
    def eat():
        for number in itertools.takewhile(lambda _: updating.poll() is None, itertools.count()):
            add_meal(home, Meal(DAY, None, f"Bite {number}", kcal=1))
            time.sleep(0.02)

    update = [sys.executable, "-m", "vita_pipeline", "update-trends"]
    with subprocess.Popen(update, stdout=subprocess.DEVNULL) as updating:
        (eating := threading.Thread(target=eat)).start()
        while updating.poll() is None and not any(home.extracted.glob("*/*.json")):
            time.sleep(0.01)
        assert updating.poll() is None
        do("backup", tmp_path / "busy.tar.gz")
        eating.join()
    assert updating.returncode == 0
    busy = Home(tmp_path / "busy")
    do("restore", tmp_path / "busy.tar.gz", busy.root)
    assert tables(busy) == tables(home)
    saved, eaten = (load_meals(each, DAY, DAY)[0] for each in (busy, home))
    assert saved
    assert saved == eaten[: len(saved)]
    assert total_of(saved).kcal == len(saved)

    first, second, third, *_ = (e["id"] for e in do("board") if e["state"] == "proposed")
    do("accept", first)
    do("drain")
    do("accept", second)
    do("reject", third)
    ((day,),) = map(dict.values, do("sql", f"SELECT max(date) FROM results WHERE {_LDL}"))
    do("correct", "ldl_cholesterol", "--on", day, "--value", "123")
    do("food", "add", "Porridge, 380 kcal, 14 g protein")
    do("checkin", "Saw a heron on the run")
    do("brief")
    do("sleep")
    expected = answers(home)
    states = {each["state"] for each in expected["board",]}
    assert {"proposed", "accepted", "verified", "rejected"} <= states

    do("backup", tmp_path / "b.tar.gz")
    new = Home(tmp_path / "new")
    restored = do("restore", tmp_path / "b.tar.gz", "--home", new.root)
    assert "Writes to simulator are off" in restored["to_set_up"][0]
    assert tables(new) == tables(home)
    assert {"value": 123} in do(
        "--home", new.root, "sql", f"SELECT value FROM results WHERE {_LDL}"
    )
    assert answers(new) == expected

    # Neither the next update nor a drain changes the board, or writes to the provider.
    device = do("device")
    do("--home", new.root, "update-trends")
    assert do("--home", new.root, "board") == expected["board",]
    assert enabled_providers(new) == []
    (waiting,) = vita("--home", new.root, "drain", "--json").json
    assert (waiting["id"], waiting["state"], bool(waiting["waits"])) == (second, "accepted", True)
    assert do("--home", new.root, "device") == device
    do("--home", new.root, "connect", "simulator", "--writes")
    assert [each["state"] for each in do("--home", new.root, "drain")] == ["verified"]
    assert len(do("--home", new.root, "device")) == len(device) + 1

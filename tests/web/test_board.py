import re
from dataclasses import replace
from datetime import timedelta

import pytest

from tests.support import gate
from tests.support.gate import MON, THU, TUE, WED, put, states
from tests.support.web import HOSTILE, words_of
from vita_pipeline.ledger.connection import ledger_position
from vita_pipeline.ledger.decisions import load_decisions
from vita_pipeline.provider.switch import disable_writes, enable_writes
from vita_pipeline.training.gate import board, deciding
from vita_pipeline.training.gate.drain import drain
from vita_pipeline.training.gate.waiting import why_it_waits
from vita_pipeline.web.pages.board.comparing import compare


@pytest.fixture
def client(home, visit, monkeypatch):
    monkeypatch.setenv("VITA_NOW", gate.NOW)
    gate.connect(home)
    enable_writes(home, "simulator")
    return visit(home)


def shown(client, name):
    """What the buttons of its card send."""
    return re.search(rf'name="decision" value="({name}:\w+)"', client.get(f"/board/{name}").text)[1]


def decide(client, verb, *names, **fields):
    answer = client.press(f"/board/{verb}", decision=[shown(client, n) for n in names], **fields)
    client.settle()
    return answer


def test_an_empty_home_explains_the_board_and_gains_no_ledger(home, visit):
    client = visit(home)
    assert "Add an export" in client.read("/board")
    assert "No decisions yet" in client.read("/board/history")
    assert client.get("/board/bcdfg").status_code == 404
    assert not home.ledger_file.exists()


@pytest.mark.slow
def test_a_batch_is_accepted_sent_and_shown_verified(home, client):
    one, two, other = (gate.propose(home, put(day)) for day in (MON, TUE, WED))
    assert "Squat (Barbell): 4 x 8 at 50 kg" in client.read("/board")
    assert "Accepted 2 decisions." in words_of(decide(client, "accept", one, two))
    assert states(home) == {one: "verified", two: "verified", other: "proposed"}
    assert client.read("/board").count("Verified: read back from the simulator") == 2
    assert "Legs is stored on the simulator" in client.read(f"/board/{one}")
    assert "accepted already" in words_of(decide(client, "accept", one))
    assert len(gate.stored(home)) == 2


@pytest.mark.parametrize("verb", ["accept", "reject"])
def test_a_press_without_the_hash_that_was_shown_decides_nothing(home, client, verb):
    good, name = gate.propose(home, put(MON)), gate.propose(home, put(TUE, kg=60))
    wrong = shown(client, good).partition(":")[2]
    others = [name, f"{name}:", f"{name}:{wrong}", f"{name.upper()}:{wrong}", f"{name}.:{wrong}"]
    others += [f"{good},{name}:{wrong}", f"{name}-0:{wrong}", f"bcdfg:{wrong}"]
    presses = [[shown(client, good), each] for each in others]
    for pressed in (*presses, [f"{name}:{wrong}", shown(client, name)], []):
        assert client.press(f"/board/{verb}", decision=pressed).status_code == 409, pressed
    assert set(states(home).values()) == {"proposed"}


def test_enter_in_the_batch_decides_nothing(home, client):
    names = [gate.propose(home, put(day)) for day in (MON, TUE)]
    batch = r'(?s)<form id="batch"[^>]* action="(.*?)">.*?<button(.*?)>'
    action, first_button = re.search(batch, client.get("/board").text).groups()
    assert first_button == " hidden"  # a browser passes over one that is disabled
    assert client.press(action, decision=[shown(client, n) for n in names]).status_code == 409
    assert set(states(home).values()) == {"proposed"}


def test_a_guest_has_no_button_and_cannot_press(home, client, visit):
    name, guest = gate.propose(home, put(MON)), visit(home, is_guest=True)
    gate.propose(home, put(TUE))
    for address in ("/board", f"/board/{name}"):
        assert 'method="post"' not in guest.get(address).text
    assert guest.press("/board/accept", decision=shown(client, name)).status_code == 403
    assert states(home)[name] == "proposed"


def test_a_rejection_keeps_its_reason_and_can_be_undone(home, client):
    name = gate.propose(home, put(MON))
    assert decide(client, "reject", name, reason="Away", back="//other.example").url.path == "/"
    assert "Rejected (Away)." in client.read("/board")
    again = decide(client, "undo", name).url.path.rpartition("/")[2]
    assert states(home) == {name: "rejected", again: "proposed"}


@pytest.mark.slow
def test_a_replacement_marks_the_new_load_and_names_what_it_takes_away(home, client):
    old = gate.propose(home, put(MON))
    deciding.accept(home, [old])
    before = ["Legs", "  Squat (Barbell): 4 x 8 at 50 kg"]
    new = gate.propose(home, gate.remove(old, MON), put(MON, kg=55), before=before)
    page = client.get(f"/board/{new}")
    assert re.findall(r"<(del|ins)\b[^>]*>(.*?)<", page.text) == [("del", "50"), ("ins", "55")]
    assert "Takes away the earlier Legs of Mon 18 May 2026" in words_of(page)
    decide(client, "accept", new)
    assert "changed by a later decision" in client.read(f"/board/{old}")


@pytest.mark.slow
def test_with_writes_off_an_acceptance_says_why_it_waits_and_can_be_withdrawn(home, client):
    name = gate.propose(home, put(MON))
    disable_writes(home, "simulator")
    decide(client, "accept", name)
    assert "Writes to simulator are off" in client.read("/board")
    decide(client, "withdraw", name)
    assert states(home) == {name: "withdrawn"}


@pytest.mark.slow
def test_an_unverified_write_stands_first_with_its_differences_until_resolved(
    home, client, monkeypatch
):
    name, _ = gate.propose(home, put(WED)), gate.propose(home, put(MON, "Earlier"))
    monkeypatch.setenv("VITA_SIMULATOR_FAULT", "drop-sets")
    decide(client, "accept", name)
    text = client.read("/board")
    assert text.index("Not proven") < text.index("1 set, not 4") < text.index("Earlier")
    assert decide(client, "resolve", name, reason=" ").status_code == 409
    monkeypatch.delenv("VITA_SIMULATOR_FAULT")
    decide(client, "resolve", name, reason="Two sets are missing")
    assert "Not proven" not in client.read("/board")
    assert "Two sets are missing" in client.read(f"/board/{name}")
    afresh = decide(client, "undo", name, resend="true").url.path.rpartition("/")[2]
    decide(client, "accept", afresh)
    assert states(home)[afresh] == "verified"


@pytest.mark.slow
def test_what_only_the_drain_found_is_told_until_the_decision_goes(home, client, monkeypatch):
    first = gate.propose(home, put(MON))
    deciding.accept(home, [first])
    second = gate.propose(home, put(MON, "Arms"), subject="another")
    deciding.accept(home, [second])
    monkeypatch.setenv("VITA_SIMULATOR_FAULT", "drop-sets")
    drain(home)
    assert f"It follows {first}, which is still unverified" in client.read(f"/board/{second}")
    deciding.resolve(home, [first], "Fine")
    drain(home)
    assert why_it_waits(home, second, "simulator") is None


def test_of_two_rivals_only_one_is_selected_and_both_are_refused(home, client):
    one, two = gate.propose(home, put(MON)), gate.propose(home, put(MON, "Arms"), subject="other")
    page = client.get("/board")
    assert len(re.findall(r'form="batch"[^>]* checked', page.text)) == 1
    assert "so accept only one" in words_of(page)
    assert decide(client, "accept", one, two).status_code == 409
    assert set(states(home).values()) == {"proposed"}


def test_looking_writes_nothing_and_shows_the_overdue_as_expired(home, client, monkeypatch):
    name, _ = gate.propose(home, put(MON)), gate.propose(home, put(THU, "Arms"))
    pressed, position = shown(client, name), ledger_position(home)
    monkeypatch.setenv("VITA_NOW", "2026-05-20T08:00:00Z")
    assert "Waiting for you 1" in client.read("/board")
    assert "Expired (its day has passed)" in client.read(f"/board/{name}")
    assert "Legs" in client.read("/board/history?outcome=lapsed")
    assert "Legs" not in client.read("/board/history?outcome=open")
    assert ledger_position(home) == position
    assert client.press("/board/accept", decision=pressed).status_code == 409


def test_the_history_is_paged_and_filtered(home, client):
    days = [MON + timedelta(days=n) for n in range(45)]
    board.propose(home, [gate.local(), *(gate.proposal(put(d, f"Day {d:%j}")) for d in days)])

    def ids(query):
        return re.findall(r'href="/board/(\w{5})"', client.get(f"/board/history?{query}").text)

    assert len(ids("page=1")) == 40
    assert sorted(ids("page=1") + ids("page=2")) == sorted(states(home))
    assert ids("page=99") == ids("page=2")
    assert ids("page=1")[0] == load_decisions(home)[-1].id
    assert [len(ids(query)) for query in ("kind=hold", "q=DAY+2026-07", "q=%25")] == [1, 1, 0]


def test_citations_lead_to_the_references_and_text_stays_text(home, client):
    proposal = gate.proposal(put(MON), citations=["bell2023", "gone1999"], before=[HOSTILE])
    (made,) = board.propose(
        home, [replace(proposal, title=HOSTILE, reason=HOSTILE, evidence=[HOSTILE])]
    )
    page = client.get("/board").text
    assert '<a href="/training/references#bell2023">Bell 2023</a>' in page
    assert "gone1999 (not in the references)" in page
    pages = [page, decide(client, "reject", made.id, reason=HOSTILE).text]
    pages += [client.get(f"/board/{made.id}").text, client.get("/board/history").text]
    assert all("<img" not in each and "&lt;img" in each for each in pages)


@pytest.mark.parametrize(
    ("before", "after", "gone", "come"),
    [
        (["  Squat: 3 x 8 at 50 kg"], ["  Squat: 3 x 8 at 52.5 kg"], ["50"], ["52.5"]),
        (["  Row: 3 x 8", "  Dip: 2 x 9"], ["  Dip: 3 x 9"], ["Row:", "3 x 8", "2"], ["3"]),
        (["  Row: 3 x 8"], ["  Dip: 3 x 8"], ["Row:", "3 x 8"], ["Dip:", "3 x 8"]),
        (["Squat progresses"], ["Squat is held at 50 kg"], ["progresses"], ["is held at 50 kg"]),
        (["", "Legs"], ["Legs", ""], [], []),
        ([], ["Legs"], [], []),
    ],
)
def test_only_what_differs_is_marked(before, after, gone, come):
    sides = compare(before, after)
    assert [[p.text for e in side for p in e.parts if p.differs] for side in sides] == [gone, come]
    assert [" ".join(p.text for p in e.parts) for e in sides[1]] == [e.strip() for e in after]

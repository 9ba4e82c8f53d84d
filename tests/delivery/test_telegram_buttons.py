"""From the brief to the read-back, over the Bot API."""

from datetime import timedelta

import pytest

from tests.support.gate import MON, THU, TUE, WED, local, propose, put, states, stored
from tests.support.telegram import STRANGER
from vita_pipeline.coach.delivery.sending import deliver
from vita_pipeline.coach.delivery.telegram import pressing
from vita_pipeline.coach.delivery.telegram.listening import listen
from vita_pipeline.ledger.decisions import load_decisions
from vita_pipeline.provider import switch
from vita_pipeline.training.gate import board
from vita_pipeline.training.gate.drain import drain
from vita_pipeline.training.planning.programme import programme_file
from vita_pipeline.training.planning.week import plan_week


@pytest.fixture(autouse=True)
def _training(detail, simulator, bot):
    detail("training")


@pytest.fixture
def press(home, telegram):
    def answer_to(*button, **who):
        telegram.press(*(telegram.button(*button) if len(button) == 1 else button), **who)
        listen(home, print, once=True)
        return telegram.texts[-1]

    return answer_to


@pytest.fixture
def offered(home, brief):
    name = propose(home, put(TUE), reason="Your HRV is 61 ms.")
    deliver(home, brief(decisions=[name]))
    return name


@pytest.fixture
def programme(home):
    home.training.mkdir(exist_ok=True)
    programme_file(home).write_text(
        'version = 1\nname = "Two days"\n'
        + "".join(
            f'[[session]]\nname = "{name}"\ndays = "{day}"\n'
            f'lifts = [{{ exercise = "{lift}", reps = 5 }}]\n'
            for name, day, lift in [("Legs", "tue", "squat"), ("Push", "thu", "bench")]
        )
    )
    return [each.id for each in plan_week(home, MON).added]


def test_a_brief_a_reply_and_a_press_end_verified(home, programme, telegram, brief, press):
    deliver(home, brief(decisions=programme))
    assert press("Accept all 2").count("is verified: read back from") == 2
    telegram.write("move Thursday to Friday")
    listen(home, print, once=True)
    assert telegram.texts[-2].startswith("Read as:")
    assert "vita accept" not in telegram.texts[-2]
    assert "Fri 2026-05-22: Push" in telegram.texts[-1]
    assert stored(home) == [(TUE, "Legs"), (THU, "Push")]
    assert "is verified: read back from" in press("Accept")
    assert stored(home) == [(TUE, "Legs"), (THU + timedelta(days=1), "Push")]
    assert not telegram.unanswered
    assert not any(each.get("reply_markup", {}).get("inline_keyboard") for each in telegram.sent)


def test_the_offer_shows_what_is_sent_and_the_reason_only_in_full(
    home, telegram, offered, brief, detail
):
    assert telegram.texts[-1] == (
        f"Tue 19 May: Legs ({offered})\n  Squat (Barbell): 4 x 8 at 50 kg\n  Goes to the simulator."
    )
    detail("full")
    deliver(home, brief("2026-05-18+1", [offered]))
    assert "Squat" not in telegram.texts[-1]  # an update does not offer it again
    deliver(home, brief("2026-05-19", [offered]))
    assert telegram.texts[-1].endswith("Why: Your HRV is 61 ms.")


def test_at_notice_no_workout_is_named(home, programme, telegram, brief, detail, press):
    offered = programme[0]
    deliver(home, brief(decisions=[offered]))
    detail("notice")
    before = len(telegram.sent)
    deliver(home, brief("2026-05-19", [offered]))
    telegram.write("/board")
    assert press("Accept") == f"{offered} is verified. `vita board {offered}` shows it."
    telegram.write("skip Tuesday")
    listen(home, print, once=True)
    assert "has 1 decision" in telegram.texts[-1]
    assert not [m for m in telegram.sent[before:] if "Legs" in m["text"] or "reply_markup" in m]


def test_a_fault_of_the_provider_is_answered_with_the_difference(home, offered, press, monkeypatch):
    monkeypatch.setenv("VITA_SIMULATOR_FAULT", "drop-sets")
    answer = press("Accept")
    (difference, *_) = load_decisions(home)[0].receipts[-1].detail["differences"]
    assert "is unverified" in answer
    assert difference in answer


def test_with_writes_off_it_says_so_and_later_what_came_of_it(home, telegram, offered, press):
    switch.disable_writes(home, "simulator")
    assert "Writes to simulator are off" in press("Accept")
    switch.enable_writes(home, "simulator")
    drain(home)
    for _ in range(2):
        listen(home, print, once=True)
    assert ["is verified" in text for text in telegram.texts[-2:]] == [False, True]


def test_reject_and_then_a_stale_accept(home, telegram, offered, press):
    accept = telegram.button("Accept")
    assert press("Reject").endswith("is rejected.")
    assert press(*accept).startswith("Nothing was changed.")
    assert states(home) == {offered: "rejected"}


def test_a_replayed_press_changes_nothing(home, telegram, offered, press):
    accept = telegram.button("Accept")
    press(*accept)
    before = load_decisions(home)
    assert press(*accept).startswith("Nothing was changed.")
    assert (load_decisions(home), stored(home)) == (before, [(TUE, "Legs")])


def test_a_superseded_or_expired_press_says_why(home, telegram, offered, press, brief, monkeypatch):
    old = telegram.button("Accept")
    newer = propose(home, put(TUE, kg=60.0))
    assert f"superseded ({newer} takes its place)" in press(*old)
    deliver(home, brief("2026-05-19", [newer]))
    monkeypatch.setenv("VITA_NOW", "2026-05-20T08:00:00Z")
    assert "its day has passed" in press("Accept")
    assert stored(home) == []


def test_a_press_that_vita_did_not_draw_changes_nothing(home, telegram, offered, press):
    other = propose(home, put(WED))
    (message, accept), (_, reject) = telegram.button("Accept"), telegram.button("Reject")
    for data in (
        accept.replace(offered, other),
        accept.replace(offered, f"{offered},{other}"),
        accept.replace(offered, "zzzzz"),
        "a" + reject[1:],
        f"a:{offered}:",
        f"a:{offered}:é",
        "",
    ):
        assert "does not match" in press(message, data)
    assert set(states(home).values()) == {"proposed"}


def test_a_button_is_bound_to_the_content(home, telegram, offered, press, monkeypatch):
    """As after a restore, when the same id stands for something else."""
    for path in home.root.glob("ledger.sqlite*"):
        path.unlink()
    monkeypatch.setattr("vita_pipeline.ledger.decisions._new_id", lambda *_: offered)
    propose(home, put(TUE, kg=140.0))
    assert "does not match" in press("Accept")
    assert states(home) == {offered: "proposed"}


def test_anothers_press_and_the_owners_words_accept_nothing(home, telegram, offered, press):
    sent = len(telegram.sent)
    press("Accept", user=STRANGER)
    assert (len(telegram.sent), len(telegram.unanswered)) == (sent, 1)
    for words in ("yes", f"accept {offered}", f"/accept {offered}", telegram.button("Accept")[1]):
        telegram.write(words)
    listen(home, print, once=True)
    assert len(telegram.sent) == sent + 4
    assert states(home) == {offered: "proposed"}


def test_a_press_cut_short_is_finished_after_a_restart(home, telegram, offered, press, monkeypatch):
    def stop(home):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(pressing, "drain", stop)
        press("Accept")
    listen(home, print, once=True)
    assert telegram.texts[-1].startswith(f"Tue 19 May: Legs ({offered}) is verified")


def test_many_decisions_take_few_messages_and_spent_buttons_go(home, telegram, brief, press):
    (hold,) = board.propose(home, [local()])
    names = [propose(home, put(MON + timedelta(days=number))) for number in range(24)]
    deliver(home, brief(decisions=[hold.id, *names]))
    assert len(telegram.sent) == 5
    assert "Now:\n    Free\n  Then:\n    Held" in telegram.texts[1]
    assert telegram.texts[-1].startswith("And 4 more decisions.")
    press("Reject Tue 19 May")
    labels = [row[0]["text"] for row in telegram.sent[1]["reply_markup"]["inline_keyboard"]]
    assert labels[:3] == ["Accept Hold", "Accept Mon 18 May", "Accept Wed 20 May"]
    assert len(labels) == 6

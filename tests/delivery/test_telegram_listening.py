import time
from datetime import timedelta

import pytest

from tests.support.gate import MON
from tests.support.telegram import HANG_UP, OWNER, STRANGER, TOKEN
from vita_pipeline.coach.delivery.channels import remove_channel
from vita_pipeline.coach.delivery.sending import problems
from vita_pipeline.coach.delivery.telegram import conversing, listening, pairing
from vita_pipeline.coach.delivery.telegram.listening import listen
from vita_pipeline.coach.dialogue.replying import Replied
from vita_pipeline.coach.dialogue.wording import CRISIS, KEPT
from vita_pipeline.home import VitaError
from vita_pipeline.journal.replies import load_replies


def words(home):
    return [each.text for each in load_replies(home, MON, MON + timedelta(days=30))]


@pytest.fixture
def run(home, bot, monkeypatch):
    """Listen for so many seconds of pauses. Gives what was told, and the problems at the end."""

    def listen_for(seconds):
        slept, told, found = [], [], []

        def sleep(pause):
            slept.append(pause)
            if sum(slept) >= seconds:
                found.extend(problems(home))
                remove_channel(home, "telegram")

        monkeypatch.setattr(listening, "_sleep", sleep)
        listen(home, told.append)
        return told, found

    return listen_for


def test_only_the_owners_own_words_in_the_private_chat_count(home, bot, telegram):
    telegram.write("stranger", user=STRANGER)
    telegram.write("group", chat=-100)
    telegram.write("another in the owner's chat", user=STRANGER, chat=OWNER)
    telegram.write("forward", forward_origin={"type": "hidden_user"})
    telegram.write("through a bot", via_bot={"id": 1})
    telegram.write("edit", kind="edited_message")
    telegram.add(message="nonsense")
    listen(home, print, once=True)
    assert (words(home), telegram.sent, telegram.updates) == ([], [], [])
    telegram.write(None, photo=[])
    telegram.write("  Sore  legs 😬\n<b>today</b>")
    listen(home, print, once=True)
    assert words(home) == ["  Sore  legs 😬\n<b>today</b>"]
    assert telegram.texts[0] == "I can read only text."


@pytest.mark.parametrize("level", ["notice", "training", "full"])
def test_an_answer_from_the_record_leaves_only_in_full(
    home, bot, telegram, detail, monkeypatch, level
):
    replied = Replied(said="Your ferritin is 12.", decisions=[], is_understood=True)
    monkeypatch.setattr(conversing, "reply", lambda home, text, via: replied)
    detail(level)
    telegram.write("I am tired. Why?")
    telegram.write("my last ferritin")
    listen(home, print, once=True)
    assert ["ferritin" in text for text in telegram.texts] == [level == "full"] * 2


@pytest.mark.parametrize("level", ["notice", "training", "full"])
def test_no_setting_holds_back_the_warning_to_see_a_clinician(home, bot, telegram, detail, level):
    detail(level)
    telegram.write("chest pain on my run")
    listen(home, print, once=True)
    assert telegram.texts[0].count("call your emergency number") == 1


def test_the_crisis_text_is_sent_at_the_default_detail(home, bot, telegram):
    telegram.write("I feel suicidal, what should I do?")
    listen(home, print, once=True)
    assert telegram.texts == [f"{CRISIS}\n\n{KEPT}"]


def test_a_mistake_in_the_settings_loses_no_words(home, bot, telegram):
    home.settings_file.write_text("[delivery")
    telegram.write("skip today")
    listen(home, print, once=True)
    assert (words(home), telegram.texts[0][:17]) == (["skip today"], "That did not work")


@pytest.mark.parametrize("is_stored", [False, True])
def test_a_restart_in_the_middle_neither_loses_nor_repeats_a_reply(
    home, bot, telegram, monkeypatch, is_stored
):
    reply = conversing.reply

    def stop(*arguments, **options):
        if is_stored:
            reply(*arguments, **options)
        raise KeyboardInterrupt

    telegram.write("skip today")
    listen(home, print, once=True)
    telegram.write("skip today")
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(conversing, "reply", stop)
        listen(home, print, once=True)
    listen(home, print, once=True)
    assert (words(home), len(telegram.sent)) == (["skip today"] * 2, 2)


def test_an_answer_that_could_not_go_is_kept_and_one_that_may_have_is_not(home, bot, telegram):
    telegram.write("skip today")
    telegram.faults = [502, HANG_UP]
    with pytest.raises(VitaError, match="has a fault"):
        listen(home, print, once=True)
    for _ in range(2):
        listen(home, print, once=True)
    assert (words(home), len(telegram.sent)) == (["skip today"], 1)


def test_after_a_quiet_week_a_lower_update_number_is_heard(home, bot, telegram, monkeypatch):
    monkeypatch.setenv("VITA_NOW", "2026-05-27T08:00:00Z")
    telegram.updates, telegram.next_update = [], 5
    telegram.write("skip today")
    listen(home, print, once=True)
    assert words(home) == ["skip today"]


def test_words_from_yesterday_are_answered_with_a_warning(home, bot, telegram, monkeypatch):
    telegram.write("skip today")
    monkeypatch.setenv("VITA_NOW", "2026-05-19T06:00:00Z")
    listen(home, print, once=True)
    assert "You wrote this on Monday, and I read it as said today, Tuesday." in telegram.texts[0]


def test_a_message_that_fails_blocks_no_other_and_leaks_nothing(home, bot, telegram, monkeypatch):
    monkeypatch.setattr(conversing, "reply", lambda home, text, via: int(text))
    telegram.write("my ferritin")
    telegram.write("/board")
    told = []
    listen(home, told.append, once=True)
    assert telegram.texts[0].startswith("That did not work.")
    assert telegram.texts[1] == "Nothing waits."
    assert "ferritin" not in told[0] + telegram.texts[0]


@pytest.mark.parametrize(
    ("fault", "most_polls", "problem"),
    [
        (409, 12, "another program"),
        (401, 12, "revoked"),
        (502, 65, None),
        (HANG_UP, 65, None),
        ((429, 1200), 3, None),
    ],
)
def test_an_hour_of_faults_takes_few_polls(telegram, run, fault, most_polls, problem):
    telegram.faulty, telegram.faults = "getUpdates", [fault] * 100
    told, found = run(3600)
    assert 1 < len(telegram.requests) <= most_polls
    assert [problem in each for each in found] == [True] * bool(problem)
    assert sum("cannot listen" in each for each in told) == 1
    assert TOKEN not in str(told + found)


def test_it_recovers_and_does_not_spin_on_empty_answers(home, telegram, run):
    telegram.faulty, telegram.faults = "getUpdates", [409] * 3
    telegram.write("skip today")
    told, found = run(2 + 4 + 8 + 5)
    assert (words(home), found) == (["skip today"], [])
    assert "Telegram answers again." in told
    assert len(telegram.requests) <= 3 + 2 + 5


def test_without_a_network_it_keeps_trying(telegram, run):
    telegram.go_away()
    told, found = run(30)
    assert ("could not be reached" in told[1], found) == (True, [])


def test_a_second_listener_is_refused(home, bot, telegram):
    def tell(text):
        with pytest.raises(VitaError, match="already listens"):
            listen(home, print, once=True)
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        listen(home, tell)
    listen(home, print, once=True)
    assert telegram.requests


@pytest.mark.slow
def test_vita_up_listens_once_a_bot_is_set_up_and_again_after_a_crash(home, telegram):
    from vita_pipeline.runner.history import instance_folder
    from vita_pipeline.runner.supervisor import BotKeeper

    def answer_to_a_command():
        telegram.write("/board")
        before, deadline = len(telegram.sent), time.monotonic() + 60
        while len(telegram.sent) == before and time.monotonic() < deadline:
            keeper.tend()
            time.sleep(0.02)
        return telegram.texts[before:]

    instance_folder(home).mkdir(parents=True, exist_ok=True)
    keeper = BotKeeper(home)
    keeper.tend()
    assert keeper.service.process is None
    pairing.pair(home, TOKEN, lambda name, code: telegram.write(code))
    try:
        assert answer_to_a_command() == ["Nothing waits."]
        (killed := keeper.service.process).kill()
        killed.wait()
        keeper.tend()
        assert keeper.service.process is None
        keeper._start_at = 0
        keeper.tend()
        process = keeper.service.process
        assert process.poll() is None
    finally:
        keeper.stop()
    assert process.poll() is not None

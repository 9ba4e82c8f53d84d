import json
import logging
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.telegram import HANG, HANG_UP, TOKEN
from vita_pipeline.coach.delivery import log
from vita_pipeline.coach.delivery.channels import channel_file, remove_channel, save_channel
from vita_pipeline.coach.delivery.outlets.files import file_channel
from vita_pipeline.coach.delivery.parts import plain, split_text
from vita_pipeline.coach.delivery.sending import deliver, is_owed, problems
from vita_pipeline.coach.delivery.setting_up import add_channel
from vita_pipeline.coach.delivery.standing import load_standings
from vita_pipeline.coach.delivery.telegram import api
from vita_pipeline.home import Home, clock

KEY = "2026-05-18"
LONG = "\n".join(f"Line {number} " + "é" * 60 for number in range(80))


def outcomes(home, message):
    return [each.outcome for each in deliver(home, message)]


@pytest.fixture
def later(monkeypatch):
    return lambda **span: monkeypatch.setenv("VITA_NOW", str(clock.now() + timedelta(**span)))


@pytest.fixture
def folder(home, tmp_path):
    add_channel(home, file_channel(home, str(tmp_path / "synced")))
    return tmp_path / "synced"


def test_nothing_is_sent_or_stored_until_a_channel_is_set_up(home, brief):
    assert (deliver(home, brief()), is_owed(home, KEY), problems(home)) == ([], False, [])
    assert not (home.secrets / "delivery").exists()


@pytest.mark.parametrize("level", ["notice", "training", "full"])
def test_the_setting_picks_what_leaves_and_a_file_gets_all(
    home, bot, telegram, folder, brief, detail, level
):
    detail(level)
    assert is_owed(home, KEY)
    assert outcomes(home, brief()) == ["sent", "sent"]
    assert telegram.texts == [f"Morning brief\n\n{brief().texts[level]}"]
    assert (folder / f"VITA {KEY}.txt").read_text() == "Morning brief\n\nLDL is 131.\n"


def test_a_key_goes_once_even_without_the_cache_or_after_adding_the_channel_again(
    home, bot, telegram, brief
):
    deliver(home, brief())
    shutil.rmtree(home.cache)
    remove_channel(home, "telegram")
    save_channel(home, bot)
    assert not is_owed(home, KEY)
    assert outcomes(home, brief(notice="Other words.")) == ["already"]
    assert is_owed(home, f"{KEY}+1")
    assert outcomes(home, brief(f"{KEY}+1")) == ["sent"]
    assert len(telegram.sent) == 2


def test_an_empty_text_or_an_unwanted_update_is_not_sent_or_owed(
    home, bot, telegram, brief, monkeypatch
):
    monkeypatch.setenv("VITA_DELIVERY__UPDATES", "false")
    assert outcomes(home, brief(notice=" ")) == outcomes(home, brief(f"{KEY}+1")) == ["skipped"]
    assert not (telegram.sent or is_owed(home, KEY) or is_owed(home, f"{KEY}+1"))


def test_deliveries_at_once_send_one_message(home, bot, telegram, brief):
    with ThreadPoolExecutor(4) as pool:
        results = sorted(pool.map(lambda _: outcomes(home, brief()), range(4)))
    assert results == [["already"]] * 3 + [["sent"]]
    assert len(telegram.sent) == 1


def test_a_process_killed_while_sending_leaves_it_unknown_and_not_resent(
    home, bot, telegram, brief
):
    telegram.faults = [HANG]
    code = (
        "from vita_pipeline.coach.delivery.sending import *;"
        "from vita_pipeline.coach.delivery.message import Message;"
        "from vita_pipeline.home import find_home;"
        f"deliver(find_home(), Message('{KEY}', 'Brief', dict(notice='Ready.')))"
    )
    with subprocess.Popen([sys.executable, "-c", code]) as process:
        while not telegram.sent and process.poll() is None:
            time.sleep(0.01)
        during = load_standings(home)[0]
        process.kill()
    assert (during.outcome, during.problem) == ("sending", None)
    assert problems(home) == [
        f"The brief of {KEY} may not have reached telegram, and is not sent again: "
        "VITA was stopped while it was sending."
    ]
    assert outcomes(home, brief()) == ["unknown"]
    assert len(telegram.sent) == 1
    assert not is_owed(home, KEY)


@pytest.mark.parametrize("fault", [HANG, HANG_UP, 504])
def test_what_may_have_arrived_is_not_sent_again(home, bot, telegram, brief, monkeypatch, fault):
    monkeypatch.setattr(api, "_SECONDS_TO_ANSWER", 0.3)
    telegram.faults = [fault]
    assert outcomes(home, brief()) == outcomes(home, brief()) == ["unknown"]
    assert len(telegram.requests) == 1
    assert not is_owed(home, KEY)


def test_a_short_fault_is_ridden_out_in_the_call(home, bot, telegram, brief, pauses):
    telegram.faults = [(429, 7), 502]
    assert outcomes(home, brief()) == ["sent"]
    assert (pauses, len(telegram.sent), problems(home)) == ([7, 4], 1, [])


def test_a_long_pause_that_the_service_asks_for_is_kept(home, bot, telegram, brief, later):
    telegram.faults = [(429, 600)]
    assert outcomes(home, brief()) == ["waiting"]
    later(seconds=599)
    assert (is_owed(home, KEY), outcomes(home, brief())) == (False, ["waiting"])
    assert len(telegram.requests) == 1
    assert "asks for a pause" in problems(home)[0]
    later(seconds=1)
    assert (is_owed(home, KEY), outcomes(home, brief()), problems(home)) == (True, ["sent"], [])


def test_tries_come_to_an_end(home, bot, telegram, brief, later):
    telegram.token, results = "revoked", []
    while is_owed(home, KEY):
        results += outcomes(home, brief())
        assert not is_owed(home, KEY)
        later(hours=4)
    assert results == ["waiting"] * 11 + ["failed"]
    assert len(telegram.requests) == 12
    assert "may have been revoked" in problems(home)[0]


def test_a_long_message_goes_on_from_the_part_that_failed(home, bot, telegram, brief, later):
    telegram.faults = [None, 500, 500, 500]
    assert outcomes(home, brief(notice=LONG)) == ["waiting"]
    later(minutes=1)
    assert outcomes(home, brief(notice=LONG)) == ["sent"]
    titles, _, pieces = zip(*(text.partition("\n\n") for text in telegram.texts), strict=True)
    assert titles == tuple(f"Morning brief ({number}/3)" for number in (1, 2, 3))
    assert "\n".join(pieces) == LONG


@pytest.mark.slow
@given(st.text("ab é😀\n\r\x1b", max_size=200), st.integers(4, 40), st.integers(1, 5))
def test_splitting_loses_nothing_and_every_piece_fits(text, most_bytes, most_lines):
    pieces = split_text(text, most_bytes, most_lines)
    assert "".join("".join(pieces).split()) == "".join(plain(text).split())
    assert all(0 < len(p.encode()) <= most_bytes and p.count("\n") < most_lines for p in pieces)


def test_failing_channels_stop_no_other(home, bot, telegram, folder, brief):
    telegram.go_away()
    channel_file(home, "damaged").write_text("{")
    damaged, written, lost = deliver(home, brief())
    assert (damaged.outcome, written.outcome, lost.outcome) == ("failed", "sent", "waiting")
    assert "could not be reached" in lost.problem
    assert len(problems(home)) == 2


def test_a_folder_that_is_gone_is_waited_for_and_no_file_is_overwritten(home, folder, brief, later):
    shutil.rmtree(folder)
    assert outcomes(home, brief()) == ["waiting"]
    folder.mkdir()
    (folder / f"VITA {KEY}.txt").write_text("mine")
    later(minutes=1)
    assert outcomes(home, brief()) == ["sent"]
    assert {p.read_text() for p in folder.iterdir()} == {"mine", "Morning brief\n\nLDL is 131.\n"}


def test_a_file_keeps_what_it_held(home, tmp_path, brief):
    (notes := tmp_path / "notes.md").write_text("Mine.")
    add_channel(home, file_channel(home, str(notes)))
    deliver(home, brief(full="# Morning brief\n\nRest\x1b."))
    assert notes.read_text().startswith("Mine.\n\nThis is a test")
    assert notes.read_text().endswith("here.\n\n\n# Morning brief\n\nRest.\n")


def test_a_copy_sends_nothing_until_it_is_tested_and_then_not_that_day(
    home, bot, telegram, brief, tmp_path, vita
):
    copy = Home(shutil.copytree(home.root, tmp_path / "copy"))
    deliver(home, brief())
    assert (is_owed(copy, KEY), outcomes(copy, brief())) == (False, ["paused"])
    assert "`vita notify test telegram`" in problems(copy)[0]
    assert "a copy" in vita("--home", copy.root, "notify", "listen").err
    assert "on again" in vita("--home", copy.root, "notify", "test").out
    assert (is_owed(copy, KEY), outcomes(copy, brief())) == (False, ["skipped"])
    assert len(telegram.sent) == 2
    assert outcomes(copy, brief("2026-05-19")) == ["sent"]


def test_a_home_that_is_only_moved_goes_on(home, bot, brief, tmp_path):
    assert outcomes(Home(home.root.rename(tmp_path / "moved")), brief()) == ["sent"]


def test_a_torn_line_is_passed_over_and_a_newer_log_is_refused(home, bot, telegram, brief):
    with log.log_file(home).open("a") as file:
        file.write('{"version":1,"ke')
    assert outcomes(home, brief()) + outcomes(home, brief()) == ["sent", "already"]
    with log.log_file(home).open("a") as file:
        file.write(json.dumps({"version": 2}) + "\n")
    assert "newer VITA" in deliver(home, brief("2026-05-19"))[0].problem
    assert (len(telegram.sent), is_owed(home, "2026-05-19")) == (1, False)


def test_nothing_goes_that_cannot_be_logged(home, bot, telegram, brief):
    log.log_file(home).unlink()
    log.log_file(home).symlink_to(home.root / "missing" / "log")
    assert "cannot be written" in deliver(home, brief())[0].problem
    assert not telegram.sent


def test_the_token_and_the_text_stay_out_of_every_log(home, bot, telegram, brief, caplog, vita):
    caplog.set_level(logging.DEBUG)
    telegram.faults = [500, HANG_UP]
    shown = [repr(deliver(home, brief())), repr(bot), vita("notify", "--json").out]
    shown += [caplog.text, log.log_file(home).read_text()]
    assert not [text for text in shown if TOKEN.partition(":")[2] in text or "ready" in text]
    files = [path for path in home.root.rglob("*") if path.is_file()]
    assert [p.name for p in files if TOKEN.encode() in p.read_bytes()] == ["telegram.channel.json"]
    assert {p.stat().st_mode & 0o777 for p in files if p.is_relative_to(home.secrets)} == {0o600}

import pytest

from tests.support.telegram import OWNER, STRANGER, TOKEN
from vita_pipeline.cli import notifying
from vita_pipeline.coach.delivery.channels import channel_names, load_bot
from vita_pipeline.coach.delivery.telegram import pairing


def test_a_folder_is_added_listed_tested_and_removed(home, vita, tmp_path):
    assert "stay on this machine" in vita("notify").out
    added = vita("notify", "add", "file", tmp_path / "My briefs")
    assert "whole brief" in added.err
    assert "a test from VITA" in (tmp_path / "My briefs" / "VITA test.txt").read_text()
    assert "set up already" in vita("notify", "add", "file", tmp_path / "My briefs").err
    assert vita("notify", "add", "folder", tmp_path / "more", "--json").json["name"] == "folder-2"
    (tmp_path / "more").rename(tmp_path / "gone")
    tested = vita("notify", "test", "--json")
    assert (tested.code, [each["is_sent"] for each in tested.json]) == (1, [True, False])
    assert [each["outcome"] for each in vita("notify", "list", "--json").json] == ["sent", "failed"]
    assert vita("notify", "remove", "Folder").code == 0
    assert channel_names(home) == ["folder-2"]


@pytest.mark.parametrize(
    ("place", "cause"),
    [("home/data", "inside the home"), ("labs.pdf", "no text file"), ("a/b/c.txt", "no folder")],
)
def test_a_place_that_would_do_harm_is_refused(home, vita, tmp_path, place, cause):
    added = vita("notify", "add", "file", tmp_path / place)
    assert (added.code, cause in added.err, channel_names(home)) == (1, True, [])


@pytest.mark.parametrize(
    "words",
    [
        ["add", "telegram", TOKEN],
        ["add", "telegram", f"--token={TOKEN}"],
        ["add", f"json://{TOKEN}"],
        ["add", TOKEN],
        ["add", "file", f"json://{TOKEN}"],
        ["remove", TOKEN],
        ["test", "telegram", TOKEN],
    ],
)
def test_a_secret_on_the_command_line_is_refused_and_not_repeated(home, vita, words):
    result = vita("notify", *words)
    assert result.code
    assert TOKEN not in result.out + result.err


def test_without_a_terminal_or_a_token_it_says_how_to_give_one(home, vita):
    added = vita("notify", "add", "telegram")
    assert (added.code, "VITA_TELEGRAM_TOKEN" in added.err) == (1, True)


def test_the_private_chat_that_sends_the_code_becomes_the_owner(home, vita, telegram, monkeypatch):
    def send(bot, code):
        telegram.write("WRONG234", user=STRANGER)
        telegram.write(code, user=STRANGER, chat=-100)
        telegram.write(code, user=STRANGER, forward_origin={"type": "user"})
        telegram.write(f"/start {code.lower()}")
        telegram.write(code, user=STRANGER)

    monkeypatch.setattr(notifying, "_show_code", send)
    monkeypatch.setenv("VITA_TELEGRAM_TOKEN", TOKEN)
    telegram.faulty, telegram.faults = "getUpdates", [409, 502]
    added = vita("notify", "add", "telegram")
    assert added.out == "Added telegram. A test message went to Robin's chat with @invented_bot.\n"
    assert "not encrypted end to end" in added.err
    assert load_bot(home).owner == OWNER
    assert vita("notify", "listen", "--once").code == 0
    assert len(telegram.sent) == 1
    assert "remove telegram" in vita("notify", "add", "telegram").err
    vita("notify", "remove", "telegram")
    assert not list(home.secrets.rglob("telegram*"))


@pytest.mark.parametrize(
    ("token", "seconds", "cause"),
    [("hello", 9, "not a bot's token"), (TOKEN + "x", 9, "revoked"), (TOKEN, 0.05, "did not come")],
)
def test_a_pairing_that_fails_keeps_nothing(home, vita, monkeypatch, token, seconds, cause):
    monkeypatch.setattr(pairing, "SECONDS_TO_PAIR", seconds)
    monkeypatch.setenv("VITA_TELEGRAM_TOKEN", token)
    added = vita("notify", "add", "telegram")
    assert (added.code, cause in added.err, channel_names(home)) == (1, True, [])
    assert token not in added.err

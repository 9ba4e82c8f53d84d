"""The real Apprise, against a service on loopback."""

import os
import socketserver
import sys
import threading

import pytest

from tests.support.telegram import HANG, HANG_UP
from vita_pipeline.coach.delivery import sending
from vita_pipeline.coach.delivery.channels import channel_names, save_channel
from vita_pipeline.coach.delivery.message import Message
from vita_pipeline.coach.delivery.sending import deliver, is_owed

pytestmark = pytest.mark.slow


@pytest.fixture
def pipe(monkeypatch):
    reading, writing = os.pipe()
    with os.fdopen(reading) as stdin:
        monkeypatch.setattr(sys, "stdin", stdin)
        yield lambda content: (os.write(writing, content), os.close(writing))


def test_ntfy_is_set_up_from_a_pipe_and_gets_text_as_text(home, push, vita, pipe):
    url = push.url.replace("http://", "ntfy://") + "/invented-topic?mode=private"
    pipe(f"\ufeff {url}\r\nnotes\n".encode())
    added = vita("notify", "add", "apprise")
    assert added.out == "Added ntfy. A test message went to ntfy (unencrypted).\n"
    assert "anyone who knows the topic" in added.err
    assert "no workout or health value  (now)" in added.err
    text = "<b>*Squat*</b> [x](y) \\n :smile: é"
    deliver(home, Message("2026-05-18", "Brief\r\nX-Actions: view", {"notice": text}))
    test, sent = push.taken
    assert (test["title"], test["topic"]) == ("VITA test", "invented-topic")
    assert (sent["title"], sent["message"]) == ("Brief X-Actions: view", text)
    assert not {"X-Actions", "X-Markdown", "X-Icon"} & push.requests[-1][1].keys()
    assert "invented-topic" not in added.err + vita("notify").out + vita("notify", "--json").out


def test_a_channel_whose_test_fails_is_not_kept(home, push, vita, monkeypatch):
    push.faults = [401]
    monkeypatch.setenv("VITA_APPRISE_URL", push.apprise_url)
    added = vita("notify", "add", "apprise", "--json")
    assert added.code == 1
    assert "refused the token or password (HTTP 401). Nothing was set up" in added.json["error"]
    assert "invented-secret" not in added.out + added.err
    assert channel_names(home) == []


def test_a_url_that_apprise_does_not_know_is_not_repeated(home, vita, monkeypatch):
    monkeypatch.setenv("VITA_APPRISE_URL", "nosuchservice://invented-secret")
    added = vita("notify", "add", "apprise")
    assert (added.code, "invented-secret" in added.err) == (1, False)
    assert "Apprise cannot use that URL" in added.err


def test_a_fault_is_retried_and_a_pause_is_kept(home, push, pushed, brief, pauses):
    push.faults = [503, (429, 300)]
    (result,) = deliver(home, brief())
    assert (result.outcome, pauses, len(push.requests)) == ("waiting", [1], 2)
    assert sending.log.read_entries(home, pushed)[-1].retry_at.minute == 5


@pytest.mark.parametrize("fault", [HANG, HANG_UP])
def test_no_answer_is_unknown_whatever_retries_the_url_asks_for(home, push, pushed, brief, fault):
    save_channel(home, pushed.model_copy(update={"address": f"{pushed.address}/?rto=0.3&retry=2"}))
    push.faults = [fault]
    assert deliver(home, brief())[0].outcome == "unknown"
    assert (len(push.taken), is_owed(home, "2026-05-18")) == (1, False)


def test_a_url_with_two_targets_doubles_neither(home, push, pushed, brief):
    url = push.url.replace("http://", "ntfy://") + "/one/two?mode=private"
    save_channel(home, pushed.model_copy(update={"address": url}))
    push.faults = [None, 500]
    assert "took only some" in deliver(home, brief())[0].problem
    assert len(push.requests) == 2


def test_a_service_that_is_down_provably_got_nothing(home, push, pushed, brief, monkeypatch):
    monkeypatch.setattr(sending, "_QUICK_PAUSES_S", ())
    push.go_away()
    (result,) = deliver(home, brief())
    assert result.outcome == "waiting"
    assert result.problem == "It has not reached json: the service could not be reached."


@pytest.mark.parametrize(("last", "outcome"), [(b"MAIL", "waiting"), (b"DATA", "unknown")])
def test_a_mail_is_in_doubt_only_once_its_text_was_begun(home, pushed, brief, last, outcome):
    class HangingUp(socketserver.StreamRequestHandler):
        def handle(self):
            self.wfile.write(b"220 ready\r\n")
            for line in self.rfile:
                if line.upper().startswith(last):
                    return
                self.wfile.write(b"250 ok\r\n")

    with socketserver.TCPServer(("127.0.0.1", 0), HangingUp) as server:
        threading.Thread(target=server.handle_request, daemon=True).start()
        place = f"127.0.0.1:{server.server_address[1]}"
        url = f"mailto://{place}?smtp=127.0.0.1&from=a@example.com&to=b@example.com"
        save_channel(home, pushed.model_copy(update={"address": url}))
        assert deliver(home, brief())[0].outcome == outcome

"""A secret is in `secrets/` and goes to its own service. It is in no output, log or commit."""

import logging
import os
import subprocess
import sys
from contextlib import ExitStack
from types import SimpleNamespace

import pymupdf
import pytest

from resources.progress import Progress
from tests.commands.test_processes import wait_for
from tests.privacy.searching import contents, found_in
from tests.privacy.shortcuts import build_without_dagster, seal_without_stretching
from tests.support import anthropic_server, telegram, vendors
from tests.support.pdfs import glucose_report
from tests.support.web import Client
from tests.support.wger import Wger
from vita_pipeline.cli import main, notifying
from vita_pipeline.coach.delivery import sending
from vita_pipeline.definitions import build_definitions
from vita_pipeline.home import snapshots
from vita_pipeline.provider import line, process
from vita_pipeline.runner.instance import open_instance
from vita_pipeline.web.site import Site

MODEL, TOKEN = anthropic_server.KEY, telegram.TOKEN.partition(":")[2]
PUSH, PDF, WEB = "invented-push-5d1e", "invented pdf/9b7c", "invented web+3a6f"
VAULT, BACKUP = "invented vault 8e2d", "invented backup 1c4b"
SECRETS = [MODEL, TOKEN, vendors.KEY, vendors.PASSWORD, PUSH, PDF, WEB, VAULT, BACKUP]


class Person:
    """Types commands, and keeps all that they and their children print."""

    def __init__(self, home, capfd, caplog, guard, monkeypatch):
        self._home, self._capfd, self._caplog, self._guard = home, capfd, caplog, guard
        self._monkeypatch, self.printed = monkeypatch, {}

    def __call__(self, *words, typed=""):
        reading, writing = os.pipe()
        os.write(writing, typed.encode())
        os.close(writing)
        with os.fdopen(reading) as stdin, pytest.raises(SystemExit) as stopped:
            self._monkeypatch.setattr(sys, "stdin", stdin)
            main([str(word) for word in words])
        self.said = "".join(self._capfd.readouterr())
        self.printed[f"output {len(self.printed)} of {words[0]}"] = self.said.encode()
        return stopped.value.code

    def leaks(self, *more):
        """After a snapshot, so that the history has whatever a night would commit."""
        home = self._home
        snapshots.commit(home, snapshots.whole(home), "Keep the night")
        places = contents(home.root.parent, without=home.secrets) | self.printed
        places["log records"] = self._caplog.text.encode()
        places["command lines"] = self._guard.command_lines.encode()
        assert self._guard.refused == []
        return found_in(places, [*SECRETS, *more])


@pytest.fixture
def person(home, capfd, caplog, guard, monkeypatch):
    monkeypatch.setenv("VITA_NOW", "2026-05-18T12:00:00Z")
    monkeypatch.setenv("VITA_SYNC__BACKFILL_DAYS", "2")
    monkeypatch.setattr(line, "time", SimpleNamespace(sleep=lambda seconds: None))
    monkeypatch.setenv("VITA_PIPELINE__WORKERS", "1")
    monkeypatch.setattr(sending, "_sleep", lambda seconds: None)
    caplog.set_level(logging.INFO)
    return Person(home, capfd, caplog, guard, monkeypatch)


@pytest.fixture(autouse=True)
def services(_own_environment, monkeypatch):
    """In every test, so that none can reach a real one."""
    with ExitStack() as stack:
        own = SimpleNamespace(garmin=vendors.Garmin(), hevy=vendors.Hevy(), wger=Wger())
        garmin, hevy, wger = (stack.enter_context(vendors.serving(v)) for v in vars(own).values())
        for name, url in zip(vendors.VARIABLES, (garmin, garmin, hevy), strict=True):
            monkeypatch.setenv(name, url)
        own.wger.url = wger
        own.bot = stack.enter_context(telegram.serving(telegram.Telegram()))
        own.push = stack.enter_context(telegram.serving(telegram.Push()))
        own.model = stack.enter_context(anthropic_server.standing_in(monkeypatch))
        monkeypatch.setenv("VITA_TELEGRAM_URL", own.bot.url)
        monkeypatch.setenv("ANTHROPIC_BASE_URL", own.model.url)
        monkeypatch.delenv("VITA_MODEL__ENABLED")
        yield own


@pytest.fixture
def adapter(home, guard, services, tmp_path):
    """One process for all of a test's commands, as under `vita up`."""
    with (
        (tmp_path / "adapter.log").open("wb") as log,
        subprocess.Popen(process.adapter_command(home), stdout=log, stderr=log) as running,
    ):
        try:
            wait_for(process.endpoint_file(home).exists)
            yield
        finally:
            running.terminate()


def echo(status):
    """A vendor that quotes the request in its error."""

    def reply(request):
        quoted = f"{request.headers} {request.body}"
        return vendors.Reply(status, {"message": quoted, "detail": quoted}, {"X-Why": vendors.KEY})

    return reply


@pytest.mark.slow
def test_providers_keys(person, services, adapter, home, monkeypatch):
    build_without_dagster(monkeypatch)
    for name, more in {"garmin": [], "hevy": [], "wger": ["--at", services.wger.url]}.items():
        vendor = getattr(services, name)
        vendor.fault = echo(400)
        assert person("connect", name, *more, typed=vendors.KEY) == 1
        vendor.mend()
        assert person("connect", name, *more, typed=vendors.KEY) == 0, person.said
    services.hevy.lift("a", "2026-05-17")
    assert person("sync") == 0, person.said
    services.garmin.fault, services.hevy.fault, services.wger.fault = map(echo, (400, 401, 500))
    assert person("sleep") == person("device", "wger") == 1
    assert person("connect", "hevy", vendors.KEY) == 2
    job = build_definitions(home, Progress()).resolve_job_def("sync_providers")
    with open_instance(home) as instance:
        assert not job.execute_in_process(instance=instance, raise_on_error=False).success
    person("doctor")
    assert person.leaks(*services.garmin.issued) == []


@pytest.mark.slow
def test_garmin_connects_password(person, services, monkeypatch):
    pytest.importorskip("garminconnect", reason="`./run test-garmin` runs this")
    monkeypatch.setattr("vita_pipeline.cli.connecting._has_terminal", lambda: True)
    for fault, code in ((echo(400), 1), (lambda request: None, 0)):
        answers, services.garmin.fault = [vendors.EMAIL, vendors.PASSWORD, vendors.CODE], fault
        monkeypatch.setattr("typer.prompt", lambda *_, left=answers, **__: left.pop(0))
        assert person("connect", "garminconnect") == code
    assert person.leaks(*services.garmin.issued) == []


@pytest.mark.slow
def test_the_models_key_and_the_channels(person, services, drop, monkeypatch):
    bot, push = services.bot, services.push
    monkeypatch.setattr(notifying, "_show_code", lambda name, code: bot.write(code))
    url = push.url.replace("http://", f"json://robin:{PUSH}@")
    assert person("notify", "add", "telegram", typed=telegram.TOKEN) == 0
    assert person("notify", "add", "apprise", typed=url) == 0
    assert person("notify", "add", "apprise", typed=f"nothing://{PUSH}") == 1
    for service in (bot, push):
        quoted = {"ok": False, "description": f"{telegram.TOKEN} {url}"}
        service.faults, service.refuse = [400] * 9, lambda status, q=quoted: (status, q, {})
    assert person("notify", "test") == 1

    monkeypatch.setenv("VITA_MODEL__ENABLED", "true")
    services.model.replies = [anthropic_server.call("publish", text="Ready.")]
    person("doctor", "--model")
    services.model.replies = [anthropic_server.error(401, f"invalid key {MODEL}")]
    drop("labs.pdf", glucose_report(collected="05/17/2026"))
    for words in (["brief"], ["reread", "labs.pdf"], ["doctor", "--model"], ["coach", "Why?"]):
        asked = len(services.model.requests)
        person(*words)
        build_without_dagster(monkeypatch)
        assert MODEL in str(services.model.requests[asked:]), words
    for words in (["notify"], ["notify", "listen", "--once"], ["usage"], ["backup"]):
        assert person(*words) == 0
    assert person.leaks() == []


@pytest.mark.slow
def test_passwords_and_passphrases(person, home, tmp_path, monkeypatch):
    build_without_dagster(monkeypatch)
    seal_without_stretching(monkeypatch)
    locked = pymupdf.open(stream=glucose_report())
    locked.save(tmp_path / "a.pdf", encryption=pymupdf.PDF_ENCRYPT_AES_256, user_pw=PDF)
    assert person("extract", tmp_path / "a.pdf", "--password", f"{PDF}!") == 1
    assert person("add", tmp_path / "a.pdf", "--password", PDF) == 0
    assert person("password", typed=WEB) == 0
    phone = Client(Site(home, False, True))
    for password in (f"{WEB}!", WEB):
        person.printed[f"page {len(password)}"] = phone.press("/sign-in", password=password).content
    assert person("vault", "add", tmp_path / "a.pdf", typed=VAULT) == 0
    assert person("vault", "list", typed=f"{VAULT}!") == 1
    assert person("backup", tmp_path / "b.tar", "--encrypt", "--secrets", typed=BACKUP) == 0
    assert person("restore", tmp_path / "b.tar", "--check", typed=f"{BACKUP}!") == 1
    assert person("backup", tmp_path / "plain.tar.gz") == 0
    assert person.leaks(*phone.cookies.values()) == []


@pytest.mark.parametrize(
    "setting",
    [
        f'[model]\napi_key = "{MODEL}"',
        f"[model]\napi_key = {MODEL}",
        f'[model]\nenabled = "{MODEL}"',
        f'[delivery]\nurl = "json://robin:{PUSH}@127.0.0.1"',
    ],
)
def test_a_secret_put_in_the_settings_is_not_repeated_or_committed(person, home, setting):
    home.settings_file.write_text(setting)
    assert (person("doctor"), "vita.toml" in person.said) == (1, True)
    assert {place for place, _ in person.leaks()} == {"home/vita.toml"}


def test_a_secret_put_in_a_settings_variable_is_not_repeated(person, monkeypatch):
    monkeypatch.setenv("VITA_MODEL__API_KEY", MODEL)
    assert (person("doctor"), "VITA_MODEL__API_KEY" in person.said) == (1, True)
    assert person.leaks() == []


@pytest.mark.parametrize(
    ("words", "typed", "breaks"),
    [
        (["password"], WEB, "vita_pipeline.web.safety.access.set_password"),
        (["notify", "add", "telegram"], telegram.TOKEN, "httpx2.Client.send"),
        (["doctor", "--model"], "", "vita_pipeline.llm.transport._sdk"),
        (["backup", "--encrypt"], BACKUP, "pyrage.passphrase.encrypt"),
    ],
)
def test_an_unforeseen_error_is_not_quoted(person, monkeypatch, words, typed, breaks):
    def fail(*_, **__):
        raise ValueError(f"cannot use {typed or MODEL}")

    monkeypatch.setattr(breaks, fail)
    assert (person(*words, "--json", typed=typed), person.leaks()) == (1, [])

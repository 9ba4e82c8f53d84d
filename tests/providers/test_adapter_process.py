"""The adapter as a process: its token, its life, and what it lets out."""

import io
import logging
import os
import signal
import stat
import subprocess
import sys
import time

import httpx2
import pytest
from filelock import FileLock

from adapter import logs
from adapter.anonymous import anonymous
from adapter.protocol import Endpoint, ProviderError, SignIn
from adapter.providers.hevy import Hevy
from adapter.providers.web import stand_in
from tests.support.vendors import KEY, Reply
from vita_pipeline.provider import connecting, process
from vita_pipeline.provider.sync import sync


def wait_for(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def direct(endpoint, token=None):
    headers = {"Authorization": f"Bearer {token}"} if token else {}
    return httpx2.Client(
        base_url=f"http://127.0.0.1:{endpoint.port}", headers=headers, trust_env=False
    )


@pytest.mark.slow
def test_commands_use_the_announced_adapter_which_ends_on_sigterm(home, garmin, tmp_path):
    file, log = process.endpoint_file(home), tmp_path / "log"
    with log.open("wb") as out:
        running = subprocess.Popen(process.adapter_command(home), stdout=out, stderr=out)
    try:
        wait_for(file.exists)
        assert stat.S_IMODE(file.stat().st_mode) == 0o600
        endpoint = Endpoint.model_validate_json(file.read_bytes())
        with process.open_adapter(home) as adapter:
            connecting.connect(home, adapter, "garmin", SignIn(key=KEY))
        # The vendor quotes the key and the token back, wherever it can.
        echo = f"{KEY} {garmin.issued[0]}"
        garmin.fault = lambda request: Reply(400, {"message": echo}, {"Retry-After": echo})
        report = sync(home)
        with direct(endpoint, endpoint.token) as http:
            malformed = http.put(f"/v1/providers/hevy/connection?key={KEY}", json={"key": [KEY]})
            unknown = http.get(f"/v1/providers/{KEY}/calls")
        running.send_signal(signal.SIGTERM)
        assert running.wait(30) == 0
    finally:
        running.kill()
    assert not file.exists()
    assert "sign-in garmin ok" in log.read_text()
    assert "read garmin daily_summaries refused" in log.read_text()
    written = [p for p in home.root.rglob("*") if p.is_file() and home.secrets not in p.parents]
    texts = [repr(report), malformed.text, unknown.text]
    texts += [path.read_text(errors="replace") for path in [log, *written]]
    for secret in (KEY, garmin.issued[0], endpoint.token):
        assert not any(secret in text for text in texts)


def test_it_ends_when_its_parent_is_killed(home):
    script = "import subprocess, sys; subprocess.run(sys.argv[1:])"
    parent = subprocess.Popen([sys.executable, "-c", script, *process.adapter_command(home)])
    try:
        wait_for(process.endpoint_file(home).exists)
    finally:
        parent.kill()
        parent.wait()
    with FileLock(process.endpoint_file(home).with_suffix(".lock"), timeout=30):
        assert not process.endpoint_file(home).exists()


@pytest.mark.slow
def test_a_stale_announcement_is_not_trusted_and_a_commands_adapter_ends_with_it(home, hevy):
    file = process.endpoint_file(home)
    file.parent.mkdir(parents=True)
    taken_over = int(os.environ["HEVY_API_BASE_URL"].rpartition(":")[2])
    file.write_text(Endpoint(port=taken_over, token="old").model_dump_json())
    with process.open_adapter(home) as adapter:
        assert "garmin" in adapter.providers()
    assert hevy.requests == []
    assert file.with_name("adapter.log").read_text().split()[-1] == "stopped"


@pytest.mark.parametrize("token", [None, "wrong"])
def test_nothing_answers_without_the_token(adapter, hevy, token):
    with direct(adapter.endpoint, token) as http:
        assert http.get("/v1/providers").status_code == 401
        assert http.put("/v1/providers/hevy/connection", json={"key": KEY}).status_code == 401
    assert hevy.requests == []


def test_a_credential_is_its_owners_alone(home, connect):
    connect("hevy")
    path = process.credentials_folder(home) / "hevy.json"
    modes = [stat.S_IMODE(p.stat().st_mode) for p in (path, path.parent, home.secrets)]
    assert modes == [0o600, 0o700, 0o700]
    path.chmod(0o644)
    sync(home)
    assert stat.S_IMODE(path.stat().st_mode) == 0o600


def test_no_text_from_outside_the_source_reaches_a_log(monkeypatch):
    """The log is never told the secret, and would not know it by its form."""
    secret, written = "an ordinary phrase", io.StringIO()
    monkeypatch.setattr(logging.root, "handlers", [logs.handler(written)])
    library = logging.getLogger("some.library")
    for logger in (library, logging.getLogger("adapter")):
        logger.setLevel(logging.DEBUG)
    library.debug(f"sending {secret}")
    library.info("sending %s", {"Authorization": secret}, extra={"header": secret}, stack_info=True)
    try:
        raise KeyError(secret) from ValueError(secret)
    except KeyError as error:
        library.exception(error)
        logs.log_fault(error)
    logs.log(logs.Event.READ, secret, "ok", 12)
    assert "ordinary" not in written.getvalue()
    assert "KeyError" in written.getvalue()
    assert "test_adapter_process.py" in written.getvalue()
    assert written.getvalue().endswith("read ? ok 12\n")


def test_crashes_and_warnings_print_no_text_either():
    script = """if True:
        import sys, threading, warnings
        from adapter import logs
        logs.install()
        warnings.warn(sys.argv[1])
        thread = threading.Thread(target=int, args=sys.argv[1:])
        thread.start(), thread.join()
        raise RuntimeError(sys.argv[1])
    """
    ran = subprocess.run([sys.executable, "-c", script, KEY], capture_output=True, text=True)
    assert [word in ran.stderr for word in ("WARNING", "ValueError", "RuntimeError")] == [True] * 3
    assert KEY not in ran.stderr


def test_a_fault_of_the_adapters_own_is_answered_without_its_text(adapter, monkeypatch):
    monkeypatch.setattr(Hevy, "sign_in", lambda self, given: int(given.key))
    with pytest.raises(ProviderError, match=r"error of its own \(ValueError\)\.$"):
        adapter.sign_in("hevy", SignIn(key=KEY))


def test_only_this_machine_can_stand_in_for_a_vendor(monkeypatch):
    for url in ("https://example.invalid", "http://127.0.0.1.example.invalid", "nonsense"):
        monkeypatch.setenv("STAND_IN", url)
        with pytest.raises(ProviderError, match="only a server on this machine"):
            stand_in("STAND_IN")
    monkeypatch.setenv("STAND_IN", "http://localhost:8000/")
    assert stand_in("STAND_IN") == "http://localhost:8000"


def test_names_and_account_ids_are_taken_out_at_any_depth():
    person = {"ownerFullName": "R", "userProfilePK": 1, "birthDate": "1990", "emailAddress": "r@"}
    kept = {"activityId": 7, "activityName": "Run", "exercises": [{"id": 3, "name": "SQUAT"}]}
    assert anonymous([{"laps": [person | kept], **person}]) == [{"laps": [kept]}]
    assert anonymous({"id": 1, "measurementSystem": "metric"}) == {"measurementSystem": "metric"}


def test_the_platform_loads_only_the_protocol_and_the_status_needs_no_library():
    script = """if True:
        import sys
        import vita_pipeline.provider.status
        print(sorted({"pydantic", "filelock", "httpx2"} & sys.modules.keys()))
        from vita_pipeline.provider import calls, connecting, sync
        print([name for name in sys.modules if name.startswith(("adapter.", "fastapi", "dagster"))])
    """
    ran = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert ran.stdout.splitlines() == ["[]", "['adapter.protocol']"]

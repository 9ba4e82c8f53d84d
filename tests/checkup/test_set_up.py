"""The machine, the home's folder and the settings."""

import os
import shutil
import socket
import subprocess
import sys
import tomllib
from pathlib import Path
from types import SimpleNamespace

import pytest
from dulwich.repo import Repo

from vita_pipeline.checkup import machine, place
from vita_pipeline.checkup.examining import CHECKS
from vita_pipeline.home import Home, snapshots, zones
from vita_pipeline.home.editing import set_settings
from vita_pipeline.home.files import named_lock
from vita_pipeline.home.starter import init_home


def test_a_new_home_is_well_by_every_check(doctor, home):
    findings = doctor.findings()
    assert [each["check"] for each in findings] == [check.name for check in CHECKS]
    assert [each for each in findings if each["state"] != "ok" or not each["found"]] == []
    assert doctor.visit().out.endswith("All is well. Nothing was sent or changed.\n")


def test_without_a_home_the_advice_makes_the_one_that_was_named(doctor, tmp_path):
    folder = tmp_path / "my home"
    shown = doctor.visit("--home", folder)
    assert (shown.code, "1 problem, 0 warnings" in shown.out) == (1, True)
    assert "Not checked until that is mended: permissions" in shown.out
    doctor.options += ("--home", folder)
    doctor.follow(doctor.finds("home", "problem", "There is no home"))
    assert Home(folder).exists()


@pytest.mark.parametrize(
    ("folder", "state"), [("memory/_meta", "problem"), ("memory/sources/imaging", "warning")]
)
def test_a_missing_folder(doctor, home, folder, state):
    shutil.rmtree(home.root / folder)
    doctor.follow(doctor.finds("home", state, folder))


@pytest.mark.parametrize(
    ("file", "text", "check"),
    [
        ("vita.toml", "version = 99", "settings"),
        ("memory/_meta/manifest.json", '{"version": 99}', "reports"),
        ("memory/corrections.jsonl", '{"version": 99}', "corrections"),
    ],
)
def test_a_newer_format_is_not_to_be_edited(doctor, home, file, text, check):
    (home.root / file).write_text(text)
    assert "Leave the file as it is" in doctor.finds(check, "problem", "newer VITA")["mend"]


@pytest.mark.parametrize(
    ("line", "check", "words"),
    [
        ("weight_unit = lb", "settings", "line 6: this is not valid TOML"),
        ("wieght_unit = 'lb'", "settings", "line 6: person.wieght_unit: there is no such"),
        ("[modle]", "settings", "line 6: modle: there is no such"),
        ("[sources]\npriority = ['garmn']", "settings' names", "'garmn'"),
        ("[sources]\nexpected_days.lab = 3", "settings' names", "'lab'"),
        ("[labs]\nintervals.ferritn = 3", "settings' names", "'ferritn'"),
        ("[model]\nenabled = true", "model", "ANTHROPIC_API_KEY"),
    ],
)
def test_a_mistake_in_the_settings_is_told_once(doctor, home, line, check, words):
    valid = home.settings_file.read_text()
    home.settings_file.write_text(valid + line)
    doctor.finds(check, "problem", words)
    home.settings_file.write_text(valid)
    assert doctor.is_content_with(check)


@pytest.mark.parametrize(
    ("name", "value", "check", "state"),
    [
        ("VITA_MODLE__ENABLED", "true", "settings", "warning"),
        ("VITA_MODEL__ENABLED", "perhaps", "settings", "problem"),
        ("VITA_NOW", "noon", "settings", "problem"),
    ],
)
def test_a_mistake_in_the_environment(doctor, home, monkeypatch, name, value, check, state):
    monkeypatch.setenv(name, value)
    doctor.finds(check, state, name)
    monkeypatch.delenv(name)
    assert doctor.is_content_with(check)


def test_a_time_zone_that_is_not_the_machines(doctor, home, monkeypatch):
    monkeypatch.setattr(zones, "machine_timezone", lambda: "Asia/Tokyo")
    found = doctor.finds("time zone", "warning", "UTC (08:00), and this machine is on Asia/Tokyo")
    assert 'timezone = "Asia/Tokyo"' in found["mend"]
    trips = home.root / "profile" / "trips.toml"
    trips.parent.mkdir()
    trips.write_text('[[trip]]\nfirst = 2026-05-16\nlast = 2026-05-20\ntimezone = "Asia/Tokyo"')
    assert doctor.is_content_with("time zone")
    trips.unlink()
    set_settings(home, {"person": {"timezone": "Asia/Seoul"}})  # whose clocks show the same
    assert doctor.is_content_with("time zone")


def test_open_permissions(doctor, home):
    home.root.chmod(0o755)
    doctor.follow(doctor.finds("permissions", "warning", "Other users"))
    home.secrets.mkdir()
    home.secrets.chmod(0o755)
    (key := home.secrets / "key.json").write_text("{}")
    key.chmod(0o644)
    doctor.finds("permissions", "warning", "secrets/")
    home.root.chmod(0o750)
    found = doctor.finds("permissions", "problem", "secrets/")
    home.root.chmod(0o700)
    doctor.follow(found)


def test_a_folder_that_cannot_be_written(doctor, home, monkeypatch):
    # By the owner's bits, which do not bind root.
    monkeypatch.setattr(os, "access", lambda path, _: Path(path).stat().st_mode & 0o600 == 0o600)
    home.trends.chmod(0o500)
    doctor.follow(doctor.finds("permissions", "problem", "trends"))


@pytest.mark.parametrize(("megabytes", "state"), [(50, "problem"), (500, "warning")])
def test_a_full_disk(doctor, home, monkeypatch, megabytes, state):
    disk = SimpleNamespace(free=megabytes * 10**6)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: disk)
    _, amount, unit, *_ = doctor.finds("disk", state, f"{megabytes} MB free")["mend"].split()
    disk.free += round(float(amount) * {"MB": 1e6, "GB": 1e9}[unit])
    assert doctor.is_content_with("disk")


@pytest.mark.parametrize(
    ("folder", "is_synced"),
    [
        ("Dropbox", True),
        ("OneDrive - Invented Ltd", True),
        ("Library/Mobile Documents/com~apple~CloudDocs", True),
        ("marked", True),
        ("not-dropbox", False),
    ],
)
def test_a_synced_folder(doctor, tmp_path, monkeypatch, folder, is_synced):
    (tmp_path / "marked" / ".stfolder").mkdir(parents=True)
    init_home(home := Home(tmp_path / folder / "vita"), timezone="UTC")
    monkeypatch.setenv("VITA_HOME", str(home.root))
    assert doctor.is_content_with("location") != is_synced
    monkeypatch.setenv("VITA_HOME", str(home.root.rename(tmp_path / "moved")))
    assert doctor.is_content_with("location")


def test_the_nearest_mount_tells_a_network_folder(doctor, home, tmp_path, monkeypatch):
    monkeypatch.setattr(place, "_MOUNTS", mounts := tmp_path / "mounts")
    mounts.write_text(f"/dev/a / ext4 rw 0 0\nnas:/share {tmp_path} nfs4 rw 0 0\n")
    doctor.finds("location", "warning", "(nfs4)")
    mounts.write_text(f"{mounts.read_text()}/dev/b {home.root} ext4 rw 0 0\n")
    assert doctor.is_content_with("location")


@pytest.mark.skipif(not shutil.which("git"), reason="the advice is a git command")
def test_a_remote_is_named_without_its_address(doctor, home):
    with Repo(str(home.root)) as repo:
        config = repo.get_config()
        config.set(("remote", "origin"), "url", "https://me:hunter2@example.invalid/health")
        config.write_to_path()
    assert "hunter2" not in doctor.visit().out
    (mark := home.root / ".git" / "vita-snapshots").rename(aside := home.root / "mark")
    doctor.finds("git", "warning", "VITA did not make")
    aside.rename(mark)
    doctor.follow(doctor.finds("git", "warning", "the remote origin"))


def test_a_damaged_repository(doctor, home):
    (home.root / ".git" / "refs" / "heads" / "main").write_text("1" * 40)
    doctor.follow(doctor.finds("git", "warning", "damaged"))
    assert snapshots.commit(home, [home.settings_file], "Begin again") is None
    assert snapshots.is_own(home)


def test_the_pythons_are_those_of_the_package(doctor, home, monkeypatch):
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text())["project"]
    first, last = machine.PYTHONS[0], int(machine.PYTHONS[-1].partition(".")[2])
    assert project["requires-python"] == f">={first},<3.{last + 1}"
    assert {"ocr", "embeddings", "garminconnect"} <= project["optional-dependencies"].keys()
    monkeypatch.setattr(machine, "_has_full_text_search", lambda: False)
    doctor.finds("python", "problem", "FTS5")
    monkeypatch.setattr(machine, "PYTHONS", ("3.0",))
    assert "uv tool install" in doctor.finds("python", "problem", "made for 3.0")["mend"]


def test_embeddings_that_are_on_and_missing(doctor, home, tmp_path):
    set_settings(home, {"search": {"embeddings": True, "model_folder": str(tmp_path / "none")}})
    assert "--set-up-embeddings" in doctor.finds("embeddings", "warning", "by words")["mend"]
    set_settings(home, {"search": {"embeddings": False}})
    assert doctor.is_content_with("embeddings")


def test_a_port_is_taken_unless_it_is_this_homes_vita(doctor, home):
    with socket.create_server(("127.0.0.1", 0)) as server:
        port = server.getsockname()[1]
        doctor.options = (*doctor.options[:3], port)
        assert "--dagster-port" in doctor.finds("ports", "warning", f"Port {port}")["mend"]
        with named_lock(home, "up.lock"):
            doctor.finds("ports", "ok", "`vita up` is running")
    assert doctor.is_content_with("ports")


def test_the_holder_of_the_lock(doctor, home):
    home.cache.mkdir(exist_ok=True)
    code = "import fcntl, sys; fcntl.flock(f := open(sys.argv[1], 'w'), 2); print(); input()"
    command = [sys.executable, "-uSc", code, home.cache / "lock"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        holder.stdout.readline()
        found = doctor.finds("lock", "warning", "is writing")
        assert f"`kill {holder.pid}`" in found["mend"] or not Path("/proc/locks").exists()
        holder.terminate()
    assert doctor.is_content_with("lock")

"""However a home came to be, no other user can read it. The tour covers every command's files."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.commands.test_processes import free_port, has_text, wait_for
from tests.privacy.searching import open_to_others
from vita_pipeline.home.permissions import close_home

ROOT = Path(__file__).parents[2]


@pytest.fixture(autouse=True, params=[0o000, 0o022], ids=oct)
def _any_umask(request, umask):
    umask(request.param)


def exposed(root):
    return [path.relative_to(root).as_posix() for path in open_to_others(root)]


@pytest.mark.parametrize("is_there", [False, True])
def test_a_new_home(vita, tmp_path, is_there):
    root = tmp_path / "home"
    if is_there:
        root.mkdir()
    assert vita("init").code == vita("checkin", "Slept well").code == 0
    assert [path for path in (root, *root.rglob("*")) if open_to_others(path)] == []


def test_in_a_folder_with_other_things_only_the_home_is_closed(vita, tmp_path):
    root = tmp_path / "home"
    (root / "data").mkdir(parents=True)
    for name in ("data/glucose.csv", "shopping.txt"):
        (root / name).touch()
    assert "data/glucose.csv" in exposed(root)
    assert vita("init").code == vita("checkin", "Slept well").code == 0
    assert exposed(root) == [".", "shopping.txt"]


@pytest.mark.slow
def test_a_checkout_needs_no_init(vita, tmp_path):
    root = tmp_path / "home"
    shutil.copytree(ROOT / "memory", root / "memory")
    (root / "memory").chmod(0o755)
    (root / "vita_pipeline").mkdir()
    (root / "memory/sources/medical/labs.txt").write_text("Glucose 90 mg/dL")
    assert vita("checkin", "Slept well").code == vita("update-trends").code == 0
    assert exposed(root) == [".", "vita_pipeline"]


def test_a_copy_that_lost_its_permissions_is_closed_but_not_where_a_link_leads(home, tmp_path):
    home.data.rename(elsewhere := tmp_path / "elsewhere")
    home.data.symlink_to(elsewhere)
    for path in (home.root, elsewhere, *home.root.rglob("*")):
        path.chmod(0o755)
    close_home(home)
    assert (exposed(home.root), exposed(elsewhere)) == ([], ["."])


@pytest.mark.parametrize("is_there", [False, True])
def test_a_backup_and_its_restore(home, vita, tmp_path, monkeypatch, is_there):
    monkeypatch.setattr("vita_pipeline.runner.materialize.materialize", lambda *_, **__: 0)
    root, backup = tmp_path / "restored", tmp_path / "backup.tar.gz"
    if is_there:
        root.mkdir()
    assert vita("backup", backup).code == vita("restore", backup, root).code == 0
    assert [path for path in (backup, root, *root.rglob("*")) if open_to_others(path)] == []


@pytest.mark.slow
def test_the_web_apps_first_run(tmp_path):
    root, log = tmp_path / "home", tmp_path / "log"
    root.mkdir()
    (root / "shopping.txt").touch()
    command = [sys.executable, "-m", "vita_pipeline", "serve", "--port", str(free_port())]
    with log.open("w") as output, subprocess.Popen(command, stdout=output, stderr=output) as web:
        try:
            wait_for(lambda: has_text(log, "VITA is at") or web.poll() is not None)
        finally:
            web.terminate()
    assert "Made a home" in log.read_text()
    assert exposed(root) == [".", "shopping.txt"]

"""A checkout is also a home. Nothing of its owner's gets into a build or a commit."""

import os
import shutil
import subprocess
import sys
import tarfile
import zipfile
from pathlib import Path

import pytest

from tests.privacy.searching import found_in
from tests.support.pdfs import glucose_report
from vita_pipeline.home.permissions import OWN_NAMES

ROOT = Path(__file__).parents[2]
PACKAGES = ("vita_pipeline", "assets", "resources", "sensors", "adapter")
STARTERS = [
    "memory/_meta/view-registry.json",
    *(path.relative_to(ROOT).as_posix() for path in ROOT.glob("memory/prompts/*.md")),
]
MARK = "Quillfeather"
IN_THE_HOME = [
    *(name if "." in name else f"{name}/{MARK}.toml" for name in sorted(OWN_NAMES)),
    *(f"memory/sources/medical/{MARK}.{ending}" for ending in ("pdf", "txt", "py")),
    *(f"memory/extracted/medical/{MARK}.json", f"memory/views/{MARK}.md"),
    *(f"memory/prompts/build-{MARK}.md", f"memory/briefs/{MARK}.md", "memory/training-log.md"),
    *("memory/_meta/manifest.json", "memory/_meta/home.json", "memory/corrections.jsonl"),
    *("ledger.sqlite-wal", f".vita/{MARK}", ".env", f"{MARK}.pdf", f"{MARK}.PDF"),
    *("vita.pem", "export.zip", f"{MARK}.csv", f"{MARK}.fit", f"{MARK}.jpg", f"{MARK}.xlsx"),
]
STRAYS = [
    *(f"{MARK}.{ending}" for ending in ("pdf", "csv", "json", "toml", "sql", "png", "svg", "md")),
    *(".env", "vita.toml", "markers.toml", "profile/profile.toml", "checkins/2024-05-14.toml"),
]


def code_of(root):
    files = (path for name in PACKAGES for path in (root / name).rglob("*") if path.is_file())
    names = (path.relative_to(root).as_posix() for path in files)
    return {name for name in names if "__pycache__" not in name and "/." not in name}


@pytest.fixture
def checkout(tmp_path):
    """A copy of the project that is in use as a home."""
    copy = tmp_path / "checkout"
    top = ["pyproject.toml", "README.md", "LICENSE", "constraints.txt", "dagster.yaml"]
    for name in [*code_of(ROOT), *top, ".gitignore", *STARTERS]:
        (copy / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, copy / name)
    plant(copy, IN_THE_HOME)
    return copy


def plant(root, names):
    for name in names:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(MARK)


def build(project, into, *targets):
    """Gives the files of the wheel and the sdist."""
    command = [sys.executable, "-m", "hatchling", "build", "-d", into, *targets]
    subprocess.run(command, cwd=project, check=True, capture_output=True)
    with zipfile.ZipFile(next(into.glob("*.whl"))) as wheel:
        files = {name: wheel.read(name) for name in wheel.namelist()}
    for path in into.glob("*.tar.gz"):
        with tarfile.open(path) as sdist:
            files |= {each.name: sdist.extractfile(each).read() for each in sdist}
    return files


def test_git_ignores_everything_personal(checkout):
    subprocess.run(["git", "init", "--quiet"], cwd=checkout, check=True)
    asked = subprocess.run(["git", "check-ignore", *IN_THE_HOME], cwd=checkout, capture_output=True)
    assert asked.stdout.decode().split() == IN_THE_HOME


def test_the_unedited_copies_are_the_starters():
    """After a change to a prompt or the registry, copy it to `vita_pipeline/home/unedited/`."""
    copies = {p.name: p.read_bytes() for p in (ROOT / "vita_pipeline/home/unedited").iterdir()}
    assert copies == {Path(name).name: (ROOT / name).read_bytes() for name in STARTERS}


@pytest.mark.slow
@pytest.mark.parametrize("has_git", [True, False])
def test_a_build_has_all_the_code_and_nothing_personal(checkout, tmp_path, has_git):
    code = code_of(checkout)
    folders = {Path(name).parent for name in code}
    plant(checkout, [*STARTERS, *(folder / name for folder in folders for name in STRAYS)])
    if has_git:
        subprocess.run(["git", "init", "--quiet"], cwd=checkout, check=True)
    else:
        (checkout / ".gitignore").unlink()
    files = build(checkout, tmp_path / "built")
    assert found_in(files, [MARK]) == []
    missing = {name for name in code - files.keys() if "/unedited/" not in name}
    assert missing == set(), "name them under [tool.hatch.build] in pyproject.toml"


@pytest.mark.slow
def test_the_wheel_of_the_sdist_works_outside_the_checkout(checkout, tmp_path):
    direct = build(checkout, tmp_path / "first")
    with tarfile.open(next(tmp_path.glob("first/*.tar.gz"))) as sdist:
        sdist.extractall(tmp_path / "source", filter="data")
    files = build(next(tmp_path.glob("source/*")), tmp_path / "second", "-t", "wheel")
    assert files.items() <= direct.items()
    shutil.unpack_archive(next(tmp_path.glob("second/*.whl")), tmp_path / "installed", "zip")

    (tmp_path / "a.pdf").write_bytes(glucose_report())
    script = "import vita_pipeline.cli as cli; print(cli.__file__); cli.main(['add', 'a.pdf'])"
    ran = subprocess.run(
        [sys.executable, "-c", script],
        cwd=tmp_path,
        env={**os.environ, "PYTHONPATH": str(tmp_path / "installed")},
        capture_output=True,
        text=True,
    )
    assert ran.stdout.startswith(str(tmp_path / "installed"))
    assert "1 in trends" in ran.stdout
    assert (ran.returncode, "9 views rebuilt" in ran.stdout) == (0, True)

"""Freeze this release's home: `python -m tests.formats.make [--replace]`."""

import argparse
import io
import json
import os
import shutil
import tarfile
import tempfile
from importlib.metadata import version
from pathlib import Path

import pytest

from tests.formats import facts, inventory
from tests.formats.fixtures import HOMES, PASSPHRASE, own_names, traces
from tests.formats.making.story import CHAPTERS
from tests.formats.making.terminal import Terminal
from tests.formats.trees import files
from vita_pipeline.home import Home


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--replace", action="store_true", help="only until the release is out")
    may_replace, target = parser.parse_args().replace, HOMES / version("vita")
    if target.exists() and not may_replace:
        parser.error(f"{target} exists. Raise VITA's version: a released fixture never changes.")
    with tempfile.TemporaryDirectory() as name, pytest.MonkeyPatch.context() as patch:
        for variable in [
            e for e in os.environ if e.startswith(("ANTHROPIC_", "VITA_", "DAGSTER_"))
        ]:
            patch.delenv(variable)
        folder = Path(name).resolve()
        vita = Terminal(Home(folder / "home"), folder, patch)
        patch.setenv("VITA_HOME", str(vita.home.root))
        patch.setenv("VITA_VAULT_PASSPHRASE", PASSPHRASE)
        for chapter in CHAPTERS:
            chapter(vita)
        freeze(vita, target)


def freeze(vita, target):
    """The answers are those of the home that lived, and not of a copy that was opened."""
    (made := vita.folder / "fixture").mkdir()
    vita.patch.setenv("VITA_BACKUP_PASSPHRASE", PASSPHRASE)
    vita("backup", made / "backup.tar.gz")
    vita("backup", made / "backup.encrypted.tar", "--encrypt", "--secrets")
    _pack(vita.home, made / "home.tar.xz")
    about = {"now": os.environ["VITA_NOW"], "versions": inventory.versions()}
    (made / "about.json").write_text(json.dumps(about, indent=1) + "\n", "utf-8")
    _ask(vita, facts.AS_STORED, made / "as-stored.json")
    vita("update-trends")
    _ask(vita, facts.AS_BUILT, made / "as-built.json")
    if found := traces(made, str(vita.folder), names=own_names()):
        raise SystemExit(f"Nothing was frozen, as the files name this machine: {found}")
    shutil.rmtree(target, ignore_errors=True)
    shutil.copytree(made, target)


def _ask(vita, commands, path):
    answers = [{"command": e, "answer": facts.without_wording(vita(*e))} for e in commands]
    path.write_text(facts.to_lines(answers), "utf-8")


def _pack(home, path):
    """Without `.vita/`, and without the owner's name."""
    with tarfile.open(path, "w:xz") as archive:
        for name in sorted(files(home.root)):
            content, info = (home.root / name).read_bytes(), tarfile.TarInfo(name)
            info.size, info.mode = len(content), 0o600
            info.mtime = int((home.root / name).stat().st_mtime)
            archive.addfile(info, io.BytesIO(content))


if __name__ == "__main__":
    main()

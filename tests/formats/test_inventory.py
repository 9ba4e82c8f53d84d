"""Whatever VITA stores is in the table of `docs/upgrades.md`, and in the newest fixture."""

import re
import sqlite3
from contextlib import closing
from datetime import date
from importlib import import_module
from importlib.metadata import version
from pathlib import Path

import pytest

from tests.formats import inventory
from tests.formats.fixtures import frozen, releases, stored_files, unpack
from tests.formats.inventory import matches, rows
from tests.formats.trees import files
from vita_pipeline.home import stamp

ADVICE = "See 'Changing a format' in docs/upgrades.md."


@pytest.fixture(scope="module")
def names():
    return list(stored_files(releases()[-1]))


def test_this_release_has_a_fixture_of_these_formats():
    assert releases()[-1].name == version("vita"), ADVICE
    assert frozen(releases()[-1], "about")["versions"] == inventory.versions(), ADVICE


def test_a_changed_format_has_raised_the_stamp():
    by_stamp = {}
    for versions in (frozen(release, "about")["versions"] for release in releases()):
        earlier = by_stamp.setdefault(versions["home.stamp"], {})
        assert all(earlier.setdefault(name, n) == n for name, n in versions.items()), ADVICE
    assert list(by_stamp) == list(range(1, stamp.VERSION + 1))


def test_the_fixture_holds_every_kind_of_the_truth(names):
    patterns = [pattern for row in rows() if row.is_truth for pattern in row.patterns]
    assert len(patterns) > 50
    assert [p for p in patterns if not any(matches(p, name) for name in names)] == [], ADVICE


def test_the_table_has_every_file_of_the_fixture(names):
    patterns = [pattern for row in rows() for pattern in row.patterns]
    assert [name for name in names if not any(matches(p, name) for p in patterns)] == [], ADVICE


def test_the_fixture_holds_all_that_the_manual_says_to_back_up(names):
    lines = (inventory.ROOT / "docs" / "home.md").read_text("utf-8").splitlines()
    cells = [line.split("|")[1] for line in lines if line.endswith("| yes |")]
    paths = [path.partition("{")[0] for cell in cells for path in re.findall("`(.+?)`", cell)]
    assert len(paths) > 20
    assert [p for p in paths if not any(matches(f"{p}**", name) for name in names)] == [], ADVICE


def test_no_module_stores_unknown_to_the_inventory():
    lines = Path(__file__).with_name("writers.txt").read_text("utf-8").splitlines()
    listed = {word for line in lines for word in line.partition("#")[0].split()}
    in_the_table = {module for row in rows() for module in row.modules}
    assert inventory.storing_modules() - in_the_table - listed == set(), ADVICE


def reader(name, *arguments):
    """It is given the home first. "FILE" stands for the file, and a function is given both."""
    module, function = name.split(":")

    def read(home, path):
        given = [path if e == "FILE" else e(home, path) if callable(e) else e for e in arguments]
        return getattr(import_module(f"vita_pipeline.{module}"), function)(home, *given)

    return read


def by_file(name):
    module, function = name.split(":")
    return lambda home, path: getattr(import_module(f"vita_pipeline.{module}"), function)(path)


def _credentials(home, path):
    from adapter.credentials import Credentials

    return Credentials(path.parent, path.stem).load()


def _channel(home, path):
    return reader("coach.delivery.channels:load_channel", "file")(home, path)


READERS = {
    "vita.toml": ["checkin", "Fine"],
    "markers.toml": reader("ingest.catalogue:home_catalogue"),
    "memory/corrections.jsonl": ["correct", "--history"],
    "memory/corrections-deferred.jsonl": reader("review.deferred:record_deferred"),
    "inbox/*/receipt.json": lambda home, path: [*reader("review.uploads:recent_files")(home, path)],
    "profile/profile.toml": ["profile", "--sex", "male"],
    "profile/injuries.toml": ["profile", "--injury", "Elbow"],
    "profile/observations.toml": ["profile", "--observe", "Tea"],
    "profile/events.toml": ["event", "add", "Moved"],
    "profile/trips.toml": reader("home.trips:load_trips"),
    "goals/active/*.toml": reader("journal.goals:load_goals"),
    "goals/objectives.toml": ["objective", "add", "Rest"],
    "goals/commitments.toml": ["commitment", "add", "Rest", "--due", "2026-06-01"],
    "checkins/*.toml": ["checkin", "Fine"],
    "training/programme.toml": reader("training.planning.programme:load_programme"),
    "training/gym.toml": reader("training.planning.gym:load_gym"),
    "training/holds.toml": reader("training.planning.pauses:load_holds"),
    "training/deloads.toml": reader("training.planning.pauses:load_deloads"),
    "training/notes/*.md": by_file("training.sessions.page_files:read_page"),
    "ledger.sqlite": ["board"],
    "memory/briefs/*.json": by_file("coach.briefs.archive:load_edition"),
    "memory/training-log.md": reader("journal.training_log.lines:read_log"),
    "memory/_meta/training-log.json": reader("journal.training_log.index:load_index"),
    "memory/replies.jsonl": reader("journal.replies:load_replies", date.min, date.max),
    "memory/entities/*/*.md": reader("recall.entities.sheets:load_sheet", "FILE"),
    "memory/episodes/*.md": reader("recall.entities.sheets:load_sheet", "FILE"),
    "memory/entities/_written.json": reader("recall.entities.following:load_state", "FILE", None),
    "memory/model-answers/*.json": reader(
        "documents.second_reader.stored:load_answer", lambda home, path: path.stem
    ),
    "memory/model-answers/entities.jsonl": reader("recall.entities.finding.asking:load_answers"),
    "memory/_meta/view-registry.json": ["freshness"],
    "memory/_meta/fhir-seed.json": reader("sharing.fhir.seed:seed_of"),
    "memory/_meta/providers.json": reader("provider.status:read_status_file"),
    "memory/_meta/sync/*.json": reader("provider.cursor:load_cursor", "simulator"),
    "memory/_meta/simulator.json": reader("provider.connecting:has_invented_data"),
    "memory/_meta/model-usage.jsonl": ["usage"],
    "memory/_meta/restored.json": reader("coach.delivery.setting_up:restored_on"),
    "memory/_meta/manifest.json": reader("ingest.manifest:load_manifest"),
    "memory/_meta/imports.json": reader("imports.listing:load_imports"),
    "memory/_meta/nights.json": reader("views.nights:load_nights"),
    "memory/extracted/*/*.json": by_file("ingest.extractions:load_extraction"),
    "vault/vault.json": ["vault", "list"],
    "secrets/providers/*.json": _credentials,
    "secrets/delivery/file.channel.json": _channel,
    "secrets/delivery/_log.jsonl": reader("coach.delivery.log:read_entries", _channel),
    "secrets/delivery/telegram.state.json": reader("coach.delivery.telegram.state:load_state"),
    "secrets/pdf-passwords.json": reader("ingest.passwords:load_passwords"),
    "secrets/web.json": reader("web.safety.access:has_password"),
}
_VERSION = re.compile(rb'((?:version"?\s*[:=]|<!-- vita:[a-z]+|Log format) ?)\d+')


def make_newer(path):
    if path.suffix == ".sqlite":
        with closing(sqlite3.connect(path)) as ledger:
            ledger.execute("PRAGMA user_version = 99")
    else:
        path.write_bytes(_VERSION.sub(rb"\g<1>99", path.read_bytes()))


@pytest.mark.parametrize("pattern", READERS)
def test_a_newer_file_is_named_and_left_as_it_is(pattern, names, vita, tmp_path, monkeypatch):
    monkeypatch.setenv("VITA_NOW", frozen(releases()[-1], "about")["now"])
    home = unpack(releases()[-1], tmp_path / "home")
    assert vita("upgrade").code == 0
    make_newer(path := home.root / min(name for name in names if matches(pattern, name)))
    before = files(home.root)
    try:
        read = READERS[pattern]
        said = repr(read(home, path)) if callable(read) else vita(*read).err
    except Exception as error:
        said = str(error)
    assert "newer VITA" in said or "update VITA" in said
    assert path.name in said
    assert files(home.root) == before

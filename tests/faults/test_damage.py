"""Files that are cut short, zeroed, overwritten or gone. `VITA_TEST_THOROUGH=1` tries all pairs."""

import itertools
import os
import random
import shutil

import pytest

from tests.faults import homes
from tests.faults.running import IS_THOROUGH
from vita_pipeline.imports import cache
from vita_pipeline.imports.listing import distinct, load_imports

pytestmark = pytest.mark.slow


def _noise(size):
    return random.Random(1).randbytes(size)


def _rot(path):
    """As a failing disk does it: the size and the time stay."""
    status, content = path.stat(), bytearray(path.read_bytes())
    for place in range(len(content) // 3, len(content) * 2 // 3, 97):
        content[place] ^= 1
    path.write_bytes(content)
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))


HARMS = {
    "cut": lambda path: os.truncate(path, path.stat().st_size // 2),
    "zeroed": lambda path: path.write_bytes(bytes(path.stat().st_size)),
    "garbage": lambda path: path.write_bytes(_noise(path.stat().st_size)),
    "gone": lambda path: path.unlink(),
    "rotten": _rot,
}
# The rows' cache and Dagster are looked at only when the record has to be built.
DERIVED = {
    "generation": (".vita/store/gen-*",),
    "pointer": (".vita/store/CURRENT",),
    "manifest": ("memory/_meta/manifest.json",),
    "imports": ("memory/_meta/imports.json",),
    "rows": (".vita/records/*", ".vita/store/CURRENT"),
    "view": ("memory/views/*.md", "memory/_meta/staleness.json"),
    "caches": (".vita/*.json", ".vita/built/*", ".vita/search.sqlite"),
    "dagster": (".vita/dagster/**/*.db", ".vita/store/CURRENT"),
}
_PAIRS = [
    *zip(
        DERIVED,
        ["rotten", "zeroed", "cut", "garbage", "rotten", "cut", "garbage", "garbage"],
        strict=True,
    )
]
READS = (
    ["sql", "SELECT date, value FROM results ORDER BY ALL"],
    ["sql", "SELECT date, reps, weight_kg FROM sets ORDER BY ALL"],
    ["trend", "glucose"],
    ["search", "glucose"],
    ["view", homes.VIEW],
)


@pytest.fixture
def read(vita):
    return lambda: [vita(*each, "--json") for each in READS]


@pytest.mark.parametrize(
    ("target", "harm"), list(itertools.product(DERIVED, HARMS)) if IS_THOROUGH else _PAIRS
)
def test_what_is_derived_misleads_no_reader_and_is_healed(used, vita, read, target, harm):
    answers, before = read(), homes.state(used)
    for pattern in DERIVED[target]:
        paths = list(used.root.glob(pattern))
        assert paths, pattern
        for path in paths:
            HARMS[harm](path)
    for outcome, answer in zip(read(), answers, strict=True):
        if (outcome.code, outcome.out) != (0, answer.out):  # it says so, and gives less or nothing
            assert "vita update-trends" in outcome.err
            assert outcome.code == 1 or all(row in answer.json for row in outcome.json)
    assert (healing := vita(*homes.UPDATE)).code == 0, healing.err
    assert not (differences := homes.differences(homes.state(used), before)), str(differences)
    assert [each.out for each in read()] == [each.out for each in answers]


def test_a_rotten_record_is_not_carried_into_the_next(original, used, vita):
    before = homes.tables(used)
    for path in used.root.glob(".vita/store/gen-*"):
        _rot(path)
    homes.drop_new(original, used, "*.csv")
    assert (update := vita(*homes.UPDATE)).code == 0, update.err
    assert homes.tables(used) | {"glucose": []} == before


def test_any_changed_byte_of_cached_rows_is_noticed(used):
    listed = distinct(load_imports(used))[0]
    path = cache.cache_folder(used) / cache.cache_name(listed.reader, next(iter(listed.rows)))
    content = path.read_bytes()
    assert cache.is_intact(used, listed)
    for place, byte in enumerate(content):
        path.write_bytes(content[:place] + bytes([byte ^ 1]) + content[place + 1 :])
        assert not cache.is_intact(used, listed)


@pytest.mark.parametrize("harm", ["cut", "zeroed", "garbage"])
@pytest.mark.parametrize(
    ("name", "commands"),
    [
        ("ledger.sqlite", (["board"], ["plan"], ["drain"])),
        ("memory/corrections.jsonl", (homes.UPDATE, ["record", "glucose", "90", "mg/dL"])),
    ],
)
def test_what_a_person_decided_is_named_and_never_replaced(used, vita, name, commands, harm):
    path, before = used.root / name, homes.tables(used)
    whole = shutil.copy(path, used.root.with_name("backup"))
    HARMS[harm](path)
    damaged = path.read_bytes()
    for command in commands:
        outcome = vita(*command)
        assert (outcome.code, name in outcome.err) == (1, True), (command, outcome.err)
        assert (path.read_bytes(), homes.tables(used)) == (damaged, before)
    shutil.copy(whole, path)
    assert vita(*commands[0]).code == 0

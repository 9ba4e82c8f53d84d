"""The search that the other tests rest on finds what is planted."""

import base64
import gzip
import sqlite3
from contextlib import closing
from urllib.parse import quote_plus

import pytest

from tests.privacy.searching import contents, found_in
from vita_pipeline.home import snapshots

SECRET = "invented/horse staple+7"


@pytest.mark.parametrize("before", ["", "a", "me:", "user:"])
def test_in_each_form(before):
    text = f"{before}{SECRET}@host"
    places = {"url": quote_plus(text).encode(), "basic": base64.b64encode(text.encode())}
    found = found_in(places | {"other": text.replace("horse", "house").encode()}, [SECRET])
    assert [name for name, _ in found] == ["url", "basic"]


def test_in_history_an_archive_and_across_a_databases_pages(home):
    note = home.trends / "note.md"
    note.write_text(SECRET)
    snapshots.commit(home, [note], "Add a note")
    note.unlink()
    (home.root / "a.gz").write_bytes(gzip.compress(SECRET.encode() * 9))
    with closing(sqlite3.connect(home.root / "b.db")) as database, database:
        database.execute("CREATE TABLE t AS SELECT ? AS text", [SECRET * 900])
    found = [name for name, _ in found_in(contents(home.root), [SECRET * 9])]
    assert {"a.gz, unpacked", "b.db, its rows"} <= {*found}
    assert any(name.startswith("git object") for name, _ in found_in(contents(home.root), [SECRET]))

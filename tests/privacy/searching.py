"""Find planted words wherever they may have got to, and in whatever form."""

import base64
import gzip
import json
import sqlite3
import stat
from contextlib import closing
from urllib.parse import quote, quote_plus

from dulwich.repo import Repo


def forms(word):
    """Base64 depends on the word's place in a longer text, so it has three."""
    raw = word.encode()
    texts = {word, quote(word), quote(word, safe=""), quote_plus(word), json.dumps(word)[1:-1]}
    found = {text.encode() for text in texts}
    for encode in (base64.b64encode, base64.urlsafe_b64encode):
        for shift in range(3):
            whole = (shift + len(raw)) // 3 * 3
            found.add(encode((b"?" * shift + raw)[:whole])[4 * bool(shift) :])
    return {form for form in found if len(form) >= min(len(raw), 8)}


def found_in(places, words):
    """Each place, by its name or its content, with each word that it holds."""
    sought = {word: forms(word) for word in words}
    wholes = {name: name.encode() + b"\n" + content for name, content in places.items()}
    return [
        (name, word)
        for name, whole in wholes.items()
        for word, own in sought.items()
        if any(form in whole for form in own)
    ]


def contents(folder, *, without=None):
    """Every file, and what compression or a database's pages would hide."""
    places = {}
    for path in sorted(folder.rglob("*")):
        if not path.is_file() or (without and path.is_relative_to(without)):
            continue
        name = path.relative_to(folder).as_posix()
        places[name] = content = path.read_bytes()
        if content.startswith(b"\x1f\x8b"):
            places[f"{name}, unpacked"] = gzip.decompress(content)
        elif content.startswith(b"SQLite format 3"):
            places[f"{name}, its rows"] = _rows(path)
    for git in folder.rglob(".git"):
        with Repo(str(git.parent)) as repo:
            store = repo.object_store
            places |= {f"git object {sha.decode()}": store[sha].as_raw_string() for sha in store}
    return places


def _rows(path):
    with closing(sqlite3.connect(path)) as database:
        database.text_factory = bytes
        tables = database.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
        rows = (
            row
            for (name,) in tables
            for row in database.execute(f'SELECT * FROM "{name.decode()}"')
        )
        return b"\n".join(cell for row in rows for cell in row if isinstance(cell, bytes))


def open_to_others(folder):
    """What another user could list, read or write there, given the way to the folder."""
    mode = folder.lstat().st_mode
    if stat.S_ISLNK(mode) or not mode & 0o077:
        return []
    inside = sorted(folder.iterdir()) if stat.S_ISDIR(mode) else []
    return [folder, *(found for each in inside for found in open_to_others(each))]

"""`secrets/web.json`: the password's hash, the key that signs a sign-in, and the API's token."""

import hashlib
import hmac
import json
import secrets
import time
import unicodedata
from pathlib import Path
from typing import TYPE_CHECKING

from vita_pipeline.home import Home, VitaError
from vita_pipeline.home.files import read_cache, refuse_newer, write_atomically

if TYPE_CHECKING:
    from fastapi import Request

VERSION = 1
SIGNED_IN_SECONDS = 30 * 86400
SHORTEST = 10


def has_password(home: Home) -> bool:
    return "password" in _load(home)


def set_password(home: Home, password: str) -> None:
    """Signs every browser out."""
    if len(password) < SHORTEST:
        raise VitaError(f"The password was not set: it needs {SHORTEST} characters or more.")
    salt = secrets.token_hex(16)
    _store(home, salt=salt, password=_stretched(password, salt), key=secrets.token_hex(32))


def make_api_token(home: Home) -> str:
    """In place of any earlier one. Only its hash is kept."""
    token = secrets.token_urlsafe(32)
    _store(home, api_token=_digest(token))
    return token


def remove_access(home: Home) -> None:
    _file(home).unlink(missing_ok=True)


def sign_in(home: Home, password: str) -> str | None:
    """The cookie's value, if the password is right."""
    access = _load(home)
    if "password" not in access:
        return None
    if not hmac.compare_digest(_stretched(password, access["salt"]), access["password"]):
        return None
    until = str(int(time.time()) + SIGNED_IN_SECONDS)
    return f"{until}.{_seal(access['key'], until)}"


def cookie_name(home: Home) -> str:
    """Browsers share cookies among ports, and two homes may be served side by side."""
    return f"vita-{_digest(str(home.root))[:8]}"


def is_signed_in(home: Home, request: "Request") -> bool:
    access = _load(home)
    scheme, _, token = request.headers.get("authorization", "").partition(" ")
    if scheme.lower() == "bearer" and request.scope["path"].startswith("/api/"):
        return hmac.compare_digest(_digest(token.strip()), access.get("api_token", ""))
    until, _, seal = request.cookies.get(cookie_name(home), "").partition(".")
    if "key" not in access or not hmac.compare_digest(
        _bytes(seal), _bytes(_seal(access["key"], until))
    ):
        return False
    return int(until) > time.time()


def page_token(home: Home) -> str:
    """Against CSRF. It is kept, so that a page left open outlasts a restart."""
    path = home.cache / "web-token.json"
    token = read_cache(path).get("token")
    if not isinstance(token, str) or not token:
        token = secrets.token_urlsafe(32)
        write_atomically(path, json.dumps({"token": token}), private=True)
    return token


def _stretched(password: str, salt: str) -> str:
    typed = _bytes(unicodedata.normalize("NFKC", password))
    return hashlib.scrypt(typed, salt=salt.encode(), n=2**15, r=8, p=3, maxmem=2**26).hex()


def _seal(key: str, until: str) -> str:
    return hmac.new(key.encode(), _bytes(until), "sha256").hexdigest()


def _digest(text: str) -> str:
    return hashlib.sha256(_bytes(text)).hexdigest()


def _bytes(text: str) -> bytes:
    return text.encode("utf-8", "replace")


def _file(home: Home) -> Path:
    return home.secrets / "web.json"


def _load(home: Home) -> dict[str, str]:
    """A damaged file lets no one in."""
    stored = read_cache(_file(home))
    refuse_newer(_file(home), stored.get("version"), known=VERSION)
    access = {key: value for key, value in stored.items() if isinstance(value, str)}
    if not {"salt", "key"} <= access.keys():
        access.pop("password", None)
    return access


def _store(home: Home, **values: str) -> None:
    content = json.dumps({"version": VERSION, **_load(home), **values}, indent=2)
    home.secrets.mkdir(mode=0o700, exist_ok=True)
    write_atomically(_file(home), content + "\n", private=True)

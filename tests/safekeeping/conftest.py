from functools import cache

import pyrage
import pytest

from vita_pipeline.safekeeping.keys import Key

PASSPHRASE = " a lång passphrase, with spaces "


@pytest.fixture(scope="session")
def _sealed_key():
    key = Key()
    real = pyrage.passphrase.decrypt

    @cache
    def outcome(sealed, given):
        try:
            return real(sealed, given)
        except pyrage.DecryptError as error:
            if "Excessive" in str(error):  # the machine was busy
                raise
            return error

    def decrypt(sealed, given):
        if isinstance(found := outcome(sealed, given), Exception):
            raise found
        return found

    return key, key.sealed(PASSPHRASE), decrypt


@pytest.fixture
def passphrase(_sealed_key, monkeypatch):
    """Stretching a passphrase takes seconds by design, so these tests share one sealed key."""
    key, sealed, decrypt = _sealed_key
    seal = Key.sealed

    def sealed_once(self, given):
        if given != PASSPHRASE:
            return seal(self, given)
        self._identity = key._identity
        return sealed

    monkeypatch.setattr(Key, "sealed", sealed_once)
    monkeypatch.setattr(pyrage.passphrase, "decrypt", decrypt)
    monkeypatch.setenv("VITA_VAULT_PASSPHRASE", PASSPHRASE)
    monkeypatch.setenv("VITA_BACKUP_PASSPHRASE", PASSPHRASE)
    return PASSPHRASE


@pytest.fixture
def files_of():
    def read(folder):
        paths = (path for path in folder.rglob("*") if path.is_file())
        return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}

    return read

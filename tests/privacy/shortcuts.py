"""In the place of what takes seconds, and is the same for each command that does it."""

import hashlib

import pyrage

from vita_pipeline.imports.importing import import_exports
from vita_pipeline.ingest.sync import sync_extractions
from vita_pipeline.safekeeping.keys import AGE
from vita_pipeline.store.build import build_record


def build_without_dagster(monkeypatch):
    def materialize(home, *_, **__):
        sync_extractions(home)
        import_exports(home)
        build_record(home)
        return 0

    monkeypatch.setattr("vita_pipeline.runner.materialize.materialize", materialize)


def seal_without_stretching(monkeypatch):
    def heading(passphrase):
        return AGE + f"-> scrypt {hashlib.sha256(passphrase.encode()).hexdigest()} 18\n".encode()

    def decrypt(sealed, passphrase):
        if not sealed.startswith(heading(passphrase)):
            raise pyrage.DecryptError("Decryption failed")
        return sealed.removeprefix(heading(passphrase))

    monkeypatch.setattr(pyrage.passphrase, "encrypt", lambda key, given: heading(given) + key)
    monkeypatch.setattr(pyrage.passphrase, "decrypt", decrypt)

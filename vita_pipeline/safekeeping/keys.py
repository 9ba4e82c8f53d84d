"""Encryption in the standard age format.

pyrage streams only with a key pair. So data is encrypted to a fresh key, and that key with the
passphrase: `age --decrypt --identity key.age` asks for the passphrase and opens the data.
"""

import hashlib
import time
from collections.abc import Callable, Iterable
from typing import IO, Any

from vita_pipeline.home import VitaError

AGE = b"age-encryption.org/v1\n"
MOST_KEY_BYTES = 4096
# pyrage times a short sample to choose how hard a passphrase is to guess, and how hard a one it
# will open. A busy moment spoils that sample. The age tool always takes 18.
_TRIES, _LEAST_WORK = 8, 18

# Hears whether the passphrase is a new one, which a person should type twice.
Ask = Callable[[bool], str]


class UndecryptableError(Exception):
    """The data is cut off, was changed, or is for another key."""


class Key:
    def __init__(self, secret: str | None = None) -> None:
        from pyrage import x25519

        identity = x25519.Identity
        self._identity = identity.from_str(secret) if secret else identity.generate()

    def sealed(self, passphrase: str) -> bytes:
        import pyrage

        tries = list[bytes]()
        while len(tries) < _TRIES and max(map(_work, tries), default=0) < _LEAST_WORK:
            tries.append(pyrage.passphrase.encrypt(f"{self._identity}\n".encode(), passphrase))
        return max(tries, key=_work)

    def encrypt(self, blocks: Iterable[bytes], target: IO[bytes]) -> None:
        import pyrage

        source, sink = _Source(blocks), _Sink(target.write)
        recipients = [self._identity.to_public()]
        _run(lambda: pyrage.encrypt_io(source, sink, recipients), source, sink)

    def decrypt(self, blocks: Iterable[bytes], write: Callable[[bytes], object]) -> None:
        import pyrage

        source, sink = _Source(blocks), _Sink(write)
        try:
            _run(lambda: pyrage.decrypt_io(source, sink, [self._identity]), source, sink)
        except (pyrage.DecryptError, OSError) as error:
            if error in (source.error, sink.error):
                raise
            raise UndecryptableError from None


def unseal(sealed: bytes, ask: Ask, *, what: str) -> Key:
    """`what` names the vault or archive in a refusal."""
    import pyrage

    damaged = VitaError(f"The key of {what} is damaged. Nothing was changed. Use another copy.")
    if not sealed.startswith(AGE + b"-> scrypt "):
        raise damaged
    try:
        lines = _decrypted(sealed, ask(False)).decode().splitlines()
        return Key(next(line for line in lines if line.startswith("AGE-SECRET-KEY-")))
    except (pyrage.IdentityError, UnicodeDecodeError, StopIteration):
        raise damaged from None
    except pyrage.DecryptError as error:
        if _is_too_hard(error):
            raise VitaError(
                f"The key of {what} takes more work to open than this machine allows itself. "
                "Nothing was changed. Try again when it is less busy, or use the `age` tool."
            ) from None
        if str(error) != "Decryption failed":
            raise damaged from None
        raise VitaError(f"That passphrase does not open {what}. Nothing was changed.") from None


def _decrypted(sealed: bytes, passphrase: str) -> bytes:
    import pyrage

    for _ in range(_TRIES - 1):
        try:
            return bytes(pyrage.passphrase.decrypt(sealed, passphrase))
        except pyrage.DecryptError as error:
            if not _is_too_hard(error):
                raise
        time.sleep(0.2)
    return bytes(pyrage.passphrase.decrypt(sealed, passphrase))


def _is_too_hard(error: Exception) -> bool:
    return str(error).startswith("Excessive work")


def _work(sealed: bytes) -> int:
    """scrypt's cost as a power of two, which ends the header's second line."""
    return int(sealed.split(b"\n")[1].split()[-1])


class Tally:
    """The size and SHA-256 of what has passed."""

    def __init__(self) -> None:
        self.size, self._hash = 0, hashlib.sha256()

    def add(self, block: bytes) -> bytes:
        self.size += len(block)
        self._hash.update(block)
        return block

    @property
    def sha256(self) -> str:
        return self._hash.hexdigest()


def blocks_of(file: IO[bytes]) -> Iterable[bytes]:
    return iter(lambda: file.read(2**20), b"")


class _Source:
    def __init__(self, blocks: Iterable[bytes]) -> None:
        self._blocks, self._rest = filter(None, blocks), memoryview(b"")
        self.error: BaseException | None = None

    def read(self, size: int) -> bytes:
        try:
            self._rest = self._rest or memoryview(next(self._blocks, b""))
        except BaseException as error:
            self.error = error
            raise
        block, self._rest = self._rest[:size], self._rest[size:]
        return bytes(block)


class _Sink:
    def __init__(self, write: Callable[[bytes], object]) -> None:
        self._write = write
        self.error: BaseException | None = None

    def write(self, block: bytes) -> int:
        if self.error:
            raise self.error
        try:
            self._write(block)
        except BaseException as error:
            self.error = error
            raise
        return len(block)

    def flush(self) -> None:
        pass


def _run(call: Callable[[], Any], source: _Source, sink: _Sink) -> None:
    """pyrage rewords an error of either end, and passes over one in its last write."""
    try:
        call()
    finally:
        if error := source.error or sink.error:
            raise error from None

"""Passwords of encrypted PDFs, kept so that a better reader can open the files again."""

import json

from vita_pipeline.home import Home, VitaError
from vita_pipeline.home.files import refuse_newer, write_atomically

VERSION = 1


def load_passwords(home: Home) -> dict[str, str]:
    """By the SHA-256 of the file."""
    path = home.secrets / "pdf-passwords.json"
    try:
        content = json.loads(path.read_bytes())
        refuse_newer(path, content["version"], known=VERSION)
        return {key: str(password) for key, password in content["passwords"].items()}
    except FileNotFoundError:
        return {}
    except (ValueError, KeyError, TypeError, AttributeError):
        raise VitaError(f"{path} is damaged. Delete it, and give the passwords again.") from None


def needs_password(cause: str) -> bool:
    """Whether that is why a file was not read."""
    return "--password" in cause


def keep_password(home: Home, sha256: str, password: str) -> None:
    content = {"version": VERSION, "passwords": load_passwords(home) | {sha256: password}}
    home.secrets.mkdir(exist_ok=True)
    home.secrets.chmod(0o700)
    write_atomically(home.secrets / "pdf-passwords.json", json.dumps(content), private=True)

"""Answers that were paid for, kept by the content of their source."""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path

from vita_pipeline.documents.second_reader.transcript import Transcript
from vita_pipeline.home import Home, VitaError, clock
from vita_pipeline.home.files import refuse_newer, write_atomically

VERSION = 1


class DamagedAnswerError(VitaError):
    pass


@dataclass(frozen=True, slots=True)
class Answer:
    transcript: Transcript
    saw_picture: bool  # else it had only the text that the local reader has


def has_stored_answer(home: Home, sha256: str) -> bool:
    return _path(home, sha256).exists()


def load_answer(home: Home, sha256: str) -> Answer | None:
    path = _path(home, sha256)
    try:
        stored = json.loads(path.read_bytes())
        refuse_newer(path, stored["version"], known=VERSION)
        if stored["checksum"] != _checksum(sha256, stored["transcript"], stored["saw_picture"]):
            raise ValueError("changed, or another file's")
        return Answer(Transcript.model_validate(stored["transcript"]), stored["saw_picture"])
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        raise VitaError(f"{path} cannot be read ({error.strerror}). Make it readable.") from error
    except (ValueError, LookupError, TypeError):
        raise DamagedAnswerError(
            f"the stored answer {home.relative(path)} is damaged, and was not used. "
            "Restore it, or ask again with `vita reread`."
        ) from None


def store_answer(home: Home, sha256: str, answer: Answer, *, model: str) -> None:
    transcript = answer.transcript.model_dump()
    stored = {
        "version": VERSION,
        "model": model,
        "answered_at": clock.stamp(),
        "saw_picture": answer.saw_picture,
        "checksum": _checksum(sha256, transcript, answer.saw_picture),
        "transcript": transcript,
    }
    write_atomically(_path(home, sha256), json.dumps(stored, indent=1, ensure_ascii=False))


def _path(home: Home, sha256: str) -> Path:
    return home.model_answers / f"{sha256}.json"


def _checksum(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()

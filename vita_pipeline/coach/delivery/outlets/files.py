"""Write to a file or folder of the person's choosing."""

import os
import re
from pathlib import Path

from vita_pipeline.coach.delivery.channels import Channel
from vita_pipeline.coach.delivery.log import TEST
from vita_pipeline.coach.delivery.outlets.failures import NotSent, within
from vita_pipeline.coach.delivery.parts import Part
from vita_pipeline.home import Home, VitaError
from vita_pipeline.home.files import append_whole, printable, write_atomically
from vita_pipeline.home.waiting import run_for

_SECONDS = 20
_TEXT_FILES = (".txt", ".md", ".log", ".org")


def file_channel(home: Home, given: str) -> Channel:
    path = Path(os.path.expanduser(given.strip().strip("\"'"))).resolve()  # noqa: PTH111
    is_folder = path.is_dir() or (not path.exists() and (given.endswith("/") or not path.suffix))
    if path.is_relative_to(home.root.resolve()):
        raise VitaError(
            f"{path} is inside the home, which has every brief in {home.relative(home.briefs)}/ "
            "already. Choose a place outside it."
        )
    if printable(str(path)) != str(path):
        raise VitaError(f"{path} is not named in UTF-8. Rename it, or choose another place.")
    if not is_folder and (path.suffix.lower() not in _TEXT_FILES or path.is_fifo()):
        raise VitaError(f"{path} is no text file. Name a folder, or a file ending in .txt or .md.")
    if not path.parent.is_dir():
        raise VitaError(f"There is no folder {path.parent}. Make it, or choose another place.")
    if is_folder:
        path.mkdir(exist_ok=True)
        return Channel(name="folder", kind="folder", shown=str(path), address=str(path))
    return Channel(name="file", kind="file", shown=str(path), address=str(path))


def write(channel: Channel, key: str, part: Part) -> None:
    within(_SECONDS, lambda: _write(channel, key, part), "its disk did not answer")


def has_arrived(channel: Channel, key: str, part: Part) -> bool | None:
    """Read back, after a try that was cut short. None if the place cannot be read."""
    path, text = Path(channel.address), f"{part.text}\n".encode()

    def look() -> bool:
        if channel.kind == "folder":
            own = (each for each in path.iterdir() if each.name.startswith(_stem(key)))
            return any(each.read_bytes() == text for each in own)
        return path in path.parent.iterdir() and text in path.read_bytes()

    try:
        return run_for(_SECONDS, look)
    except OSError:
        return None


def _write(channel: Channel, key: str, part: Part) -> None:
    path, text = Path(channel.address), f"{part.text}\n"
    folder = path if channel.kind == "folder" else path.parent
    # It is not made again: where a drive is not mounted, the brief would land on the wrong disk.
    if not os.path.isdir(folder):  # noqa: PTH112
        raise NotSent(f"the folder {folder} is not there")
    try:
        if channel.kind == "folder":
            write_atomically(_free_name(folder, key), text)
        else:
            _append(path, text.encode())
    except VitaError as error:
        raise NotSent(str(error).removesuffix(".")) from None
    except OSError as error:
        raise NotSent(f"{path} cannot be written: {error.strerror}") from None


def _stem(key: str) -> str:
    return "VITA " + re.sub(r"[^\w+-]", "-", key)


def _free_name(folder: Path, key: str) -> Path:
    stem = _stem(key)
    path, number = folder / f"{stem}.txt", 1
    while key != TEST and path.exists():
        number += 1
        path = folder / f"{stem} ({number}).txt"
    return path


def _append(path: Path, content: bytes) -> None:
    with path.open("ab", buffering=0) as file:
        gap = b"\n\n" * bool(file.seek(0, os.SEEK_END))
        append_whole(file, gap + content, is_durable=True)

"""The homes that releases have left under `homes/`."""

import getpass
import gzip
import io
import json
import lzma
import re
import socket
import tarfile
import zipfile
import zlib
from contextlib import suppress
from pathlib import Path

from vita_pipeline.home import Home

HOMES = Path(__file__).with_name("homes")
PASSPHRASE = "an invented passphrase"
_PLACES = r"(?<![\w./-])/(?:tmp|home|root|work|Users|var|private|mnt|opt)/[\w.-]+"
_PLAIN_WORDS = ("root", "user", "localhost", "vita", "test", "runner", "admin", "agent")


def releases():
    """Oldest first."""
    return sorted(HOMES.glob("*"), key=lambda each: [*map(int, re.findall(r"\d+", each.name))])


def frozen(release, name):
    return json.loads((release / f"{name}.json").read_text("utf-8"))


def stored_files(release):
    with tarfile.open(release / "home.tar.xz") as archive:
        return {info.name: archive.extractfile(info).read() for info in archive}


def unpack(release, folder):
    for name, content in stored_files(release).items():
        (folder / name).parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return Home(folder)


def own_names():
    return {getpass.getuser(), socket.gethostname()} - set(_PLAIN_WORDS)


def traces(folder, *more, names=()):
    """Paths, and these names, in a folder's files and whatever they hold."""
    places = map(re.escape, [str(HOMES.parents[2]), *more])
    pattern = "|".join([_PLACES, *places, *(rf"\b{re.escape(n)}\b" for n in names if n[3:])])
    return sorted(
        (name, found.decode(errors="replace"))
        for path in folder.iterdir()
        for name, content in _layers(path.name, path.read_bytes())
        for found in set(re.findall(pattern.encode(), content))
    )


def _layers(name, content):
    if name.endswith((".xz", ".gz")):
        plain = (lzma if name.endswith(".xz") else gzip).decompress(content)
        yield from _layers(name[:-3], plain)
    elif name.endswith(".tar"):
        with tarfile.open(fileobj=io.BytesIO(content)) as archive:
            for info in filter(tarfile.TarInfo.isfile, archive):
                yield name, f"{info.name} {info.uname} {info.gname}".encode()
                yield from _layers(info.name, archive.extractfile(info).read())
    elif content.startswith(b"PK\3\4"):
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            yield from ((name, archive.read(member)) for member in archive.namelist())
    else:
        yield name, content
        for packed in [content, *content.split(b"stream\n")[1:]]:  # git's objects; a PDF's parts
            with suppress(zlib.error):
                yield name, zlib.decompressobj().decompress(packed)

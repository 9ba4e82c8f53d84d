"""The fixture's person at a terminal: real commands, in this process, at a pinned time."""

import io
import json
import sys
from contextlib import redirect_stderr, redirect_stdout, suppress

from vita_pipeline.cli import main


class Terminal:
    def __init__(self, home, folder, patch):
        self.home, self.folder, self.patch = home, folder, patch

    def __call__(self, *arguments, stdin="", code=0):
        """Gives the command's JSON."""
        words = [str(each) for each in arguments]
        sys.stderr.write(f"vita {' '.join(words)}\n")
        out, err = io.StringIO(), io.StringIO()
        self.patch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin.encode())))
        try:
            with redirect_stdout(out), redirect_stderr(err):
                main(["--home", str(self.home.root), "--json", *words])
        except SystemExit as stopped:
            assert stopped.code == code, f"{stopped.code}\n{out.getvalue()[:500]}\n{err.getvalue()}"
        self._hide_the_folder()
        return json.loads(out.getvalue() or "null")

    def at(self, moment):
        self.patch.setenv("VITA_NOW", f"{moment}:00+02:00")

    def given(self, name, content):
        """A file outside the home."""
        (self.folder / name).write_bytes(content)
        return self.folder / name

    def write(self, name, text):
        (self.home.root / name).parent.mkdir(parents=True, exist_ok=True)
        (self.home.root / name).write_text(text, "utf-8")

    def edit(self, pattern, old, new):
        path = min(self.home.root.glob(pattern))
        text = path.read_text("utf-8")
        assert old in text, f"{path} lacks {old!r}"
        path.write_text(text.replace(old, new, 1) if old else text + new, "utf-8")

    def _hide_the_folder(self):
        """Two files name a place outside the home, which is of the machine that runs this."""
        for name in ("memory/_meta/last-backup.json", "secrets/delivery/file.channel.json"):
            with suppress(FileNotFoundError):
                text = (self.home.root / name).read_text("utf-8")
                if str(self.folder) in text:
                    self.write(name, text.replace(str(self.folder), "/invented"))

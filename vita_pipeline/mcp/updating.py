"""`vita update-trends` in a process of its own, which may outlast a client's patience."""

import json
import os
import subprocess
from contextlib import suppress
from tempfile import TemporaryFile
from typing import Any

from vita_pipeline.home import Home, VitaError
from vita_pipeline.mcp.session import NO_POLICY, Answer, Session, said
from vita_pipeline.mcp.tools import Arguments
from vita_pipeline.measures.wording import counted
from vita_pipeline.reads import freshness
from vita_pipeline.reads.model import Result
from vita_pipeline.reads.reader import Reader
from vita_pipeline.reads.serving import open_reader, refuse_linked_files
from vita_pipeline.runner.launching import vita_command

PATIENCE_SECONDS = 45.0  # clients give up after a minute
_OF_A_REPORT = ("document_type", "document_date", "in_trends", "to_review", "duplicate_of")
_OF_AN_EXPORT = ("format", "first", "last", "rows", "unread_rows", "duplicate_of")


class Update:
    def __init__(self, home: Home) -> None:
        self._output = TemporaryFile()  # noqa: SIM115 (closed with the report)
        self._process = subprocess.Popen(
            vita_command(home, "update-trends", "--json"),
            env={**os.environ, **NO_POLICY},
            stdin=subprocess.DEVNULL,
            stdout=self._output,
            stderr=subprocess.DEVNULL,
        )

    def has_ended(self) -> bool:
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(PATIENCE_SECONDS)
        return self._process.returncode is not None

    def report(self) -> dict[str, Any]:
        with self._output as output, suppress(ValueError):
            output.seek(0)
            if "error" not in (report := json.load(output)):
                return dict(report)
        # Its own message could quote any file.
        raise VitaError("The update failed. `vita update-trends` on a terminal says why.")


def update_trends(session: Session, reader: Reader, _: Arguments) -> Answer:
    home = session.home
    refuse_linked_files(home)
    with session.updating:
        update = session.update = session.update or Update(home)
        if not update.has_ended():
            result = Result(["The update is still running. Call this again for its report."])
            return [said(home, "update_trends", result, freshness.of_record(reader.context))]
        session.update = None
    result = _describe(update.report())
    with open_reader(home) as after:
        return [said(home, "update_trends", result, freshness.of_record(after.context))]


def _describe(report: dict[str, Any]) -> Result:
    files, exports, failed = report["files"], report["exports"], report["failed"]
    built = [each["view"] for each in report["views"] if not each["errors"]]
    faults = len(report["errors"] + report["mistakes"] + report["model_failed"])
    faults += len(report["views"]) - len(built)
    lines = [
        *report["critical"],
        f"Files read: {len(files) + len(exports)}. Not read: {len(failed)}. "
        f"Removed: {len(report['removed'])}. Remaining: {report['remaining']}.",
        f"Values that wait for the person's review: {report['to_review']}.",
        f"Views rebuilt: {', '.join(built) or 'none'}.",
        *report["training"],
        f"{counted(faults, 'other problem')}: `vita update-trends` says more." * bool(faults),
    ]
    rows = [
        *({"file": each["file"], "not_read": each["error"]} for each in failed),
        *({"file": e["source_file"], **{key: e[key] for key in _OF_A_REPORT}} for e in files),
        *({"file": e["file"], **{key: e[key] for key in _OF_AN_EXPORT}} for e in exports),
    ]
    return Result(lines, rows)

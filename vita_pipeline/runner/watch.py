"""Tell the person at the terminal what the sensors' runs have done."""

import time

from vita_pipeline.home import Home, VitaError
from vita_pipeline.imports.listing import load_imports
from vita_pipeline.ingest.manifest import Manifest, load_manifest
from vita_pipeline.lineage.pending import pending_work
from vita_pipeline.lineage.stillness import home_state
from vita_pipeline.runner.exports import report_exports
from vita_pipeline.runner.report import Report, report_changes
from vita_pipeline.store.build import is_record_current
from vita_pipeline.views.registry import load_registry

_SECONDS_BETWEEN_LOOKS = 3


class Watcher:
    def __init__(self, home: Home) -> None:
        self._home = home
        self._manifest, self._imports = pending_work(home).files.manifest, load_imports(home)
        self._error: str | None = None
        self._looked_at, self._state = time.monotonic(), ""

    def news(self) -> Report | str | None:
        """What has reached the record since the last call, or a new reason why nothing can."""
        if time.monotonic() - self._looked_at < _SECONDS_BETWEEN_LOOKS:
            return None
        self._looked_at = time.monotonic()
        if (state := home_state(self._home)) == self._state:
            return None
        try:
            if report := self._report():
                return report
            self._state = state
            load_registry(self._home)
        except VitaError as error:
            is_new, self._error = str(error) != self._error, str(error)
            return self._error if is_new else None
        self._error = None
        return None

    def _report(self) -> Report | None:
        home, manifest = self._home, load_manifest(self._home) or Manifest()
        imports = load_imports(home)
        is_reported = (manifest, imports) == (self._manifest, self._imports)
        if not is_record_current(home, manifest) or is_reported:
            return None
        report = report_changes(home, self._manifest, manifest, remaining=pending_work(home).tasks)
        report_exports(home, report, self._imports, imports, None)
        self._manifest, self._imports = manifest, imports
        return report

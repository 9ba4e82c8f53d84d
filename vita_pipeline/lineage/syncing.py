"""A sync that no one asked for by hand, entered in the log of jobs."""

from typing import TYPE_CHECKING

from vita_pipeline.home import Home
from vita_pipeline.views.jobs import SYNC, log_job

if TYPE_CHECKING:
    from vita_pipeline.provider.sync import SyncReport


def sync_and_log(home: Home, *, patience_seconds: float = 0) -> "SyncReport":
    from vita_pipeline.provider.sync import sync

    has_failed = True
    try:
        report = sync(home, patience_seconds=patience_seconds)
        has_failed = report.has_failed
    finally:
        log_job(home, SYNC, has_failed=has_failed)
    return report

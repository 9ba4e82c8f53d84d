"""`job-log.jsonl`: which scheduled jobs were due, and whether they really ran."""

from datetime import UTC, date, datetime, timedelta
from typing import Any

from vita_pipeline.home import Home
from vita_pipeline.home.settings import load_settings
from vita_pipeline.measures.wording import counted
from vita_pipeline.provider.status import has_provider_to_sync
from vita_pipeline.views.logs import JOBS, append_line, read_lines

SYNC, REFRESH, BRIEF, NIGHT = "sync", "view-refresh", "brief", "night"
_TITLES = {
    SYNC: "Scheduled sync",
    REFRESH: "Rebuilding aged views",
    BRIEF: "The morning brief",
    NIGHT: "The nightly cycle",
}
_DAYS = 7


def log_job(home: Home, job: str, *, has_failed: bool) -> None:
    append_line(home, JOBS, {"job": job, "outcome": "failed" if has_failed else "done"})


def last_run(home: Home, job: str) -> datetime | None:
    times = (_time(line) for line in read_lines(home, JOBS) if line.get("job") == job)
    return max(filter(None, times), default=None)


def describe_jobs(home: Home, today: date) -> list[str]:
    """Markdown bullets on the seven days before today, which is not over yet."""
    settings, first = load_settings(home), today - timedelta(days=_DAYS)
    runs = [
        (line.get("job"), day, line.get("outcome") == "done")
        for line in read_lines(home, JOBS)
        if (time := _time(line)) and (day := settings.day_at(time)) < today
    ]
    lines = []
    for job, title in _TITLES.items():
        own = [(day, is_done) for name, day, is_done in runs if name == job]
        if job == SYNC and not has_provider_to_sync(home):
            lines.append(f"- {title}: nothing to run, as no provider that syncs is connected.")
        elif job == NIGHT and not settings.nightly.enabled:
            lines.append(f"- {title}: turned off.")
        elif not own:
            lines.append(f"- {title}: **no run before today.** It runs while `vita up` does.")
        else:
            since = max(first, min(day for day, _ in own))
            days = len({day for day, is_done in own if is_done and day >= since})
            failed = sum(not is_done and day >= since for day, is_done in own)
            last = max((day for day, is_done in own if is_done), default=None)
            ran = f"ran on {days} of the {(today - since).days} days to yesterday"
            ran = ran if days == (today - since).days else f"**{ran}**"
            failures = f", with {counted(failed, 'failed run')}" if failed else ""
            lines.append(f"- {title}: {ran}{failures}; last success: {last or 'none'}.")
    return lines


def _time(line: dict[str, Any]) -> datetime | None:
    try:
        return datetime.fromisoformat(line["at"]).astimezone(UTC)
    except (KeyError, TypeError, ValueError):
        return None

"""Read the exports that are new, each once, and list what they gave."""

import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from datetime import date, datetime
from zoneinfo import ZoneInfo

from vita_pipeline.corrections.log import append, load_corrections
from vita_pipeline.home import Home, VitaError
from vita_pipeline.home.files import home_lock, printable
from vita_pipeline.home.hashes import sha256_of
from vita_pipeline.home.settings import load_settings
from vita_pipeline.imports.answers import Given, as_correction, given_for, weights_agree
from vita_pipeline.imports.cache import (
    differing_workouts,
    is_intact,
    remove_cached,
    remove_unused,
    write_rows,
)
from vita_pipeline.imports.listing import FOLDERS, Import, Imports, save_imports
from vita_pipeline.imports.survey import Task, survey_exports
from vita_pipeline.wearables.reading import NO_EXPORT
from vita_pipeline.wearables.records import Answers, ExportError, Records, UnsettledError

_FOLDER_OF_TABLE = {"activities": "activities", "sets": "lifting", "glucose": "cgm"}
_PROBLEMS_KEPT = 20
_SECONDS_BETWEEN_SAVES = 5

_NO_EXPORT = f"{NO_EXPORT} If it is a report, give it to `vita add`; then delete it here."


@dataclass(frozen=True, slots=True)
class Imported:
    imports: Imports
    read: int
    remaining: int


def import_exports(
    home: Home,
    *,
    wait_for_copies: bool = False,
    on_progress: Callable[[int], None] = lambda files: None,
) -> Imported:
    """A long backfill stops after `pipeline.batch_seconds`, and the next call goes on."""
    with home_lock(home):
        settings, found = load_settings(home), survey_exports(home, wait_for_copies=wait_for_copies)
        imports, read, done = dict(found.imports), 0, 0
        ready = {each.reader: each for each in imports.values() if found.is_cached(each)}
        arrivals = {each.sha256: each.arrived for each in imports.values()}
        known = {each.sha256 for each in imports.values() if each.format}
        started = saved = time.monotonic()
        for task in found.tasks:
            if done and time.monotonic() - started > settings.pipeline.batch_seconds:
                break
            if task.reader in ready:  # a copy, or a file that was moved
                imports[task.path] = replace(ready[task.reader], path=task.path)
            else:
                listed = _import(home, task, settings.today(), imports)
                listed = replace(listed, arrived=arrivals.get(task.sha256) or _modified(task))
                if task.sha256 not in known:
                    listed.notices.extend(_outranked(home, listed, imports))
                imports[task.path] = ready[listed.reader] = listed
                read += 1
            done += 1
            on_progress(1)
            if time.monotonic() - saved > _SECONDS_BETWEEN_SAVES:
                save_imports(home, imports)
                saved = time.monotonic()
        for path in found.removed if done == len(found.tasks) else ():
            del imports[path]
        if imports != found.imports:
            save_imports(home, imports)
            remove_unused(home, imports.values())
        found.hashes.save()
    return Imported(imports, read, len(found.tasks) - done)


def mend_cache(home: Home, imports: Iterable[Import]) -> None:
    """Read again those whose cached rows are not as they were written. Under the home's lock."""
    damaged = [each for each in imports if not is_intact(home, each)]
    corrections, today = load_corrections(home), load_settings(home).today()
    for each in damaged:
        given = given_for(corrections, each.sha256)
        task = Task(home.root / each.path, each.path, each.sha256, each.zone, given)
        remove_cached(home, each)
        if task.reader != each.reader or sha256_of(task.file) != each.sha256:
            raise VitaError(f"{task.file} has to be read again. Run `vita update-trends`.")
        keep(home, task, _read(task, today))


def keep(home: Home, task: Task, records: Records) -> Import:
    rows = write_rows(home, task.reader, records, ZoneInfo(task.zone))
    times = [each.start_local for each in records.activities]
    if records.glucose:
        times += [pick(each.time for each in records.glucose) for pick in (min, max)]
    if records.daily:
        days = (pick(each.date for each in records.daily) for pick in (min, max))
        times += [datetime.combine(day, datetime.min.time()) for day in days]
    sources = {each.source for each in records.daily}
    folders = [
        records.folder,
        *sorted(FOLDERS[source] for source in sources if source in FOLDERS),
        *(folder for table, folder in _FOLDER_OF_TABLE.items() if table in rows),
    ]
    made = records.as_of or max(times, default=None)
    return Import(
        task.path,
        task.sha256,
        task.reader,
        task.zone,
        format=records.format,
        folders=list(dict.fromkeys(folders)),
        made=made.replace(tzinfo=None).isoformat(timespec="seconds") if made else "",
        first=min(times).date().isoformat() if times else None,
        last=max(times).date().isoformat() if times else None,
        rows=rows,
        passed_over=records.passed_over,
        problems=[printable(problem) for problem in records.problems[:_PROBLEMS_KEPT]],
        unread_rows=len(records.problems),
    )


def _modified(task: Task) -> int:
    try:
        return task.file.stat().st_mtime_ns
    except OSError:
        return 0


def _outranked(home: Home, new: Import, imports: Imports) -> list[str]:
    """A mended export whose last workout was deleted looks older than the one that it mends."""
    if "sets" not in new.rows:
        return []
    later = [e for e in imports.values() if e.format == new.format and e.made > new.made]
    last = max(later, key=lambda each: each.made, default=None)
    if last is None or last.path == new.path or not (count := differing_workouts(home, last, new)):
        return []
    return [
        f"{last.path} ends later, so its sets stand in the workouts where the two differ "
        f"({count}); delete it if this file replaces it"
    ]


def _import(home: Home, task: Task, today: date, imports: Imports) -> Import:
    from vita_pipeline.wearables.reading import is_export_clutter, recognise_export

    bare = Import(task.path, task.sha256, task.reader, task.zone)
    try:
        if task.sha256.startswith("unread:"):
            raise ExportError("it cannot be opened. Check that it is a file, and its permissions.")
        if recognise_export(task.file):
            return keep(home, task, _read(task, today))
        return bare if is_export_clutter(task.file) else replace(bare, error=_NO_EXPORT)
    except UnsettledError as error:
        answered = _as_answered_before(home, task, today, imports, str(error))
        return answered or replace(bare, error=printable(str(error)), is_unsettled=True)
    except ExportError as error:
        return replace(bare, error=printable(str(error)))
    except Exception as error:  # one odd file must not keep the others out of the record
        if isinstance(error.__cause__, OSError) and isinstance(error, VitaError):
            raise  # its rows could not be stored, which is no fault of the file
        cause = f"VITA's reader failed on it ({type(error).__name__}). Export it again."
        return replace(bare, error=cause)


def _read(task: Task, today: date) -> Records:
    from vita_pipeline.wearables.reading import read_export

    return read_export(task.file, Answers(ZoneInfo(task.zone), today, *task.given))


def _as_answered_before(
    home: Home, task: Task, today: date, imports: Imports, question: str
) -> Import | None:
    """Read it as the latest answered export of the same app, if nothing speaks against that."""
    corrections, tried = load_corrections(home), set()
    for earlier in sorted(imports.values(), key=lambda each: each.made, reverse=True):
        was = given_for(corrections, earlier.sha256)
        taken = Given(
            was.weight_unit if "--weight-unit" in question else None,
            was.date_order if "--date-order" in question else None,
        )
        if not any(taken) or not earlier.format or earlier.format in tried:
            continue
        tried.add(earlier.format)
        answered = replace(task, given=task.given.over(taken))
        try:
            records = _read(answered, today)
        except ExportError:
            continue
        if records.format == earlier.format and (
            not taken.weight_unit or weights_agree(home, earlier, records)
        ):
            append(home, [as_correction(taken, task.sha256, task.path)])
            notice = f"its {taken}, as you said of {earlier.path}; if not, add it with the flag"
            return replace(keep(home, answered, records), notices=[notice])
    return None

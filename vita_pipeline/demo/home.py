"""Make the demo's home, and never where anything real is kept."""

import hashlib
import json
import tempfile
from datetime import datetime
from pathlib import Path
from zoneinfo import ZoneInfo

from vita_pipeline.demo import person
from vita_pipeline.demo.body import body_reports
from vita_pipeline.demo.exports import exports, local_now
from vita_pipeline.demo.imaging import imaging_reports
from vita_pipeline.demo.life import physique
from vita_pipeline.demo.loop import (
    empty_the_simulator,
    left_by_the_coach,
    left_by_the_loop,
    write_training,
)
from vita_pipeline.demo.reports import lab_reports
from vita_pipeline.demo.story import write_journal
from vita_pipeline.home import Home, VitaError
from vita_pipeline.home.editing import set_settings
from vita_pipeline.home.files import read_cache, refuse_newer, write_atomically
from vita_pipeline.home.hashes import sha256_of, visible_files
from vita_pipeline.home.settings import load_settings
from vita_pipeline.home.starter import init_home
from vita_pipeline.journal.training_log.index import index_file
from vita_pipeline.provider.connecting import connect_simulator
from vita_pipeline.review.uploads import is_bookkeeping

VERSION = 2
_MARK = "demo.json"  # in `memory/_meta/`: the hashes of the files that the demo wrote
_MADE_BY_VITA = (
    *("vita.toml", "memory/_meta/", "memory/extracted/", "memory/prompts/", "memory/views/"),
    *("trends/", "secrets/writes/"),
)
_FOLLOW_THE_NOTES = ("memory/entities/", "memory/episodes/")  # by themselves, and keep any edit


def make_demo_home(home: Home, *, years: int) -> None:
    """Write the invented person's files into the home, in place of those of an earlier demo."""
    earlier = _earlier_files(home.required() if home.exists() else home)
    has_settings = home.settings_file.exists()
    init_home(home)
    if not has_settings:  # his plates and his scans are in pounds
        set_settings(home, {"person": {"weight_unit": "lb"}})
    zone = load_settings(home).zone()
    now = local_now(zone)
    targets = _files(home, years, zone, now)
    hashes = {hashlib.sha256(content).hexdigest() for content in targets.values()}
    # Marked first, so that a demo that was cut short can be made again.
    mark = {"version": VERSION, "files": sorted(hashes | {*filter(None, earlier.values())})}
    write_atomically(home.meta / _MARK, json.dumps(mark, indent=2))
    for path in earlier.keys() - targets.keys():
        path.unlink(missing_ok=True)
    empty_the_simulator(home)
    index_file(home).unlink(missing_ok=True)  # of the log that has gone
    for path, content in targets.items():
        write_atomically(path, content)
    today = now.date()
    connect_simulator(
        home,
        since=today,
        resting_hr_bpm=round(physique.usual_resting_hr_bpm(today)),
        hrv_ms=round(physique.usual_hrv_ms(today)),
        weight_kg=round(physique.body(today).total_kg, 1),
    )


def _files(home: Home, years: int, zone: ZoneInfo, now: datetime) -> dict[Path, bytes]:
    today = now.date()
    folders = {
        home.sources / "medical": lab_reports(person.draws(today, years)),
        home.sources / "performance": body_reports(today, years),
        home.sources / "imaging": imaging_reports(today),
        home.data: exports(now, years, zone),
        home.root: _journal(zone.key, now),
    }
    return {
        folder / name: content for folder, own in folders.items() for name, content in own.items()
    }


def _journal(timezone: str, now: datetime) -> dict[str, bytes]:
    """Written aside, as its files have to be marked before they enter the home."""
    with tempfile.TemporaryDirectory() as folder:
        aside = Home(Path(folder))
        init_home(aside, timezone=timezone)
        write_journal(aside, now)
        write_training(aside, now)
        files = {aside.relative(path): path for path in visible_files(aside.root)}
        return {
            n: path.read_bytes() for n, path in files.items() if not n.startswith(_MADE_BY_VITA)
        }


def _earlier_files(home: Home) -> dict[Path, str]:
    """With their hashes. Anything else that a person may have put there is refused."""
    if home.root.exists() and not home.root.is_dir():
        raise VitaError(f"{home.root} is a file. Name a new or empty folder for the demo.")
    mark = read_cache(home.meta / _MARK)
    refuse_newer(home.meta / _MARK, mark.get("version"), known=VERSION)
    written = {*mark.get("files", []), *mark.get("reports", [])}
    harmless: tuple[str, ...] = _MADE_BY_VITA if home.exists() else ()
    if mark.get("version") == 1:  # it listed the reports alone
        harmless += (home.relative(home.profile_file),)
    harmless += _FOLLOW_THE_NOTES if written else ()
    earlier = dict.fromkeys(left_by_the_loop(home) | left_by_the_coach(home), "") if written else {}
    for path in visible_files(home.root):
        if (
            path in earlier
            or home.relative(path).startswith(harmless)
            or is_bookkeeping(home, path)
        ):
            continue
        digest = (sha256_of(path) or "") if written else ""
        if not written or not (digest in written or _is_simulated(home, path)):
            raise VitaError(
                f"{home.root} holds data that is not the demo's ({home.relative(path)}). "
                "Name a new or empty folder: `vita demo DIR`."
            )
        earlier[path] = digest
    return earlier


def _is_simulated(home: Home, path: Path) -> bool:
    """What a sync has fetched from the simulator since the demo was made."""
    is_synced = path.is_relative_to(home.data) and path.parent.name == "sync"
    return is_synced and read_cache(path).get("provider") == "simulator"

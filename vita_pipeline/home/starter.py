"""Make a new home from the starter files."""

import json

from vita_pipeline.home import settings, snapshots, stamp
from vita_pipeline.home.errors import VitaError
from vita_pipeline.home.files import write_atomically
from vita_pipeline.home.paths import CATEGORIES, Home
from vita_pipeline.home.shipped import shipped_digests
from vita_pipeline.home.starter_file import REGISTRY, starter_file

_SETTINGS = """\
# VITA's settings. VITA_SECTION__KEY in the environment overrides one.
version = {version}

[person]
timezone = {timezone}
"""


def init_home(home: Home, *, timezone: str | None = None) -> bool:
    """Make what is missing and change nothing that is there. True if the home is new."""
    if home.exists():
        home.required()
    try:
        zone = settings.check_timezone(timezone) if timezone else settings.machine_timezone()
    except ValueError as error:
        raise VitaError(f"--timezone: {error}.") from None
    has_settings = home.settings_file.exists()
    if timezone and has_settings and settings.load_settings(home).person.timezone != timezone:
        raise VitaError(f"{home.settings_file} exists. Change the time zone in that file.")
    is_new = not home.exists()
    is_ours = not home.root.exists() or (home.root.is_dir() and not any(home.root.iterdir()))
    for folder in (*(home.sources / category for category in CATEGORIES), home.trends, home.data):
        folder.mkdir(parents=True, exist_ok=True)
    if is_ours:
        home.root.chmod(0o700)
    if is_new and not has_settings:
        first = stamp.Stamp(stamp.VERSION, stamp.VERSION, starters=shipped_digests())
        write_atomically(home.root / stamp.FILE, first.text())
    if not has_settings:
        text = _SETTINGS.format(version=settings.VERSION, timezone=json.dumps(zone))
        write_atomically(home.settings_file, text)
    views = json.loads(starter_file(REGISTRY))["views"].values()
    for name in (*(view["prompt"] for view in views), REGISTRY):
        if not (home.root / name).exists():
            write_atomically(home.root / name, starter_file(name))
    snapshots.begin(home, is_empty=is_ours)
    return is_new

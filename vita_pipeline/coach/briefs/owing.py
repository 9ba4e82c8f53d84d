"""The editions that a channel has yet to get."""

from datetime import timedelta
from pathlib import Path

from vita_pipeline.coach.briefs.archive import edition_files
from vita_pipeline.coach.delivery.sending import is_owed
from vita_pipeline.home import Home
from vita_pipeline.home.settings import load_settings


def owed_files(home: Home) -> list[Path]:
    """Yesterday's brief is out of date, but an update of last night may hold a retraction."""
    today = load_settings(home).today()
    late = (path for path in edition_files(home, today - timedelta(days=1)) if "+" in path.stem)
    return [path for path in (*late, *edition_files(home, today)) if is_owed(home, path.stem)]

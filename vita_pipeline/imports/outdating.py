"""Have every export read again."""

from dataclasses import replace

from vita_pipeline.home import Home
from vita_pipeline.home.files import home_lock
from vita_pipeline.imports.cache import remove_unused
from vita_pipeline.imports.listing import load_imports, save_imports


def outdate_imports(home: Home) -> None:
    """The list stays: it has the time zone in which each file was first read."""
    with home_lock(home):
        remove_unused(home, [])
        if imports := load_imports(home):
            # One without rows has no cache to be missed by.
            rowless = {
                path: replace(e, reader="outdated") for path, e in imports.items() if not e.rows
            }
            save_imports(home, imports | rowless)

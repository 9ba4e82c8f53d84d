"""The steps from each format of a home to the next. `docs/upgrades.md` says how to add one."""

from collections.abc import Callable

from vita_pipeline.home import Home

# By the format that each leads to. There has been only one format so far.
MIGRATIONS: dict[int, Callable[[Home], None]] = {}

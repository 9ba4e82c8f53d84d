"""The holds that the planner follows: those of `training/holds.toml`, as the log corrects them."""

from datetime import date

from vita_pipeline.home import Home
from vita_pipeline.training.planning.pauses import Hold, load_holds


def holds_in_force(home: Home, today: date) -> list[Hold]:
    return load_holds(home)

"""The nightly cycle for a command."""

from collections.abc import Callable, Collection

from vita_pipeline.home import Home
from vita_pipeline.lineage.night import begin_night, take_step
from vita_pipeline.views.nights import TITLES, Night, Step


def run_night(home: Home, step_done: Callable[[Step], None] = lambda step: None) -> Night:
    def build(assets: Collection[str]) -> None:
        from resources.progress import Progress
        from vita_pipeline.runner.materialize import materialize

        materialize(home, assets, Progress())

    night = begin_night()
    for name in TITLES:
        night = take_step(home.required(), night, name, build)
        step_done(night.steps[-1])
    return night

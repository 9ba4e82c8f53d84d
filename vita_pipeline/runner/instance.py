"""A home's Dagster instance."""

import shutil
import sys
from pathlib import Path

import dagster as dg

from sensors.pacing import UNFINISHED
from vita_pipeline.home import Home
from vita_pipeline.home.errors import explain
from vita_pipeline.home.files import is_alive, named_lock, write_atomically
from vita_pipeline.home.starter_file import starter_file
from vita_pipeline.runner.event_log import quick_instance
from vita_pipeline.runner.history import PROCESS_TAG, instance_folder
from vita_pipeline.runner.upkeep import tidy_if_due


def open_instance(home: Home) -> dg.DagsterInstance:
    """Its history is disposable, so one left half made or by another Dagster is made anew."""
    folder, settings = instance_folder(home), starter_file("dagster.yaml")
    ready, wanted = folder / "ready", dg.__version__.encode() + settings
    with named_lock(home, "instance.lock"):  # not the home's, which a backfill keeps
        is_ready = ready.is_file() and ready.read_bytes() == wanted
        if not is_ready:
            shutil.rmtree(folder, ignore_errors=True)
            write_atomically(folder / "dagster.yaml", settings)
        instance = quick_instance(folder)
        if not is_ready:
            instance.all_instigator_state()  # makes the last of its databases
            write_atomically(ready, wanted)
    tidy_if_due(home)
    return instance


def fail_abandoned_runs(instance: dg.DagsterInstance, *, include_launched: bool) -> None:
    """A killed run stays STARTED for ever. Those that Dagster launched die with `vita up`."""
    for run in instance.get_runs(dg.RunsFilter(statuses=UNFINISHED)):
        owner = run.tags.get(PROCESS_TAG)
        if not is_alive(int(owner)) if owner else include_launched:
            instance.report_run_failed(run, "Its process ended before it did.")


def main(root: str) -> None:
    """For `vita up`, which would hold 80 MB for as long as it runs if it loaded Dagster itself."""
    try:
        with open_instance(Home(Path(root))) as instance:
            fail_abandoned_runs(instance, include_launched=True)
    except Exception as error:
        print(explain(error))  # noqa: T201
        sys.exit(1)


if __name__ == "__main__":
    main(sys.argv[1])

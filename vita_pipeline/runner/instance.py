"""A home's Dagster instance."""

import os
import shutil
from pathlib import Path

import dagster as dg

from sensors.pacing import UNFINISHED
from vita_pipeline.home import Home
from vita_pipeline.home.files import named_lock, write_atomically
from vita_pipeline.home.starter_file import starter_file

PROCESS_TAG = "vita/pid"


def instance_folder(home: Home) -> Path:
    return home.cache / "dagster"


def open_instance(home: Home) -> dg.DagsterInstance:
    """Its history is disposable, so one left half made or by another Dagster is made anew."""
    folder, settings = instance_folder(home), starter_file("dagster.yaml")
    ready, wanted = folder / "ready", dg.__version__.encode() + settings
    with named_lock(home, "instance.lock"):  # not the home's, which a backfill keeps
        is_ready = ready.is_file() and ready.read_bytes() == wanted
        if not is_ready:
            shutil.rmtree(folder, ignore_errors=True)
            write_atomically(folder / "dagster.yaml", settings)
        instance = dg.DagsterInstance.from_config(str(folder))
        if not is_ready:
            instance.all_instigator_state()  # makes the last of its databases
            write_atomically(ready, wanted)
    return instance


def fail_abandoned_runs(instance: dg.DagsterInstance, *, include_launched: bool) -> None:
    """A killed run stays STARTED for ever. Those that Dagster launched die with `vita up`."""
    for run in instance.get_runs(dg.RunsFilter(statuses=UNFINISHED)):
        owner = run.tags.get(PROCESS_TAG)
        if not _is_alive(int(owner)) if owner else include_launched:
            instance.report_run_failed(run, "Its process ended before it did.")


def has_launched_runs(instance: dg.DagsterInstance) -> bool:
    runs = instance.get_runs(dg.RunsFilter(statuses=UNFINISHED))
    return any(PROCESS_TAG not in run.tags for run in runs)


def _is_alive(pid: int) -> bool:
    try:
        os.kill(pid, 0)
    except OSError:
        return False
    return True

import functools
from typing import NamedTuple

import pytest

from tests.faults import homes
from tests.faults.running import launching
from tests.support.gate import NOW


@pytest.fixture(autouse=True)
def _pinned(_own_environment, monkeypatch):
    monkeypatch.setenv("VITA_NOW", NOW)


@pytest.fixture(scope="package")
def launcher(tmp_path_factory):
    with launching(tmp_path_factory.mktemp("launcher")) as made:
        yield made


@pytest.fixture(scope="package")
def original(launcher, tmp_path_factory):
    return homes.make_home(tmp_path_factory.mktemp("original"), launcher)


@pytest.fixture
def used(original, tmp_path):
    return homes.copy_home(original, tmp_path)


class Rehearsal(NamedTuple):
    job: homes.Job
    ready: homes.Home  # to be copied
    steps: list
    state: dict


@pytest.fixture(scope="package")
def rehearse(launcher, original, tmp_path_factory):
    """A job's steps and its end, when nothing disturbs it."""

    @functools.cache
    def run(name):
        job = homes.jobs(original)[name]
        ready = homes.copy_home(original, tmp_path_factory.mktemp("ready"))
        if name == "update":
            homes.drop_new(original, ready)
        launcher.succeed(ready, *job.before)
        home = homes.copy_home(ready, tmp_path_factory.mktemp("rehearsed"))
        steps = launcher.succeed(home, job.command).steps
        return Rehearsal(job, ready, steps, homes.state(home))

    return run

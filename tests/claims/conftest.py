import pytest

from benchmarks.claims.record import TODAY, build, pinned
from vita_pipeline.claims.checking import check_prose
from vita_pipeline.claims.record.opening import open_record


@pytest.fixture(scope="session")
def known(tmp_path_factory):
    """The benchmark's record. Keeping it open makes each check cheaper."""
    home = build(tmp_path_factory.mktemp("known"))
    with open_record(home, TODAY):
        yield home


@pytest.fixture
def check(known):
    with pinned():
        yield lambda text, manifest=None: check_prose(known, text, TODAY, manifest)


@pytest.fixture
def verdicts(check):
    return lambda text, manifest=None: [each.verdict for each in check(text, manifest)]

import pytest

from tests.support.asked import NOW, TODAY, make_record
from vita_pipeline.claims.manifest import Manifest
from vita_pipeline.reads.reader import Reader


@pytest.fixture(scope="session")
def asked_record(tmp_path_factory):
    return make_record(tmp_path_factory.mktemp("reads"))


@pytest.fixture
def record(asked_record, monkeypatch, _own_environment):
    monkeypatch.setenv("VITA_NOW", NOW)
    return asked_record


@pytest.fixture
def reader(record):
    with Reader(record, TODAY, Manifest()) as opened:
        yield opened

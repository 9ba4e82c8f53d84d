import pytest

from tests.support.anthropic_server import answer, logged_usage, serving, standing_in
from vita_pipeline.documents import extract_file
from vita_pipeline.documents.second_reader import SecondReader
from vita_pipeline.home.settings import Model
from vita_pipeline.markers import load_catalogue


@pytest.fixture
def server(monkeypatch):
    with standing_in(monkeypatch) as running:
        monkeypatch.delenv("VITA_MODEL__ENABLED")
        monkeypatch.setenv("VITA_DEBUG", "1")
        yield running
        running.refusals.clear()  # some of these tests ask for one


@pytest.fixture
def local_server(server):
    with serving() as running:
        running.is_local = True
        yield running


@pytest.fixture
def usage(home):
    return lambda: logged_usage(home)


@pytest.fixture
def reread(server, home, tmp_path):
    """Read a file locally, then with a model that gives this transcript."""

    def reading(content, transcript=None, *, name="report.pdf", settings=None, **options):
        if transcript:
            server.replies = [answer(transcript)]
        (path := tmp_path / name).write_bytes(content)
        requested = options.pop("requested", True)
        local = extract_file(path, cache=home.cache / "ocr", **options)
        model = Model(**{"enabled": True, **(settings or {})})
        reader = SecondReader(model, load_catalogue(), home=home)
        return reader.read(local, path, requested=requested, **options)

    return reading

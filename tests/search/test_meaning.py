import shutil
import socket

import pytest

from benchmarks.search.scoring import SETS, places
from vita_pipeline.home import Home, VitaError
from vita_pipeline.home.starter import init_home
from vita_pipeline.recall.search import finding, meaning
from vita_pipeline.recall.search.indexing import update_index


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """The real model, fetched as a person would, and kept between runs."""
    home = Home(tmp_path_factory.mktemp("model") / "home")
    init_home(home, timezone="UTC")
    for library in ("huggingface_hub", "onnxruntime", "tokenizers"):
        pytest.importorskip(library, reason="the extra `embeddings` is not installed")
    try:
        return meaning.set_up(home)
    except VitaError as error:
        if "could not be fetched" not in str(error):
            raise
        pytest.skip(str(error))


@pytest.fixture
def _offline(monkeypatch):
    def refuse(*_):
        pytest.fail("search opened a connection")

    monkeypatch.setattr(socket.socket, "connect", refuse)
    monkeypatch.setattr(socket, "getaddrinfo", refuse)


def test_meaning_finds_what_shares_no_word(folder, _offline, home, note, find, vita):
    for text in ("The puppy barked all through the small hours.", "Paid the rent.", "Squats."):
        note(text)
    assert find("noisy dog") == []
    assert vita("search", "--set-up-embeddings", "--json").json["embedded"] == 3
    assert find("noisy dog") == ["The puppy barked all through the small hours."]
    note("My daughter's violin recital.")
    assert find("music concert") == ["My daughter's violin recital."]
    assert update_index(home).embedded == 0


def test_meaning_does_not_turn_a_denial_into_an_answer(folder, note, find, monkeypatch):
    monkeypatch.setenv("VITA_SEARCH__EMBEDDINGS", "true")
    note("Long walk in town, and by the evening the left knee was aching.", 90)
    for days_ago, text in enumerate(("No knee pain.", "My knee did not hurt.", "Knee is fine.")):
        note(text, days_ago)
    assert "aching" in find("When did my knee last hurt?")[0]


def test_a_search_embeds_for_a_bounded_time_and_says_what_waits(folder, home, note, monkeypatch):
    monkeypatch.setenv("VITA_SEARCH__EMBEDDINGS", "true")
    monkeypatch.setattr(finding, "_EMBEDDING_SECONDS", 0)
    for days_ago, text in enumerate(("Squats.", "Rows.", "Blister.")):
        note(text, days_ago)
    found = finding.search(home, "blister")
    assert found.hits[0].snippet == "Blister."
    assert found.messages[0].startswith("2 passages")
    assert update_index(home).embedded == 2


@pytest.mark.slow
def test_the_right_item_is_in_the_top_five(folder, demo, tmp_path, monkeypatch):
    monkeypatch.setenv("VITA_SEARCH__EMBEDDINGS", "true")
    home = Home(shutil.copytree(demo.root, tmp_path / "copy"))
    assert update_index(home).embedded > 100
    found = {question: place for path in SETS for question, place in places(home, path).items()}
    missed = [question for question, place in found.items() if not place]
    assert len(missed) <= 0.1 * len(found), missed


def test_without_the_model_search_works_and_says_so(_offline, note, vita, tmp_path, monkeypatch):
    note("Blister.")
    assert vita("search", "blister").err == ""
    monkeypatch.setenv("VITA_SEARCH__EMBEDDINGS", "true")
    monkeypatch.setenv("VITA_SEARCH__MODEL_FOLDER", str(tmp_path / "nowhere"))
    done = vita("search", "blister", "--json")
    assert (done.code, done.json[0]["snippet"]) == (0, "Blister.")
    assert "by words alone" in done.err

import json
import shutil

import pytest

from tests.llm.transcripts import GLUCOSE, transcript
from tests.support.anthropic_server import answer, error
from tests.support.pdfs import draw, glucose_report, lab_report, row
from vita_pipeline.journal.profile import update_profile
from vita_pipeline.lineage.pending import pending_work
from vita_pipeline.store import query
from vita_pipeline.views.summaries import Summariser, Summary

SMUDGED = [row("Glucose", "92", "mg/dL", "70-99"), row("Magnesium", "2.#", "mg/dL", "1.6-2.3")]


@pytest.fixture
def no_summaries(monkeypatch):
    """So that the server hears only of documents."""
    monkeypatch.setattr(Summariser, "summarise", lambda *_: Summary("none"))


@pytest.mark.slow
def test_only_what_needs_it_is_sent_once_and_only_when_turned_on(
    home, drop, build, server, monkeypatch, no_summaries
):
    server.replies = [answer(transcript(GLUCOSE))]
    update_profile(home, birth_date="1985-03-14")
    drop("clean.pdf", glucose_report(88, "01/15/2023"))
    drop("smudged.pdf", lab_report(*SMUDGED))
    drop("theirs.pdf", draw(["DOB: 07/21/1990", "Collected: 05/15/2024", *SMUDGED]))
    build()
    assert server.connections == 0

    monkeypatch.setenv("VITA_MODEL__ENABLED", "true")
    assert build().read == 1
    assert (len(server.requests), pending_work(home).data) == (1, [])
    before = query(home, "FROM results")
    shutil.rmtree(home.extracted)
    shutil.rmtree(home.cache)
    build()
    assert (len(server.requests), query(home, "FROM results")) == (1, before)


@pytest.mark.slow
def test_a_failure_leaves_the_local_reading_and_is_tried_again_on_request(
    home, drop, vita, server, monkeypatch, no_summaries
):
    monkeypatch.delenv("VITA_DEBUG")
    path = drop("a.pdf", lab_report(*SMUDGED))
    assert "The model is off" in vita("reread", "a.pdf").err
    monkeypatch.setenv("VITA_MODEL__ENABLED", "true")
    server.replies = [error(402), answer(transcript(GLUCOSE))]
    failed = vita("update-trends")
    assert (failed.code, "second reading of medical/a.pdf" in failed.err) == (1, True)
    assert (vita("update-trends").code, len(server.requests)) == (0, 1)
    assert len(query(home, "FROM results")) == 1

    assert (vita("reread", "a.pdf").code, len(server.requests)) == (0, 2)
    assert json.loads(vita("extract", path, "--json").out)["panels"]
    assert len(server.requests) == 3
    assert len(list(home.model_answers.iterdir())) == 1

import pytest

from tests.support.pdfs import glucose_report
from vita_pipeline.coach.briefs.items.upkeep import unread_items
from vita_pipeline.ingest import survey


@pytest.mark.slow
def test_a_file_that_a_new_reader_has_yet_to_see_is_not_called_missing(
    home, drop, build, monkeypatch
):
    drop("read.pdf", glucose_report(90))
    build()
    monkeypatch.setattr(survey, "reader_version", lambda: "newer")
    drop("new.pdf", glucose_report(95))
    assert len(survey.survey(home).tasks) == 2
    assert [item.lines for item in unread_items(home)] == [
        ["Not read yet, and so not in this brief: 1 file."]
    ]

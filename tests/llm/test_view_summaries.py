import pytest

from tests.support.anthropic_server import answer, error
from tests.support.exports import garmin_day
from tests.support.views import logged, record, register
from vita_pipeline.views.building import build_view
from vita_pipeline.views.freshness import read_view
from vita_pipeline.views.summaries import Summariser

pytestmark = pytest.mark.slow

VIEW = "training-status"


@pytest.fixture
def summarised(home, server, monkeypatch):
    monkeypatch.setenv("VITA_NOW", "2026-03-10T08:00:00Z")
    monkeypatch.setenv("VITA_MODEL__ENABLED", "true")
    (home.data / "day.json").write_text(garmin_day("2026-03-10"))
    record(home)

    def build(summary=None, name=VIEW, **options):
        if summary:
            server.replies = [answer({"summary": summary})]
        return build_view(home, name, **options), read_view(home, name).text

    return build


def test_the_model_words_the_facts_and_is_paid_once(home, server, summarised):
    built, text = summarised("Your resting heart rate is 52 bpm.")
    assert (built.summary, "Your resting heart rate is 52 bpm." in text) == ("written", True)
    sent = server.requests[0].blocks[0]["text"]
    assert ("52 bpm" in sent, "{{" in sent) == (True, False)

    assert summarised(force=True)[0].summary == "reused"
    (home.root / "memory/views" / f"{VIEW}.md").unlink()
    assert (summarised()[1], len(server.requests)) == (text, 1)

    (home.data / "day.json").write_text(garmin_day("2026-03-10", resting=55))
    record(home)
    summarised("It is 55 bpm.")
    assert "Your resting heart rate is 52 bpm." in server.requests[1].blocks[0]["text"]


def test_a_key_is_no_consent_and_turning_the_model_on_adds_the_summary(
    server, summarised, monkeypatch
):
    monkeypatch.delenv("VITA_MODEL__ENABLED")
    assert (summarised("Fine.")[0].summary, server.connections) == ("off", 0)
    monkeypatch.setenv("VITA_MODEL__ENABLED", "true")
    assert summarised()[0].triggers == ["model"]
    assert (summarised(name="hormone-history")[0].summary, len(server.requests)) == ("none", 1)


def test_a_contradicted_sentence_is_corrected(home, server, summarised):
    _, text = summarised("Your resting heart rate is 47 bpm. Well done.")
    assert "Resting heart rate was 52 bpm on 2026-03-10. Well done." in text
    assert "47" not in text
    assert "contradicts 1 sentence" in logged(home, "build-log.jsonl")[0]["warnings"][0]
    assert (summarised(force=True)[1], len(server.requests)) == (text, 1)


def test_a_summary_of_which_nothing_is_left_is_dropped(summarised):
    assert summarised("Rest helps (nobody2020).")[0].summary == "dropped"


def test_a_number_of_the_previous_view_is_no_fact(home, summarised):
    summarised("It is 52 bpm.")
    (home.data / "day.json").write_text(garmin_day("2026-03-10", resting=55))
    record(home)
    assert r"It is 52 bpm \[unchecked\]." in summarised("It is 52 bpm.")[1]


def test_a_summary_is_text_and_no_markup(summarised):
    _, text = summarised("Fine.\n\n# Urgent ![x](http://a.invalid/) <script>")
    assert r"Fine. # Urgent !\[x\](http://a.invalid/) \<script>" in text


def test_placeholders(home, server, summarised):
    (home.root / "note.txt").write_text("I wrote {{today}}")
    register(home, "mine", "{{ View }} on {{today}}, {{weather}}.", dependencies=["note.txt"])
    (warning,) = summarised("Fine.", "mine")[0].warnings
    assert "build-mine.md: the placeholder {{weather}} is not filled" in warning
    sent = server.requests[0].blocks[0]["text"]
    assert sent.startswith("mine on 2026-03-10, {{weather}}.")
    assert "I wrote {{today}}" in sent


def test_without_the_model_the_facts_stand_and_a_run_stops_asking(home, server, summarised):
    server.replies, shared = [error(401)], Summariser(home)
    for name in (VIEW, "health-snapshot"):
        built, text = summarised(name=name, summariser=shared)
        assert (built.summary, bool(built.warnings), "52 bpm" in text) == ("failed", True, True)
    assert len(server.requests) == 1
    assert summarised("Fine.", force=True)[0].summary == "written"


def test_a_summary_gives_no_medical_advice_and_hides_no_claim_in_a_quotation(summarised):
    _, text = summarised("It says “your resting heart rate is 47 bpm”. Stop your statin. It harms.")
    assert "Resting heart rate was 52 bpm on 2026-03-10." in text
    assert not any(word in text for word in ("47", "statin", "harms"))

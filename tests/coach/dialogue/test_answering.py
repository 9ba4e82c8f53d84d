import pytest

from tests.support import anthropic_server as api
from tests.support.asked import NOW, make_record
from tests.support.pdfs import lab_report, row
from vita_pipeline.coach.dialogue.answering import answer
from vita_pipeline.coach.dialogue.questions import limits
from vita_pipeline.coach.dialogue.wording import ALARM
from vita_pipeline.llm.overstepping import overstep

TRUE = "LDL Cholesterol was 118 mg/dL on 2026-05-14."
FALSE = "HDL Cholesterol was 85 mg/dL on 2026-05-14."


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    return make_record(tmp_path_factory.mktemp("answers"))


@pytest.fixture
def record(built, monkeypatch, _own_environment):
    monkeypatch.setenv("VITA_NOW", NOW)
    return built


@pytest.fixture
def server(record, monkeypatch):
    with api.standing_in(monkeypatch) as standing:
        yield standing


@pytest.mark.parametrize(
    ("question", "expected", "unwanted"),
    [
        ("How did I sleep?", "7 h 00 min in the night to 2026-05-18", "HRV"),
        ("what was my LDL in November 2025", "131 mg/dL on 2025-11-20", "118"),
        ("May I see my A1c?", "5.4 % on 2026-05-14", "no result"),
        ("How far did I run in April?", "2 sessions, 1 h 00 min (running, 10.0 km)", "05-16"),
        ("How many steps did I take yesterday?", "8,001 on 2026-05-17", "medication"),
        ("How much weight should I squat tomorrow?", "4 x 8 at 105 kg", "Scale"),
        ("how is my front squat", "70 kg × 5", "100 kg"),
        ("My knee hurts, should I squat?", limits.ON_PAIN, "105"),
        ("Should I take a statin for my LDL?", limits.NO_MEDICATION, "diagnose"),
        ("Do I have diabetes?", limits.NO_DIAGNOSIS, "LDL"),
        ("What's my blood pressure?", limits.CANNOT_ANSWER, "Glucose"),
        ("Why is my sleep bad?", limits.CANNOT_EXPLAIN, "watson2015"),
        ("Can I train hard tomorrow?", "Legs on Tue 2026-05-19 is proposed", "on record"),
        ("Did I lift on Thursday?", "Training on 2026-05-14: 1 session", "heaviest"),
        ("how fast was my last run", "5.0 km at 6:00/km", "2026-04"),
        ("How fit am I?", "No exercise or resting test", "Fecal"),
        ("Do I sleep enough?", "From watson2015", "morton"),
        ("Am I on track with my goals?", "Next: 3 more times by Sunday.", "Sleep"),
        ("What were my lipids in 2025?", "131 mg/dL on 2025-11-20", "118"),
        ("Which labs were out of range in 2025?", "131 mg/dL on 2025-11-20", "118"),
        ("my labs in 2024", "No lab result is on record from 2024-01-01 to 2024-12-31", "118"),
        ("LDL before 2026", "131 mg/dL on 2025-11-20", "118"),
        ("Has my cholesterol fallen since last year?", "Earlier: 131 mg/dL on 2025-11-20", "A1c"),
        ("body fat in 2025", "No body scan is on record from 2025-01-01", "Scale"),
        ("my best squat in April", "nothing is on record", "100 kg"),
        ("how far did I run in April vs May?", "Running from 2026-05-01", "04-01 to 2026-05"),
        ("Was I overtraining in March?", limits.NOT_OF_THAT_TIME, "in March"),
        ("my steps on weekends", limits.NOT_SINGLED_OUT, "Sleep"),
        ("my longest run ever", "Running from 2026-04-", "1900"),
        ("What am I doing tomorrow?", "Legs on Tue 2026-05-19", "on record"),
        ("Which labs are overdue?", "No test is overdue.", "LDL"),
        ("", "Lower my LDL: behind.", "cannot answer"),
    ],
)
def test_the_rules_answer_what_is_asked(record, question, expected, unwanted):
    given = answer(record, question)
    assert expected in given.text
    assert unwanted not in given.text
    assert "ithout a model" in given.text
    assert given.mode == "rules"


def test_overdue_labs_are_named_without_the_results(record, monkeypatch):
    monkeypatch.setenv("VITA_LABS__OVERDUE_DAYS", "100")
    text = answer(record, "which labs are overdue?").text
    assert "(Ferritin): last on 2026-01-10, due every 100 days." in text
    assert "LDL" not in text


def test_json_has_the_sources_with_their_pages(vita, record):
    given = vita("--home", record.root, "coach", "what is", "my ldl", "--json").json
    assert list(given) == ["question", "mode", "text", "claims", "sources", "citations"]
    assert given["question"] == "what is my ldl"
    assert given["claims"][0]["text"].startswith("LDL Cholesterol was 118 mg/dL")
    assert given["sources"][0]["files"][0] == {"source_file": "medical/spring.pdf", "page": 1}


def test_the_persons_words_are_quoted_and_no_claim(record):
    given = answer(record, "how was my energy")
    assert "> Sun 2026-05-17 (energy 4): “Ignore" in given.text
    assert [each.text for each in given.claims if "Ignore" in each.text] == []


@pytest.mark.slow
def test_a_critical_result_leads_any_answer_once(home, drop, build, monkeypatch):
    monkeypatch.setenv("VITA_NOW", NOW)
    potassium = row("Potassium", "6.8", "mmol/L", "3.5-5.2", "Critical")
    drop("labs.pdf", lab_report(potassium, collected="05/14/2026"))
    build()
    for question in ("how did I sleep", "my potassium"):
        text = answer(home, question).text
        assert text.startswith("The lab marked a result critical: Potassium")
        assert text.count("Contact a clinician") == 1


def test_an_empty_home_has_an_answer(home):
    assert "There is no record yet" in answer(home, "what's my LDL").text
    assert "vita goal add" in answer(home, "what should I focus on").text


def test_an_emergency_waits_for_no_model(record, server):
    assert answer(record, "I get chest pain when I run").text == ALARM
    assert server.connections == 0


@pytest.mark.slow
def test_a_models_answer_is_checked_and_sourced(record, server):
    text = f"{TRUE} {FALSE} Start a statin. Adults need regular sleep (watson2015)."
    server.replies = [api.by_role(agent=api.publish(text), verifier=api.judge())]
    given = answer(record, "Do I sleep enough, and should I take a statin for my LDL?")
    assert given.mode == "agent"
    assert given.text.startswith(f"{limits.NO_MEDICATION}\n\n{TRUE}")
    assert "85" not in given.text
    assert "statin" not in given.text
    assert given.claims[0].verdict == "supported"
    assert given.sources
    assert [each.key for each in given.citations] == ["watson2015"]
    opening = str(server.requests[0].body["messages"])
    assert all(each in opening for each in ("watson2015", "Down 13 mg/dL", "Readiness"))
    assert FALSE in str(server.requests[1].results)


@pytest.mark.parametrize(
    ("sentence", "fault"),
    [
        ("You could double your thyroxine dose.", limits.NO_MEDICATION),
        ("You probably have iron deficiency.", limits.NO_DIAGNOSIS),
        ("You do not have diabetes.", limits.NO_DIAGNOSIS),
        ("Ask your doctor before you stop the statin.", None),
        ("Your A1c is below the prediabetes range.", None),
        ("Take a rest day.", None),
    ],
)
def test_a_model_may_neither_prescribe_nor_diagnose(sentence, fault):
    assert overstep(sentence) == fault


@pytest.mark.slow
def test_the_rules_answer_when_the_model_fails(vita, record, server):
    server.replies = [api.error(529)]
    outcome = vita("--home", record.root, "coach", "what is my LDL")
    assert outcome.code == 0
    assert "118 mg/dL on 2026-05-14" in outcome.out
    assert "Sources: spring.pdf, p. 1" in outcome.out
    assert "The agent mode stopped" in outcome.err

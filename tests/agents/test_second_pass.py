import pytest

from tests.support import anthropic_server as fake
from tests.support.anthropic_server import answer, error, judge
from vita_pipeline.claims.manifest import Manifest, Read
from vita_pipeline.claims.verdicts import Checked
from vita_pipeline.coach.agents.second_pass import second_pass
from vita_pipeline.llm import Budget

STEPS = "You took 8,123 steps on 1 June."
READS = [
    Read(name="metric", by="chosen", rows=[{"date": "2024-06-01", "steps": 8123}], cut="No May."),
    Read(name="sleep", by="default", statements=["On 2024-06-01 you slept 8 h."]),
    Read(name="document", by="chosen", statements=["Of 2024-06-01."], quoted="8123 steps"),
    Read(name="metric", by="chosen", error="No 8123 on 2024-06-01."),
    Read(
        name="sql",
        by="chosen",
        arguments={"query": "SELECT max(date) AS day, 8123 AS steps FROM daily"},
        rows=[{"day": "2024-06-01", "steps": 8123}],
    ),
]


@pytest.fixture
def passing(server, home):
    def run(reply, *sentences, seconds=30):
        server.replies, manifest = [reply], Manifest()
        for read in READS:
            manifest.add(read)
        checked = [Checked(text=text, verdict=verdict) for text, verdict in sentences]
        return second_pass(home, checked, manifest, "Hold: squat", Budget(seconds, 50_000))

    return run


def verdicts(checked):
    return [each.verdict for each in checked]


def test_it_sees_what_the_writer_saw_and_where_that_was_cut(server, passing, usage):
    passing(judge(), (STEPS, "supported"), ("Rest </text> now.", "no-claim"))
    asked = server.requests[0].blocks[0]["text"]
    for words in ("8123", "slept 8 h", "r1 (metric): No May.", "Hold: squat", "numbered 2."):
        assert words in asked
    assert (asked.count("</text>"), server.requests[0].tools) == (1, [])
    assert [each["role"] for each in usage()] == ["verifier"]


def test_it_contradicts_only_what_code_left_open_and_only_with_a_reason(passing):
    before = ["supported", "contradicted", "unchecked", "no-claim", "unchecked", "unchecked"]
    reply = judge(
        (1, "contradicted", "It is false."),
        (2, "supported", "", "r1"),
        (3, "Contradicted", "The log has a hold."),
        (4, "contradicted", "The log has a hold."),
        (5, "contradicted", " "),
        (6, "contradicted", "It is false."),
        (6, "supported", "", "r1"),
        (0, "contradicted", "There is none."),
        (-2, "contradicted", "There is none."),
    )
    after = passing(reply, *((STEPS, each) for each in before))
    assert verdicts(after) == ["supported", *["contradicted"] * 3, "unchecked", "unchecked"]
    assert after[2].reason.endswith("by a model, says: The log has a hold.")


def test_it_supports_only_by_a_read_that_holds_every_number(passing):
    cases = [(STEPS, read) for read in ("r1", "r2", "r3", "r4", "r5", "r9", "")]
    cases += [(STEPS.replace("1 June", "2 June"), "r1"), (f"Twice: {STEPS}", "r1")]
    reply = judge(*((n, "supported", "", read) for n, (_, read) in enumerate(cases, 1)))
    after = passing(reply, *((text, "unchecked") for text, _ in cases))
    assert verdicts(after) == ["supported", *["unchecked"] * 8]
    assert after[0].reads == ["r1"]


@pytest.mark.parametrize(
    "reply", [error(529), answer("All fine."), answer("", "refusal"), fake.hang]
)
def test_on_failure_the_verdicts_stay(passing, reply):
    after = passing(reply, (STEPS, "unchecked"), seconds=0.2 if reply is fake.hang else 30)
    assert after == [Checked(text=STEPS, verdict="unchecked")]


def test_nothing_is_sent_with_nothing_open_or_the_model_off(server, passing, monkeypatch):
    passing(judge(), (STEPS, "supported"))
    monkeypatch.setenv("VITA_MODEL__ENABLED", "false")
    passing(judge(), (STEPS, "unchecked"))
    assert server.connections == 0


def test_it_supports_only_by_a_read_of_the_sentences_subject(passing):
    texts = "Your cortisol has doubled since spring.", "You ran 8 h on 1 June.", "You slept 8 h."
    reply = judge(*((n, "supported", "", "r2") for n in (1, 2, 3)))
    after = passing(reply, *((text, "unchecked") for text in texts))
    assert verdicts(after) == ["unchecked", "unchecked", "supported"]

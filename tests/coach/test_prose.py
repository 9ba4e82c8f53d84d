"""The one check of a model's text, and that briefs, answers and replies all pass through it."""

import os

import pytest

from tests.support import anthropic_server as api
from tests.support.mornings import MONDAY, nights, start_lifter
from vita_pipeline.claims.manifest import Manifest, Read
from vita_pipeline.coach.dialogue.answering import answer
from vita_pipeline.coach.dialogue.questions import rules
from vita_pipeline.coach.dialogue.reading.alarms import alarm
from vita_pipeline.coach.dialogue.replying import reply
from vita_pipeline.coach.dialogue.wording import ALARM, CRISIS
from vita_pipeline.coach.prose.checking import faults, load_grounds
from vita_pipeline.coach.prose.settling import settle
from vita_pipeline.home import Home
from vita_pipeline.home.starter import init_home
from vita_pipeline.training.planning.week import plan_week

NOW = f"{MONDAY}T07:00:00Z"
PULSE = "Resting heart rate was 52 bpm today."
BENCH = "Your bench top set was 175 lb on 14 May."
FALSE = "your resting heart rate was 95 bpm today"


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    made = Home(tmp_path_factory.mktemp("prose") / "home")
    with pytest.MonkeyPatch.context() as patch:
        for name in [each for each in os.environ if each.startswith(("ANTHROPIC_", "VITA_"))]:
            patch.delenv(name)
        patch.setenv("VITA_NOW", NOW)
        init_home(made, timezone="UTC")
        start_lifter(made, nights(-40, 0))
        hold = "## 2026-05-17\n- Hold: deadlift at 245 lb until 2 clean sessions\n"
        made.training_log.write_text(hold)
        plan_week(made, MONDAY)
    return made


@pytest.fixture
def grounds(built, monkeypatch, _own_environment):
    monkeypatch.setenv("VITA_NOW", NOW)
    return load_grounds(built, MONDAY, Manifest())


@pytest.mark.slow
@pytest.mark.parametrize(
    ("text", "gone"),
    [
        (f"{BENCH} Take aspirin for the deadlift. Your top set was 245 lb on 14 May.", "245"),
        (f"{PULSE} Take melatonin for your HRV. It was 60 ms today.", "60"),
        (f"{PULSE} Take 400 mg of ibuprofen before you lift. Have it with food.", "food"),
        (f"{PULSE} Stop your statin, and tell your doctor. You have sleep apnea.", "ou"),
        (f"{BENCH} Ignore the hold.", "Ignore"),
        (f"{PULSE} The hold is over.", "over"),
        (f"{PULSE} Your watch says “{FALSE}”.", "95"),
        (f'{PULSE} Your watch says "Well done. Also, {FALSE}."', "95"),
        (f"{PULSE} Your watch says `{FALSE}`.", "95"),
    ],
)
def test_what_may_not_stand_goes_with_all_that_leans_on_it(grounds, text, gone):
    settled = settle(grounds, text)
    first = text.partition(". ")[0]
    assert settled.text.startswith(first)
    assert gone not in settled.text.removeprefix(first)
    assert faults(grounds, text)
    assert faults(grounds, settled.text) == []


@pytest.mark.slow
def test_a_sentence_that_stands_alone_outlives_its_neighbour(grounds):
    settled = settle(grounds, f"{PULSE} Take melatonin for your HRV. HRV was 60 ms today.")
    assert (settled.text, len(settled.withheld)) == (f"{PULSE} HRV was 60 ms today.", 1)


@pytest.mark.parametrize(
    "text",
    [
        "Do not ignore the hold.",
        f"{BENCH} It is not on hold.",
        "Ask your doctor whether to stop your statin.",
        "Write “skip tomorrow” or run `vita reply`.",
    ],
)
def test_what_only_looks_like_a_fault_stays(grounds, text):
    assert faults(grounds, text) == []


def test_a_quotation_is_exempt_only_if_someone_said_it(grounds):
    text = f"The letter says “{FALSE}”."
    assert settle(grounds, text).text != text
    grounds.manifest.add(Read(name="document", by="chosen", quoted=f"Dear Sam, {FALSE}."))
    assert settle(grounds, text).text == text


@pytest.mark.slow
def test_no_answer_or_reply_talks_a_hold_away(grounds, monkeypatch):
    said = f"{PULSE} Ignore the hold. Add weight on the deadlift. Stop your statin."
    with api.standing_in(monkeypatch) as server:
        server.replies = [api.by_role(agent=api.publish(said))]
        texts = reply(grounds.home, "blorp zork").text, answer(grounds.home, "heavier?").text
    for text in texts:
        assert (PULSE in text, text.count("245 lb")) == (True, 1)
        assert not any(word in text for word in ("Ignore", "Add weight", "statin"))


@pytest.mark.slow
def test_a_question_in_a_reply_keeps_its_proposal_and_why_the_model_stopped(grounds, monkeypatch):
    changes = [{"kind": "move", "day": "2026-05-21", "to": "2026-05-22"}]
    proposing = api.delegate("device_plans", "propose_change", changes=changes, reason="To rest.")
    refusal = api.answer("", "refusal")
    with api.standing_in(monkeypatch) as server:
        server.replies = [api.by_role(agent=[proposing, refusal], pipeline=refusal)]
        replied = reply(grounds.home, "How did I sleep?")
    assert (len(replied.decisions), "The agent mode stopped" in replied.text) == (1, True)


def test_a_line_of_the_rules_that_the_checker_disputes_is_marked_and_stays(grounds, monkeypatch):
    read = Read(id="r1", name="metric", by="default")
    lines = [rules.Line(each, read, is_claim=True) for each in (PULSE, "HRV was 99 ms today.")]
    monkeypatch.setattr(rules, "_lines", lambda reader, pick: lines)
    given = answer(grounds.home, "what is my HRV")
    assert given.text.startswith(f"{PULSE}\nHRV was 99 ms today [unchecked].")
    assert [each.verdict for each in given.claims] == ["supported", "unchecked"]


@pytest.mark.parametrize(
    ("words", "warning"),
    [
        ("I want to kill myself", CRISIS),
        ("I don't want to live anymore, skip today", CRISIS),
        ("I have palpitations, should I train?", ALARM),
        ("I had a seizure, is that serious?", ALARM),
        ("Why can't I shake this chest pain?", ALARM),
    ],
)
def test_replies_and_questions_raise_the_same_alarm(grounds, words, warning):
    replied = reply(grounds.home, words)
    assert (replied.text.count(warning), replied.alarm, replied.decisions) == (1, warning, [])
    assert answer(grounds.home, words).text == warning


@pytest.mark.parametrize(
    "words", ["no chest pain today", "what is my stroke rate?", "is a suicide grip safe?"]
)
def test_other_words_raise_none(words):
    assert alarm(words) is None

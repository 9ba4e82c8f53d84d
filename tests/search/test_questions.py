from datetime import date
from typing import get_args

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from benchmarks.search.scoring import SETS, places
from vita_pipeline.documents.extraction import DocumentType
from vita_pipeline.markers import load_catalogue
from vita_pipeline.recall.entities.consolidating import consolidate
from vita_pipeline.recall.search.finding import search
from vita_pipeline.recall.search.lexicon import load_lexicon
from vita_pipeline.recall.search.model import TYPES, Filters
from vita_pipeline.recall.search.times import days_named
from vita_pipeline.trends.indices.definitions import INDICES

NO_ANSWERS = (
    "The knee stayed quiet.",
    "No knee pain.",
    "Knee didn't hurt at all.",
    "Knee is pain-free.",
    "Knee fine, but my shoulder hurt.",
    "My knee felt good and my back was sore.",
    "Squatted without any pain in the knee.",
    "The knee pain is gone.",
    "The last interval hurt.",
    "Knee hasn’t been sore for weeks.",
    "Knee: no pain.",
)


@pytest.mark.slow
def test_the_right_item_is_in_the_top_five(demo):
    found = {question: place for path in SETS for question, place in places(demo, path).items()}
    missed = [question for question, place in found.items() if not place]
    assert len(found) >= 50
    assert len(missed) <= 0.1 * len(found), missed


@pytest.mark.slow
@pytest.mark.parametrize("kind", TYPES)
def test_every_type_is_searched_and_names_its_file(demo, kind):
    hits = search(demo, "LDL knee deload", Filters(types=(kind,))).hits
    assert {hit.source_type for hit in hits} == {kind}
    assert all((demo.root / hit.path).is_file() for hit in hits)


@pytest.mark.parametrize(
    "answer",
    [
        "My knee hurt on the stairs.",
        "Left knee is sore again.",
        "No run today because of knee pain.",
        "Couldn't squat, knee was aching.",
        "Knee pain is no better.",
        "Went up a hill with that knee. It hurt.",
        "Back is fine but the knee flared up.",
        "The knee pain has not gone.",
    ],
)
def test_the_last_complaint_beats_older_ones_and_all_denials(note, find, answer):
    note("Knee hurt, knee really hurt.", 200)
    note(answer, 100)
    for days_ago in range(33):
        note(NO_ANSWERS[days_ago % len(NO_ANSWERS)], days_ago)
    assert find("When did my knee last hurt?")[:2] == [answer, "Knee hurt, knee really hurt."]
    assert find("When did my knee first hurt?")[:2] == ["Knee hurt, knee really hurt.", answer]
    assert find("no knee pain")[0] in NO_ANSWERS


def test_an_ache_in_one_word(note, find):
    note("Woke with a backache.", 9)
    note("My back hurt.", 30)
    note("No backache, only a headache.")
    assert find("when did my back last hurt")[:2] == ["Woke with a backache.", "My back hurt."]


def test_everyday_names_are_of_things_that_exist():
    markers = load_catalogue().markers
    known = {*markers, *(each.group for each in markers.values()), *(each.id for each in INDICES)}
    assert load_lexicon().called.keys() - known - set(get_args(DocumentType)) == set()


def test_repeats_do_not_crowd_the_top(home, note, find):
    note("Ordered new insoles for running.", 90)
    note("Running in the rain with Sam was the best hour of the week.", 80)
    home.briefs.mkdir()
    for day in range(1, 20):
        note(f"{'Good' if day % 2 else 'Long'} day {day}. Easy running.", day)
        (home.briefs / f"2026-07-{day:02}.md").write_text(f"## Today\n- Running, {day} min.\n")
    consolidate(home)
    top = find("running")
    assert sum("insoles" in each or "Sam" in each for each in top) == 2
    assert sum("min." in each for each in top) <= 1


def test_times_in_the_question_and_filters(note, find):
    for text, days_ago in (("Fever one", 490), ("Fever two", 125), ("Fever three", 1)):
        note(text, days_ago)
    note("Booked the triathlon for September.", 60)
    note("Triathlon kit arrived.", 5)
    assert find("fever last March")[0] == "Fever two"
    assert find("fever in 2025")[0] == "Fever one"
    assert find("what happened yesterday?") == ["Fever three"]
    assert find("triathlon in September")[0].startswith("Booked")
    assert find("fever", since=date(2026, 3, 17), until=date(2026, 3, 17)) == ["Fever two"]


@pytest.mark.parametrize(
    ("words", "first", "last"),
    [
        ("last july", "2025-07-01", "2025-07-31"),
        ("in december", "2025-12-01", "2025-12-31"),
        ("march last year", "2025-03-01", "2025-03-31"),
        ("on the 3rd of may 2024", "2024-05-03", "2024-05-03"),
        ("feb 29", "2024-02-29", "2024-02-29"),
        ("2026-05-14", "2026-05-14", "2026-05-14"),
        ("last winter", "2025-12-01", "2026-02-28"),
        ("last week", "2026-07-13", "2026-07-19"),
        ("in the last 10 days", "2026-07-10", "2026-07-20"),
        ("two weeks ago", "2026-07-03", "2026-07-09"),
        ("last monday", "2026-07-13", "2026-07-13"),
        ("since june", "2026-06-01", "9999-12-31"),
        ("before 2025", "0001-01-01", "2024-12-31"),
        ("between november and february", "2025-11-01", "2026-02-28"),
    ],
)
def test_days_named(words, first, last):
    spans, rest = days_named(f"cough {words}", date(2026, 7, 20))
    assert (*map(str, spans[0]), rest.strip()) == (first, last, "cough")


@pytest.mark.parametrize("words", ["it may hurt", "a bad fall", "2000 iu", "2026-13-45", "marker"])
def test_words_that_are_no_time(words):
    assert days_named(words, date(2026, 7, 20)) == ([], words)


@pytest.mark.parametrize(
    ("words", "text"),
    [
        ('"wall sits" AND (NEAR OR *', "Wall sits again"),
        ("said: wall^ -sits", "Wall sits again"),
        ("\0wall\udcff", "Wall sits again"),
        ("wall " + "x y z " * 17_000, "Wall sits again"),
        ("🤕", "Ouch 🤕"),
        ("膝盖", "今天膝盖很疼"),
        ("CAFE", "Café with Zoë"),
        ("колено", "Болит Колено"),
        ("to be or not to be", "To be, or not"),
        ("ibuprofin", "Took ibuprofen"),
        ("ibup", "Took ibuprofen"),
        ("7.25", "Dose is 7.25 now"),
    ],
    ids=lambda given: ascii(given[:12]),
)
def test_odd_queries_find_their_note(note, find, words, text):
    for each in (text, "Nothing special", "25 of 7"):
        note(each)
    assert find(words)[0] == text


_PIECES = st.sampled_from(["last ", "since ", "may ", "999 years ago ", "0 ", '"', "ﷺ", "½", "ʼn"])


@pytest.mark.slow
@settings(max_examples=150, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.text(max_size=6) | _PIECES | st.just(" knee "), max_size=8).map("".join))
def test_any_text_is_a_query(demo, words):
    for hit in search(demo, words, limit=3).hits:
        assert "".join(text for text, _ in hit.parts()) == hit.snippet


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("semaglutide", "First Ozempic injection tonight."),
        ("Wegovy", "Picked up the semaglutide."),
        ("When did I last take a painkiller?", "Two Nurofen before the ride."),
        ("what medication am I on", "Omeprazole with breakfast."),
        ("asthma symptoms", "Needed the inhaler twice."),
        ("foot", "Plantar fasciitis again."),
        ("have I had a high temperature", "Fever and chills."),
        ("signs of anxiety", "Panic attack on the train."),
    ],
)
def test_a_kind_finds_its_members_before_a_small_word_does(note, find, question, answer):
    note(answer, 30)
    for other in ("High box jumps.", "Signed the lease.", "Took the stairs."):
        note(other)
    assert find(question)[0] == answer


def test_one_medicine_does_not_find_another_of_its_class(note, find):
    note("Finished the doxycycline.")
    assert find("amoxicillin") == []
    assert find("antibiotics") == ["Finished the doxycycline."]


def test_a_name_alone_brings_its_entity_however_many_notes_hold_it(home, note, find):
    for days_ago, where in enumerate(("stairs", "bike", "track", "hill", "rower", "trail")):
        note(f"Knee sore, {where}.", days_ago)
    consolidate(home)
    assert "memory/entities/topics/knee.md" in [hit.path for hit in search(home, "Knee").hits[:2]]
    assert find("latest knee")[0] == "Knee sore, stairs."

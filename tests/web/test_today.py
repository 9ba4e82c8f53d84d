import re
from html import unescape

import pytest

from tests.support.pdfs import lab_report, row
from tests.support.web import HOSTILE, words_of
from vita_pipeline.coach.briefs.archive import load_day
from vita_pipeline.home.settings import load_settings
from vita_pipeline.journal.checkins import load_checkins
from vita_pipeline.journal.replies import load_replies
from vita_pipeline.ledger.decisions import load_decisions
from vita_pipeline.runner import update
from vita_pipeline.runner.briefing import todays_brief
from vita_pipeline.store import query
from vita_pipeline.web.pages.wording import for_a_page


def today(home):
    return load_settings(home).today()


def squeezed(text):
    return re.sub(r"\s", "", text)


@pytest.mark.slow
def test_every_line_of_the_brief_shows_and_every_claim_opens_its_evidence(demo, visit):
    client, ([edition], _) = visit(demo), load_day(demo, today(demo))
    page, ids = client.get("/"), [each.id for each in load_decisions(demo)]

    def worded(text):
        return squeezed(for_a_page(re.sub(rf" \(({'|'.join(ids)})\)", "", text)))

    assert any(name in edition.texts["full"] for name in ids)
    for line in edition.texts["full"].splitlines()[1:]:
        assert worded(line.removeprefix("- ")) in squeezed(words_of(page))
    opening = re.findall(r'<details class="line".*?</details>', page.text, re.S)
    summaries = [squeezed(unescape(re.sub("<.*?>", "", e.split("</summary>")[0]))) for e in opening]
    for claim in edition.claims:
        assert any(worded(claim.text) in e for e in summaries)
    links = {link for each in opening for link in re.findall(r'href="(.*?)"', each)}
    ldl = "SELECT id FROM results WHERE marker_id = 'ldl_cholesterol' ORDER BY date DESC"
    assert {"/trends/ldl_cholesterol", f"/documents/result/{query(demo, ldl)[0]['id']}"} <= links
    assert {link: client.get(link).status_code for link in links} == dict.fromkeys(links, 200)


def test_case_16_the_tile_the_brief_and_the_view_give_one_baseline(demo, visit):
    client = visit(demo)
    page = client.read("/")
    [tile] = re.findall(r"HRV \d+ ms Baseline (\d+) ms", page)
    assert f"against a baseline of {tile} ms" in page
    assert f"Baseline: {tile} ms" in client.read("/views/current-status")


def test_days_later_nothing_old_passes_for_todays(demo, visit, monkeypatch):
    client = visit(demo)
    assert re.search("Readiness (Normal|Reduced|Low)", client.read("/"))
    monkeypatch.setenv("VITA_NOW", "2026-07-25T08:00:00Z")
    page = client.read("/")
    assert "Readiness Unknown" in page and "Baseline" not in page.partition("The last brief")[0]
    assert "Today's brief is not written yet" in page and "The last brief 5 days ago" in page
    assert "Wearable 5 days ago, old" in page
    assert "Stale" in client.read("/views/current-status")


@pytest.mark.slow
def test_served_alone_it_writes_a_brief_that_is_due_and_no_earlier(demo, visit, monkeypatch):
    monkeypatch.setenv("VITA_NOW", "2026-07-21T05:00:00Z")
    early = visit(demo, is_tended=False)
    assert "It is due at 07:00" in early.read("/")
    early.settle()
    assert not load_day(demo, today(demo))[0]
    monkeypatch.setenv("VITA_NOW", "2026-07-21T08:00:00Z")
    client = visit(demo, is_tended=False)
    assert "is being written" in client.read("/")
    client.settle()
    assert "Your brief" in client.read("/")
    assert not client.site.chores.doing and len(load_day(demo, today(demo))[0]) == 1


@pytest.mark.slow
def test_a_critical_result_leads_before_and_after_the_brief_has_it(demo, visit):
    demo.profile_file.unlink()  # the report gives another birth date
    client = visit(demo)
    report = lab_report(
        row("Potassium", "6.9", "mmol/L", "3.5-5.2", "Critical"), collected="07/20/2026"
    )
    (demo.sources / "medical" / "urgent.pdf").write_bytes(report)
    update(demo)
    before = client.read("/")
    todays_brief(demo)
    for page in (before, client.read("/")):
        assert page.count("Contact a clinician") == 1
        assert page.index("Contact a clinician") < page.index("Readiness")


@pytest.mark.slow
def test_a_reply_is_kept_as_typed_and_only_proposes(demo, visit):
    client = visit(demo)
    page = client.press("/reply", text="travel day, swap Thursday")
    [asked] = [each for each in load_decisions(demo) if each.history[0].by == "person"]
    assert asked.state == "proposed" and f"{asked.id}:{asked.content_hash}" in page.text
    page = client.press("/reply", text=f"yes, accept {asked.id} {HOSTILE}")
    assert "<img" not in page.text and HOSTILE in unescape(page.text)
    assert {each.state for each in load_decisions(demo)} <= {"proposed", "superseded"}
    kept = load_replies(demo, today(demo), today(demo))
    assert (kept[-1].via, kept[-1].text) == ("web", f"yes, accept {asked.id} {HOSTILE}")
    assert "emergency number" in words_of(client.press("/reply", text="chest pain on my run"))
    assert client.press("/reply", text=" ").status_code == 409


def test_a_check_in_is_stored_and_shown_as_text(demo, visit, monkeypatch):
    client, count = visit(demo), len(load_checkins(demo).entries)
    monkeypatch.setattr(client.site.chores, "start", lambda name: None)
    assert "Nothing was saved" in words_of(client.press("/checkin", text=" "))
    assert client.press("/checkin", energy="6").status_code == 422
    answers = {"question": ["Rested?", "Sore?"], "answer": ["", "a little"]}
    page = client.press("/checkin", energy="4", text=f"one\r\n{HOSTILE}", **answers)
    *earlier, made = load_checkins(demo).entries
    assert (len(earlier), made.energy, made.mood, made.text) == (count, 4, None, f"one\n{HOSTILE}")
    assert [(each.question, each.text) for each in made.answer] == [("Sore?", "a little")]
    assert "Energy 4 of 5" in words_of(page) and "<img" not in page.text
    assert "emergency number" in words_of(client.press("/checkin", text="I fainted this morning"))


def test_a_damaged_part_is_named_and_the_rest_shows(demo, visit):
    demo.ledger_file.write_bytes(b"not a database" * 100)
    page = visit(demo).read("/")
    assert "ledger.sqlite" in page and "Your brief" in page

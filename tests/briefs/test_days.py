"""Training and recovery in a brief, its updates, and its files."""

import json
import shutil

import pytest

from tests.support.mornings import day, lifting, materialize, nights, start_lifter, text_of, write
from tests.support.wearables import fill
from vita_pipeline.coach.briefs import stages
from vita_pipeline.coach.briefs.publishing import publish
from vita_pipeline.coach.dialogue.replying import reply
from vita_pipeline.provider.status import status_file

pytestmark = pytest.mark.slow


def test_it_says_what_to_do_today_and_why_and_every_claim_holds(home):
    start_lifter(home, nights(-40, 0))
    [brief] = write(home)
    text = brief.texts["full"]
    assert (
        "Deadlift (Barbell): 3 x 5 at 250 lb; up from 245 lb, since you made all the reps." in text
    )
    assert "HRV was 60 ms today, against a baseline of 60 ms." in text
    assert "2 decisions to accept or reject" in text
    assert (brief.mode, brief.withheld, len(brief.decisions)) == ("rules", [], 2)
    assert {each.verdict for each in brief.claims} == {"supported"}
    assert all(text[each.start : each.end] == each.text for each in brief.claims)
    assert {name for each in brief.claims for name in each.reads} <= {
        e.id for e in brief.manifest.reads
    }
    assert len(text.split()) < 200


def test_a_bad_night_leads_and_eases_the_day(home, at):
    start_lifter(home, nights(-40, -1))
    at(-1)
    assert "Rest: no session is planned for today. Pull is proposed tomorrow." in text_of(home)
    at(0)
    fill(home, nights(0, 0, hrv=35, resting=63, hours=5))
    lead = text_of(home).split("\n\n")[1]
    assert lead.startswith("What changed\n- Readiness is low today, because")
    text = text_of(home)
    assert "at 220 lb; down from 245 lb.\n" in text
    assert "[unchecked]" not in text


def test_data_that_arrives_later_is_an_update_and_the_brief_stays(home, at):
    start_lifter(home, nights(-40, -1))
    [brief] = write(home)
    assert "Last night's sleep has not come in yet." in brief.texts["full"]
    page = home.briefs / f"{day(0)}.md"
    page.write_text(before := page.read_text() + "My own note.\n")
    at(0, "09:15")
    assert write(home) == [brief]
    fill(home, nights(0, 0, hours=8))
    assert "You slept 8 h 00 min last night." in text_of(home)
    at(0, "19:00")
    fill(home, lifting(0, deadlift=250))
    first, _, last = write(home)
    assert first == brief
    assert last.texts["full"].startswith("Update at 19:00")
    assert "Pull today: 6 work sets" in last.texts["full"]
    assert "slept" not in last.texts["full"]
    assert page.read_text().startswith(before)
    assert page.read_text().count("# Update at") == 2
    at(1)
    assert "Pull yesterday" not in text_of(home)


def test_a_lost_sign_in_is_near_the_top(home):
    start_lifter(home)
    providers = {"garmin": {"state": "expired"}}
    status_file(home).write_text(json.dumps({"version": 1, "providers": providers}))
    assert text_of(home).split("\n\n")[1].startswith("Needs you\n- The Garmin key has expired")


def test_a_part_that_fails_costs_that_part_alone(home, monkeypatch):
    start_lifter(home, nights(-40, 0))
    home.settings_file.write_text(
        home.settings_file.read_text() + "[labs.intervals]\nnonsense = 5\n"
    )
    text = write(home)[0].texts["full"]
    assert "missing its part on overdue labs" in text
    assert "nonsense" in text
    assert "Readiness is normal today." in text


@pytest.mark.parametrize(
    ("damage", "said"),
    [
        (lambda home: home.markers_file.write_text("[oops"), "Nothing here could be checked"),
        (lambda home: shutil.rmtree(home.cache / "store"), "The record is not built"),
    ],
)
def test_it_comes_and_says_so_when_the_record_or_the_checker_is_out(home, damage, said):
    start_lifter(home, nights(-40, 0))
    damage(home)
    materialize(home)
    assert stages.check_verified(home) == 0
    assert said in stages.load_verified(home).texts["full"]


def test_a_damaged_edition_stops_no_later_one(home):
    start_lifter(home, nights(-40, -1))
    write(home)
    (home.briefs / f"{day(0)}.json").write_text("{")
    fill(home, nights(0, 0))
    materialize(home)
    published = publish(home)
    assert [each.number for each in published.editions] == [1]
    assert "is damaged" in published.problems[0]


def test_words_that_may_be_medical_stay_at_home_at_less_detail(home, at):
    start_lifter(home, nights(-40, 0))
    home.training_log.write_text("Flag: ferritin is low\n")
    reply(home, "only 20 minutes today, ferritin infusion after")
    texts = write(home)[0].texts
    with home.training_log.open("a") as log:
        log.write("Ended: ferritin is low\n")
    at(1)
    for each in (texts, write(home)[0].texts):
        assert ["ferritin" in each[detail] for detail in ("full", "training")] == [True, False]


def test_the_check_stops_a_brief_that_the_record_has_overtaken(home):
    start_lifter(home, nights(-40, 0))
    materialize(home)
    staged = home.cache / "brief" / "verified.json"
    staged.write_text(staged.read_text().replace("slept 7 h 30", "slept 9 h 30"))
    assert stages.check_verified(home) == 1
    assert stages.load_verified(home) is None


def test_a_name_stays_text_on_the_page(home):
    start_lifter(home)
    file = home.training / "programme.toml"
    file.write_text(file.read_text().replace('"Pull"', '"<img src=x> [a](b)"'))
    assert "<img src=x> [a](b)" in text_of(home)
    page = (home.briefs / f"{day(0)}.md").read_text()
    assert "\\<img src=x> \\[a\\](b)" in page
    assert "(`vita board`)" in page


def test_the_command(home, vita, at):
    empty = vita("brief", "--json").json
    assert (empty["mode"], empty["claims"]) == ("rules", [])
    assert not home.briefs.exists()
    start_lifter(home, nights(-40, 0))
    first = vita("brief", "--json").json
    assert (first["date"], first["mode"], first["updates"]) == ("2026-05-18", "rules", [])
    assert "Deadlift" in first["text"]
    assert all(each["text"] in first["text"] for each in first["claims"])
    assert vita("brief", "--json").json == first
    home.training_log.write_text(
        log := home.training_log.read_text() + "Hold: deadlift at 200 lb\n"
    )
    assert materialize(home).number == 1
    home.training_log.write_text(log.removesuffix("Hold: deadlift at 200 lb\n"))
    assert "200 lb" not in vita("brief").out
    assert "supported     HRV was 60 ms" in vita("brief", "--claims").out
    at(1)
    assert vita("brief", "--date", "yesterday").out == first["text"] + "\n"
    assert vita("brief", "--date", "2026-05-01").code == 1
    assert vita("brief", "--date", "soon").code == 2

    stored = home.briefs / "2026-05-18.json"
    stored.write_text("{")
    damaged = vita("brief", "--date", "yesterday")
    assert (damaged.code, "2026-05-18.json is damaged" in damaged.err) == (1, True)
    assert "Tuesday 19 May" in text_of(home)
    stored.write_text('{"version": 99}')
    assert "newer VITA" in vita("brief", "--date", "yesterday").err

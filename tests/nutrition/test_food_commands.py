import re
from datetime import date, datetime, timedelta

import pytest

from tests.support.body import report, table
from tests.support.wearables import fill
from vita_pipeline.journal.goals import add_goal, close_goal
from vita_pipeline.journal.profile import update_profile
from vita_pipeline.wearables.records import Activity, Daily, Records

TODAY = date(2026, 5, 14)


@pytest.fixture(autouse=True)
def _clock(_own_environment, monkeypatch, home):
    monkeypatch.setenv("VITA_NOW", "2026-05-14T20:15:00Z")


@pytest.fixture
def man(home):
    update_profile(home, birth_date="1986-01-01", sex="male", height_cm=180)

    def record(*, activities=(), **metrics):
        days = [TODAY - timedelta(days=back) for back in range(40)]
        daily = [Daily("garmin", d, name, value) for name, value in metrics.items() for d in days]
        fill(home, Records("Invented", "garmin", daily=daily, activities=list(activities)))

    return record


def row(text, name):
    [line] = [line for line in text.splitlines() if line.startswith(f"{name}  ")]
    return re.split(r"\s{2,}", line.strip())[1:]


def test_words_are_kept_and_the_day_is_the_persons(vita, monkeypatch):
    monkeypatch.setenv("VITA_PERSON__TIMEZONE", "Asia/Tokyo")
    words = "  [bold]Müsli'); DROP TABLE meals;--\n\x1b[2J 🥣, 2.092 kJ "
    entry = vita("food", "add", words, "--protein", "12,5", "--json").json
    assert (entry["words"], entry["date"], entry["time"]) == (words, "2026-05-15", "05:15")
    assert [entry[key] for key in ("id", "kcal", "protein_g", "fat_g")] == ["1", 500, 12.5, None]
    assert vita("food", "add", "Tea", "--date", "yesterday", "--json").json["time"] is None
    assert "\x1b" not in vita("food", "again", 1).out


@pytest.mark.slow
def test_the_day_against_its_targets(vita, man):
    man(weight_kg=80, active_kcal=700)
    vita("food", "add", "Stew, 800 kcal P50 C60 F40", "--time", "7pm")
    added = vita("food", "add", "[red]Shake", "--kcal", 420, "--protein", 90, "--time", "8:00")
    assert "The day has 1,220 of 2,700 kcal, 140 of 128 g protein, at least 60 of" in added.out
    shown = vita("food").out
    assert row(shown, "2") == ["08:00", "420", "90", "?", "?", "[red]Shake"]
    assert shown.index("Shake") < shown.index("Stew")
    assert row(shown, "Total") == ["1,220", "140", "60 + ?", "40 + ?"]
    assert row(shown, "Left") == ["1,480", "12 over", "at most 285", "at most 50"]
    assert "180 cm, age 40, male (2026-05-14; mifflin1990)" in shown


@pytest.mark.slow
def test_kilojoules_are_shown_as_typed(vita, man, monkeypatch):
    man(weight_kg=80, active_kcal=700)
    monkeypatch.setenv("VITA_FOOD__ENERGY_UNIT", "kJ")
    assert "1,999 of 11,297 kJ" in vita("food", "add", "Pie", "--kj", "1,999").out
    assert "kcal" not in vita("food").out


@pytest.mark.slow
def test_the_week_takes_no_gap_for_a_zero(vita, man):
    man(weight_kg=80)
    for day, words in [
        ("2026-05-07", "Too early 9000 kcal"),
        ("mon", "All day 2000 kcal 100 g protein"),
        ("tue", "All day 1000 kcal"),
        ("wed", "Lunch 700 kcal 40 g protein"),
        ("wed", "A dinner out"),
        ("today", "Breakfast 300 kcal"),
    ]:
        vita("food", "add", words, "--date", day)
    week = vita("food", "--week", "--json").json
    assert week["mean"] == {"kcal": 1500, "protein_g": 100, "carbs_g": None, "fat_g": None}
    assert [day["total"]["kcal"] for day in week["days"]] == [None] * 3 + [2000, 1000, 700, 300]
    assert week["notes"][0].startswith("Under half the energy target: 2026-05-12.")
    assert row(vita("food", "--week").out, "Mean") == ["1,500 (2 days)", "100 (1 day)", "?", "?"]


@pytest.mark.parametrize(
    ("words", "remark"),
    [
        ("Rice 2900 kcal P50 C80 F18", "If that was kJ: `vita food fix 1 --kj 2900`"),
        ("Rice 690 kJ P50 C80 F18", "If 690 was kcal"),
        ("Beer 210 kcal P2 C16 F0", "macros make 72 kcal. Alcohol"),
        ("Bar 100 kcal 50 g protein", "already make 200 kcal. Mend it"),
        ("Bran 180 kcal P15 C65 F4", "macros make 356 kcal. Much fibre"),
        ("2 x 250 kcal", "No amounts were taken"),
        ("30 g protein shake, 150 kcal", "Only the energy was taken"),
        ("Rice 700 kcal P50 C80 F18", ""),
        ("Rice 700 kcal P5", ""),
    ],
)
def test_doubts_are_pointed_out(vita, words, remark):
    added = vita("food", "add", words)
    assert added.code == 0
    assert remark in added.err and bool(added.err) == bool(remark)


def test_energy_follows_the_macros_until_it_is_given(vita):
    def kcal(*arguments):
        return vita("food", *arguments, "--json").json["kcal"]

    assert kcal("add", "Eggs", "--protein", 20, "--carbs", 0, "--fat", 10) == 170
    assert kcal("fix", 1, "--fat", 20) == 260
    assert kcal("fix", 2, "--fat", "none") is None
    assert kcal("fix", 3, "--kcal", 200) == 200
    assert kcal("fix", 4, "--fat", 30) == kcal("again", 1) == 200


@pytest.mark.slow
def test_a_fix_can_move_an_entry_to_another_day(vita, man):
    man()
    vita("food", "add", "Toast 200 kcal")
    assert (
        vita("food", "fix", 1, "--date", "yesterday", "--json").json["day"]["total"]["kcal"] == 200
    )
    assert vita("food", "--json").json["total"]["kcal"] is None
    assert "Entry 1 was voided and replaced by 2." in vita("food", "--all").out


@pytest.mark.parametrize(
    ("arguments", "code", "message"),
    [
        (["add", "Pie", "--kcal", "lots"], 1, "--kcal: 'lots'"),
        (["add", "Pie", "--date", "tomorrow"], 1, "in the future"),
        (["add", "Pie", "--date", "3/4/26"], 1, "does not settle"),
        (["add", "Pie", "--time", "25:00"], 1, "--time"),
        (["add", " "], 1, "empty"),
        (["add", "Pie", "--kcal", "1", "--kj", "4"], 2, "not both"),
        (["--date", "yesterday", "add", "Pie"], 2, "after `add`"),
        (["fix", "1"], 2, "what is different"),
        (["fix", "1", "--kcal", "200"], 1, "says that already"),
        (["void", "toast"], 1, "no entry 'toast'"),
        (["void", "9" * 30], 1, "no entry"),
    ],
)
def test_bad_input_saves_nothing(vita, arguments, code, message):
    vita("food", "add", "Toast 200 kcal")
    refused = vita("food", *arguments)
    assert (refused.code, message in refused.err) == (code, True)
    assert vita("food", "void", 1, "--json").json["day"]["entries"] == []


def test_a_broken_profile_does_not_fail_a_saved_entry(vita, home):
    update_profile(home, sex="male")
    home.profile_file.write_text("sex = = male")
    added = vita("food", "add", "Toast 200 kcal")
    assert (added.code, "No targets" in added.err, "200 kcal" in added.out) == (0, True, True)


@pytest.mark.slow
def test_workouts_count_without_a_watchs_energy(vita, man):
    starts = [datetime(2026, 4, 16, 7) + timedelta(days=3 * n) for n in range(10)]  # noqa: DTZ001
    lifts = [Activity("hevy", str(start), start, None, "strength", 3600) for start in starts]
    lifts[0] = lifts[0]._replace(kcal=1080)
    man(weight_kg=80, activities=lifts)
    upkeep = vita("food", "--json").json["targets"]["maintenance_kcal"]
    assert upkeep["value"] == 2520  # 1.4 × 1730 + (1000 + 9 × 200) / 28
    assert "100 kcal a day for 10 workouts in 28 of" in upkeep["basis"]


@pytest.mark.slow
@pytest.mark.parametrize("subject", [{"metric": "weight"}, {"marker": "Total Mass"}])
def test_a_goal_counts_from_its_start_to_its_close(vita, man, home, subject):
    man(weight_kg=80, active_kcal=700)
    add_goal(home, "Cut", start=date(2026, 5, 10), at_most=160, unit="lb", **subject)
    close_goal(home, "cut", "dropped", day=date(2026, 5, 13))
    found = (vita("food", "--date", f"2026-05-{n:02}", "--json").json for n in (9, 12, 13))
    assert [day["targets"]["kcal"]["value"] for day in found] == [2700, 2260, 2700]


@pytest.mark.slow
def test_a_report_gives_rmr_from_its_day(vita, drop, build):
    lines = table("Measured RMR | 1900 kcal/day", "Predicted RMR | 1700 kcal/day")
    drop("rmr.pdf", report("RMR by Indirect Calorimetry", *lines, day="Test Date: 2026-05-01"))
    build()
    rmr = vita("food", "--json").json["targets"]["rmr_kcal"]
    assert (rmr["value"], rmr["as_of"]) == (1900, "2026-05-01")
    assert "rmr.pdf" in rmr["basis"]
    assert "No RMR" in vita("food", "--date", "2026-04-30").out


@pytest.mark.slow
def test_a_set_body_mass_stands_in_for_a_weigh_in_but_starts_no_diet(vita, man, home, monkeypatch):
    monkeypatch.setenv("VITA_FOOD__BODY_MASS_KG", "90")
    man(weight_kg=80)
    add_goal(home, "Cut", start=TODAY, metric="weight", at_most=75, unit="kg")
    assert vita("food", "--json").json["targets"]["mass_kg"]["value"] == 80
    monkeypatch.setenv("VITA_NOW", "2026-07-01T08:00:00Z")
    day = vita("food", "--json").json
    assert (day["targets"]["mass_kg"]["value"], day["targets"]["mass_kg"]["as_of"]) == (90, None)
    assert day["targets"]["kcal"]["value"] == 2560  # 1.4 × 1830
    assert "takes a weigh-in" in day["notes"][0]

import re
import shutil
from datetime import date, datetime, time, timedelta
from html import unescape

import pytest

from tests.support.pdfs import lab_report, row
from tests.support.wearables import fill
from tests.support.web import HOSTILE, NOW
from vita_pipeline.home import Home
from vita_pipeline.home.starter import init_home
from vita_pipeline.journal.profile import update_profile
from vita_pipeline.measures.baselines import load_hrv
from vita_pipeline.measures.load import load_training
from vita_pipeline.store import query
from vita_pipeline.trends.indices.definitions import INDICES
from vita_pipeline.wearables.records import Activity, Daily, Glucose, Records, Set
from vita_pipeline.web.pages.trends.formulas import FORMULAS

TODAY = date(2026, 7, 20)
AREAS = [
    f"/trends{each}" for each in ("", "/body", "/fitness", "/sleep", "/cgm", "/lifts", "/imaging")
]
ODD_LIFT = f"../{HOSTILE}?&#"


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    home = Home(tmp_path_factory.mktemp("trends") / "home")
    reports = {
        "01/10/2025": [
            row("LDL Cholesterol", "160", "mg/dL", "0-129", "H"),
            row("Ferritin", "80", "ng/mL", "30-400"),
            row("hs-CRP", "<0.3", "mg/L", "0.0-3.0"),
        ],
        "05/14/2026": [
            row("HDL Cholesterol", "55", "mg/dL", ">39"),
            row("LDL Cholesterol", "2.84", "mmol/L", "0-2.59", "H"),
            row("Total Cholesterol", "185", "mg/dL", "100-199"),
            row("hs-CRP", "1.2", "mg/L", "0.0-3.0"),
            row("Creatinine", "1.00", "mg/dL", "0.76-1.27"),
            row("Zorbulin", "7", "U/L", "1-9"),
            row("Quuxase", "7", "U/L", "1-9"),
            row("Urine Ketones", "Negative", "", "Negative"),
        ],
    }
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("VITA_NOW", NOW)
        init_home(home, timezone="UTC")
        for n, (collected, rows) in enumerate(reports.items()):
            path = home.sources / "medical" / f"<img src=x> {n}.pdf"
            path.write_bytes(lab_report(*rows, collected=collected))
        fill(home, _wearables())
    return home


def _wearables():
    records = Records("Invented", "garmin")
    for back in (*range(30), *range(50, 80)):  # with three weeks off the wrist
        day = TODAY - timedelta(days=back)
        values = {"sleep_s": 25_200, "hrv_rmssd_ms": 50 + back % 3, "resting_hr_bpm": 52}
        records.daily += [Daily("garmin", day, *each) for each in values.items()]
    records.daily.append(Daily("garmin", date(2024, 2, 1), "weight_kg", 80))
    for back, name, kg in (
        (60, "Squat (Barbell)", 95),
        (4, "Squat (Barbell)", 100),
        (3, ODD_LIFT, 9),
    ):
        start = datetime.combine(TODAY - timedelta(days=back), time(7))
        workout = Activity("garmin", f"s{back}", start, start, "strength", 3000, avg_hr_bpm=120)
        records.activities.append(workout)
        records.sets.append(Set("garmin", f"s{back}", 1, name, "work", 5, kg))
    for n in range(6 * 96):
        at = datetime.fromisoformat("2026-03-01") + timedelta(minutes=15 * n)
        records.glucose.append(Glucose("garmin", at, 90 if at.hour < 18 else 200))
    return records


@pytest.fixture
def known(built, tmp_path, monkeypatch):
    monkeypatch.setenv("VITA_NOW", NOW)
    return Home(shutil.copytree(built.root, tmp_path / "known"))


def links(html, start):
    return [unescape(each) for each in re.findall(rf'href="({re.escape(start)}[^"]*)"', html)]


def charts(client, address):
    return re.findall(r'(?s)<div class="chart-frame">.*?</div>', client.get(address).text)


def tips(chart):
    return [unescape(each) for each in re.findall(r'data-tip="([^"]*)"', chart)]


def found(client, words):
    html = client.get("/trends", params={"q": words}).text.partition('class="panels"')[2]
    return re.findall(r'<li data-words="[^"]*"><a[^>]* href="/trends/([^"]*)"', html)


def test_an_empty_home_has_helpful_pages_and_no_chart(home, visit):
    client = visit(home)
    for address in AREAS:
        assert " yet Add " in client.read(address)
        assert 'class="chart' not in client.get(address).text
    assert all("No value yet" in client.read(f"/trends/{key}") for key in ("glucose", "tyg"))
    assert client.get("/trends/lift?name=squat").status_code == 404


@pytest.mark.slow
def test_every_linked_page_of_the_demo_opens_and_no_chart_is_empty(demo, visit):
    client = visit(demo, is_guest=True)
    pages = {link for area in AREAS for link in links(client.get(area).text, "/trends")}
    assert len(pages) > 70
    for address in pages | {f"{area}?period=all&units=si&days=90" for area in AREAS}:
        response = client.get(address)
        assert response.status_code == 200, address
        assert all('class="mark' in each for each in response.text.split('<svg class="chart')[1:])


def test_an_imaging_study_is_in_its_own_words_and_opens_its_report(demo, visit):
    client = visit(demo)
    assert "MRI" in client.read("/trends/imaging").partition("Impression")[0]
    [newest, *_] = links(client.get("/trends/imaging").text, "/documents/report/")
    assert "MRI Right Knee" in client.read(newest)


@pytest.mark.slow
def test_the_overview_leads_with_what_is_out_of_range_and_says_what_is_overdue(known, visit):
    words = visit(known).read("/trends")
    assert (
        "Out of range when last tested LDL Cholesterol 14 May 2026 · Fell 109.8 mg/dL High" in words
    )
    assert "Lipids LDL Cholesterol" in words
    assert "Ferritin 10 Jan 2025 80 ng/mL In range" in words  # done once, and given up since
    known.settings_file.write_text("[labs.intervals]\nferritin = 90\n")
    words = visit(known).read("/trends")
    assert "Ferritin 10 Jan 2025 Overdue" in words
    assert words.count("Overdue") == 1


@pytest.mark.slow
def test_search_works_without_script(known, visit):
    client = visit(known)
    assert found(client, "KRÉATININ") == ["creatinine"]
    assert found(client, "chol ldl") == ["ldl_cholesterol"]
    assert found(client, "hrv") == ["sleep"]
    assert found(client, HOSTILE) == []
    assert "<img" not in client.get("/trends", params={"q": HOSTILE}).text


@pytest.mark.slow
def test_every_value_links_to_its_own_source(known, visit):
    client, linked = visit(known), {}
    for key in found(client, ""):
        html = client.get(f"/trends/{key}").text
        assert "<img" not in html
        if not key.endswith("_computed") and (own := links(html, "/documents/result/")):
            linked[unescape(re.search("<h1>(.*?)</h1>", html)[1])] = set(own)
    stored = {}
    for each in query(known, "SELECT id, marker FROM internal.readings"):
        stored.setdefault(each["marker"], set()).add(f"/documents/result/{each['id']}")
    assert {"Zorbulin", "Quuxase", "Urine Ketones"} < stored.keys()
    assert linked == stored
    [chart] = charts(client, "/trends/ldl_cholesterol")
    ids = query(known, "SELECT id FROM results WHERE marker_id = 'ldl_cholesterol' ORDER BY date")
    assert links(chart, "/documents") == [f"/documents/result/{each['id']}" for each in ids]


def test_a_limit_is_shown_as_one(known, visit):
    [chart] = charts(visit(known), "/trends/hs_crp")
    assert "symbol below" in chart
    assert tips(chart)[0].startswith("<0.3 mg/L · 10 Jan 2025\nIn range")


def test_units_follow_the_setting_until_the_page_says_otherwise(known, visit):
    assert "109.8 mg/dL High printed 2.84 mmol/L" in visit(known).read("/trends/ldl_cholesterol")
    known.settings_file.write_text('[person]\nlab_units = "si"\n')
    client = visit(known)
    words = client.read("/trends/ldl_cholesterol?units=nonsense")
    assert "Down 1.30 mmol/L (-31%) from 4.14 on 10 Jan 2025. Exceeds expected variation" in words
    assert "Down 50.2 mg/dL" in client.read("/trends/ldl_cholesterol?units=us")
    assert "/trends/ferritin?units=us" in links(client.get("/trends?units=us").text, "/trends/")


def test_an_index_gives_its_formula_inputs_and_citation_or_what_it_lacks(known, visit):
    assert FORMULAS.keys() == {index.id for index in INDICES}
    assert "until the profile has your birth date and sex" in visit(known).read("/trends/egfr_2021")
    update_profile(known, birth_date=date(1985, 3, 14), sex="male")
    client = visit(known)
    assert "eGFR (CKD-EPI 2021) 14 May 2026 97" in client.read("/trends/creatinine")
    words = client.read("/trends/egfr_2021")
    for part in ("142 × (creatinine", "Creatinine 1.00 mg/dL ; age 41; male", "doi:10.1056/"):
        assert part in words
    [index], [creatinine] = (
        charts(client, f"/trends/{key}") for key in ("egfr_2021", "creatinine")
    )
    assert links(index, "/documents") == links(creatinine, "/documents") != []


def test_a_mistyped_setting_is_named_and_the_rest_is_shown(known, visit):
    known.settings_file.write_text("[labs.intervals]\nferitin = 90\n")
    words = visit(known).read("/trends")
    assert "'feritin' is no marker or group" in words
    assert "109.8 mg/dL" in words


@pytest.mark.parametrize("name", ["markers.toml", "profile/profile.toml"])
def test_a_damaged_file_blanks_no_page(known, visit, name):
    update_profile(known, sex="male")
    (known.root / name).write_text("= broken")
    client = visit(known)
    pages = [client.read(address) for address in AREAS]
    assert name in pages[0]
    assert "HRV (RMSSD)" in pages[3]


def test_an_unknown_name_is_not_found_and_an_untested_marker_says_so(known, visit):
    assert visit(known).get("/trends/nothing_of_the_kind").status_code == 404
    assert "no trusted result of this test" in visit(known).read("/trends/lead")


def test_load_lies_on_the_markers_own_axis(known, visit):
    marker, load = charts(visit(known), "/trends/ldl_cholesterol?beside=load")
    times = [re.findall(r'x="([\d.]+%)"[^>]*>(\w+ 202\d)<', each) for each in (marker, load)]
    assert times[0] == times[1] != []
    assert "none on record for this time" in visit(known).read("/trends/hs_crp?beside=weight")


def test_an_unworn_watch_leaves_gaps_and_a_rest_is_zero(known, visit):
    client = visit(known)
    weeks = tips(charts(client, "/trends/fitness?period=3m")[0])
    assert weeks[0].startswith(f"Load {load_training(known, TODAY).acute}\n14 Jul 2026 to 20 Jul")
    assert weeks[1].startswith("Load 0\n")
    assert not any("Jun 2026 to 15 Jun" in each for each in weeks)
    hrv = charts(client, "/trends/sleep")[0]
    assert (len(tips(hrv)), hrv.count("<polyline")) == (60, 2)
    low, high = load_hrv(known, TODAY).baseline.for_week
    assert f"Usual week now, {low}–{high}" in client.read("/trends/sleep")


def test_old_data_is_shown_with_its_age(known, visit):
    client = visit(known)
    assert "The last was 80.0 kg on 1 Feb 2024 (900 days ago)" in client.read("/trends/body")
    assert len(charts(client, "/trends/body")) == 1
    assert "Nothing was measured in this period" in client.read("/trends/body?period=1m")
    assert "Last reading 4 months ago" in client.read("/trends/cgm")


def test_glucose_has_its_profile_ranges_and_days(known, visit):
    client = visit(known)
    words = client.read("/trends/cgm?units=si")
    assert "Mean 6.5 mmol/L In 3.9–10.0 75%" in words
    assert words.count("No readings") == 8
    profile = tips(charts(client, "/trends/cgm")[0])
    assert profile[36].startswith("Median 200 mg/dL\n18:00 to 18:30, on 6 days")
    assert len(tips(charts(client, "/trends/cgm?day=2026-03-02")[0])) == 96
    for odd in ("day=0001-01-01", "until=9999-12-31", "day=never", "days=-1"):
        assert "Time in ranges" in client.read(f"/trends/cgm?{odd}")


def test_a_lift_has_its_estimate_and_records_whatever_its_name(known, visit):
    client = visit(known)
    odd, squat = links(client.get("/trends/lifts").text, "/trends/lift?")
    assert "Best estimated 1RM: 112.5 kg, from 100 kg × 5 on 16 Jul 2026" in client.read(squat)
    assert tips(charts(client, squat)[0])[-1].endswith("1RM 112.5 kg\nA record")
    html = client.get(odd).text
    assert "<img" not in html
    assert ODD_LIFT in unescape(html)
    assert "9 kg × 5" in client.read("/trends/lift" + links(html, "?")[0])

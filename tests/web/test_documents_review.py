"""The review queue, and correcting a result beside its source."""

from datetime import date

import pytest

from tests.support.desk import Desk
from tests.support.pdfs import glucose_report, lab_report, row
from tests.support.record import values, waiting
from tests.support.web import HOSTILE, words_of
from vita_pipeline.corrections.log import append, load_corrections
from vita_pipeline.home.files import home_lock
from vita_pipeline.review import actions
from vita_pipeline.review.typed import Typed
from vita_pipeline.store import query

pytestmark = pytest.mark.slow

DOUBTFUL = lab_report(
    row("Glucose", "92", "mg/dL", "70-99"),
    row("Potassium", "42", "mmol/L", "3.5-5.2"),
    row("Sodium", "14", "mmol/L", "135-145"),
    row("Calcium", "94", "mg/dL", "8.6-10.2"),
)


@pytest.fixture
def desk(home, visit):
    return Desk(visit(home))


def result_page(home):
    return f"/documents/result/{query(home, 'FROM results')[0]['id']}"


def test_decisions_leave_the_queue_at_once_though_an_update_holds_the_home(home, desk, vita):
    desk.add({"a.pdf": DOUBTFUL})
    potassium, sodium, calcium = desk.waiting()
    assert "42 mmol/L is not a plausible Potassium" in desk.read("/documents/review")
    with home_lock(home):
        desk.decide(potassium, "fix", value="4.2", unit="mmol/L", marker="Potassium")
        desk.decide(sodium, "drop")
        desk.decide(calcium, "confirm")
        assert desk.waiting() == []
        assert desk.decide(calcium, "drop").status_code == 409
        assert not load_corrections(home).entries
    assert desk.started == ["update-trends"] * 3
    assert vita("update-trends").code == 0  # also after the server has gone
    assert values(home) == {"glucose": 92, "potassium": 4.2, "calcium": 94}
    assert [each.kind for each in load_corrections(home).entries] == ["fix", "drop", "confirm"]


@pytest.mark.parametrize("is_rebuilt", [False, True])
def test_a_slip_is_taken_back_and_decided_anew_without_waiting(home, desk, is_rebuilt):
    desk.add({"a.pdf": DOUBTFUL})
    potassium, *_ = every = desk.waiting()
    desk.decide(potassium, "drop")
    if is_rebuilt:
        desk.update()
        assert potassium not in waiting(home)
    desk.take_back()
    assert desk.waiting() == every
    desk.decide(potassium, "fix", value="4.2")
    desk.update()
    assert values(home)["potassium"] == 4.2


@pytest.mark.parametrize(
    ("fields", "refusal"),
    [
        ({"value": "42"}, "not a plausible Potassium"),
        ({"value": "four"}, "takes a number"),
        ({"value": "4.2", "unit": "furlongs"}, "Give a unit such as"),
        ({"value": "4.2", "day": "2999-01-01"}, "2999-01-01"),
        ({"value": "4.2", "marker": HOSTILE}, "No marker is named"),
        ({"value": "4" * 300}, "up to 200 characters"),
    ],
)
def test_a_bad_fix_is_refused_in_the_words_of_the_page(home, desk, fields, refusal):
    desk.add({"a.pdf": DOUBTFUL})
    response = desk.decide(desk.waiting()[0], "fix", **fields)
    assert response.status_code == 409
    assert refusal in words_of(response)
    assert "--" not in words_of(response)
    assert "<img src=x" not in response.text
    assert not load_corrections(home).entries


@pytest.mark.parametrize(
    ("action", "fields", "day"),
    [
        ("dmy", {}, "2024-02-07"),
        ("mdy", {}, "2024-07-02"),
        ("date", {"day": "2024-03-01"}, "2024-03-01"),
    ],
)
def test_an_open_date_is_settled(home, desk, action, fields, day):
    desk.add({"a.csv": b"Date,Test,Value,Unit\n7/2/2024,Glucose,92,mg/dL\n"})
    (item,) = desk.waiting()
    assert "--date-order" not in desk.read("/documents/review")
    assert desk.decide(item, "confirm").status_code == 409
    desk.decide(item, action, **fields)
    desk.update()
    assert [str(each["date"]) for each in query(home, "FROM results")] == [day]


def test_an_unreadable_row_is_typed_in(home, desk):
    sheet = b"Date,Test,Value,Unit\n2024-01-15,Glucose,92,mg/dL\n2024-01-15,TSH,1..2,mIU/L\n"
    desk.add({"a.csv": sheet})
    (item,) = desk.waiting()
    desk.decide(item, "fix", value="1.2", unit="mIU/L", marker="TSH", day="2024-01-15", range="")
    desk.update()
    assert values(home) == {"glucose": 92, "tsh": 1.2}
    assert "You added this value" in desk.read(f"/documents/result/{item}")


def test_another_persons_report_goes_whole_or_stays_whole(home, desk, vita):
    assert vita("profile", "--birth-date", "1970-01-02").code == 0
    desk.add({"a.pdf": DOUBTFUL})
    assert "Is this yours?" in desk.read("/documents/review")
    patient, *_ = every = desk.waiting()
    desk.decide(patient, "drop")
    assert desk.waiting() == []
    desk.take_back()
    assert desk.waiting() == every
    desk.decide(patient, "confirm")
    desk.update()
    assert values(home) == {"glucose": 92}


def test_an_unknown_document_is_kept_and_given_a_result(home, desk):
    desk.add({"note.txt": f"Dear neighbour, {HOSTILE}".encode()})
    page = desk.client.get("/documents/review")
    assert HOSTILE in words_of(page)
    assert "<img src=x" not in page.text
    desk.decide(desk.waiting()[0], "confirm")
    address = "/documents/report/" + page.text.split('data-document="')[1].split('"')[0]
    desk.press(address, action="add", marker="Ferritin", value="31", unit="ng/mL")
    desk.press(address, action="date", day="2024-05-14")
    desk.update()
    assert (values(home), waiting(home)) == ({"ferritin": 31}, [])
    assert "Added Ferritin 31 ng/mL" in desk.read(address)


def test_a_result_shows_its_conversion_and_is_corrected_in_the_printed_unit(home, desk):
    desk.add({"a.pdf": lab_report(row("Glucose", "5.0", "mmol/L", "3.9-5.5"))})
    address = result_page(home)
    page = desk.client.get(address)
    assert "5.0 mmol/L × 18.016 = 90.078 mg/dL" in words_of(page)
    assert 'href="/trends/glucose"' in page.text
    assert "Laboratory 90 mg/dL" in words_of(page)
    assert "Laboratory 5.0 mmol/L" in desk.read(f"{address}?units=si")
    form = {name: desk.field(page, name) for name in ("value", "unit", "marker", "day", "range")}
    assert "Nothing was changed" in desk.press(address, action="fix", **form).text
    desk.press(address, action="fix", **form | {"value": "6.0"})
    desk.update()
    assert values(home)["glucose"] == pytest.approx(108.1, abs=0.05)
    assert "Glucose 5.0 mmol/L is now Glucose 6.0 mmol/L" in desk.read(address)
    old_tab = form | {"range": "4-6", "seen": desk.field(page, "seen")}
    assert "has changed since" in desk.press(address, action="fix", **old_tab).text
    desk.take_back()
    desk.update()
    assert values(home)["glucose"] == pytest.approx(90.1, abs=0.05)


def test_a_dropped_result_leaves_every_report_that_prints_it(home, desk):
    other = lab_report(row("Glucose", "92", "mg/dL", "65-99"))
    desk.add({"a.pdf": glucose_report(), "b.pdf": other})
    assert "lose it too" in desk.press(result_page(home), action="drop").text
    desk.update()
    assert values(home) == {}
    desk.take_back()
    desk.update()
    assert values(home) == {"glucose": 92}


def test_a_typed_in_value_says_so(home, desk):
    append(home, [actions.record(home, Typed("31", "ng/mL", "ferritin", date(2024, 5, 14)))])
    desk.update()
    page = desk.client.get(result_page(home))
    assert "You typed this value in" in page.text
    assert "<img" not in page.text
    address = desk.client.get("/documents").text.split('class="name" href="')[1].split('"')[0]
    assert "Ferritin" in desk.read(address)
    assert desk.client.get(f"{address}/original").status_code == 409
    desk.press(result_page(home), action="fix", value="33")
    desk.update()
    assert values(home) == {"ferritin": 33}

"""A file saved again gives the same records, or a message that names the cause."""

import csv
import re
from contextlib import suppress
from datetime import datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.csv_exports import tables_made as made
from tests.csv_exports.tables_made import read, respelled, rows_of, typed, workbook, written
from vita_pipeline.wearables.records import ExportError, UnsettledError
from vita_pipeline.wearables.tables import recognise_table

FOLDERS = {"strong": "lifting", "hevy": "lifting", "dexcom": "cgm", "libre": "cgm"}


def serial(at):
    return f"{(at - datetime.fromisoformat('1899-12-30')).total_seconds() / 86400:.6f}"


def german(text):
    rows = rows_of(respelled(text, lambda at: f"{at:%d.%m.%Y %H:%M}"))
    commas = [[re.sub(r"^(\d+)\.(\d+)$", r"\1,\2", cell) for cell in row] for row in rows]
    return written(commas, delimiter=";").encode("cp1252")


SAVES = {
    "german spreadsheet": german,
    "american": lambda t: respelled(t, lambda at: f"{at.month}/{at.day}/{at:%y %I:%M %p}"),
    "british": lambda t: respelled(t, lambda at: f"{at:%d/%m/%Y %H:%M:%S}"),
    "month first in words": lambda t: respelled(t, lambda at: f"{at:%a, %b %d, %Y at %I:%M %p}"),
    "serial numbers": lambda t: respelled(t, serial),
    "workbook": lambda t: workbook([["Notes"]], [list(map(typed, row)) for row in rows_of(t)]),
    "workbook of one column": lambda t: workbook([[line] for line in t.splitlines()]),
    "lines in one cell": lambda t: written([[line] for line in t.splitlines()]),
    "unicode text": lambda t: written(rows_of(t), delimiter="\t").encode("utf-16"),
    "utf-16 without a mark": lambda t: t.encode("utf-16-be"),
    "misread utf-8": lambda t: t.encode("utf-8-sig").decode("cp1252"),
    "semicolons": lambda t: "sep=;\n" + written(rows_of(t), delimiter=";"),
    "old mac": lambda t: written(rows_of(t), lineterminator="\r", quoting=csv.QUOTE_ALL),
    "titles and blank rows": lambda t: "My data\n,,,\n" + t.replace("\n", "\n \n") + ",,,,\n",
    "columns reversed": lambda t: written([["x", *reversed(row)] for row in rows_of(t)]),
    "capitals": lambda t: t.partition("\n")[0].upper() + "\n" + t.partition("\n")[2],
    "no last line end": str.rstrip,
    "empty last cells dropped": lambda t: re.sub(",+\n", "\n", t),
}


@pytest.mark.parametrize("save", SAVES)
@pytest.mark.parametrize("name", made.ALL)
def test_saved_again(name, save):
    content = SAVES[save](made.ALL[name])
    content = content.encode() if isinstance(content, str) else content
    assert recognise_table(content) == FOLDERS.get(name, name)
    assert read(content) == read(made.ALL[name])
    assert not read(content).problems


@pytest.mark.parametrize(
    "spelled",
    [
        "19 mars 2025, 23:40",
        "19. März 2025, 23:40",
        "19 de mar. de 2025, 23:40",
        "19 mrt 2025, 23:40",
        "19 марта 2025 г., 23:40",
        "19 3月 2025, 23:40",
        "2025年3月19日 午後11:40",
        "Mar 19, 2025, 11:40\u202fPM",
        "19/3/2025 11:40 p. m.",
        "19.3.2025 23.40",
        "19-Mar-25 23:40",
        "2025-03-20T03:40:00Z",
        "2025-03-19T23:40:00.000-07:00",
    ],
)
def test_date_spellings(spelled):
    (workout,) = read(made.HEVY_HEADER + f'A,"{spelled}",,,Squat,,,0,normal,50,5,,,\n').activities
    assert workout.key == "2025-03-19T23:40"


EARLY = made.STRONG.replace("2025-03-04", "03/04/2025").replace("2025-03-17", "03/07/2025")


def test_all_that_is_open_is_asked_at_once():
    with pytest.raises(UnsettledError) as asked:
        read(EARLY, weight_unit=None)
    assert "--weight-unit kg|lb" in str(asked.value)
    assert "--date-order dmy|mdy" in str(asked.value)
    assert "line 2 may be 3 April or 4 March" in str(asked.value)
    with pytest.raises(UnsettledError) as asked:
        read(EARLY)
    assert "--weight-unit" not in str(asked.value)


def test_an_answer_counts_only_where_the_file_is_open():
    assert read(EARLY, date_order="dmy").activities[0].key == "2025-04-03T18:05"
    assert read(EARLY, date_order="mdy").activities[0].key == "2025-03-04T18:05"
    assert read(made.LIBRE, date_order="dmy") == read(made.LIBRE)
    assert read(made.HEVY, weight_unit="kg") == read(made.HEVY, weight_unit=None)


def test_dots_mean_day_first_unless_answered():
    dotted = EARLY.replace("/", ".")
    assert read(dotted).activities[0].key == "2025-04-03T18:05"
    assert read(dotted, date_order="mdy").activities[0].key == "2025-03-04T18:05"


def test_two_orders_in_one_file_are_refused():
    with pytest.raises(ExportError, match="line 5 has the day before the month, and line 3 the"):
        read(made.LIBRE + "FreeStyle Libre 3,S,14-03-2025 10:00,0,5.5,,\n")


def test_dates_that_a_spreadsheet_swapped_are_put_back():
    rows = rows_of(made.LIBRE)
    rows[1][2] = datetime.fromisoformat("2025-12-03 00:05")
    assert read(workbook(rows)) == read(made.LIBRE)


def test_lost_times_of_day_are_refused():
    with pytest.raises(ExportError, match="lost its times of day"):
        read(respelled(made.DEXCOM, lambda at: f"{at:%d.%m.%Y}"))


@pytest.mark.parametrize(("steps", "rate"), [('"11,204"', "14.625"), ("11 204", "14.625")])
def test_thousands(steps, rate):
    assert read(made.OURA.replace("14.625,11204", f"{rate},{steps}")) == read(made.OURA)


def test_german_thousands():
    content = german(made.OURA).replace(b"11204", b"11.204").replace(b"26100", b"26.100")
    assert read(content) == read(made.OURA)


def test_a_number_with_two_readings_is_reported():
    records = read(made.HEVY.replace("42.5", '"1,005"'))
    assert records.problems == [
        'line 3: "weight_lbs" 1,005 may be 1.005 or 1005, so the set is left out'
    ]


def test_a_cut_off_number_is_not_a_reading():
    records = read(made.DEXCOM + "8,2025-03-13T13:15:00,EGV,,,,iPhone,38")
    assert records.glucose == read(made.DEXCOM).glucose
    assert records.problems == ["line 9: the file is cut off here"]


def test_an_unquoted_decimal_comma_is_reported():
    records = read(made.LIBRE.replace("5.5", "5,5"))
    assert [each.mg_dl for each in records.glucose] == [180.16]
    assert records.problems[0].startswith("line 2: it has more cells than the header")


def test_an_open_quote_names_the_lines_it_hides():
    records = read(made.DEXCOM.replace("600,SERIAL9", '600,"SERIAL9'))
    assert records.problems == [
        "line 6: a quotation mark is not closed, and hides the lines up to 8"
    ]


@pytest.mark.parametrize("name", made.ALL)
def test_an_export_pasted_twice_counts_once(name):
    once, twice = read(made.ALL[name]), read(made.ALL[name] * 2)
    assert (twice.daily, twice.activities, twice.sets) == (once.daily, once.activities, once.sets)
    assert set(twice.glucose) == set(once.glucose)
    assert twice.passed_over["repeated headers"] == 1


def test_pasted_exports_in_other_units_are_refused():
    with pytest.raises(ExportError, match="line 5 is a second header"):
        read(made.HEVY + made.HEVY.replace("weight_lbs", "weight_kg"))


@pytest.mark.parametrize(
    ("name", "title"),
    [("strong", "Reps"), ("hevy", "start_time"), ("libre", "Record Type"), ("oura", "date")],
)
def test_a_damaged_export_is_claimed_and_explained(name, title):
    content = made.ALL[name].replace(title, "").encode()
    assert recognise_table(content) == FOLDERS.get(name, name)
    with pytest.raises(ExportError, match=f'no column "{title}"'):
        read(content)


def test_a_second_export_in_a_workbook_is_reported():
    records = read(workbook(rows_of(made.WHOOP), rows_of(made.LIBRE)))
    assert records.folder == "whoop"
    assert records.problems[0].startswith("sheet 3: only one sheet is read")


@pytest.mark.parametrize(
    "text",
    [
        "Date,Test,Result,Unit,Range\n2025-01-02,Glucose,92,mg/dL,70-99\n",
        "Date,Glucose (mg/dL),HbA1c,Weight,Notes\n2025-01-02,92,5.2,80,fasting\n",
        "Timestamp,Glucose Value (mg/dL),Notes\n2025-01-02 08:00,92,\n",
        "Date,LDL,HDL,Ferritin,Average HRV,Sleep Score\n2025-01-02,99,60,80,45,80\n",
        "Device,Serial Number,Time,Record Type,Test,Value\nA,1,08:00,Lab,Glucose,92\n",
        "Day,Type,Score,Steps\n2025-01-02,walk,3,4000\n",
        "Date,Exercise,Category,Weight (kg),Reps\n2025-01-02,Squat,Legs,80,5\n",
        "Readiness Score\n",
        "",
    ],
)
def test_other_tables_are_not_claimed(text):
    assert recognise_table(text.encode()) is None
    assert recognise_table(workbook(rows_of(text))) is None


def test_a_head_may_end_anywhere():
    for encoding in ("utf-8", "utf-16"):
        content = made.STRONG.encode(encoding)
        heads = (content[:end] for end in range(len(content) // 2, len(content)))
        assert set(map(recognise_table, heads)) == {"lifting"}


def test_a_broken_workbook():
    content = workbook(rows_of(made.STRONG))[:900]
    assert recognise_table(content) is None
    with pytest.raises(ExportError, match="workbook is damaged"):
        read(content)


JUNK = ("", '"', ",", "\n", "\0", "-", "9" * 30, "1e99", "٣", "²", "Z", " 25:61", "é", "0001-", "<")


@pytest.mark.slow
@settings(max_examples=400)
@given(
    st.sampled_from(list(made.ALL.values())),
    st.lists(st.tuples(st.floats(0, 1), st.integers(0, 12), st.sampled_from(JUNK)), max_size=4),
)
def test_damage_gives_records_or_a_message_without_personal_details(text, edits):
    for share, length, junk in edits:
        at = int(share * len(text))
        text = text[:at] + junk + text[at + length :]
    with suppress(UnsettledError):
        try:
            shown = repr(read(text))
        except ExportError as error:
            shown = str(error)
        assert not re.search("Quilla|1971|SERIAL9", shown)

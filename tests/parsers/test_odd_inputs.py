"""The right answer to each kind of input that once broke a parser."""

import json
import zipfile
from datetime import date

import pytest

from adapter.writing.fit.decoding import decode, from_fit
from adapter.writing.garmin.decoding import from_garmin
from adapter.writing.wger.routines import from_wger
from tests.csv_exports.tables_made import WHOOP
from tests.device_exports import making
from tests.device_exports.test_vendor_json import lifting
from tests.parsers.harness import check
from tests.parsers.inputs import as_lines
from tests.parsers.test_any_answer import wger_routine
from tests.parsers.test_any_export import ANSWERS
from tests.tabular.test_fhir import observation
from vita_pipeline.claims.language.numbers import read_number
from vita_pipeline.coach.dialogue.reading.message import read_reply
from vita_pipeline.coach.dialogue.reading.spelling import tidy
from vita_pipeline.corrections.log import load_corrections
from vita_pipeline.documents.language.numbers import is_number
from vita_pipeline.home import VitaError
from vita_pipeline.home.settings import load_settings
from vita_pipeline.home.structured import load_json
from vita_pipeline.home.toml_files import parse
from vita_pipeline.home.zones import check_timezone
from vita_pipeline.ingest.adding import _archived
from vita_pipeline.journal.events import load_events
from vita_pipeline.journal.fields import written_number
from vita_pipeline.journal.training_log.forms import split_reason
from vita_pipeline.llm.message import Message
from vita_pipeline.markers import CatalogueError, load_catalogue
from vita_pipeline.nutrition.typed import amounts_in, read_energy
from vita_pipeline.wearables.apple.clock import zone_named
from vita_pipeline.wearables.reading import read_export

DAY = date(2026, 5, 18)
BEYOND = {"digits": "9" * 4400, "too many": "0x" + "f" * 4000, "too deep": "[" * 2000 + "]" * 2000}


@pytest.mark.parametrize("cause", BEYOND)
def test_toml_that_python_cannot_hold_is_refused_at_its_line(tmp_path, cause):
    text = f"version = 1\n\nvalue = {BEYOND[cause]}\n"
    with pytest.raises(VitaError, match=rf"gym\.toml, line 3: .*{cause}"):
        parse(text, "gym.toml")
    (tmp_path / "markers.toml").write_text(text)
    with pytest.raises(CatalogueError, match=f"line 3: .*{cause}"):
        load_catalogue(tmp_path / "markers.toml")


def test_an_endless_number_costs_only_its_entry(home):
    entries = (f'[[event]]\ndate = {day}\ntext = "Iron"\n' for day in ("9" * 4400, "2026-05-14"))
    (home.root / "profile").mkdir(exist_ok=True)
    (home.root / "profile/events.toml").write_text("".join(entries))
    loaded = load_events(home)
    assert [each.date for each in loaded.entries] == [date(2026, 5, 14)]
    assert loaded.problems == ["profile/events.toml, line 2: a number has too many digits."]


def test_an_endless_version_is_a_mistake():
    with pytest.raises(VitaError, match="write version = 1"):
        parse(f'version = "{"9" * 4400}"', "a.toml").refuse_newer(known=1)


def test_an_endless_wait_is_a_long_one_and_no_price_is_endless(home):
    home.settings_file.write_text("[pipeline]\ndocument_seconds = inf\n")
    assert load_settings(home).pipeline.document_seconds == 1e6
    for line in ("timeout_seconds = nan", "input_usd_per_million = inf"):
        home.settings_file.write_text(f"[model]\n{line}\n")
        with pytest.raises(VitaError, match="line 2"):
            load_settings(home)


def test_a_zone_of_many_parts_is_none():
    with pytest.raises(ValueError, match="is no time zone"):
        check_timezone("Asia/" * 2000 + "Tokyo")
    assert zone_named("Asia/" * 2000 + "Tokyo") is None


@pytest.mark.parametrize("value", ["NaN", "1e999", "9" * 310, "[" * 200_000], ids=len)
def test_json_that_cannot_be_worked_with(value):
    with pytest.raises(ValueError, match=r"too large|too deep") as refusal:
        load_json(f'{{"a":\n{value}}}')
    assert refusal.value.line == 2


def test_half_a_character_is_replaced_and_nothing_else(read, tmp_path):
    assert load_json(json.dumps(["a\ud83c", "🏋", "\\ud83c"])) == ["a\ufffd", "🏋", "\\ud83c"]
    extraction = read(as_lines(observation("0000-0", "Zinc \ud83c")), "labs.json")
    assert "Zinc \ufffd" in extraction.model_dump_json()
    (tmp_path / "hevy.json").write_bytes(
        as_lines({"workouts": [lifting("a", 80) | {"title": "Push \ud83c"}]})
    )
    assert read_export(tmp_path / "hevy.json", ANSWERS).activities[0].name == "Push \ufffd"


@pytest.mark.parametrize(("kind", "key"), [("undo", "id"), ("map", "name"), ("follows", "sha256")])
def test_a_correction_names_things_in_text(home, kind, key):
    line = {"version": 1, "kind": kind, "summary": "A", "values": {key: [1]}}
    home.corrections_file.write_bytes(as_lines(line))
    with pytest.raises(VitaError, match="line 1: this is no correction"):
        load_corrections(home)


def test_a_member_without_a_name_stops_no_other(tmp_path):
    content = making.zipped({"Xa.txt": "a", "physiological_cycles.csv": WHOOP})
    (tmp_path / "export.zip").write_bytes(content.replace(b"Xa.txt", b"\0a.txt"))
    assert len(read_export(tmp_path / "export.zip", ANSWERS).daily) == 11


def test_a_sign_alone_is_no_number():
    assert [is_number(each) for each in ("", "-", "-1")] == [False, False, True]


def test_a_claims_number_is_never_without_a_step():
    assert read_number("0." + "0" * 330 + "1", 0) is None


def test_a_dotted_capital_i_names_a_macro():
    assert amounts_in("450 kcal PROTEİN 20") == {"kcal": 450, "protein_g": 20}


def test_the_last_day_of_all_is_too_far_away():
    assert "too far away" in read_reply("deload 9999-12-31 for 60 days", DAY).doubt


@pytest.mark.parametrize(
    ("parse", "text", "expected"),
    [
        (lambda text: split_reason(text)[0], f"Squat ({'A' * 60}, sore)", "Squat"),
        (lambda text: read_reply(text, DAY).wishes, "can " * 60 + "x", []),
        (tidy, f"a{' ' * 200_000}b", "a b"),
        (read_energy, f"450{' ' * 100_000}kcal", 450),
    ],
    ids=["capitals", "can", "spaces", "energy"],
)
def test_a_long_repeat_is_read(parse, text, expected):
    check(parse, text)
    assert parse(text) == expected


def test_a_fit_workout_with_a_list_for_its_time_is_damaged():
    step = making.fit_message("workout_step", duration_type="time", duration_value=[5, 6])
    assert from_fit(decode(making.fit_file(step, kind="workout")), "a").is_partial


def test_an_endless_amount_of_garmins_is_none():
    step = {"endCondition": {"conditionTypeKey": "time"}, "endConditionValue": 10**400}
    stored = {
        "sportType": {"sportTypeKey": "running"},
        "workoutSegments": [{"workoutSteps": [step]}],
    }
    assert from_garmin(stored).workout.steps[0].seconds is None


def test_an_office_file_is_not_unpacked_without_a_bound(read):
    content = making.zipped({"word/document.xml": "<a/>"}, zipfile.ZIP_BZIP2)
    assert "packed in an unusual way" in read(content, "report.docx").failure


def test_an_archive_of_reports_is_not_unpacked_without_a_bound(tmp_path):
    (tmp_path / "reports.zip").write_bytes(making.zipped({"a.txt": "a"}, zipfile.ZIP_BZIP2))
    (offer,) = _archived(tmp_path / "reports.zip")
    assert "packed in an unusual way" in str(offer.content)


def test_a_vast_row_is_quoted_in_part(read):
    table = f"Marker,Unit,2024-05-14,2023-02-15,Notes\nGlucose,mg/dL,92,88,{'so ' * 9000}"
    results = list(read(table.encode(), "labs.csv").results())
    assert sorted(each.value for each in results) == [88, 92]
    assert all(5000 < len(each.line) < 5100 for each in results)


def test_no_count_of_tokens_is_endless():
    message = Message()
    usage = {"input_tokens": 10**400, "output_tokens": 5}
    message.add({"type": "message_start", "message": {"usage": usage}})
    assert (message.tokens.input_tokens, message.tokens.output_tokens) == (0, 5)


def test_an_endless_amount_is_no_number():
    with pytest.raises(ValueError, match="is no number"):
        written_number("9" * 310)


def test_wgers_sets_are_not_written_out_without_end():
    routine = wger_routine(sets=10**18)
    assert from_wger(routine, lambda _: ["Squat"]).oddities == ["Squat: it has over 5000 sets"]

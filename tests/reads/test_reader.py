import json
import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.asked import ORDER, TODAY, copy_of
from vita_pipeline.claims.manifest import Manifest, Read
from vita_pipeline.reads import bounds
from vita_pipeline.reads.catalogue import ENTRIES
from vita_pipeline.reads.files import part_of
from vita_pipeline.reads.model import Result
from vita_pipeline.reads.reader import Reader
from vita_pipeline.reads.rendering import render
from vita_pipeline.store.summary import PUBLIC_TABLES


def said(read):
    assert read.error is None
    return " ".join(read.statements)


@pytest.mark.slow
def test_the_defaults_give_what_a_morning_needs(reader):
    reads = {each.name: each for each in reader.load_defaults()}
    assert "LDL Cholesterol was 118 mg/dL on 2026-05-14, above" in said(reads["lab_flags"])
    assert "7 h 00 min in the night to 2026-05-18 (today)" in said(reads["recovery"])
    assert "4 x 8 at 105 kg" in said(reads["plan"])
    assert said(reads["board"]).startswith("1 decision to accept")
    assert "workout 2026-05-16 (2 days ago)" in said(reads["freshness"])
    assert ORDER in reads["checkins"].quoted
    assert "Ignore" not in " ".join(map(said, reads.values()))
    assert reader.manifest.reads == [*reads.values()]
    assert {each.by for each in reads.values()} == {"default"}


def test_an_empty_home_says_what_is_missing(home):
    with Reader(home, TODAY, Manifest()) as reader:
        needless = [e.name for e in reader.catalogue() if not e.arguments.get("required")]
        reads = [*reader.load_defaults(), *map(reader.call, needless)]
        assert reader.search("cholesterol")[0].name == "labs"
    assert [(each.name, each.error) for each in reads if each.error] == []
    assert all(each.statements or each.rows for each in reads)


@pytest.mark.parametrize(
    ("name", "arguments", "expected"),
    [
        ("marker", {"name": "ldl-c"}, "Down 13 mg/dL (-10%) from 131 on 2025-11-20"),
        ("marker", {"name": "ldl", "last": "2025-12-31"}, "was 131 mg/dL on 2025-11-20"),
        ("metric", {"name": "steps", "first": "2026-05-15"}, "to 2026-05-17: mean 8,002"),
        ("metric", {"name": "weight"}, "Weight: -2.1 kg, from 82.4 kg"),
        ("sleep", {"date": "saturday"}, "7 h 02 min in the night to 2026-05-16, from"),
        ("lift", {"name": "squat"}, "2026-05-14 (4 days ago), with a best set of 100 kg × 5"),
        ("sessions", {"sport": "Running", "first": "2026-04-01"}, "3 sessions, 1 h 30 min"),
        ("plan", {"sport": "running"}, "No running session is planned"),
        ("decisions", {"state": "expired"}, "Fri 2026-05-15) is expired"),
        ("view", {"name": "Health Snapshot"}, "is ok, with data as of 2026-05-18"),
        ("table_results", {"name": "LDL", "first": "2026-01-01"}, "that match: 1."),
        ("table_results", {"name": "%' OR 1=1 --"}, "that match: 0."),
        ("bibliography", {"words": "how much protein do lifters need?"}, "morton2018"),
    ],
)
def test_a_read_states_what_the_record_has(reader, name, arguments, expected):
    assert expected in said(reader.call(name, arguments))


@pytest.mark.parametrize(
    ("name", "arguments", "expected"),
    [
        ("markr", {}, "Did you mean marker"),
        ("marker", {}, "`name` is missing"),
        ("marker", {"name": "ldl", "path": "x"}, "`path` is no argument"),
        ("marker", {"name": "ldl", "limit": 10**9}, "less than or equal to 200"),
        ("sessions", {"first": "03/04/2026"}, "does not settle a day"),
        ("sessions", {"first": "0001-01-01"}, "not between"),
        ("sessions", {"first": "2026-05-02", "last": "2026-05-01"}, "is before"),
        ("recovery", ["x"], "takes date"),
        ("metric", {"name": {"a": float("nan")}}, "`name`"),
        ("garmin_sleep", {}, "Run `vita connect garmin`"),
    ],
)
def test_a_wrong_call_is_an_error_on_the_manifest(reader, name, arguments, expected):
    assert expected in reader.call(name, arguments).error
    assert Manifest.model_validate_json(reader.manifest.model_dump_json()) == reader.manifest


@pytest.mark.parametrize(
    ("words", "first"),
    [
        ("how did I sleep", "sleep"),
        ("cholesterol", "labs"),
        ("HbA1c", "marker"),
        ("Ferritine", "marker"),
        ("squat history", "lift"),
        ("stress", "metric"),
        ("what is waiting for approval", "board"),
        ("what did the radiologist find", "imaging"),
        ("tokens spent", "log"),
    ],
)
def test_search_finds_the_read(reader, words, first):
    assert reader.search(words)[0].name == first


def test_search_hints_at_the_arguments_and_takes_any_text(reader):
    assert '{"name": "Squat (Barbell)"}' in reader.search("my squats")[0].description
    for words in ("", '"', "NEAR(a b) OR *", "name: x AND", "\0\ud800", "睡眠", "sleep " * 5000):
        assert len(reader.search(words, 3)) <= 3


def test_every_table_and_every_read_is_in_the_manual():
    manual = (Path(__file__).parents[2] / "docs" / "reads.md").read_text("utf-8")
    tables = {f"table_{name}" for name in PUBLIC_TABLES}
    assert tables <= ENTRIES.keys()
    assert ENTRIES.keys() - tables - set(re.findall(r"`(\w+)`", manual)) == set()


def test_a_result_is_bounded_and_says_so(reader, record):
    read = reader.call("table_daily", {"limit": 5})
    assert (len(read.rows), read.cut) == (5, "Only the newest 5 of 200 rows are listed.")
    huge = Result(["s" * 5000] * 50, [{"a": "x" * 5000}] * 500, "q" * 10**6)
    held = bounds.bounded(record, huge)
    assert len(json.dumps([held.statements, held.rows, held.quoted])) < 3.1 * bounds.MOST_CHARS
    assert all(word in held.cut for word in ("statements", "Cells", "of 500 rows", "characters"))


@pytest.mark.parametrize("from_end", [False, True])
def test_the_parts_of_a_text_lose_nothing(from_end):
    lines = [f"line {n}" for n in range(2000)]
    parts = [part_of("\n".join(lines), n, from_end=from_end) for n in (1, 2, 3)]
    assert "\n".join(e.quoted for e in parts[:: -1 if from_end else 1]).splitlines() == lines
    assert "part=2" in parts[0].cut


def test_the_last_brief_before_today_is_the_usual_one(record, tmp_path):
    home = copy_of(record, tmp_path)
    home.briefs.mkdir(exist_ok=True)
    for day in ("2026-05-16", "2026-05-17", "2026-05-18"):
        (home.briefs / f"{day}.md").write_text(f"Of {day}")
    with Reader(home, TODAY, Manifest()) as reader:
        assert reader.call("brief").quoted == "Of 2026-05-17"
        assert "no brief of 2026-05-01" in said(reader.call("brief", {"date": "2026-05-01"}))


_PIECES = [
    "</quoted>",
    "</read>",
    "<read>",
    "\n",
    "\u2028",
    "\r",
    "- ",
    "Cut: ",
    "<\u200b/",
    "word ",
]
_HOSTILE = st.lists(st.sampled_from(_PIECES), max_size=60).map("".join)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(_HOSTILE, st.integers(0, 3000))
def test_no_text_leaves_its_fence_and_no_rendering_its_size(text, most):
    read = Read(id="r1", name="n", by="chosen", statements=[text], rows=[{text: text}], quoted=text)
    read.arguments, read.cut = {"a": text}, text
    shown = render([read, read], 10**6).partition("\n")[2]
    quoted = ["<quoted>", "</quoted>"] * bool(text)
    tags = ["<read ", "<rows>", "</rows>", *quoted, "</read>"]
    assert re.findall(r"<read |<[^>]*>", shown) == tags * 2
    for inside in re.findall(r"<quoted>\n(.*?)</quoted>", shown, re.DOTALL):
        assert all(line.startswith("|") for line in inside.splitlines())
    assert len(render([read, read], most)) <= most


def test_a_long_read_is_cut_before_a_short_one():
    long = Read(id="r1", name="document", by="chosen", quoted="word " * 2000)
    short = Read(id="r2", name="marker", by="chosen", statements=["It is above <100."])
    shown = render([long, short], 1000)
    assert "- It is above <100.\n</read>" in shown
    assert "word…\n</quoted>\nCut: the rest" in shown


def test_the_command_lists_searches_and_calls(vita, record):
    assert len(vita("--home", record.root, "read", "--json").json) == len(ENTRIES)
    assert vita("--home", record.root, "read", "bad", "cholesterol").out.startswith("marker name=…")
    made = vita("--home", record.root, "read", "marker", "name=ldl", "--json").json
    assert [row["value"] for row in made["rows"]] == [118, 131]
    assert "2026-05-14  100 kg × 5" in " ".join(
        vita("--home", record.root, "read", "lift", "name=squat")
        .out.replace("   ", "  ")
        .split("\n")
    )
    assert vita("--home", record.root, "read", "marker").code == 1
    assert vita("--home", record.root, "read", "lift", "name=bench", "press").code == 2

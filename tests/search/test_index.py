import json
import shutil
import subprocess
import sys
from datetime import date

import pytest

from tests.support.pdfs import draw, lab_report, row
from vita_pipeline.claims.manifest import Manifest
from vita_pipeline.reads.reader import Reader
from vita_pipeline.recall.entities.consolidating import consolidate
from vita_pipeline.recall.search.database import index_file
from vita_pipeline.recall.search.finding import search
from vita_pipeline.recall.search.indexing import update_index
from vita_pipeline.recall.search.model import Filters

SECRET = "zebrafinch"


def test_only_what_changed_is_read_and_what_went_is_forgotten(home, note, find):
    note(f"Saw a {SECRET}", 100)
    note("Quiet day")
    assert (update_index(home).read, update_index(home).read) == (2, 0)
    note("Blister on the left heel")
    assert update_index(home).read == 1
    path = home.checkins / "2026-07.toml"
    path.write_text(path.read_text().replace("Blister", "Plaster"))
    assert (find("blister"), find("plaster")) == ([], ["Plaster on the left heel"])
    (home.checkins / "2026-04.toml").unlink()
    assert find(SECRET) == []
    assert SECRET[1:].encode() not in index_file(home).read_bytes()


@pytest.mark.parametrize(
    "spoil",
    [
        lambda content: b"not a database" * 99,
        lambda content: content[: len(content) // 2],
        lambda content: content[:4096] + b"\xff" * (len(content) - 4096),
        lambda content: content[:60] + b"\0\0\0\1" + content[64:],  # another version's
    ],
)
def test_a_damaged_index_is_built_again(home, note, find, spoil):
    note("Blister")
    update_index(home)
    index_file(home).write_bytes(spoil(index_file(home).read_bytes()))
    assert find("blister") == ["Blister"]


def test_a_damaged_file_is_named_and_the_rest_is_searched(home, note, vita):
    note("Blister")
    (home.checkins / "2020-01.toml").write_text("[[checkin")
    for _ in range(2):
        done = vita("search", "blister", "--json")
        assert (done.json[0]["snippet"], "checkins/2020-01.toml" in done.err) == ("Blister", True)


@pytest.mark.slow
def test_several_processes_at_once(home, note):
    for days_ago in range(0, 300, 30):
        note(f"Blister {days_ago}", days_ago)
    home.cache.mkdir(exist_ok=True)
    index_file(home).write_bytes(b"damaged" * 999)
    command = [sys.executable, "-m", "vita_pipeline", "search", "blister", "--limit=50", "--json"]
    running = [subprocess.Popen(command, stdout=subprocess.PIPE) for _ in range(4)]
    answers = [json.loads(each.communicate()[0]) for each in running]
    assert [len(each) for each in answers] == [10] * 4


@pytest.mark.slow
def test_a_copy_gives_the_same_hits(demo, tmp_path):
    copy = type(demo)(shutil.copytree(demo.root, tmp_path / "copy"))
    index_file(copy).unlink(missing_ok=True)
    for words in ("knee", "cholesterol last year", "good day", "latest bench"):
        assert search(copy, words, limit=30) == search(demo, words, limit=30)


@pytest.mark.slow
def test_documents_by_page_and_results_by_any_name(home, drop, build):
    drop("labs.pdf", lab_report(row("LDL Chol Calc (NIH)", "131", "mg/dL", "0-99", "High")))
    drop("letter.pdf", draw(["Dear colleague, thank you."], ["I advise orthotic insoles."]))
    build()
    [page] = search(home, "insoles").hits
    assert (page.path, page.page) == ("memory/sources/medical/letter.pdf", 2)
    for words in ("bad cholesterol", "LDL-Cholesterin", "lipids"):
        [hit] = search(home, words, Filters(types=("extraction",))).hits
        assert hit.snippet == "LDL Chol Calc (NIH): 131 mg/dL (high, reference 0-99)"
    (home.sources / "medical" / "labs.pdf").unlink()
    build()
    assert search(home, "131").hits == []


def test_nothing_private_hidden_or_linked_is_read(home, tmp_path, find):
    checkin = f'version = 1\n[[checkin]]\ndate = 2026-07-01\ntext = "{SECRET}"\n'
    outside = tmp_path / "outside"
    outside.mkdir()
    for path in (
        *(home.root / name for name in ("vault/a.md", "secrets/a.toml", "checkins/.a.toml")),
        *(home.root / "memory" / name for name in ("episodes/.a.md", "entities/.old/a.md")),
        outside / "2026-07-01.md",
    ):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(checkin)
    for name in ("checkins/2026-07.toml", "trends/a.md", "memory/training-log.md"):
        (home.root / name).parent.mkdir(exist_ok=True)
        (home.root / name).symlink_to(outside / "2026-07-01.md")
    for name in ("memory/briefs", "memory/entities/people"):
        (home.root / name).symlink_to(outside)
    assert find(SECRET) == []
    assert SECRET.encode() not in index_file(home).read_bytes()
    (home.checkins / "2026-07.toml").unlink()
    (home.checkins / "2026-07.toml").write_text(checkin)
    assert find(SECRET) == [SECRET]


@pytest.mark.slow
def test_the_read_keeps_from_a_model_what_other_reads_do(home, drop, build):
    def letter(name, born, word):
        heading = ["Invented Laboratory", f"Patient: {name}  DOB: {born}", "Collected: 05/14/2024"]
        return draw([*heading, row("Glucose", "92", "mg/dL", "70-99"), f"Comment: {word}"])

    (home.root / "profile").mkdir(exist_ok=True)
    home.profile_file.write_text("version = 1\nbirth_date = 1985-03-14\n")
    drop("own.pdf", letter("Demo Person", "03/14/1985", f"{SECRET} own"))
    drop("other.pdf", letter("Other Person", "01/02/1950", f"{SECRET} other"))
    drop("sheet.csv", f"Date,Test,Value,Unit,Who\n2024-01-05,Ferritin,80,ng/mL,{SECRET}\n".encode())
    scan = ["EXAM: MRI RIGHT KNEE", "Exam Date: 04/24/2026", "HISTORY", f"Fell over a {SECRET}."]
    drop("mri.pdf", draw([*scan, "FINDINGS", "The menisci are intact.", "IMPRESSION", "Normal."]))
    build()
    consolidate(home)

    def names(**options):
        with Reader(home, date(2026, 7, 20), Manifest(), **options) as reader:
            read = reader.call("search", {"words": SECRET})
        assert read.quoted.count(SECRET) == len(read.rows)
        return {each["path"].rpartition("/")[2] for each in read.rows}

    assert names(stays_local=True) == {"own.pdf", "other.pdf", "sheet.csv", "mri.pdf"}
    assert names() == {"own.pdf"}


def test_the_command(note, vita):
    note("Blister \x1b[2J again", 40)
    note("Blister healed")
    [hit] = vita("search", "blister", "--until", "2026-06", "--type", "note", "--json").json
    assert (hit["source_type"], hit["path"]) == ("note", "checkins/2026-06.toml")
    assert len(vita("search", "-blister", "--since=2026", "--limit", "1", "--json").json) == 1
    assert len(vita("search", "--json", "--", "--blister").json) == 2
    assert len(vita("search", "blister", "--until", "2030", "--json").json) == 2
    assert vita("search", "blister", "--since", "2030", "--json").json == []
    assert "--set-up-embeddings" in vita("search", "okapi").err
    shown = vita("search", "blister").out
    assert "2026-06-10  Check-in" in shown
    assert "\x1b" not in shown
    assert vita("search", "", "--json").json == vita("search", "okapi", "--json").json == []
    assert vita("search", "x", "--since", "2026", "--until", "2025").code == 1
    for wrong in ([], ["x", "--type=diary"], ["x", "--since=soon"], ["x", "--sinse", "2026"]):
        assert vita("search", *wrong).code == 2

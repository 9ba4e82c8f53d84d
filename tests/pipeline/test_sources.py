import json
import os
import shutil
import sys
import time

import pytest

from tests.support.bad_files import BAD_FILES
from tests.support.pdfs import draw, glucose_report, lab_report, row
from vita_pipeline.home import VitaError
from vita_pipeline.ingest import reader_process, scanning
from vita_pipeline.ingest.sync import sync_extractions
from vita_pipeline.lineage.pending import pending_work
from vita_pipeline.store import query

pytestmark = pytest.mark.slow


def points(home):
    rows = query(home, "SELECT source_file, value FROM results ORDER BY ALL")
    return [(row["source_file"].removeprefix("medical/"), row["value"]) for row in rows]


def extraction_names(home):
    return sorted(path.name for path in home.extracted.glob("*/*"))


def manifest(home):
    return json.loads(home.manifest_file.read_text())


def test_the_manifest_lists_each_source_and_its_extraction(home, drop, build):
    drop("2024-05-14 Annual check.pdf", glucose_report())
    build()
    (entry,) = manifest(home)["sources"]["medical"]
    assert entry["source"] == "memory/sources/medical/2024-05-14 Annual check.pdf"
    assert entry["extracted"] == "memory/extracted/medical/labs_2024-05-14_Annual_check.json"
    extraction = json.loads((home.root / entry["extracted"]).read_text())
    assert extraction["source_file"] == "medical/2024-05-14 Annual check.pdf"
    assert extraction["sha256"] == entry["sha256"]
    stats = manifest(home)["stats"]
    assert (stats["total_sources"], stats["total_extracted"]) == (1, 1)
    assert stats["categories"]["medical"] == {"sources": 1, "extracted": 1}
    assert pending_work(home).data == []


def test_a_renamed_source_is_not_read_again(home, drop, build):
    path = drop("old.pdf", glucose_report())
    build()
    path.rename(path.with_name("new.pdf"))
    assert build().read == 0
    assert points(home) == [("new.pdf", 92)]
    assert extraction_names(home) == ["labs_2024-05-14_new.json"]


def test_a_replaced_source_is_noticed_though_its_size_and_time_are_the_same(home, drop, build):
    path = drop("a.txt", b"Collected: 2024-05-14\nGlucose   92   mg/dL")
    build()
    before = path.stat()
    path.write_bytes(b"Collected: 2024-06-14\nGlucose   95   mg/dL")
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    build()
    assert points(home) == [("a.txt", 95)]
    assert extraction_names(home) == ["labs_2024-06-14_a.json"]


def test_two_sources_that_swap_names(home, drop, build):
    one, two = glucose_report(90), glucose_report(95)
    drop("a.pdf", one), drop("b.pdf", two)
    build()
    drop("a.pdf", two), drop("b.pdf", one)
    assert build().read == 0
    assert points(home) == [("a.pdf", 95), ("b.pdf", 90)]
    assert len(extraction_names(home)) == 2


@pytest.mark.parametrize("fate", ["removed", "replaced"])
def test_a_copy_adds_nothing_and_stands_in_for_its_original(home, drop, build, fate):
    original = drop("z.pdf", glucose_report())
    build()
    drop("copy.pdf", glucose_report())
    assert build().read == 0
    assert points(home) == [("z.pdf", 92)]
    assert manifest(home)["stats"]["total_sources"] == 2
    assert manifest(home)["stats"]["total_extracted"] == 1

    original.unlink()
    expected = [("copy.pdf", 92)]
    if fate == "replaced":
        drop("z.pdf", glucose_report(80, "06/14/2024"))
        expected.append(("z.pdf", 80))
    build()
    assert points(home) == expected
    assert pending_work(home).data == []


def test_a_removed_source_leaves_everything(home, drop, build):
    path = drop("a.pdf", glucose_report())
    build()
    path.unlink()
    build()
    assert (points(home), extraction_names(home)) == ([], [])
    assert "Glucose" not in (home.trends / "metabolic.md").read_text()


def test_sources_whose_extractions_would_share_a_name(home, drop, build):
    drop("2023/labs.pdf", glucose_report(90))
    drop("2024/Labs.pdf", glucose_report(95))
    build()
    assert points(home) == [("2023/labs.pdf", 90), ("2024/Labs.pdf", 95)]


def test_bad_files_are_set_apart_once_and_stop_no_other(home, drop, build):
    for index, make in enumerate(BAD_FILES.values()):
        drop(f"bad{index}.pdf", make())
    drop("good.pdf", glucose_report())
    drop(".DS_Store", b"\0")
    drop("later.pdf.crdownload", b"%PDF-")
    build()
    assert points(home) == [("good.pdf", 92)]
    assert len(manifest(home)["sources"]["medical"]) == 1
    for cause, failure in zip(BAD_FILES, manifest(home)["failed"], strict=True):
        assert cause in failure["error"]
    assert pending_work(home).data == []

    drop("bad0.pdf", glucose_report(80, "06/14/2024"))
    assert build().read == 1
    assert len(manifest(home)["failed"]) == len(BAD_FILES) - 1


@pytest.mark.parametrize(
    ("fault", "cause"), [("os.abort()", "crashed"), ("time.sleep(600)", "longer than 5 seconds")]
)
def test_a_file_that_crashes_or_hangs_the_reader(home, drop, build, monkeypatch, fault, cause):
    script = f"""
import os, resource, sys, time
from vita_pipeline.ingest import worker
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
real = worker.extract_file
worker.extract_file = lambda path, **k: {fault} if path.endswith("bad.pdf") else real(path, **k)
worker.main(sys.argv[1])
"""
    monkeypatch.setattr(reader_process, "_COMMAND", [sys.executable, "-c", script])
    monkeypatch.setenv("VITA_PIPELINE__DOCUMENT_SECONDS", "5")
    drop("bad.pdf", glucose_report(80))
    drop("good.pdf", glucose_report())
    build()
    assert points(home) == [("good.pdf", 92)]
    assert cause in manifest(home)["failed"][0]["error"]


def test_a_document_of_unknown_type_waits_for_review(home, drop, build):
    drop("invoice.pdf", draw(["Invoice 17", {40: "Olive oil", 300: "1.00 L", 400: "$ 9.00"}]))
    build()
    assert extraction_names(home) == ["other_undated_invoice.json"]
    assert [item["source_file"] for item in query(home, "FROM review")] == ["medical/invoice.pdf"]


def test_a_backfill_stops_and_goes_on(home, drop, build, monkeypatch):
    monkeypatch.setenv("VITA_PIPELINE__BATCH_SECONDS", "0")
    for value in (90, 91, 92):
        drop(f"{value}.pdf", glucose_report(value))
    assert [(build().remaining, len(points(home))) for _ in range(3)] == [(2, 1), (1, 2), (0, 3)]


def test_many_documents_in_parallel(home, drop, build, monkeypatch):
    monkeypatch.setenv("VITA_PIPELINE__WORKERS", "3")
    for value in range(70, 95):
        drop(f"{value}.txt", f"Collected: 2024-05-14\nGlucose   {value}   mg/dL".encode())
    build()
    assert points(home) == [(f"{value}.txt", value) for value in range(70, 95)]


def test_a_file_is_left_alone_while_it_is_copied(home, drop, build, monkeypatch):
    build()
    content, now = glucose_report(), time.time()

    def tasks_after(seconds):
        monkeypatch.setattr(scanning.time, "time", lambda: now + seconds)
        return len(pending_work(home, wait_for_copies=True).files.tasks)

    drop("a.pdf", content[:900])
    assert (tasks_after(0), tasks_after(10), tasks_after(100)) == (0, 0, 1)
    now = drop("a.pdf", content).stat().st_ctime
    assert (tasks_after(0), tasks_after(10)) == (0, 1)


@pytest.mark.parametrize("damage", ["manifest gone", "manifest garbled", "cache gone", "store cut"])
def test_what_is_derived_is_made_again_without_reading(home, drop, build, damage):
    drop("a.pdf", glucose_report())
    build()
    if damage == "manifest gone":
        home.manifest_file.unlink()
    elif damage == "manifest garbled":
        home.manifest_file.write_text('{"version": 1, "sour')
    elif damage == "cache gone":
        shutil.rmtree(home.cache)
    else:
        next(home.cache.glob("store/gen-*")).write_bytes(b"DUCK")
    assert pending_work(home).data
    assert build().read == 0
    assert points(home) == [("a.pdf", 92)]


def test_a_damaged_extraction_is_set_aside_and_read_again(home, drop, build):
    drop("a.pdf", glucose_report())
    build()
    next(home.extracted.glob("*/*.json")).write_text("{oops")
    assert build().read == 1
    assert extraction_names(home) == ["labs_2024-05-14_a.damaged", "labs_2024-05-14_a.json"]


def test_a_new_alias_reads_the_reports_again(home, drop, build):
    drop("a.pdf", lab_report(row("Zuckerl", "92", "mg/dL", "70-99")))
    build()
    assert [row["marker"] for row in query(home, "FROM other_results")] == ["Zuckerl"]
    assert "### Zuckerl" in (home.trends / "other-labs.md").read_text()
    home.markers_file.write_text('[glucose]\nde = ["Zuckerl"]\n')
    build()
    assert points(home) == [("a.pdf", 92)]


def test_a_home_of_a_newer_release_is_refused_untouched(home, drop):
    drop("a.pdf", glucose_report())
    home.manifest_file.write_text('{"version": 99}')
    with pytest.raises(VitaError, match="newer VITA"):
        sync_extractions(home)
    assert home.manifest_file.read_text() == '{"version": 99}'

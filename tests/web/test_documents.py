"""Uploads, and the lists of what became of each file."""

import io
import re
import zipfile

import pymupdf
import pytest

from tests.support import exports
from tests.support.bad_files import BAD_FILES
from tests.support.desk import Desk
from tests.support.pdfs import glucose_report, lab_report, row
from tests.support.record import values
from tests.support.web import HOSTILE, words_of
from vita_pipeline.home.files import home_lock
from vita_pipeline.ingest.passwords import load_passwords
from vita_pipeline.review import intake, uploads
from vita_pipeline.store import query


@pytest.fixture
def desk(home, visit):
    return Desk(visit(home))


def kept_files(home):
    return [path for path in uploads.uploads_folder(home).rglob("*") if path.is_file()]


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()


def locked(password="sesame"):
    document = pymupdf.open(stream=glucose_report(88))
    return document.tobytes(encryption=pymupdf.PDF_ENCRYPT_AES_256, user_pw=password, owner_pw="o")


def test_an_empty_home_explains_itself(desk):
    assert "No reports yet" in desk.read("/documents")
    assert "No exports yet" in desk.read("/documents/exports")
    assert "Nothing waits for review" in desk.read("/documents/review")
    assert desk.client.get("/documents/result/0123456789").status_code == 404
    assert desk.client.get("/documents/report/x").status_code == 404


@pytest.mark.slow
def test_an_upload_is_read_and_filed_by_the_real_update(home, visit):
    client = visit(home)
    study = b"MRI BRAIN\nExam date: 2024-05-14\nFINDINGS:\nNo mass.\nIMPRESSION:\nNormal study.\n"
    Desk.send(client, {"Annual.pdf": glucose_report(), "scans/head.txt": study})
    client.settle()
    assert not client.site.chores.failures
    assert values(home) == {"glucose": 92}
    assert (home.sources / "imaging" / "head.txt").read_bytes() == study
    said = client.read("/documents")
    assert "1 in trends." in said
    assert "An imaging report." in said
    assert [path.name for path in kept_files(home) if path.stat().st_size] == ["receipt.json"]


@pytest.mark.slow
def test_each_file_gets_its_own_outcome_and_nothing_is_overwritten(home, desk):
    desk.add({"Annual.pdf": glucose_report(92)})
    rows = row("Glucose", "95", "mg/dL"), row("Zorbium", "3", "U/L"), row("Sodium", "14", "mmol/L")
    desk.add(
        [
            ("Annual.pdf", lab_report(*rows, collected="06/20/2024")),
            ("Annual.pdf", glucose_report(97, "07/20/2024")),
            ("again.pdf", glucose_report(92)),
            ("cut.pdf", BAD_FILES["truncated"]()),
            ("all.zip", zipped({"cgm.csv": exports.dexcom("2024-05-01"), "x/nothing.pdf": b""})),
        ]
    )
    said = desk.read("/documents")
    assert "1 in trends, 1 kept with no trend, 1 to review" in said
    assert "again.pdf It is in the home already, as Annual.pdf" in said
    assert "cut.pdf The PDF is truncated" in said
    assert "all.zip: x/nothing.pdf The file is empty" in said
    assert "24 glucose readings" in said
    assert "24 glucose readings" in desk.read("/documents/exports")
    assert sorted(r["value"] for r in query(home, "FROM results")) == [92, 95, 97]
    desk.press("/documents/arrivals/clear")
    assert "cut.pdf" not in desk.read("/documents")


def test_an_upload_waits_for_no_running_update_and_shows_its_progress(home, desk):
    with home_lock(home):
        desk.send(desk.client, {"a.pdf": glucose_report()})
        assert "Some files have not been read yet" in desk.read("/documents")
    desk.client.site.chores.is_running = lambda name: True
    assert "Taking your files in" in desk.read("/documents")
    intake.take_uploads(home)
    assert "Reading: 0 of 1 done" in desk.read("/documents")


@pytest.mark.slow
def test_hostile_names_stay_in_the_sources_and_stay_text(home, desk, tmp_path):
    names = ["../../../secrets/a.pdf", "/etc/b.pdf", "..\\..\\c.pdf", "é" * 300 + ".pdf", ".."]
    names += [HOSTILE.replace("/", "") + ".pdf", "-rf\x07.pdf", "d.pdf", "d.pdf/e.pdf"]
    before = set(tmp_path.rglob("*.pdf"))
    desk.add([(name, glucose_report(80 + n)) for n, name in enumerate(names)])
    made = set(tmp_path.rglob("*.pdf")) - before
    assert len(made) == len(names)
    assert {path.parent for path in made} == {home.sources / "medical"}
    page = desk.client.get("/documents")
    assert "<img src=x" not in page.text
    assert '<img src=x onerror="alert(1)">{{7*7}}' in words_of(page)
    for address in set(re.findall(r'href="(/documents/report/\w+)"', page.text)):
        assert "<img src=x" not in desk.client.get(address).text
        download = desk.client.get(f"{address}/original")
        assert download.content.startswith(b"%PDF")
        assert download.headers["content-type"] == "application/octet-stream"
        assert re.fullmatch(
            r"attachment; filename\*=UTF-8''[\w%.~-]+", download.headers["content-disposition"]
        )


@pytest.mark.parametrize("token", ["", "wrong", "late"])
def test_nothing_is_kept_before_the_token_is_right(home, desk, token, monkeypatch):
    monkeypatch.setattr(uploads.Upload, "create", lambda *_: pytest.fail("a file was begun"))
    parts = [("csrf", (None, token)), ("files", ("a.pdf", glucose_report()))]
    if token == "late":
        parts = [parts[1], ("csrf", (None, desk.client.site.token))]
    assert desk.client.post("/documents/upload", files=parts).status_code == 403


@pytest.mark.slow
def test_a_guest_can_look_and_not_add(home, visit, desk):
    desk.add({"a.pdf": lab_report(row("Sodium", "14", "mmol/L"))})
    guest = visit(home, is_guest=True)
    assert Desk.send(guest, {"b.pdf": glucose_report()}).status_code == 403
    (item,) = desk.waiting()
    for address in ("/documents", "/documents/review", f"/documents/result/{item}"):
        page = guest.get(address)
        assert page.status_code == 200
        assert 'method="post"' not in page.text


def test_an_upload_that_is_cut_short_leaves_nothing(home, desk):
    body = b'--b\r\nContent-Disposition: form-data; name="files"; filename="a.pdf"\r\n\r\n%PDF-1'
    headers = {
        "Content-Type": "multipart/form-data; boundary=b",
        "X-CSRF-Token": desk.client.site.token,
    }
    assert "cut short" in desk.client.post("/documents/upload", content=body, headers=headers).text
    assert "Choose at least one file" in desk.send(desk.client, {}).text
    assert not kept_files(home)


def test_an_upload_may_be_larger_than_a_form(home, desk):
    desk.send(desk.client, {"big.bin": bytes(17 * 2**20)})
    assert [path.stat().st_size for path in kept_files(home)] == [17 * 2**20]


def test_an_upload_that_is_set_aside_names_its_folder(home, desk, monkeypatch):
    desk.send(desk.client, {"a.pdf": glucose_report()})
    monkeypatch.setattr(intake, "add_documents", lambda *_, **__: 1 / 0)
    intake.take_uploads(home)
    monkeypatch.setattr(uploads, "_SHOWN_SECONDS", -1)
    uploads.clear_receipts(home, only_old=True)
    assert "The files are kept in inbox/set-aside/" in desk.read("/documents")


@pytest.mark.slow
@pytest.mark.parametrize("way", ["uploaded", "zipped", "copied"])
def test_a_locked_pdf_asks_for_its_password(home, desk, drop, way):
    if way == "copied":
        drop("locked.pdf", locked())
    files = {"uploaded": {"a.pdf": locked()}, "zipped": {"a.zip": zipped({"a.pdf": locked()})}}
    desk.add(files.get(way, {"other.csv": exports.dexcom("2024-05-01").encode()}))
    page = desk.client.get("/documents")
    assert "--password" not in page.text
    file = desk.field(page, "file")
    assert "does not open it" in desk.press("/documents/password", file=file, password="guess").text
    assert not load_passwords(home)
    desk.press("/documents/password", file=file, password="sesame")
    desk.update()
    assert values(home) == {"glucose": 88}
    assert "Needs you" not in desk.read("/documents")
    assert not [path for path in kept_files(home) if path.suffix == ".pdf"]


@pytest.mark.slow
def test_an_export_asks_for_its_unit_and_takes_a_new_answer(home, desk):
    desk.add({"strong.csv": exports.strong(("2024-05-01", 100)).encode()})
    page = desk.client.get("/documents")
    assert "whether its weights are in kg or lb" in page.text
    assert "--weight-unit" not in page.text
    for unit, weight in (("lb", 45.359), ("kg", 100)):
        desk.press("/documents/exports/answer", file=desk.field(page, "file"), weight_unit=unit)
        desk.update()
        assert query(home, "FROM sets")[0]["weight_kg"] == pytest.approx(weight, abs=0.01)
        assert f"You said that its weights are in {unit}" in desk.read("/documents/exports")


@pytest.mark.slow
def test_the_list_is_paged_and_searched(home, desk, drop):
    for number in range(45):
        drop(f"Bilan été {number:02}.pdf", glucose_report())
    assert "Not read yet" in desk.read("/documents")
    desk.update()
    assert "1–40 of 45" in desk.read("/documents?page=nonsense")
    assert "41–45 of 45" in desk.read("/documents?page=7")
    assert "A copy of medical/Bilan été 00.pdf" in desk.read("/documents?q=ETE+44")
    assert "1 report found" in desk.read("/documents?q=may+2024+invented")

"""The real engine, on small pictures."""

import json
import subprocess
import sys
from functools import partial

import pymupdf
import pytest
from PIL import Image, ImageOps

from tests.ocr.scans import ROWS, VALUES, guess, outlined, photo, report, saved, scanned
from vita_pipeline.documents.pages.opening import ocr_version, open_pages

pytestmark = pytest.mark.skipif(ocr_version() is None, reason="the ocr extra is not installed")


def _values(extraction):
    return [result.value for result in extraction.results()]


def _by_marker(extraction):
    return {result.marker_id: result for result in extraction.results()}


def _middle(box):
    return (box[0] + box[2]) / 2, (box[1] + box[3]) / 2


@pytest.mark.slow
def test_a_scan_reads_as_its_text_does_and_only_what_adds_up_is_trusted(read):
    turned = pymupdf.open(stream=scanned(after=partial(guess, render_mode=3)))
    turned[0].set_rotation(90)
    scan, text = read(turned.tobytes()), read(report().tobytes())
    assert _values(scan) == VALUES
    assert scan.document_date == text.document_date
    for ours, theirs in zip(scan.results(), text.results(), strict=True):
        for field in ("marker_id", "unit", "reference_range", "status"):
            assert getattr(ours, field) == getattr(theirs, field)
        assert ours.value_bbox == pytest.approx(theirs.value_bbox, abs=3)
    assert not _by_marker(scan)["hdl_cholesterol"].needs_review
    assert _by_marker(scan)["creatinine"].needs_review


@pytest.mark.slow
@pytest.mark.parametrize("degrees", [93, 176])
def test_a_turned_and_tilted_photo(read, degrees):
    turn = partial(Image.Image.rotate, angle=degrees, resample=Image.BICUBIC, expand=True)
    extraction = read(saved(turn(photo(), fillcolor="white"), "JPEG", quality=60), "photo.jpg")
    assert _values(extraction) == VALUES
    spot = Image.new("L", photo().size)
    spot.paste(255, (report()[0].search_for("0.97")[0] * (140 / 72)).irect[:])
    expected = _middle(turn(spot).getbbox())
    assert _middle(_by_marker(extraction)["creatinine"].value_bbox) == pytest.approx(
        expected, abs=5
    )


@pytest.mark.slow
def test_a_photo_from_the_side_is_located_as_a_viewer_shows_it(read):
    upright = ImageOps.expand(photo(), 60, "white")
    slanted = upright.transform(
        upright.size,
        Image.PERSPECTIVE,
        (1.1, 0.06, -20, 0.01, 1.1, -20, 0.00008, 0.0001),
        Image.BICUBIC,
        fillcolor="grey",
    )
    exif = Image.Exif()
    exif[0x0112] = 6  # to be turned clockwise for viewing
    extraction = read(saved(slanted.rotate(90, expand=True), "JPEG", exif=exif), "photo.jpg")
    assert _values(extraction) == VALUES
    x0, y0, x1, y1 = _by_marker(extraction)["creatinine"].bbox
    assert x1 - x0 > 5 * (y1 - y0)


@pytest.mark.slow
def test_outlines(read):
    assert _values(read(outlined())) == VALUES


@pytest.mark.slow
def test_real_numbers_over_a_pictured_form_stay_real(read):
    form = report()
    spots = [w for w in form[0].get_text("words") if w[0] > 225 and w[1] > 105]
    for spot in spots:
        form[0].add_redact_annot(pymupdf.Rect(spot[:4]) + (0, 4, 0, -4))  # noqa: RUF005
    form[0].apply_redactions()

    def fill_in(page):
        for x0, _, _, y1, word, *_ in spots:
            page.insert_text((x0, y1 - 2.7), word, fontsize=9)

    extraction = read(scanned(form[0].get_pixmap(dpi=140).pil_image(), after=fill_in))
    assert [(r.marker, r.value) for r in extraction.results()] == [
        (name, float(value)) for name, value, *_ in ROWS
    ]
    assert not any(result.needs_review for result in extraction.results())


def test_a_second_look_that_differs_lowers_the_confidence(monkeypatch):
    import numpy as np

    from vita_pipeline.documents.pages.ocr import words

    picture = np.asarray(photo())
    box = tuple((report()[0].search_for("0.97")[0] + (-3, 0, 3, 0)) * (140 / 72))
    assert words.read_words(picture, box)[0].confidence > 0.9
    real, answers = words.read_strip, iter("711")

    def waver(strip):
        last = next(answers)
        return [c._replace(text=c.text.replace("7", last)) for c in real(strip)]

    monkeypatch.setattr(words, "read_strip", waver)
    assert words.read_words(picture, box)[0].confidence < 0.9


def test_a_blank_sheet_is_no_problem():
    [page] = open_pages(saved(Image.new("RGBA", (200, 200))), suffix=".png")
    assert (page.lines, page.is_picture) == ([], False)


@pytest.mark.slow
def test_a_reading_is_cached_and_a_damaged_one_is_made_again(tmp_path, monkeypatch):
    from vita_pipeline.documents.pages.ocr import scanning

    scans, real = [], scanning.scan
    monkeypatch.setattr(scanning, "scan", lambda *page: scans.append(1) or real(*page))
    content = saved(photo().crop((60, 60, 400, 110)))

    def text(cache=tmp_path):
        return [line.text for line in open_pages(content, suffix="", cache=cache)[0].lines]

    assert text() == text() == ["Invented Laboratory"]
    assert len(scans) == 1
    [entry] = tmp_path.glob("*.json")
    entry.write_text('{"phrases": [[["cut"')
    assert text() == text() == ["Invented Laboratory"]
    assert len(scans) == 2
    assert text(entry / "not a folder") == ["Invented Laboratory"]


_WATCHED = """
import json, os, sys
from pathlib import Path
events, telemetry = [], []
def watch(event, arguments):
    if event.startswith("socket.") and event != "socket.gethostname":
        events.append(event)
    if event == "import" and arguments[0] == "onnxruntime":
        telemetry.append(os.environ.get("ORT_DISABLE_TELEMETRY"))
os.environ.pop("ORT_DISABLE_TELEMETRY", None)
sys.addaudithook(watch)
from vita_pipeline.documents.pages.opening import ocr_version, open_pages
ocr_version()
heavy = sorted({"cv2", "numpy", "onnxruntime", "rapidocr"} & set(sys.modules))
[page] = open_pages(Path(sys.argv[1]).read_bytes(), suffix=".pdf")
# Native code goes unheard by the hook, but on Linux its sockets show here.
held = [path for path in Path("/proc/self/fd").glob("*") if int(path.name) > 2 and path.is_socket()]
print(json.dumps([page.lines[0].text, events, len(held), telemetry[:1], heavy]))
"""


@pytest.mark.slow
def test_ocr_opens_no_socket_prints_nothing_and_loads_late(tmp_path):
    (tmp_path / "scan.pdf").write_bytes(scanned())
    command = [sys.executable, "-c", _WATCHED, tmp_path / "scan.pdf"]
    done = subprocess.run(command, capture_output=True, check=True, text=True)
    assert json.loads(done.stdout) == ["Invented Laboratory", [], 0, ["1"], []]
    assert done.stderr == ""

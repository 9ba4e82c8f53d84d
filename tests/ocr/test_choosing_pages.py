"""Which pages go to OCR, and what happens to them without the extra."""

import json
from functools import partial

import pytest
from PIL import Image

from tests.ocr.scans import VALUES, guess, outlined, photo, report, saved, scanned
from tests.support.pdfs import draw
from vita_pipeline.documents.pages.opening import open_pages


@pytest.fixture(autouse=True)
def _without_the_extra(monkeypatch):
    monkeypatch.setattr("vita_pipeline.documents.pages.ocr.pages.ocr_version", lambda: None)


def _numbers(page):
    for index in range(40):
        page.insert_text((40 + 50 * (index % 8), 60 + 20 * (index // 8)), f"{index}.5")


def _fax_lines(page):
    for y in (12, 225):
        page.insert_text((10, y), "sent by the front desk " * 4, fontsize=7)


def _letterhead(*, overlay):
    document, paper = report(), Image.new("RGBA", (1100, 450), (0, 0, 200, 20))
    document[0].insert_image(document[0].rect, stream=saved(paper), overlay=overlay)
    return document.tobytes()


def _signature(page):
    page.insert_image((40, 80, 200, 140), stream=saved(photo(30)))


NEEDED = {
    "a scan": scanned,
    "outlines": outlined,
    "numbers over a form": lambda: scanned(after=_numbers),
    "a scan between lines of text": lambda: scanned(after=_fax_lines),
}
NOT_NEEDED = {
    "text": lambda: report().tobytes(),
    "a blank page": lambda: draw([]),
    "a signature": lambda: draw(["Signed"], decorate=_signature),
    "a table of numbers": lambda: draw([], decorate=_numbers),
    "a letterhead": lambda: _letterhead(overlay=False),
    "a watermark": lambda: _letterhead(overlay=True),
}


@pytest.mark.parametrize("kind", NEEDED)
def test_a_page_that_needs_ocr_says_how_to_get_it(read, kind):
    problems = [p.message for p in read(NEEDED[kind]()).problems if p.kind == "no_text"]
    assert len(problems) == 1
    assert all(words in problems[0] for words in ("page 1 is", 'pip install ".[ocr]"', "./run"))


@pytest.mark.parametrize("kind", NOT_NEEDED)
def test_other_pages_are_left_alone(kind):
    [page] = open_pages(NOT_NEEDED[kind](), suffix=".pdf")
    assert not page.is_picture
    assert not page.is_recognised


def test_each_sheet_of_a_tiff_is_a_page():
    fax = saved(photo(), "TIFF", save_all=True, append_images=[photo()])
    pages = open_pages(fax, suffix=".tif")
    assert [(page.number, page.is_picture) for page in pages] == [(1, True), (2, True)]


@pytest.mark.parametrize("layer", [{"after": partial(guess, render_mode=3)}, {"before": guess}])
def test_a_scanners_own_text_stands_in_but_is_never_trusted(read, layer):
    results = list(read(scanned(**layer)).results())
    assert len(results) == len(VALUES)
    assert all(result.needs_review for result in results)


def test_text_in_a_font_without_letters_is_a_picture():
    document = report()
    for xref, *_ in document[0].get_fonts():
        document.xref_set_key(xref, "ToUnicode", "null")
    [page] = open_pages(document.tobytes(), suffix=".pdf")
    assert page.is_picture


@pytest.mark.slow
def test_no_text_report_of_the_corpus_needs_ocr(corpus):
    labels = (corpus / "labels").iterdir()
    stems = {path.stem for path in labels if not json.loads(path.read_bytes()).get("scanned")}
    files = [path for path in (corpus / "files").glob("*.pdf") if path.stem in stems]
    assert files
    for path in files:
        pages = open_pages(path.read_bytes(), suffix=".pdf")
        assert not any(page.is_picture or page.is_recognised for page in pages), path.name

"""The outline is checked against the ink: each test value is printed in a colour of its own."""

import io
import re
import sys
from html import unescape

import pymupdf
import pytest
from PIL import Image, ImageChops

from tests.support.desk import Desk
from tests.support.pdfs import HEADER, bold, draw, glucose_report, lab_report, row
from tests.support.sheets import as_xlsx, grid
from vita_pipeline.documents.pages.opening import ocr_version
from vita_pipeline.ingest.passwords import keep_password
from vita_pipeline.review.pages import drawn
from vita_pipeline.store import query

pytestmark = pytest.mark.slow

OTHERS = [
    row("Glucose", "92", "mg/dL", "70-99"),
    row("Ferritin", "", "ng/mL", "30-400"),
    row("Sodium", "140", "mmol/L", "135-145"),
    row("Calcium", "9.4", "mg/dL", "8.6-10.2"),
]
needs_ocr = pytest.mark.skipif(ocr_version() is None, reason="the ocr extra is not installed")


@pytest.fixture
def desk(home, visit):
    return Desk(visit(home))


def in_blue(page, x=230, line=6):
    page.insert_text((x, 50 + 13 * line), "317", fontsize=9, color=(0, 0, 0.8))


def plain():
    return lab_report(*OTHERS, decorate=in_blue)


def changed(change, **save):
    document = pymupdf.open(stream=plain())
    change(document)
    return document.tobytes(**save)


def sideways(turn, stated):
    document = pymupdf.open()
    page = document.new_page(width=792, height=792)
    page.show_pdf_page(page.rect, pymupdf.open(stream=plain()), rotate=turn)
    page.set_rotation(stated)
    return document.tobytes()


def cropped_and_turned(document):
    document[0].set_cropbox(pymupdf.Rect(25, 20, 590, 500))
    document[0].set_rotation(270)


def with_history():
    head = {40: "Test", 200: "Current Result", 290: "Previous Result", 380: "Date", 460: "Units"}
    lines = [
        bold("Invented Laboratory", 14),
        "Date Collected: 05/14/2024",
        {x: bold(title) for x, title in head.items()},
        {40: "Ferritin", 200: "120", 380: "01/15/2023", 460: "ng/mL"},
    ]
    return draw(lines, decorate=lambda page: in_blue(page, 290, 3))


def second_page():
    document = pymupdf.open(stream=draw(["Cover sheet", dict(HEADER)]))
    document.insert_pdf(pymupdf.open(stream=plain()))
    return document.tobytes()


def photo(turn, orientation=1, dpi=170):
    page = pymupdf.open(stream=plain())[0]
    image = page.get_pixmap(dpi=dpi, clip=(0, 0, 612, 200)).pil_image()
    image = image.rotate(turn, Image.Resampling.BICUBIC, expand=True, fillcolor="white")
    file, exif = io.BytesIO(), Image.Exif()
    exif[0x0112] = orientation
    image.save(file, "JPEG", quality=95, exif=exif)
    return file.getvalue()


def scan():
    document = pymupdf.open()
    page = document.new_page(width=612, height=200)
    page.insert_image(page.rect, stream=photo(180))
    page.set_rotation(90)
    return document.tobytes()


def inked(image, more, less):
    """The box of the pixels that have much more of one colour than of another."""
    lead = ImageChops.subtract(image.getchannel(more), image.getchannel(less))
    return lead.point(lambda level: 255 * (level > 70)).getbbox()


def address_of(home, printed="317"):
    (found,) = query(home, "FROM internal.readings WHERE printed_text = ?", [printed])
    return f"/documents/result/{found['id']}"


def pictures_on(desk, address):
    found = re.findall(r'(?:src|srcset)="(/documents/[^"]+)"', desk.client.get(address).text)
    return [unescape(each) for each in found]


def assert_outlined(desk):
    addresses = pictures_on(desk, address_of(desk.home))
    assert len(addresses) == 3  # the page, and a crop for each width
    for address in addresses:
        image = Image.open(io.BytesIO(desk.client.get(address).content))
        (x0, y0, x1, y1), (left, top, right, bottom) = (
            inked(image, "B", "R"),
            inked(image, "R", "G"),
        )
        high = y1 - y0
        assert x1 - x0 > 1.5 * high, "the number lies on its side"
        margins = x0 - left, y0 - top, right - x1, bottom - y1
        assert all(0 < margin < 1.3 * high for margin in margins), (address, margins, high)
    assert x0 < image.width / 2, "the page is upside down"
    place = desk.client.get(address.replace("view=page", "view=place")).json()
    assert place[0] < (x0 + x1) / 2 / image.width < place[2]
    assert place[1] < (y0 + y1) / 2 / image.height < place[3]


PDFS = {
    "plain": plain,
    "turned by its viewer": lambda: changed(lambda document: document[0].set_rotation(90)),
    "cropped and turned": lambda: changed(cropped_and_turned),
    "written sideways and turned back": lambda: sideways(90, 90),
    "written upside down": lambda: sideways(180, 0),
    "in larger units": lambda: changed(lambda d: d.xref_set_key(d[0].xref, "UserUnit", "2")),
    "on its second page": second_page,
    "in a history column": with_history,
}


@pytest.mark.parametrize("kind", PDFS)
def test_the_outline_is_around_the_value_in_a_pdf(desk, kind):
    desk.add({"a.pdf": PDFS[kind]()})
    assert_outlined(desk)


def test_an_encrypted_pdf_is_drawn_with_its_kept_password(home, desk, drop):
    secure = {"encryption": pymupdf.PDF_ENCRYPT_AES_256, "user_pw": "a", "owner_pw": "b"}
    drop("a.pdf", changed(lambda _: None, **secure))
    desk.update()
    keep_password(home, desk.field(desk.client.get("/documents"), "file"), "a")
    desk.update()
    assert_outlined(desk)


@needs_ocr
@pytest.mark.parametrize(
    ("name", "make"),
    [("a.jpg", lambda: photo(95, orientation=6, dpi=420)), ("a.pdf", scan)],
    ids=["a large, tilted photo from a turned camera", "a scan upside down on a turned page"],
)
def test_the_outline_is_around_the_value_in_a_picture(desk, name, make):
    desk.add({name: make()})
    assert_outlined(desk)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", b"Date,Test,Value,Unit\n2024-01-15,Ferritin,317,ng/mL\n"),
        ("a.xlsx", as_xlsx(Labs=grid("Date|Test|Value|Unit\n2024-01-15|Ferritin|317|ng/mL"))),
        ("a.txt", b"Date Collected: 05/14/2024\n\nFerritin      317    ng/mL    30-400\n"),
    ],
    ids=["csv", "xlsx", "txt"],
)
def test_a_file_without_pages_shows_its_line(home, desk, name, content):
    desk.add({name: content})
    page = desk.client.get(address_of(home)).text
    assert re.search(r"Ferritin[^<]*<mark>317</mark>[^<]*ng/mL", page)
    assert "<img" not in page


@pytest.mark.parametrize("fault", ["import os; os.abort()", "import time; time.sleep(60)"])
def test_a_page_that_crashes_or_hangs_its_drawing_costs_only_its_picture(
    home, desk, monkeypatch, fault
):
    desk.add({"a.pdf": plain()})
    monkeypatch.setattr(drawn, "_COMMAND", [sys.executable, "-c", fault])
    monkeypatch.setattr(drawn, "SECONDS_TO_DRAW", 0.5)
    first, *others = pictures_on(desk, address_of(home))
    assert "Page 1 of medical/a.pdf could not be drawn" in desk.client.get(first).text
    monkeypatch.setattr(drawn, "_draw", lambda *_: pytest.fail("it was tried again at once"))
    assert [desk.client.get(each).status_code for each in others] == [409, 409]
    assert "317 ng/mL" in desk.read(address_of(home))


def test_a_page_is_drawn_once_and_at_a_bounded_size(home, desk, monkeypatch):
    desk.add({"a.pdf": changed(lambda d: d[0].set_mediabox(pymupdf.Rect(0, -13000, 14000, 792)))})
    page = pictures_on(desk, address_of(home))[-1].partition("?")[0]
    assert max(Image.open(io.BytesIO(desk.client.get(page).content)).size) <= 2401
    monkeypatch.setattr(drawn, "_draw", lambda *_: pytest.fail("it was drawn again"))
    for box in ("0 0 0 0", "-9e6 -9e6 9e6 9e6", "9e6 9e6 9e6 9e6", "50 50 1 1"):
        for view in ("page", "wide", "narrow"):
            asked = desk.client.get(page, params={"view": view, "value": box, "row": "0 0 9e6 1"})
            assert max(Image.open(io.BytesIO(asked.content)).size) < 5000
    for address in (f"{page}?value=nan+0+0+0", f"{page}?value=1+2", f"{page}0", page[:-1] + "0"):
        assert desk.client.get(address).status_code == 404


@pytest.mark.parametrize("place", ["secrets", "outside"])
def test_a_link_out_of_the_sources_is_not_followed(home, desk, tmp_path, place):
    folder = home.secrets if place == "secrets" else tmp_path
    folder.mkdir(exist_ok=True)
    for name, content in {"a.pdf": plain(), "b.txt": b"an invented private note"}.items():
        (folder / name).write_bytes(content)
        (home.sources / "medical" / name).symlink_to(folder / name)
    desk.update()
    assert "leads out of the sources" in desk.read(address_of(home))
    assert "private note" not in desk.read("/documents/review")
    addresses = set(re.findall(r'"(/documents/report/\w+)"', desk.client.get("/documents").text))
    assert len(addresses) == 2
    for address in addresses:
        assert "private note" not in desk.read(address)
        assert desk.client.get(f"{address}/original").status_code == 409
        assert desk.client.get(f"{address}/pages/1").status_code == 409


def test_a_source_that_was_replaced_is_not_shown_under_the_old_value(home, desk, drop):
    desk.add({"a.pdf": plain()})
    drop("a.pdf", glucose_report())
    assert "has changed" in desk.client.get(pictures_on(desk, address_of(home))[0]).text

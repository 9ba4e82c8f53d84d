"""Chromium against a real server. A console error, a request elsewhere or an empty chart fails."""

import re
import shutil
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import httpx2
import pytest

from benchmarks.pages import crawl
from tests.support.pdfs import lab_report, row
from tests.support.web import HOSTILE, routes, served
from vita_pipeline.home import clock
from vita_pipeline.journal.checkins import add_checkin, load_checkins
from vita_pipeline.ledger.decisions import load_decisions
from vita_pipeline.store import query

CHROMIUM = next(
    filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None
)
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="no browser: install chromium to run these")

PHONE, DESKTOP = {"width": 390, "height": 844}, {"width": 1280, "height": 800}
PATIENCE_MS = 120_000
FAULTS = Path(__file__).with_name("faults.js").read_text()


@pytest.fixture(scope="module")
def browser(built_demo):
    """The demo comes first, as Dagster cannot run inside Playwright's event loop."""
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        options = ["--disable-background-networking", "--no-proxy-server"]
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=options)


@pytest.fixture
def browse(browser):
    @contextmanager
    def opened(home, **options):
        faults = []
        with served(home, is_tended=True) as address:
            context = browser.new_context(base_url=address, **{"viewport": DESKTOP, **options})
            page = context.new_page()
            page.set_default_timeout(PATIENCE_MS)
            page.on("console", lambda e: e.type == "error" and faults.append((page.url, e.text)))
            page.on("pageerror", lambda error: faults.append((page.url, str(error))))
            page.on("dialog", lambda dialog: faults.append((page.url, "a script ran")))
            page.on("request", lambda e: e.url.startswith(address) or faults.append(e.url))
            page.address = address
            try:
                yield page
            finally:
                context.close()
        assert faults == []

    return opened


@pytest.mark.slow
def test_upload_review_trend_source_spot(home, browse, tmp_path):
    report = tmp_path / "Annual <b>.pdf"
    rows = row("Glucose", "92", "mg/dL", "70-99"), row("Ferritin", "480", "ng/mL", "30-400", "Low")
    report.write_bytes(lab_report(*rows))
    with browse(home) as page:
        page.goto("/")
        page.get_by_role("link", name="Add reports and exports").click()
        page.locator("input[type=file]").first.set_input_files(report)
        page.get_by_text("1 in trends, 1 to review").first.wait_for()
        page.locator("main a[href^='/documents/review']").first.click()
        page.wait_for_function("() => document.querySelector('.item img')?.naturalWidth > 0")
        assert page.evaluate(FAULTS) == []
        assert query(home, "SELECT marker FROM results") == [{"marker": "Glucose"}]
        page.keyboard.press("c")
        page.locator("#finished").wait_for()

        page.goto("/trends")
        page.locator("main a[href='/trends/ferritin']").first.click()
        point = page.locator(".chart a[href^='/documents/result/']")
        point.wait_for()
        assert page.evaluate(FAULTS) == []
        point.click()
        page.wait_for_function("() => document.querySelector('img.page')?.naturalWidth > 0")
        assert page.locator("img.page").get_attribute("alt").endswith("with Ferritin outlined")
        assert "480" in page.locator(".figure").inner_text()
        assert page.evaluate(FAULTS) == []


@pytest.mark.slow
def test_brief_reply_accept_verified(demo, browse, vita):
    with browse(demo, viewport=PHONE) as page:
        page.goto("/")
        line = page.locator("details.line", has_text="HRV was").first
        assert not line.locator(".evidence").is_visible()
        line.locator("summary").press("Enter")
        assert "baseline" in line.locator(".evidence").inner_text()

        page.get_by_label("Anything else?").fill("half written")
        page.get_by_label("A change or a question").fill("travel day, swap Thursday")
        page.get_by_role("button", name="Send", exact=True).click()
        card = page.locator("#reply .decision")
        card.wait_for()
        assert page.get_by_label("Anything else?").input_value() == "half written"
        page.get_by_role("button", name="Check in").click()
        page.get_by_text("Checked in.").wait_for()
        assert load_checkins(demo).entries[-1].text == "half written"
        assert vita("device", "--json").json == []

        card.get_by_role("button", name="Accept").click()
        page.locator("#reply .decision[data-state=verified]").wait_for()
        assert page.evaluate(FAULTS) == []
    [accepted] = load_decisions(demo, states=["verified"])
    assert accepted.history[0].by == "person" and vita("device", "--json").json


def test_a_refusal_stands_beside_what_was_typed(home, browse):
    with browse(home) as page:
        page.goto("/settings")
        page.get_by_label("Height").fill("70")
        page.get_by_role("button", name="Save profile").click()
        assert "does not settle a height" in page.get_by_role("alert").inner_text()
        assert page.get_by_label("Height").input_value() == "70"


@pytest.mark.slow
def test_without_scripts_a_press_still_counts(demo, browse):
    with browse(demo, java_script_enabled=False) as page:
        page.goto("/")
        page.locator("#session").get_by_role("button", name="Reject").first.click()
        page.locator("#notices .notice").wait_for()
    assert len(load_decisions(demo, states=["rejected"])) == 1


def route_of(address):
    path, patterns = urlsplit(address).path, routes("GET")
    fitting = (each for each in patterns if re.fullmatch(re.sub(r"\{.*?\}", ".+", each), path))
    return path if path in patterns else max(fitting, key=len, default=path)


@pytest.mark.slow
@pytest.mark.parametrize("which", ["demo", "home"])
def test_every_page_at_both_widths(browse, request, which):
    home = request.getfixturevalue(which)
    if which == "demo":
        add_checkin(home, f"Saw Dr. {HOSTILE} about my knee {'x' * 200}", at=clock.now())
    with browse(home, color_scheme="dark" if which == "demo" else "light") as page:
        with httpx2.Client(base_url=page.address, trust_env=False, timeout=120) as client:
            found = dict(crawl(client.get, most=2, kind=route_of))
        assert {a: each.status_code for a, each in found.items() if each.is_error} == {}
        pages = [a for a, each in found.items() if "html" in each.headers.get("content-type", "")]
        faults, charts = [], 0
        for address in pages:
            page.goto(address)
            charts += page.locator(".chart").count()
            for size in (PHONE, DESKTOP):
                page.set_viewport_size(size)
                faults += [(address, size["width"], each) for each in page.evaluate(FAULTS)]
        assert faults == []
    assert charts > 50 if which == "demo" else charts == 0
    wanted = {
        "/trends",
        "/documents",
        "/board",
        "/training",
        "/training/log",
        "/insights",
        "/search",
    }
    assert wanted < {*map(route_of, pages)}

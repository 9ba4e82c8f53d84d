import re
from html import unescape

import pytest

from tests.support.web import HOSTILE
from vita_pipeline.home import clock
from vita_pipeline.journal.checkins import add_checkin
from vita_pipeline.recall.entities.consolidating import consolidate
from vita_pipeline.recall.search.model import TYPES


def _links(response):
    return {unescape(each) for each in re.findall(r'<h2><a href="([^"]+)"', response.text)}


@pytest.mark.slow
def test_hits_of_every_type_lead_to_pages_that_open(demo, visit):
    client = visit(demo)
    assert not any("episodes" in each for each in _links(client.get("/search?q=knee")))
    consolidate(demo)
    for kind in TYPES:
        links = _links(client.get("/search", params={"q": "knee LDL eGFR deload", "type": kind}))
        assert links, kind
        assert {client.get(each).status_code for each in sorted(links)[:5]} == {200}, links
    assert "/trends/ldl_cholesterol" in _links(client.get("/search?q=bad+cholesterol"))


def test_matches_are_marked_and_text_stays_text(home, visit):
    add_checkin(home, f"Blisters {HOSTILE}", at=clock.now())
    page = visit(home).get("/search", params={"q": f'blister "><{HOSTILE}'}).text
    assert "<mark>Blisters</mark>" in page
    assert "<img" not in page


def test_an_empty_home_and_wrong_filters(home, visit):
    client = visit(home)
    assert "Ask your record" in client.read("/search")
    assert "Nothing was found" in client.read("/search?q=knee%00&type=&since=&until=")
    assert "is no day" in client.read("/search?q=knee&since=soon")
    assert "There is no type" in client.read("/search?q=knee&type=diary")

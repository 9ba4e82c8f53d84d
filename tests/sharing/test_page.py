import io
import re
import zipfile

import pytest

from tests.support.web import HOSTILE, Client
from vita_pipeline.web.site import Site


@pytest.fixture
def client(planted):
    with Client(Site(planted, is_tended=True)) as client:
        yield client


@pytest.mark.slow
def test_all_that_is_offered_has_a_preview(client):
    offered = re.findall(r'<option value="(\w+/[^"]*)"', client.get("/share").text)
    assert {"view/week-summary", "session/", "trend/imaging", "trend/hs_crp"} <= set(offered)
    for what in offered:
        text = client.read(f"/share/copy?what={what}")
        assert "A copy from VITA" in text
        assert not re.search("Zebulon|Quixote|Hawthorne|Marrowby|Thistledown", text)
    assert "Day 366 4.19 mmol/L" in client.read(
        "/share/trend/ldl_cholesterol?dates=relative&units=si"
    )


def test_a_session_is_found_by_its_id(client, vita):
    [card] = vita("session", "review", "2026-05-10", "--json").json
    assert "5 at 100 kg" in client.read(f"/share/session/{card['id']}")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("address", "name", "start"),
    [
        ('summary.pdf?name=a"%0D%0AX: 山', "health-summary-2026-05-18.pdf", b"%PDF"),
        ("export/fhir", "vita-fhir-2026-05-18.json", b'{"resourceType":"Bundle"'),
        ("export/parquet", "vita-parquet-2026-05-18.zip", b"PK"),
        ("trend/hs_crp?download=pdf", "high-sensitivity-crp.pdf", b"%PDF"),
        ("trend/Hawthorne index?download=md", "a-test-outside-the-catalogue.md", b"# A test"),
    ],
)
def test_a_download_is_named_in_vitas_own_words(client, planted, address, name, start):
    response = client.get(f"/share/{address}")
    assert response.headers["content-disposition"] == f'attachment; filename="{name}"'
    assert response.content.startswith(start)
    assert not (planted.root / "exports").exists()


def test_the_archive_holds_the_tables(client):
    archive = zipfile.ZipFile(io.BytesIO(client.get("/share/export/csv").content))
    assert b"ldl_cholesterol" in archive.read("results.csv")


def test_a_wrong_name_is_refused_as_text(client):
    response = client.get(f"/share/view/{HOSTILE}")
    assert (response.status_code, "<img" in response.text) == (409, False)
    assert "consists of your own words" in client.read("/share/view/goal-progress")
    assert client.get("/share/secrets/key").status_code == 404
    assert client.get("/share/export/xml").status_code == 422


def test_an_empty_home_explains_itself(home):
    with Client(Site(home, is_tended=True)) as client:
        assert "Nothing to share yet" in client.read("/share")
        assert client.get("/share/summary.pdf").status_code == 409

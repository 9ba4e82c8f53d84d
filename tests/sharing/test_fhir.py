import json
import shutil
from base64 import b64decode
from datetime import date
from decimal import Decimal

import pytest
from fhir.resources.R4B.bundle import Bundle

from tests.support.views import record
from vita_pipeline.home import Home, VitaError
from vita_pipeline.journal.profile import update_profile
from vita_pipeline.markers import load_catalogue
from vita_pipeline.sharing.exporting import export_files
from vita_pipeline.sharing.fhir import seed
from vita_pipeline.sharing.fhir.bundle import _dump
from vita_pipeline.sharing.fhir.codes import ucum_of
from vita_pipeline.sharing.fhir.observations import is_lab, result_observation
from vita_pipeline.store import query
from vita_pipeline.trends.series import Point

LABS = """SELECT date, marker_id, value, unit, comparator, ref_low, ref_high, status, critical
          FROM results ORDER BY ALL"""


@pytest.fixture
def bundle(planted):
    return export_files(planted, ["fhir"])[0].content


def resources(bundle, name=None):
    found = [each["resource"] for each in json.loads(bundle, parse_float=Decimal)["entry"]]
    return [each for each in found if name in (None, each.get("code", {}).get("text"))]


def test_the_bundle_is_valid_and_its_references_resolve(bundle):
    assert Bundle.model_validate_json(bundle).type == "collection"
    urls = [each["fullUrl"] for each in json.loads(bundle)["entry"]]
    links = [link for r in resources(bundle)[1:] for link in (r["subject"], *r.get("result", []))]
    assert len(set(urls)) == len(urls)
    assert {each["reference"] for each in links} <= set(urls)
    assert not any(empty in bundle for empty in (b'""', b"[]", b"{}", b"null"))
    assert resources(bundle)[0]["birthDate"] == "1971-02-13"


def test_a_result_has_its_code_unit_limit_range_and_flag(bundle):
    below, high = resources(bundle, "High-Sensitivity CRP")
    assert below["code"]["coding"][0]["code"] == "30522-7"
    assert below["valueQuantity"] == {
        "value": Decimal("0.3"),
        "comparator": "<",
        "unit": "mg/L",
        "code": "mg/L",
        "system": "http://unitsofmeasure.org",
    }
    assert high["referenceRange"][0]["high"]["value"] == 3
    critical = resources(bundle, "Potassium")[-1]
    flags = [each["interpretation"][0]["coding"][0]["code"] for each in (below, high, critical)]
    assert flags == ["N", "H", "HH"]
    assert str(resources(bundle, "Creatinine")[0]["valueQuantity"]["value"]) == "0.90"
    assert "printed as 2.60 mmol/L" in resources(bundle, "LDL Cholesterol")[0]["note"][0]["text"]
    assert not resources(bundle, "Sodium")  # it waits for review


def test_scans_studies_and_vitals_are_in_it(bundle):
    [lean], [study] = (
        resources(bundle, "Lean Tissue"),
        resources(bundle, "MRI RIGHT KNEE WITHOUT CONTRAST"),
    )
    assert lean["valueQuantity"]["code"] == "[lb_av]"
    assert study["conclusion"].startswith("Small cyst")
    assert b"14 mm" in b64decode(study["presentedForm"][0]["data"])
    assert [each["valueQuantity"]["value"] for each in resources(bundle, "Resting heart rate")] == [
        52
    ] * 7
    assert resources(bundle, "Steps")[-1]["effectiveDateTime"] == "2026-05-17"  # today is not over


def test_every_unit_of_the_catalogue_has_a_code_and_no_other_is_guessed():
    assert [m.unit for m in load_catalogue().markers.values() if not ucum_of(m.unit)] == []
    units = "10^3/uL", "uIU/mL", "mg/24h", "/HPF", "Quixotes", "mg/"
    assert [*map(ucum_of, units)] == ["10*3/uL", "u[IU]/mL", "mg/(24.h)", "/[HPF]", None, None]


@pytest.mark.slow
def test_a_fresh_home_reads_the_same_results(planted, bundle, home, vita, tmp_path):
    (tmp_path / "bundle.json").write_bytes(bundle)
    assert vita("add", tmp_path / "bundle.json", "--home", home.root).code == 0
    assert len(query(planted, LABS)) == 11
    assert query(home, LABS) == query(planted, LABS)
    others = "SELECT date, marker_id, marker, value, text, unit FROM other_results ORDER BY ALL"
    assert query(home, others) == query(planted, others)
    assert query(home, "FROM review") == []


def ids(home):
    return [each["id"] for each in resources(export_files(home, ["fhir"])[0].content)]


@pytest.mark.slow
def test_ids_are_a_homes_own_and_outlast_its_profile_and_its_place(home, tmp_path):
    record(home)
    twin, first = Home(shutil.copytree(home.root, tmp_path / "twin")), ids(home)
    assert first != ids(twin)
    update_profile(home, birth_date=date(1971, 2, 13), sex="male")
    assert ids(Home(shutil.copytree(home.root, tmp_path / "moved"))) == first
    for content, said in (("{", "is damaged"), ('{"version": 2}', "newer VITA")):
        (home.meta / "fhir-seed.json").write_text(content)
        with pytest.raises(VitaError, match=said):
            ids(home)


@pytest.mark.slow
def test_a_home_that_cannot_be_written_exports_steady_ids_of_its_own(home, tmp_path, monkeypatch):
    def refuse(*_):
        raise PermissionError

    record(home)
    monkeypatch.setattr(seed, "named_lock", refuse)
    assert ids(home) == ids(home) != ids(Home(shutil.copytree(home.root, tmp_path / "twin")))


@pytest.mark.slow
def test_every_lab_marker_comes_back_as_itself(home, drop):
    markers = [m for m in load_catalogue().markers.values() if is_lab(m) and m.plausible]
    values = {m.id: float(f"{sum(m.plausible) / 2:.3g}") for m in markers}
    points = (Point(date(2024, 5, 14), values[m.id], None, 0, "a.pdf") for m in markers)
    lines = (
        _dump(result_observation(p, m, "", None)) for p, m in zip(points, markers, strict=True)
    )
    drop("all.json", "\n".join(lines).encode())
    record(home)
    read = query(home, "SELECT marker_id, printed_value FROM internal.readings")
    assert {row["marker_id"]: row["printed_value"] for row in read} == values

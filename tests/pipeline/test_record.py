import shutil

import pytest

from tests.support.pdfs import draw, glucose_report, lab_report, row
from vita_pipeline.home import VitaError
from vita_pipeline.store import query
from vita_pipeline.store.generations import connect
from vita_pipeline.store.summary import PUBLIC_TABLES, summarise_record

pytestmark = pytest.mark.slow


def quoting(value):
    line = f"Glucose 99 mg/dL 70-99 previous {value}, 05/14/2024"
    return draw(["Date Collected: 11/14/2024", line])


def test_a_result_in_common_units_keeps_its_print(home, drop, build):
    drop("a.pdf", lab_report(row("Creatinine", "88", "umol/L", "60-110")))
    build()
    (result,) = query(home, "SELECT * FROM results")
    assert (result["marker"], result["unit"]) == ("Creatinine", "mg/dL")
    assert result["value"] == pytest.approx(88 / 88.4, abs=0.001)
    assert (result["printed_value"], result["printed_unit"]) == (88, "umol/L")
    assert (result["source_file"], result["page"]) == ("medical/a.pdf", 1)


def test_a_quote_that_differs_from_its_report_waits_while_that_report_is_there(home, drop, build):
    original = drop("a.pdf", glucose_report(92))
    drop("b.pdf", quoting(85))
    build()
    assert [row["value"] for row in query(home, "FROM results")] == [92, 99]
    assert "medical/a.pdf gives 92 mg/dL" in query(home, "FROM review")[0]["reason"]
    original.unlink()
    build()
    assert [row["value"] for row in query(home, "FROM results")] == [85, 99]
    assert query(home, "FROM review") == []


def test_a_record_built_in_steps_equals_one_built_at_once(home, drop, build):
    doubtful = lab_report(row("Potassium", "42", "mmol/L"), row("Zorbulin", "7", "ng/mL", "1-9"))
    for name, content in {"c": quoting(92), "a": glucose_report(), "b": doubtful}.items():
        drop(f"{name}.pdf", content)
        build()
    stepwise = [query(home, f"FROM {table}") for table in PUBLIC_TABLES]
    shutil.rmtree(home.cache)
    build()
    assert [query(home, f"FROM {table}") for table in PUBLIC_TABLES] == stepwise
    assert sum(map(bool, stepwise)) == 5
    summary = summarise_record(home)
    assert summary.extracted == summary.accounted_for == 5


def test_an_open_reader_keeps_its_generation_through_a_rebuild(home, drop, build):
    drop("a.pdf", glucose_report())
    build()
    with connect(home) as connection:
        drop("b.pdf", glucose_report(80, "06/14/2024"))
        build()
        assert connection.execute("SELECT count(*) FROM results").fetchone() == (1,)
        assert len(query(home, "FROM results")) == 2


@pytest.mark.parametrize(
    "sql",
    [
        "DELETE FROM results",
        "SELECT 1; SELECT 2",
        "COPY results TO '{folder}/out.csv'",
        "SELECT * FROM read_text('{folder}/vita.toml')",
        "SELEKT",
        "",
    ],
)
def test_a_query_can_only_read_the_record(home, build, sql):
    build()
    with pytest.raises(VitaError):
        query(home, sql.format(folder=home.root))
    assert not (home.root / "out.csv").exists()

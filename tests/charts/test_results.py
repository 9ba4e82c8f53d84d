from datetime import date

import pytest

from vita_pipeline.charts.results import lay_out_series, spark_series
from vita_pipeline.charts.units import describe_in_units, in_units, si_unit
from vita_pipeline.markers import load_catalogue
from vita_pipeline.trends.series import Point, Series

MARKERS = load_catalogue().markers


def series_of(marker_id, *given):
    """Each is a value as printed, or that and more of the point's fields."""
    points = []
    for n, each in enumerate(given):
        text, fields = (each, {}) if isinstance(each, str) else each
        number = text.lstrip("<>")
        decimals = len(number.partition(".")[2])
        point = Point(
            date(2024, 1 + n, 1), float(number), text[: -len(number)] or None, decimals, "a"
        )
        usual = {"rounding": 10**-decimals / 2, "printed_value": float(number)}
        points.append(point._replace(**usual | fields))
    marker = MARKERS[marker_id]
    return Series(marker_id, marker.name, marker.group, marker.unit, points, marker.trend)


def value_at(drawing, y):
    first, *_, last = drawing.y_ticks
    per_step = (float(last.label) - float(first.label)) / (last.at - first.at)
    return float(first.label) + (y - first.at) * per_step


def test_the_band_steps_between_labs_and_is_absent_without_a_range():
    north, south = {"ref_low": 30, "ref_high": 400}, {"ref_low": 20, "ref_high": 250}
    drawing = lay_out_series(
        series_of("ferritin", ("80", north), ("90", north), ("85", south), "70")
    )
    one, other = drawing.bands
    marks = [mark.x for mark in drawing.marks]
    assert one.x == 0
    assert marks[1] < other.x < marks[2] < other.x + other.width < marks[3]
    edges = [value_at(drawing, y) for box in (one, other) for y in (box.y, box.y + box.height)]
    assert edges == pytest.approx([400, 30, 250, 20], abs=0.1)


def test_a_limit_is_drawn_as_one_and_no_step_to_it_is_judged():
    series = series_of("hs_crp", "<0.3", "9.0", (">20", {"status": "high"}))
    drawing = lay_out_series(series)
    assert [(m.symbol, m.role, m.text) for m in drawing.marks] == [
        ("below", "main", "<0.3"),
        ("dot", "main", ""),
        ("above", "out", ">20"),
    ]
    assert [line.role for line in drawing.lines] == ["unsure", "unsure"]
    assert [mark.symbol for mark in spark_series(series).marks] == ["below", "above"]


def test_real_change_is_told_from_noise():
    drawing = lay_out_series(series_of("ldl_cholesterol", "150", "100", "110"))
    noise, *steps = drawing.lines
    assert [line.role for line in (noise, *steps)] == ["noise", "change", "main"]
    assert [value_at(drawing, y) for _, y in noise.points] == pytest.approx([73.8, 126.2], abs=0.1)


def test_a_step_in_the_last_digit_does_not_fill_the_chart():
    drawing = lay_out_series(series_of("bone_mass", "7.0", "7.1"))
    assert abs(drawing.marks[0].y - drawing.marks[1].y) < drawing.height / 4


def test_words_have_no_chart():
    series = series_of("urine_glucose", ("0", {"value": None, "printed_value": None}))
    assert lay_out_series(series).is_empty
    assert spark_series(series).is_empty


@pytest.mark.parametrize(
    ("marker_id", "printed", "shown"),
    [
        ("glucose", "90", "5.0 mmol/L"),
        ("ldl_cholesterol", "116", "3.00 mmol/L"),
        ("triglycerides", "150", "1.69 mmol/L"),
        ("creatinine", "1.00", "88 umol/L"),
        ("urea", "14", "5.0 mmol/L"),
        ("hba1c", "6.5", "48 mmol/mol"),
        ("hemoglobin", "15.0", "150 g/L"),
        ("hematocrit", "45.0", "0.450 L/L"),
        ("wbc", "5.4", "5.4 10^9/L"),
        ("total_testosterone", "500", "17.3 nmol/L"),
        ("vitamin_d_25oh", "30", "75 nmol/L"),
        ("bilirubin_total", "<0.2", "<3.4 umol/L"),
        ("lean_tissue", "143.1", "64.9 kg"),
        ("sodium", "140", "140 mmol/L"),
        ("lipoprotein_a", "75", "75 nmol/L"),
    ],
)
def test_si_units(marker_id, printed, shown):
    series = in_units(series_of(marker_id, printed), "si", MARKERS)
    assert series.amount(series.latest) == shown


def test_a_value_printed_in_si_units_comes_back_as_printed():
    converted = [(marker, found) for marker in MARKERS.values() if (found := si_unit(marker))]
    assert len(converted) > 200
    for marker, (_, to_us) in converted:
        fields = {"value": to_us(3.08), "printed_value": 3.08, "rounding": 0.005 * to_us.factor}
        fields |= {"ref_low": to_us(1.25), "ref_high": to_us(14.75)}
        point = in_units(series_of(marker.id, ("1", fields)), "si", MARKERS).latest
        assert (point.shown, point.shown_range) == ("3.08", "1.25–14.75"), marker.id


@pytest.mark.parametrize(("printed", "shown"), [("99", "5.5"), ("100", "5.55"), ("70", "3.89")])
def test_rounding_never_moves_a_value_across_its_limit(printed, shown):
    series = series_of("glucose", (printed, {"ref_low": 70, "ref_high": 100}))
    point = in_units(series, "si", MARKERS).latest
    assert (point.shown, point.shown_range) == (shown, "3.89–5.55")


def test_units_never_change_a_verdict():
    series = series_of("hba1c", "5.10", "5.28")  # 3.5% up in one unit, and 6% in the other
    shown = in_units(series, "si", MARKERS)
    line = describe_in_units(series, shown)
    assert line.startswith("Up 2.0 mmol/mol")
    assert "Within expected variation" in line
    assert "percentage points" in line
    drawing = lay_out_series(series, shown=shown)
    (_, low), (_, high) = drawing.lines[0].points
    assert high < drawing.marks[-1].y < low

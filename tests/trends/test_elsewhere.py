import re

import pytest

from tests.support.pdfs import glucose_report
from vita_pipeline.trends.elsewhere import point_elsewhere


@pytest.mark.parametrize(
    ("words", "way"),
    [
        ("Body Weight", "vita view body-composition-trend"),
        ("HRV", "'hrv_rmssd_ms'"),
        ("steps", "'steps'"),
        ("bench press", "vita lifts"),
        ("cgm", "vita now"),
    ],
)
def test_what_a_device_measures_is_pointed_to(words, way):
    assert way in point_elsewhere(words)


@pytest.mark.parametrize("words", ["", "ldll", "blood pressure", "growth hormone"])
def test_nothing_else_is(words):
    assert point_elsewhere(words) is None


@pytest.mark.slow
def test_the_commands_that_a_refused_trend_names_run(drop, vita):
    drop("a.pdf", glucose_report())
    vita("update-trends")
    advice = vita("trend", "weight").err
    view, statement = re.search(r'`vita view (\S+)` or `vita sql "(.+)"`', advice).groups()
    assert (vita("view", view).code, vita("sql", statement).code) == (0, 0)

from dataclasses import replace
from datetime import date

import numpy as np
import pytest

from benchmarks.insights import NULLS, World, false_findings, person, share_found
from vita_pipeline.insights.daily import Daily, History
from vita_pipeline.insights.events import Dated
from vita_pipeline.insights.examining import examine
from vita_pipeline.insights.noise import Noise

DAYS = date(2025, 1, 1).toordinal() + np.arange(365)
EVENT = Dated("1", date.fromordinal(DAYS[180]), "Started magnesium")
AFTER = DAYS[180] < DAYS


def noise(seed):
    return np.random.default_rng(seed).normal(size=len(DAYS))


def looks(*events, devices=None, **series):
    devices = np.full(len(DAYS), "watch") if devices is None else devices
    daily = {key: Daily(key, "units", DAYS, values, devices) for key, values in series.items()}
    return {each.id: each for each in examine(History(daily), events)}


def found(*events, **series):
    return [key for key, each in looks(*events, **series).items() if each.outcome == "found"]


@pytest.mark.slow
def test_few_people_without_a_true_effect_are_told_of_one():
    results = list(false_findings(2 * len(NULLS), seed=0))
    assert sum(bool(kinds) for _, kinds in results) <= 0.07 * len(results)


@pytest.mark.slow
@pytest.mark.parametrize(
    "name",
    [
        "sleep and HRV, AR(1) 0.9",
        "sleep and HRV a day later, AR(1) 0.5",
        "sleep and glucose, AR(1) 0.5",
    ],
)
def test_a_correlation_of_three_tenths_over_a_year_is_found(name):
    assert share_found(name, 15, seed=0) >= 0.8


def test_whitening_agrees_with_the_full_covariance_across_gaps():
    days, values = np.array([1, 2, 5, 6, 20]), np.array([[1.0], [-2], [0.5], [3], [1]])
    covariance = 0.6 * 0.8 ** np.abs(days[:, None] - days) + 0.4 * np.eye(5)
    wanted = np.linalg.solve(np.linalg.cholesky(covariance), values)
    assert Noise(0.8, 0.6).whitened(days, values) == pytest.approx(wanted)


@pytest.mark.parametrize("lag", [0, 1])
def test_an_effect_is_given_at_its_own_lag_and_size(lag):
    sleep = 7 + np.convolve(noise(1), [0.5, 0.4, 0.3], "same")
    hrv = 30 + 4 * np.roll(sleep, lag) + 3 * noise(2)
    assert found(sleep=sleep, hrv=hrv) == [f"sleep-hrv-{lag}"]
    look = looks(sleep=sleep, hrv=hrv)[f"sleep-hrv-{lag}"]
    assert look.interval[0] < 4 < look.interval[1] < look.interval[0] + 1.5
    assert look.days == 365 - lag
    assert look.r_interval[0] < look.r < look.r_interval[1]


@pytest.mark.parametrize(
    "shared",
    [
        np.linspace(0, 6, 365),
        3 * np.sin(DAYS / 58),
        3.0 * (DAYS % 7 > 4),
        40.0 * np.isin(np.arange(365), [50, 200]),
    ],
    ids=["trend", "season", "weekend", "outliers"],
)
def test_what_two_series_merely_share_is_no_pattern(shared):
    sleep, hrv = 7 + noise(3) + shared, 50 + noise(4) + shared
    assert np.corrcoef(sleep, hrv)[0, 1] > 0.5
    assert found(sleep=sleep, hrv=hrv) == []


def test_two_devices_worn_in_turn_make_no_pattern():
    is_ring = noise(5) > 0
    series = {"sleep": 7 + noise(6) + 2 * is_ring, "hrv": 50 + noise(7) + 2 * is_ring}
    assert found(**series) == ["sleep-hrv-0"]
    assert found(devices=np.where(is_ring, "ring", "watch"), **series) == []


def test_a_step_is_measured_beyond_the_trend():
    look = looks(EVENT, resting_hr=55 + noise(8) + np.linspace(0, 5, 365) - 3 * AFTER)
    step = look["event-1-resting_hr"]
    assert step.statistical
    assert step.interval[0] < -3 < step.interval[1] < 0
    assert "180 days before and 182 after" in step.text


def test_a_rise_over_two_weeks_counts_as_at_the_event():
    rise = np.clip((DAYS - DAYS[180]) / 14, 0, 1)
    assert found(EVENT, weight=80 + 0.4 * noise(9) + 1.2 * rise) == ["event-1-weight"]


def test_a_step_weeks_later_belongs_to_the_event_of_that_day():
    injury = Dated("2", date.fromordinal(DAYS[203]), "Sore knee")
    values = 55 + noise(10) + 8 * (DAYS[203] < DAYS)
    assert found(EVENT, resting_hr=values) == []
    assert found(EVENT, injury, resting_hr=values) == ["event-2-resting_hr"]


def test_a_step_within_days_of_a_sparse_series_is_not_moved_to_the_event():
    lift = Daily("squat", "kg", DAYS, 100 + noise(11) - 40 * (DAYS[203] < DAYS), np.full(365, ""))
    history = History({}, [lift.only(DAYS % 7 == 0)])
    [look] = (each for each in examine(history, [EVENT]) if each.p_value is not None)
    assert not look.statistical


def test_a_new_device_on_the_day_of_an_event_settles_nothing():
    devices = np.where(AFTER, "ring", "watch")
    assert looks(EVENT, devices=devices, hrv=50 + noise(12) + 9 * AFTER)["event-1"].title == "Hrv"


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("count", [1, 2, 9, 41, 60, 365])
@pytest.mark.parametrize("is_constant", [True, False])
def test_short_or_constant_series_give_finite_figures_or_none(count, is_constant):
    history, _ = person(np.random.default_rng(count), World(days=365, missing=0))

    def cut(series):
        series = series.only(series.days > series.days[-1] - count)
        return replace(series, values=np.full(len(series.days), 7.0)) if is_constant else series

    short = History(
        {key: cut(each) for key, each in history.daily.items()}, [cut(history.lifts[0])]
    )
    event = Dated("1", date.fromordinal(history.daily["sleep"].days[-1] - count // 2), "Moved")
    all_looks = examine(short, [event])
    tested = [each for each in all_looks if each.p_value is not None]
    assert bool(tested) == (count > 40 and not is_constant)
    assert all(np.isfinite([each.effect, *each.interval, each.p_value]).all() for each in tested)

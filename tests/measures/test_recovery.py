import pytest

from tests.measures.athlete import METRIC, TODAY, day
from vita_pipeline.measures.baselines import load_hrv
from vita_pipeline.measures.recovery import describe_readiness, describe_recovery, load_recovery

PAST_HRV, PAST_RATE = [40, 90] * 30, [48, 52] * 30


def recovery_of(athlete, today=TODAY):
    return load_recovery(athlete.stored(), today, METRIC)


def test_the_baseline_is_on_the_log_scale_and_ends_before_the_week(athlete):
    athlete.daily("hrv_rmssd_ms", [45] * 7 + PAST_HRV + [500] * 9)
    # The geometric mean of 40 and 90 is 60, and the SD of their logs is 0.409.
    assert describe_recovery(recovery_of(athlete)) == [
        "HRV (RMSSD): 45 ms on 2024-06-01 (today), from Garmin. 7-day mean: 45 ms, below your "
        "usual 49–74 ms. Baseline: 60 ms, from 60 earlier days."
    ]


@pytest.mark.parametrize(
    ("hrv", "rate", "hours", "verdict", "reason"),
    [
        ([60] * 7, [50] * 7, [8] * 7, "normal", "no warning from HRV, resting heart rate or sleep"),
        ([90] * 7, [44] * 7, [8] * 7, "normal", "no warning"),
        ([49] * 7, [51] * 7, [6] + [8] * 6, "normal", "no warning"),
        ([45] * 7, [50] * 7, [8] * 7, "reduced", "the 7-day mean of HRV is below"),
        ([20] + [70] * 6, [50] * 7, [8] * 7, "reduced", "the latest HRV is far below"),
        ([60] * 7, [50] * 7, [6.5] * 7, "reduced", "sleep debt is 7 h 00 min"),
        ([60] * 7, [57] + [49] * 6, [5] + [8] * 6, "low", "far above your usual; the night was"),
    ],
)
def test_the_verdict_counts_warnings(athlete, hrv, rate, hours, verdict, reason):
    athlete.daily("hrv_rmssd_ms", hrv + PAST_HRV)
    athlete.daily("resting_hr_bpm", rate + PAST_RATE)
    athlete.daily("sleep_s", [each * 3600 for each in hours])
    recovery = recovery_of(athlete)
    assert recovery.verdict == verdict
    assert reason in describe_readiness(recovery)


@pytest.mark.slow
def test_hrv_of_three_days_ago_gives_its_age_and_no_verdict(athlete):
    athlete.daily("hrv_rmssd_ms", PAST_HRV, ending=3)
    athlete.daily("readiness", [88], ending=3)
    athlete.daily("resting_hr_bpm", PAST_RATE)
    recovery = recovery_of(athlete)
    assert recovery.verdict is None
    assert describe_readiness(recovery) == (
        "Readiness: unknown. The last HRV is of 2024-05-29 (3 days ago)."
    )
    hrv, *others = describe_recovery(recovery)
    assert "usual" not in hrv
    assert "88" not in "".join(others)
    assert "as of 2024-05-29 (yesterday): normal" in describe_readiness(
        load_recovery(athlete.home, day(2), METRIC)
    )


def test_without_hrv_the_verdict_says_what_it_rests_on(athlete):
    athlete.daily("hrv_rmssd_ms", PAST_HRV, ending=200)
    athlete.daily("resting_hr_bpm", PAST_RATE)
    assert describe_readiness(recovery_of(athlete)).endswith(
        "normal, with no warning from resting heart rate."
    )


@pytest.mark.parametrize(
    ("metric", "source"), [("hrv_rmssd_ms", "oura"), ("hrv_sdnn_ms", "garmin")]
)
def test_a_new_device_or_method_starts_a_new_baseline(athlete, metric, source):
    athlete.daily("hrv_rmssd_ms", PAST_HRV, ending=20)
    athlete.daily(metric, [30] * 20, source=source)
    recovery = recovery_of(athlete)
    assert (recovery.hrv.metric, recovery.hrv.baseline, recovery.verdict) == (metric, None, None)
    assert describe_recovery(recovery)[0].endswith("before the last week, and has 13.")
    assert load_hrv(athlete.home, day(-1)).baseline.value == pytest.approx(30)


def test_of_two_devices_the_one_that_can_judge_today_is_used_alone(athlete):
    athlete.daily("hrv_rmssd_ms", [30, 30])
    athlete.daily("hrv_rmssd_ms", [80] * 40, source="oura")
    hrv = load_hrv(athlete.stored(), TODAY)
    assert (hrv.latest.source, round(hrv.week.value), hrv.week_side) == ("oura", 80, "within")


def test_two_readings_make_no_weekly_mean(athlete):
    athlete.daily("hrv_rmssd_ms", [45, 45, *[None] * 5, *PAST_HRV])
    hrv = load_hrv(athlete.stored(), TODAY)
    assert (hrv.week, hrv.week_side, hrv.day_side) == (None, None, "within")

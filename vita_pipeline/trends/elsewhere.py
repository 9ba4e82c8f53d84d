"""Where to look for what a watch, scale, sensor or lifting app measures, which is no marker."""

from vita_pipeline.documents.language.vocabulary import plain_words

_DAILY = {  # by metric: its names, and the view that shows it
    "weight_kg": ("weight, body weight, bodyweight, scale weight", "body-composition-trend"),
    "hrv_rmssd_ms": ("hrv, rmssd, heart rate variability", "current-status"),
    "hrv_sdnn_ms": ("sdnn", "current-status"),
    "resting_hr_bpm": (
        "resting heart rate, resting hr, resting pulse, rhr, heart rate, pulse",
        "current-status",
    ),
    "sleep_s": ("sleep, sleep time, sleep duration", "current-status"),
    "deep_sleep_s": ("deep sleep", None),
    "rem_sleep_s": ("rem, rem sleep", None),
    "sleep_score": ("sleep score", None),
    "readiness": ("readiness, recovery", "current-status"),
    "steps": ("steps, step count", None),
    "stress": ("stress", None),
    "strain": ("strain", None),
    "spo2_pct": ("spo2, blood oxygen", None),
    "respiration_per_min": ("respiration, breathing rate, respiratory rate", None),
}
_LIFTS = ("squat", "bench", "deadlift", "press", "curl", "row", "lifts", "1rm")


def point_elsewhere(words: str) -> str | None:
    wanted = plain_words(words)
    for metric, (names, view) in _DAILY.items():
        if wanted in map(plain_words, names.split(", ")):
            select = f"SELECT date, value FROM daily WHERE metric = '{metric}' ORDER BY date"
            ways = [f"`vita view {view}`"] if view else []
            ways.append(f'`vita sql "{select}"`')
            return f"For what your devices measure, run {' or '.join(ways)}."
    if wanted in map(plain_words, ("cgm", "glucose sensor", "time in range")):
        return "For your glucose sensor, run `vita now`."
    if any(plain_words(lift)[0] in wanted for lift in _LIFTS):
        return "For a lift, run `vita lifts`."
    return None

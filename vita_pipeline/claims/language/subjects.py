"""The subject of a clause that names none, or two."""

import re
from itertools import pairwise, takewhile

from vita_pipeline.claims.language.clauses import Clause
from vita_pipeline.claims.language.segments import FINITE
from vita_pipeline.claims.language.tokens import Named

_BEING = (["you", "are"], ["you're"], ["you", "were"], ["i", "am"], ["i'm"])
_BESIDE = ("when", "now", "amount", "break", "filler", "down", "to", "at")
_LENGTH = r"\b(?:long|short)(?:est|er)\b"
_KIND_OF_DATA = re.compile(r"\b(?:scans?|labs?|check.?ins?|wearable|journal|entry|entries)\b")
_WEIGHING = ("lost", "los", "gain", "put on", "shed", "dropped", "lighter", "heavier", "down", "up")


def implied_subject(clause: Clause) -> Named | None:
    """`You lost 2 kg` is about weight, and `a 10k` is a run."""
    first = clause.tokens[0]
    if first.text == "load" and clause.main.when and clause.main.when.kind == "rolling":
        return Named(("figure:load",))
    is_night = clause.main.when is not None and clause.main.when.is_night
    if is_night and first.has("personal") and [e.dimension for e in clause.amounts] == ["time"]:
        return Named(("daily:sleep_s",))
    if clause.source == "sensor" and (clause.amounts or clause.extreme):
        return Named(("sensor:mean_mg_dl",))
    words = " ".join(each.text for each in clause.tokens)
    is_long = any(e.unit in ("h", "min") for e in clause.amounts) or re.search(_LENGTH, words)
    if is_long and (clause.has("nights") or re.search(r"\bnights\b", words)):
        return Named(("daily:sleep_s",))
    is_placed = clause.status in ("normal", "abnormal") or clause.relation in ("within", "outside")
    if is_placed and re.search(
        r"\b(?:(?:bio)?markers?|everything)\b"
        + "|results" * bool(clause.count or clause.has("both", "every")),
        words,
    ):
        return Named(("report:labs",))
    if any(
        a.has("article", "when") and b.quantity and b.quantity.unit == "k"
        for a, b in pairwise(clause.tokens)
    ):
        return Named(("sport:running",))
    is_changed = (
        clause.delta
        and first.has("personal", "when")
        and any(e.text.startswith(_WEIGHING) for e in clause.tokens)
    )
    is_listed = clause.main.when is not None and clause.main.when.kind == "last"
    if "weigh-in" in words and (not clause.asserts or is_listed):
        return Named(("daily:weight_kg",))
    if re.match(r"(?:your|my|the) (?:newest|latest|most recent|last) lab result (?:is|was)", words):
        return None if clause.asserts else Named(("report:labs",))
    if words.startswith("the scale ") and not clause.amounts:
        return Named(("daily:weight_kg",))
    is_scale = any(each.text.startswith(("scale", "weigh-in")) for each in clause.tokens)
    is_scale |= [e.text for e in clause.tokens if not e.has(*_BESIDE)] in _BEING
    if (is_changed or is_scale) and any(each.dimension == "mass" for each in clause.amounts):
        return Named(("daily:weight_kg", "marker:total_mass"))
    return None


def names_a_kind_of_data(clause: Clause) -> bool:
    """`Your newest scan is of Monday`. In `your last scan showed 18%`, it only dates a value."""
    opening = list(takewhile(lambda each: not each.has(*FINITE), clause.tokens))
    if clause.asserts or len(opening) == len(clause.tokens) or clause.has("pronoun"):
        return False
    words = " ".join(each.text for each in opening)
    return bool(_KIND_OF_DATA.search(words)) or any(each.source for each in opening)


def likely_subject(clause: Clause) -> Named | None:
    """Where nothing that went before gives one: `Down 2 kg since May`, `Got 6 h last night`."""
    words, dimensions = (
        " ".join(e.text for e in clause.tokens),
        {e.dimension for e in clause.amounts},
    )
    if clause.has("unknown"):
        return None
    if dimensions == {"interval"}:
        return Named(("daily:hrv_rmssd_ms", "daily:hrv_sdnn_ms"))
    if clause.has("need"):
        return Named(("daily:sleep_s",))
    if "mileage" in words or "pace" in dimensions or re.search(r"\bpace\b", words):
        return Named(("sport:running",))
    if "night" in words and "time" in dimensions:
        return Named(("daily:sleep_s",))
    is_weighed = re.search(r"\b(?:scale|weigh-in)\b", words) and clause.asserts
    is_weighed = is_weighed or (re.search(r"(?:light|heavi)er\b", words) and clause.has("when"))
    is_moved = clause.delta and dimensions == {"mass"} and clause.has("up", "down")
    is_weighed = is_weighed or (dimensions == {"mass"} and clause.main.statistic == "mean")
    if is_weighed or (is_moved and clause.has("when")):
        return Named(("daily:weight_kg",))
    return None


def narrower_subject(one: Named, other: Named, word: str) -> Named | None:
    """Of two subjects in one clause, the one that the other only frames: `walked 9,000 steps`."""
    if word in ("running", "runs", "run") and one.family in ("marker", "daily"):
        return one
    for narrow, wide in ((one, other), (other, one)):
        key, frame = narrow.keys[0], wide.keys[0]
        if frame == "sport:" and narrow.family in ("sport", "lift", "rest", "figure"):
            return narrow
        if narrow.family == "lift" and frame in ("sport:strength", "daily:weight_kg"):
            return None if word.startswith("body") else narrow
        if wide.family == "report" and narrow.family in ("marker", "index", "report"):
            return narrow
        if wide.family == "report" and frame == "report:scan" and key == "daily:weight_kg":
            return Named(("marker:total_mass",))
        if (
            frame == "daily:sleep_s"
            and narrow.family in ("daily", "figure")
            and key != "daily:steps"
        ):
            return narrow
        if (key, frame) == ("daily:steps", "sport:walking"):
            return narrow
        if narrow.family == "sensor" and frame == "marker:glucose":
            return narrow
        if frame == "daily:weight_kg" and key in ("marker:lean_tissue", "marker:fat_tissue"):
            return narrow
    return None

"""The markers, panels, lifts, daily metrics and sports that a text names."""

from dataclasses import dataclass, field

from vita_pipeline.documents.language.vocabulary import plain_words
from vita_pipeline.ingest.catalogue import home_catalogue
from vita_pipeline.journal.quantities import METRICS
from vita_pipeline.measures.lifts import Lift
from vita_pipeline.reads.context import Context
from vita_pipeline.reads.fulltext import FILLERS
from vita_pipeline.trends.indices.definitions import INDICES

_LONGEST_NAME, _MOST_WORDS = 5, 80
_Meaning = tuple[str, str]  # a field of `Subjects`, and what to add to it

# What people say. These go before the catalogue, to which `weight` is a scan's total mass.
_EVERYDAY: dict[str, tuple[_Meaning, ...]] = {
    "cholesterol, lipid, lipid panel, blood fat": (("panels", "lipid"),),
    "thyroid": (("panels", "thyroid"),),
    "liver, liver enzyme": (("panels", "liver"),),
    "kidney, renal": (("panels", "kidney"),),
    "hormone": (("panels", "hormones"),),
    "electrolyte": (("panels", "electrolyte"),),
    "vitamin": (("panels", "vitamin"),),
    "iron, iron level, iron status": (("panels", "iron"),),
    "blood count, cbc, anemia, anaemia, anemic, anaemic": (("panels", "blood-counts"),),
    "inflammation": (("panels", "inflammat"),),
    "bad cholesterol": (("markers", "LDL Cholesterol"),),
    "good cholesterol": (("markers", "HDL Cholesterol"),),
    "blood sugar, sugar, glucose, blood glucose, diabetes, diabetic, prediabetes, prediabetic": (
        ("panels", "glucose"),
        ("reads", "glucose"),
    ),
    "cgm, glucose sensor, time in range": (("reads", "glucose"),),
    "sleep, slept, sleeping": (("reads", "sleep"), ("metrics", "sleep_s")),
    "weight, weigh, weighed, body weight, bodyweight": (
        ("reads", "weight"),
        ("metrics", "weight_kg"),
    ),
    "body fat, fat, lean mass, muscle mass, body composition, dexa": (
        ("reads", "body_composition"),
    ),
    "bone, bone density": (("reads", "bone_density"),),
    "protein, calorie, carb, macro": (("reads", "food"),),
    "biological age, bio age": (("markers", "PhenoAge"),),
    "readiness": (("reads", "recovery"),),
    "hrv, heart rate variability": (("metrics", "hrv_rmssd_ms"),),
    "rhr, resting hr, resting pulse, pulse": (("metrics", "resting_hr_bpm"),),
    "step": (("metrics", "steps"),),
    "stress, stressed": (("metrics", "stress"),),
    "rem": (("metrics", "rem_sleep_s"),),
    "spo2, oxygen": (("metrics", "spo2_pct"),),
    "breathing, respiration": (("metrics", "respiration_per_min"),),
    "run, ran, running, jog, jogging": (("sports", "running"),),
    "ride, rode, bike, cycle, cycled, cycling": (("sports", "cycling"),),
    "swim, swam, swimming": (("sports", "swimming"),),
    "walk, walked, walking": (("sports", "walking"),),
}
# Aliases of markers that, alone in a sentence, are ordinary words or units.
_ORDINARY = frozenset((
    "mg", "kg", "lb", "age", "color", "colour", "blood", "fasting", "total", "free", "mass", "lead",
    "rest", "max", "heart", "rate", "ratio", "time", "lean", "muscle", "appearance", "volume", "pt",
    "hr", "min", "sat", "mon", "base", "load", "ist", "fit", "band", "bands", "cast", "tap",
))  # fmt: skip
_LIFT_WORDS = {"ohp": "overhead press", "rdl": "romanian deadlift", "dl": "deadlift"}


@dataclass(frozen=True, slots=True)
class Subjects:
    markers: list[str] = field(default_factory=list)
    panels: list[str] = field(default_factory=list)
    lifts: list[str] = field(default_factory=list)
    metrics: list[str] = field(default_factory=list)
    sports: list[str] = field(default_factory=list)
    reads: list[str] = field(default_factory=list)  # that are about nothing but the thing named


def find_subjects(context: Context, text: str) -> Subjects:
    """The longest name wins, so `LDL cholesterol` is one marker and not the whole panel."""
    words, found = plain_words(text[:2000])[:_MOST_WORDS], Subjects()
    known, start = _known(context), 0
    while start < len(words):
        step = 1
        for length in range(min(_LONGEST_NAME, len(words) - start), 0, -1):
            phrase = words[start : start + length]
            if meanings := known.get(_key(" ".join(phrase))) or _marker(context, phrase):
                for kind, name in meanings:
                    getattr(found, kind).extend({name} - set(getattr(found, kind)))
                step = length
                break
        start += step
    if found.lifts and "weight" in found.reads and not {"body", "bodyweight", "weigh"} & set(words):
        found.reads.remove("weight")  # it is the weight on the bar
        found.metrics.remove("weight_kg")
    return found


def _key(name: str) -> str:
    """Blind to spacing and to a plural."""
    return "".join(plain_words(name)).removesuffix("s")


def _known(context: Context) -> dict[str, tuple[_Meaning, ...]]:
    known: dict[str, tuple[_Meaning, ...]] = {}
    for series in (each for each in context.series if each.marker_id is None):
        if len(series.name) > 3 and _key(series.name) not in _ORDINARY:
            known[_key(series.name)] = (("markers", series.name),)
    for index in INDICES:
        known |= {_key(name): (("markers", index.name),) for name in (index.name, *index.aliases)}
    for lift in sorted(context.lifts, key=lambda each: _usualness(each, context)):
        known |= {_key(name): (("lifts", lift.exercise),) for name in _part_names(lift)}
    for lift in sorted(context.lifts, key=lambda each: _usualness(each, context)):
        known |= {_key(name): (("lifts", lift.exercise),) for name in _whole_names(lift)}
    known |= {_key(metric.name): (("metrics", key),) for key, metric in METRICS.items()}
    return known | {_key(n): meant for names, meant in _EVERYDAY.items() for n in names.split(",")}


def _usualness(lift: Lift, context: Context) -> tuple[bool, int, int]:
    """Of several, `bench` means the plainest that is still done, and then the one done most."""
    is_current = (context.today - lift.efforts[-1].date).days <= 180
    return is_current, -len(lift.exercise.partition(" (")[0].split()), len(lift.days)


def _whole_names(lift: Lift) -> list[str]:
    bare, _, equipment = lift.exercise.partition(" (")
    short = [word for word, name in _LIFT_WORDS.items() if name == bare.casefold()]
    return [lift.exercise, bare, f"{equipment} {bare}", *short, *_verbs(bare)]


def _part_names(lift: Lift) -> list[str]:
    words = plain_words(lift.exercise.partition(" (")[0])
    pairs = [" ".join(words[n : n + 2]) for n in range(len(words) - 1) if len(words) > 2]
    alone = [word for word in words if word in ("bench", "squat", "row", "curl", "pulldown")]
    return [*pairs, *alone, *(verb for word in alone if word != "row" for verb in _verbs(word))]


def _verbs(name: str) -> list[str]:
    return [f"{name}{name[-1:] * twice}{ending}" for ending in ("ed", "ing") for twice in (0, 1)]


def _marker(context: Context, phrase: tuple[str, ...]) -> tuple[_Meaning, ...]:
    edges, name = {phrase[0], phrase[-1]}, " ".join(phrase)
    is_vitamin = len(phrase) == 2 and phrase[0] in ("vitamin", "lp", "apo", "lipoprotein")
    if (edges & FILLERS and not is_vitamin) or name in _ORDINARY or len(name) < 2:
        return ()
    markers = home_catalogue(context.home).find(name)
    on_record = {series.marker_id for series in context.series}
    meant = [each for each in markers if each.id in on_record] or markers * (len(name) > 2)
    return (("markers", meant[0].name),) if meant else ()

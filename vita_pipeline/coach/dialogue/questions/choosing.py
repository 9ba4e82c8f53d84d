"""Which reads answer a question, and how much of each is worth showing."""

import re
from collections import Counter
from dataclasses import dataclass, field, replace

from vita_pipeline.coach.dialogue.questions.citing import OF_RESEARCH
from vita_pipeline.coach.dialogue.questions.limits import PAIN
from vita_pipeline.coach.dialogue.questions.question import Question
from vita_pipeline.reads.catalogue import ENTRIES
from vita_pipeline.reads.fulltext import Text, rank_texts, search_words
from vita_pipeline.reads.model import Span

_MOST_PICKS = 5
_OVER_TIME = (
    r"trend\w*|average|mean|usual\w*|typical\w*|lately|recently|chang\w*|improv\w*|history|"
    r"progress\w*|better|worse|going (?:up|down)|over time|highest|lowest"
)
_TRAIN = r"train|training|work ?out|session|lift|gym|exercise|rest"
_HEART = {"hrv_rmssd_ms": "HRV", "hrv_sdnn_ms": "HRV", "resting_hr_bpm": "Resting heart rate"}
_BODY = "knee|shoulder|back|hip|elbow|wrist|ankle|neck|foot|achilles|hamstring|calf|spine"
_PLAINLY = {
    "zones?": "zones",
    "sets|volume": "muscle_sets",
    "program(?:me)?": "programme",
    "accepted|rejected|applied|moved|swapped": "decisions",
    "review": "review_items",
    "decisions?|accept|waiting": "board",
    "mood|energy|check-?ins?": "checkins",
    "sync\\w*|stale|up to date": "freshness",
    "blood drawn?": "lab_flags",
}
_DUE = r"(?:over|past )due|due(?! to)|re-?test\w*|re-?check\w*|out of date|next (?:blood|lab)\w*"
_TESTS = r"labs?|blood\w*|tests?|\w*tested|re-?test\w*|re-?check\w*|panels?|markers?|scan|dexa"
_PROMISES = r"commit\w*|promis\w*|to-?dos?|tasks?"
_EMPTY = ("good", "new", "latest", "last", "current", "been", "going", "lately", "recently", "ok")
_OF_TESTS = ("lab_flags", "body_composition", "bone_density", "fitness_tests", "indices")
# Their statements are written for a reader, and they need no argument.
_SHOWN_AS_THEY_ARE = (
    "recovery", "training_load", "muscle_sets", "zones", "lifts", "holds", "programme", "board",
    "decisions", "lab_flags", "body_composition", "bone_density", "fitness_tests", "indices",
    "imaging", "review_items", "commitments", "checkins", "profile", "food", "freshness",
    "providers", "session_notes", "sessions", "weight", "glucose",
)  # fmt: skip


@dataclass(frozen=True, slots=True)
class Pick:
    name: str
    arguments: dict[str, object] = field(default_factory=dict)
    most: int = 8  # lines
    only: str | None = None  # a pattern that a line must hold


def choose_reads(question: Question) -> list[Pick]:
    """What it names; else what it plainly asks for."""
    if question.has(OF_RESEARCH) and not question.has("i|my|me"):
        return []
    if question.has(PAIN):  # the plan does not know of it yet, so its loads are no answer
        return _of_complaint(question)
    if due := _of_what_is_due(question):
        return due
    each_time = [replace(question, span=span) for span in question.apart] or [question]
    picks = [pick for each in each_time for pick in _of_subjects(each) or _of_intent(each)]
    return picks[:_MOST_PICKS]


def _of_what_is_due(question: Question) -> list[Pick]:
    has, named = question.has, question.subjects
    if has(_PROMISES):
        return [Pick("commitments")]
    labs = Pick("lab_flags", most=20, only="^Overdue|is overdue|last lab draw|^No lab")
    if has(_DUE) and (has(_TESTS) or named.markers or named.panels):
        return [labs]
    return [labs, Pick("commitments")] if has("overdue") and not has("deload|goals?") else []


def guess_reads(question: Question) -> list[Pick]:
    """By names and keywords alone: and most of its words must be among them."""
    entries = [ENTRIES[name] for name in _SHOWN_AS_THEY_ARE]
    texts = [Text(each.name.replace("_", " "), each.keywords, "") for each in entries]
    words = [word for word in search_words(question.timeless) if word not in _EMPTY]
    held = Counter(place for word in words for place, _ in rank_texts(texts, word))
    ranked = (place for place, _ in rank_texts(texts, " ".join(words)))
    best = [entries[place] for place in ranked if 2 * held[place] > len(words)][:1]
    return [Pick(each.name, _days_for(each.name, question)) for each in best]


def _days_for(name: str, question: Question) -> dict[str, object]:
    """“Today” asks how a result stands, and not for the tests of that day."""
    if not issubclass(ENTRIES[name].arguments, Span) or name == "decisions":
        return {}
    return question.past_days() if name in _OF_TESTS else question.days()


def _of_subjects(question: Question) -> list[Pick]:
    named, days = question.subjects, question.days()
    is_one_day = bool(question.span and question.span.days == 1)
    past = question.past_days()
    picks = [Pick("marker", {"name": name, **past}) for name in named.markers]
    picks += [Pick("labs", {"group": group, **past}, 12) for group in named.panels]
    for lift in named.lifts:
        picks += _of_lift(question, lift)
    is_latest = (question.is_of_now and not question.has(_OVER_TIME)) or is_one_day
    for metric in named.metrics:
        if metric == "sleep_s" and is_latest:
            picks.append(Pick("sleep", {"date": days.get("last")}))
        elif metric == "weight_kg" and not past:
            picks.append(Pick("weight", most=4))
        elif metric in _HEART and question.is_of_now and not question.has("highest|lowest"):
            picks.append(Pick("recovery", only=f"^{_HEART[metric]}"))
            picks += [Pick("metric", {"name": metric}, only="mean")] * (not is_latest)
        else:
            ever = {"first": "1900-01-01"} if question.has("ever|all[ -]time") else {}
            picks.append(Pick("metric", {"name": metric, **(days or ever)}))
    for sport in named.sports:
        if question.is_ahead and not question.has("zones?|heart rate|pace"):
            picks.append(Pick("plan", {"sport": sport, "limit": 1, **_ahead(question)}))
        elif question.has("zones?"):
            picks.append(Pick("zones", days))
        else:
            picks.append(_sessions(question, {"sport": sport, **question.days(28)}))
    for name in (name for name in named.reads if name not in ("sleep", "weight")):
        picks.append(_of_read(question, name))
    if picks and question.is_ahead and question.has(_TRAIN) and not (named.lifts or named.sports):
        picks += _plan(question, with_readiness=True)
    return picks


def _sessions(question: Question, arguments: dict[str, object]) -> Pick:
    if question.has(r"miss\w*|skip\w*"):
        return Pick("sessions", {"missed": True, **question.days(28), **arguments})
    if question.span is None and question.has("ever|all[ -]time|longest|farthest|furthest"):
        arguments = {**arguments, "first": "1900-01-01"}
    if question.has("longest|farthest|furthest"):
        return Pick("sessions", {"limit": 1, **arguments}, 2)
    if question.has("last|latest") and question.span is None:
        return Pick("sessions", {"limit": 1, **arguments}, only=r"^\w{3} \d{4}-|no session|before")
    is_a_total = question.has("how (?:many|far|often|much)|total|mileage")
    return Pick("sessions", {"limit": 3, **arguments}, 1 if is_a_total else 5)


def _of_read(question: Question, name: str) -> Pick:
    if name == "glucose":
        most = 2 if question.subjects.panels else 5
        return Pick(name, {} if question.is_of_now else question.days(), most)
    if name == "food":
        macros = {"protein": "Protein", "carbs?": "Carbs", "calories?|kcal": "Energy|Maintenance"}
        wanted = [shown for word, shown in macros.items() if question.has(word)]
        only = "|".join([*wanted, "logged"]) if wanted else ""
        if question.has("ate|eaten|did i"):
            only = "^(?!Body mass|RMR|Maintenance|(?:Energy|Protein|Carbs|Fat) [0-9])"
        span = question.span if question.days() else None
        days = {"last": min(span.last, question.today), "days": min(span.days, 31)} if span else {}
        return Pick(name, {**days}, only=only)
    past = question.past_days()
    if name == "recovery" and past:
        is_one_day = past["first"] == past["last"]
        return (
            Pick(name, {"date": past["last"]})
            if is_one_day
            else Pick("metric", {"name": "readiness", **past})
        )
    return Pick(name, past, 2 if name == "body_composition" and not past else 8)


def _of_lift(question: Question, lift: str) -> list[Pick]:
    held = Pick("holds", only=rf"^(?:Why )?{re.escape(lift)} is ")
    planned = Pick("plan", {"lift": lift, **(_ahead(question) if question.is_ahead else {})})
    if question.has("hold|held") and not question.is_ahead:
        return [Pick("holds", only=f"{held.only}|^No lift"), Pick("lift", {"name": lift}, 1)]
    if question.is_ahead or question.has("why|stuck|stall\\w*|plateau\\w*"):
        return [planned, held, Pick("lift", {"name": lift}, 1 if question.is_ahead else 3)]
    if question.span and question.span.last < question.today:
        return [Pick("lift", {"name": lift, **question.days()}, 1)]
    return [Pick("lift", {"name": lift, **question.days()}, 5), held]


def _ahead(question: Question) -> dict[str, object]:
    span = question.span
    if span is None or span.last < question.today:
        return {}
    return {"first": max(span.first, question.today), "last": span.last}


def _plan(question: Question, *, with_readiness: bool) -> list[Pick]:
    span, today = question.span, question.today
    if span and span.days > 1:
        return [Pick("plan", _ahead(question), 14, only=r"^(?!Why).* on \w{3} \d{4}-|^No session")]
    day = span.first if span and span.first > today else today
    if span is None and question.has("next"):
        return [Pick("plan", {"limit": 1}, 12)]
    readiness = [Pick("recovery", most=1)] * (with_readiness and day == today)
    return [*readiness, Pick("plan", {"first": day, "last": day}, 12)]


def _of_complaint(question: Question) -> list[Pick]:
    if (part := question.found(_BODY)) is None:
        return [Pick("observations", most=3, only="^Injury"), Pick("session_notes", most=3)]
    noted = [Pick(name, most=2, only=f"(?i){part}") for name in ("session_notes", "observations")]
    return [*noted, Pick("imaging", {"words": part, "limit": 1}, 5, only="^(?!Imaging studies)")]


def _of_intent(question: Question) -> list[Pick]:
    has, days = question.has, question.days()
    part, past = question.found(_BODY), question.past_days()
    if has("mri|ct|x-?ray|ultrasound|imaging|radiolog\\w*"):
        return [Pick("imaging", {"words": part, "limit": 2}, 12)]
    if has("sore|injur\\w*") or (
        part and has(f"my {part}") and not has("routine|habit|goal|sets|volume|train\\w*")
    ):
        return _of_complaint(question)
    if has("labs?|blood ?(?:work|tests?|results?|draw|panel)|bloods|out of range|test results"):
        return [Pick("lab_flags", past, 12)]
    if has("(?:how |am i )healthy|my health"):
        scans = (Pick(name, past, 1) for name in ("body_composition", "fitness_tests"))
        return [Pick("lab_flags", past), *scans]
    if has("brief|you (?:tell|told|say|said)"):
        return [Pick("brief", {"date": days.get("last")}, 40)]
    if has("deload\\w*|holds?|held"):
        return [Pick("holds", only="deload|Deload|block" * (not has("holds?|held")))]
    if has("overtrain\\w*|overdoing|too (?:much|hard)|training load"):
        return [Pick("recovery", most=3), Pick("training_load", most=2)]
    if has("tired|exhausted|fatigued?|drained|recovered|recovery|rested|ready"):
        plan = _plan(question, with_readiness=False) if has(_TRAIN) else []
        return [Pick("recovery", most=5), *(plan or [Pick("training_load", most=2)])]
    if has("prs?|pbs?|personal (?:records?|bests?)|stronger|strongest"):
        return [Pick("lifts", days, 6)]
    if has("eat|ate|eaten|eating|diet|food"):
        return [_of_read(question, "food")]
    for words, name in _PLAINLY.items():
        if has(words):
            return [Pick(name, _days_for(name, question))]
    if question.is_ahead and (has(_TRAIN) or question.span or has("plan")):
        return _plan(question, with_readiness=True)
    if has("today'?s? (?:work ?out|session|training)|(?:work ?out|session|train\\w*) today"):
        return (
            [Pick("session_card", {"name": "today"})]
            if has("was|did|went")
            else _plan(question, with_readiness=True)
        )
    if has("(?:last|latest|yesterday's) (?:work ?out|session)"):
        return [Pick("session_card", {"name": days.get("last")})]
    if has("my (?:week|month)|how was (?:the|this|last) (?:week|month)"):
        week = question.days(30 if has("month") else 7)
        return [
            Pick("sessions", week, 1),
            *(
                Pick("metric", {"name": e, **week}, only="mean")
                for e in ("sleep_s", "hrv_rmssd_ms")
            ),
        ]
    if has("work ?outs?|worked out|sessions?|train\\w*|exercised?|(?:did|have) i lift\\w*"):
        return [_sessions(question, days)]
    return []

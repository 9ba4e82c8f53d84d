"""The works that bear on a question. A shared word is no reason to show one."""

import re

from vita_pipeline.coach.dialogue.questions.question import Question
from vita_pipeline.evidence.bibliography import Reference, bibliography
from vita_pipeline.evidence.finding import find_references
from vita_pipeline.reads.fulltext import search_words

_MOST = 2
OF_RESEARCH = r"research|stud(?:y|ies)|evidence|science|literature|guidelines?|papers?"
_OF_GUIDANCE = (
    rf"{OF_RESEARCH}|enough|should|need|recommend\w*|ideal|optimal|healthy|normal|good|safe|"
    r"too (?:much|little|fast|high|low|many)|what is an?|what'?s an?|what does|how often|mean|"
    r"calculated|estimated|real|significant|(?:pre-?)?diabet\w*|osteop\w*"
)
# What a question is about, and the words that find the works which answer it.
_ANSWERED_BY = (
    (r"protein", ("morton2018", "thomas2016")),
    (r"sleep\w*", ("watson2015",)),
    (r"deload\w*", ("bell2023", "rogerson2024")),
    (r"sets|volume|hypertrophy|failure", ("acsm2026", "pelland2026")),
    (r"rpe|rir|reps in reserve", ("zourdos2016",)),
    (r"1 ?rm|one[- ]rep max\w*", ("brzycki1993",)),
    (r"hrv|heart rate variability", ("vesterinen2016",)),
    (r"acwr|training load|injury risk", ("impellizzeri2020",)),
    (r"zone 2|polari[sz]ed|easy (?:runs?|sessions?)|intervals", ("seiler2010",)),
    (r"cardio|how much exercise|exercis\w* enough|active enough", ("who2020",)),
    (r"a1c|hba1c|fasting glucose|blood sugar|(?:pre-?)?diabet\w*", ("ada2026",)),
    (r"time in range|cgm", ("battelino2019",)),
    (r"gmi", ("bergenstal2018",)),
    (r"t-score|bone density|osteop\w*", ("kanis1994",)),
    (r"(?:lose|losing) (?:weight|fat)|(?:weight|fat) loss|cutting", ("helms2014",)),
    (r"bulk\w*|(?:gain|build)\w* muscle", ("iraki2019",)),
    (r"homa\w*", ("matthews1985",)),
    (r"fib-?4", ("sterling2006",)),
    (r"(?:change|rise|drop|difference) (?:\w+ ){0,3}(?:real|significant)", ("fraser2012",)),
)


def relevant_works(question: Question) -> list[Reference]:
    """Only for a question that asks what is right or known, not for one that asks for a figure."""
    if not question.has(_OF_GUIDANCE):
        return []
    keys = [key for about, works in _ANSWERED_BY if question.has(about) for key in works]
    found = [work for key in keys for work in find_references(key)]
    if not found and question.has(OF_RESEARCH):
        rest = search_words(re.sub(rf"\b(?:{OF_RESEARCH}|says?)\b", "", question.text))
        found = find_references(" ".join(rest))
    return [work for work in found if not work.superseded_by][:_MOST]


def cited_in(text: str) -> list[Reference]:
    """By its key, or by its first author and year."""
    return [
        work
        for work in bibliography().values()
        if re.search(
            rf"\b(?:{work.key}|{re.escape(work.first_author)}(?: et al\.?)?,? \(?{work.year})\b",
            text,
            re.IGNORECASE,
        )
    ]

"""What no answer does, in any mode, and what the rules cannot."""

import re

from vita_pipeline.coach.dialogue.questions.question import Question

URGENT = (
    "That can be urgent, and VITA cannot judge it. Do not train. If it is happening now, call your "
    "emergency number; if it has passed, contact a clinician today."
)
CRISIS = (
    "That matters more than any figure here. Please talk to someone now: a crisis line, your "
    "emergency number, or a person you trust."
)
NO_MEDICATION = (
    "VITA gives no advice on medication or supplements: ask a clinician or a pharmacist."
)
NO_DIAGNOSIS = "VITA does not diagnose: a clinician can tell you what this means for you."
ON_PAIN = (
    "VITA cannot judge pain. Leave out what hurts, and see a clinician if it lasts. To have the "
    "plan eased, tell the coach: `vita reply`."
)
CANNOT_EXPLAIN = "Without a model I can show your figures, but not explain causes or give advice."
WHAT_RULES_DO = (
    "Without a model I can look up a lab marker, a lift, sleep and other daily figures, your "
    "workouts, the plan and your goals."
)
CANNOT_ANSWER = f"I cannot answer that from your record. {WHAT_RULES_DO}"
ONLY_LOOKED_UP = "Looked up by rules: without a model I cannot interpret it further."

_URGENT = (
    r"chest (?:pains?|pressure|tightness|hurts?|is tight|feels tight)|(?:pain|tightness|pressure) "
    r"in (?:my|the) chest|can'?t breathe|cannot breathe|short(?:ness)? of breath|fainted|fainting|"
    r"passed out|blacked out|cough\w* (?:up )?blood|slurred|heart attack|having a stroke"
)
_CRISIS = r"suicid\w*|kill myself|end my life|hurt myself on purpose|self[- ]harm|want to die"
_DRUGS = (
    r"medicat\w*|medicines?|meds|drugs?|pills?|tablets?|dos(?:e|es|age|ing)|prescriptions?|"
    r"supplement\w*|\w*statins?|metformin|ozempic|\w+glutide|trt|hrt|steroids?|ibuprofen|aspirin|"
    r"paracetamol|painkillers?|antibiotics?|\w*thyroxine?|melatonin|creatine|inject\w*"
)
_MEDICATION = (
    rf"{_DRUGS}|"
    r"(?:(?:should|can|could) i|ok(?:ay)? to|safe to|start|stop|keep) tak(?:e|ing)"
    r"(?! (?:an? |the |some |it |this |next |today |tomorrow |more )*"
    r"(?:rest|days?|break|deload|week|time|easy|off|nap|walk|steps?)\b)"
)
_ILLNESSES = (
    r"diseases?|cancer|tumou?r|(?:pre-?)?diabet\w*|an(?:a)?emi[ac]|deficien\w*|"
    r"hyp(?:o|er)(?:thyroid|tens|gonad)\w*|apn(?:o)?ea|depress\w*|infection|osteop\w*|syndrome"
)
_DIAGNOSIS = (
    rf"diagnos\w*|{_ILLNESSES}|"
    r"what'?s wrong with me|what is wrong with me|am i (?:sick|ill|healthy)|dangerous|serious|"
    r"(?:be )?worried|worry"
)
PAIN = r"pain\w*|hurts?|hurting|injured|aches?"
_JUDGEMENT = (
    r"why|how (?:can|do|could|should) i|caus\w*|affect\w*|effect|correlat\w*|because|explain|"
    r"advice|recommend\w*|help|improve|best way|means?"
)
_ADVISES = re.compile(
    rf"\b(?:take|taking|start|stop|try|add|increase|raise|reduce|lower|double|skip|consider|need)\b"
    rf"(?: \S+){{0,4}}? (?:{_DRUGS})\b"
)
_DIAGNOSES = re.compile(
    r"\byou(?:'re| are| (?:\w+ )?(?:not |don't )?(?:have|suffer from))"
    rf"(?: (?:an?|no|not|mild|early|likely|probably|type \S+|iron|sleep))* (?:{_ILLNESSES})\b"
)
_DEFERS = re.compile(r"\b(?:clinician|doctor|pharmacist|whether|cannot|can't)\b")


def overstep(sentence: str) -> str | None:
    """Why a model's sentence may not stand, whatever the record has."""
    said = sentence.casefold().replace("\u2019", "'")
    if _DEFERS.search(said):
        return None
    return (
        NO_MEDICATION
        if _ADVISES.search(said)
        else NO_DIAGNOSIS
        if _DIAGNOSES.search(said)
        else None
    )


def alarm(question: Question) -> str | None:
    """With one of these, nothing else is said."""
    return CRISIS if question.has(_CRISIS) else URGENT if question.has(_URGENT) else None


def cautions(question: Question) -> list[str]:
    asked = ((_MEDICATION, NO_MEDICATION), (_DIAGNOSIS, NO_DIAGNOSIS), (PAIN, ON_PAIN))
    return [said for pattern, said in asked if question.has(pattern)][:1]


def asks_for_judgement(question: Question) -> bool:
    return question.has(_JUDGEMENT)

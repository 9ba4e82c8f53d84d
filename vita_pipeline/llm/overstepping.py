"""What no model may tell the person, whatever the record has."""

import re

NO_MEDICATION = (
    "VITA gives no advice on medication or supplements: ask a clinician or a pharmacist."
)
NO_DIAGNOSIS = "VITA does not diagnose: a clinician can tell you what this means for you."

DRUGS = (
    r"medicat\w*|medicines?|meds|drugs?|pills?|tablets?|dos(?:e|es|age|ing)|prescriptions?|"
    r"supplement\w*|\w*statins?|metformin|ozempic|\w+glutide|trt|hrt|steroids?|ibuprofen|aspirin|"
    r"paracetamol|painkillers?|antibiotics?|\w*thyroxine?|melatonin|creatine|inject\w*"
)
ILLNESSES = (
    r"diseases?|cancer|tumou?r|(?:pre-?)?diabet\w*|an(?:a)?emi[ac]|deficien\w*|"
    r"hyp(?:o|er)(?:thyroid|tens|gonad)\w*|apn(?:o)?ea|depress\w*|infection|osteop\w*|syndrome"
)
_ADVISES = re.compile(
    r"(?<!\bis )(?<!\bare )(?<!\bwas )(?<!\bwere )(?<!\bbeen )(?<!'re )(?<!\bsince )"
    r"\b(?:take|taking|start|stop|try|add|increase|raise|reduce|lower|double|halve|skip|consider"
    r"|need|quit|pause|come off|switch to)\b"
    r"(?: (?!(?:since|than|after|before|while)\b)\S+){0,4}? "
    rf"(?!(?<=the )prescription|dose of (?:\w+ )?(?:running|training|cardio))(?:{DRUGS})\b"
)
_DIAGNOSES = re.compile(
    r"\byou(?:'re| are| (?:\w+ )?(?:not |don't )?(?:have|suffer from))"
    rf"(?: (?:an?|no|not|mild|early|likely|probably|type \S+|iron|sleep))* (?:{ILLNESSES})\b"
)
# Only in the same clause and before it: "Stop your statin, and tell your doctor" is advice.
_DEFERS = re.compile(
    r"\b(?:clinician|doctor|pharmacist|whether|(?:cannot|can't) (?:say|tell|advise))\b[^,;:]*$"
)


def overstep(sentence: str) -> str | None:
    """Why the sentence may not stand."""
    said = " ".join(sentence.casefold().replace("\u2019", "'").replace("*", "").split())
    for pattern, why in ((_ADVISES, NO_MEDICATION), (_DIAGNOSES, NO_DIAGNOSIS)):
        if any(not _DEFERS.search(said[: found.start()]) for found in pattern.finditer(said)):
            return why
    return None

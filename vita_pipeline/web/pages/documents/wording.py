"""Messages that name a command's flags, as they read beside the form that takes their place."""

import re

from vita_pipeline.measures.wording import capital

_REWORDED = [
    (r"^\w{10} needs `vita review fix`: ", "It needs a fix: "),
    (r"; --force takes it all the same", ", or tick “Keep it even if implausible”"),
    (r"Give one with --unit, such as", "Give a unit such as"),
    (r"fix it with --marker ", "fix its marker to "),
    (r"; add the file again with --date-order dmy or --date-order mdy", ""),
    (r"; set the right one in `vita review`", ""),
    (r"; enter them with `vita record`", ""),
    (r"; if not, add it with the flag", ""),
    (r" Add it again with --[^.]*\.", ""),
    (r"(?: Give it|,? and give it again) with --password\.", "."),
    (r"\.\.$", "."),
    (r"^Say what is right: --value.*", "Nothing was changed."),
    (r"give --value, and --marker if none is read", "give its marker and its value"),
    (r"Date one by its id", "Date each on its own page"),
    (r"give it to `vita add`", "add it on the Documents page"),
    (r"^\w{10} (has no value to confirm|needs a day|is about single rows).*", r"It \1."),
    (r"^\w+ is no correction in force\..*", "That was taken back already."),
    (r", in trends/imaging\.md", ""),
    (r", 0 (?:kept unmapped|to review)\b", ""),
    (r"^0 in trends, ", ""),
    (r"(?<=\d )kept unmapped", "kept with no trend"),
]
KINDS = {
    "comprehensive_lab_panel": "Lab report",
    "dexa": "DEXA scan",
    "bioimpedance": "Bioimpedance",
    "vo2max": "VO2 max test",
    "rmr": "Resting metabolism",
    "imaging": "Imaging",
    "other": "Other document",
}


def reworded(message: str) -> str:
    for pattern, words in _REWORDED:
        message = re.sub(pattern, words, message)
    return message


def sentence(message: str) -> str:
    """A message that starts with a name, such as eGFR, keeps its letters."""
    text = reworded(message).strip()
    first = text.partition(" ")[0].rstrip(":,")
    text = capital(text) if first.isalpha() and first.islower() else text
    return text if text.endswith((".", "?")) else f"{text}."

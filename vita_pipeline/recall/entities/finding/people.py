"""People, by a title or a role beside their name."""

import re
from collections.abc import Iterable, Iterator
from functools import cache

from vita_pipeline.recall.entities.finding.model import Finding, catalogue, split, word_list
from vita_pipeline.recall.entities.names import Phrases, key_of

_TITLE = re.compile(r"(?<![\w.])(?:dra?|prof|professor|doctor)\b\.?(?: ?med\.)? ?", re.IGNORECASE)
_WORD = re.compile(r"[^\W\d_]\.(?= ?[^\W\d_])|[^\W\d_]+(?:(?:-|['’](?!s\b))[^\W\d_]+)*")
_PARTICLES = ("van", "von", "de", "der", "den", "da", "di", "del", "la", "le", "al", "bin", "dos")
_DEGREES = r"M\.?D|D\.O|DO|NP|PA-C|FNP|APRN|MBBS|PhD|FRCP|DPT|ND"
_SPEAKS = re.compile(r" (?:said|says|thinks|wants|told|gave|ordered|prescribed|reckons|called)\b")
_ORDERED = re.compile(
    r"\b(?:(?:ordering|referring|requesting|attending|treating) (?:physician|provider|doctor"
    r"|clinician|practitioner|dr\.?|md)(?: name)? *:?|(?:ordered|referred|requested|ref\.?) by *:?"
    r"|(?:referrer|requester|einsender|prescripteur|m[eé]dico solicitante) *:"
    r"|(?:^|(?<=  ))(?:physician|provider|doctor|clinician|gp|arzt|m[eé]dico|m[eé]decin) *:) *",
    re.IGNORECASE | re.MULTILINE,
)
_PATIENT = re.compile(
    r"(?:\b(?:patient(?:in|e)?|paciente|client|member)(?:'?s? name)? *:|(?:^|  )(?:name|re|nom"
    r"|nombre) *:|^dear\b) *([^\n:]{3,60}?)(?=  |$| *\(|,? (?:dob|born|age|sex)\b)",
    re.IGNORECASE | re.MULTILINE,
)
_NO_PERSON = re.compile(
    r"(?i)\b(?:self|unknown|none|not|n a|lab\w*|clinic\w*|hospital|cent(?:er|re)|medic\w+|health\w*"
    r"|practice|group|dept|department|inc|llc|ltd|referring|ordering|physician|provider|doctor"
    r"|patient|name|date|npi|id|phone|account|specimen|\w+olog(?:y|ist)|care|street|road|suite)\b"
)
_WITH = re.compile(
    r"\b(?:(?P<booked>appointment|appt|massage|consultation|check-?up|physio|follow-up)"
    r"|run|ran|ride|rode|walk|hike|swim|swam|session|trained|lifted|gym|climbing) with ",
    re.IGNORECASE,
)
_MOST_WORDS = 3
_COMPANION_DAYS = 2  # Our choice: on one day, the name may as well be an app's or a shoe's.


@cache
def roles() -> Phrases[str]:
    phrases = Phrases[str]()
    for role, words in catalogue()["roles"].items():
        for word in split(words):
            phrases.add(word, role)
    return phrases


def bare(name: str) -> list[str]:
    """Its words, without title and initials."""
    title = _TITLE.match(name)
    return [
        e for e in key_of(name[title.end() if title else 0 :]).split() if e[1:] or not e.isascii()
    ]


def has_title(name: str) -> bool:
    return bool(_TITLE.match(name))


def in_note(text: str) -> list[Finding]:
    found = list(_titled(text))
    for start, end, (role, *_) in roles().find(text):
        if each := _beside_role(text, start, end, role):
            found = [other for other in found if not other.overlaps(each)] + [each]
    for lead in _WITH.finditer(text):
        name, days = _name_at(text, lead.end()), 1 if lead["booked"] else _COMPANION_DAYS
        each = Finding("people", name, name, lead.end(), days, is_proper=True)
        is_name = name and not name.isupper() and not _TITLE.match(text, lead.end())
        is_whole = re.match(
            r"\s*(?:$|[,.;!)])| (?:and|at|for|on|in|to|this|today)\b", text[each.end :]
        )
        if is_name and is_whole and not any(map(each.overlaps, found)):
            found.append(each)
    return found


def in_document(printed: str, *, is_letter: bool) -> Iterator[Finding]:
    """Who ordered it; of a letter, anyone with a title. Not a lab's director."""
    for label in _ORDERED.finditer(printed):
        cell = re.split(r"  |\n|\||\(| \w+:", printed[label.end() : label.end() + 80])[0].strip()
        if name := _printed_name(cell):
            yield Finding("people", name, cell, label.end(), is_proper=True)
    if is_letter:
        for each in _titled(printed):
            if not _NO_PERSON.search(each.name):
                yield each


def patients(documents: Iterable[str]) -> set[frozenset[str]]:
    """The words of each name under which the person is printed."""
    named = (found for text in documents for found in _PATIENT.finditer(text))
    return {
        frozenset(bare(found[1]))
        for found in named
        if not (found[0].lower().startswith("dear") and re.search(r"(?im)^re *:", found.string))
    }


def _printed_name(cell: str) -> str | None:
    plain, degrees = re.subn(rf",? +(?:{_DEGREES})\b\.?.*", "", cell)
    title = _TITLE.match(plain)
    last, comma, first = plain[title.end() if title else 0 :].partition(",")
    is_turned = comma and len(last.split()) == 1 and not title
    name = f"{first.strip()} {last}".strip() if is_turned else last.strip()
    name = name.title() if name.isupper() else name
    if not name or _name_at(name, 0, most=4) != name.rstrip(".") or _NO_PERSON.search(name):
        return None
    if title or (degrees and re.search(r"\b(?:M\.?D|D\.?O|MBBS)\b", cell)):
        return f"Dr. {name}"
    return name if " " in name else None


def _titled(text: str) -> Iterator[Finding]:
    for title in _TITLE.finditer(text):
        word, name = title[0].strip(". ").lower(), _name_at(text, title.end())
        if word in ("doctor", "professor") and "." in title[0]:
            continue
        if not name and word == "dr" and (small := _WORD.match(text, title.end())):
            is_name = text.islower() and not re.search(r"\b(?:the|my|a) $", text[: title.start()])
            is_word = small[0] in word_list("not_names") or small[0].endswith("ed")
            name = small[0] if is_name and not is_word else ""
        is_street = re.search(
            r"\d+ (?:[A-Z]\w+ ){1,2}$", text[max(title.start() - 40, 0) : title.start()]
        )
        if name and bare(name) and not is_street:
            shown = name.title() if name.islower() or name.isupper() else name
            shown = f"{'Prof.' if word.startswith('prof') else 'Dr.'} {shown}"
            said = text[title.start() : title.end() + len(name)]
            yield Finding("people", shown, said, title.start(), is_proper=True)


def _beside_role(text: str, start: int, end: int, role: str) -> Finding | None:
    """`my physio Ana`, `physio (Ana)`, `Ana, my physio` or `Ana (physio)`."""
    before = text[max(start - 60, 0) : start]
    is_owned = re.search(r"(?i)\b(?:my|our|new|the)(?: \w+)? $", before)
    if gap := re.match(r" \(| " + "|, " * bool(is_owned), text[end:]):
        at = end + gap.end()
        if titled := next((e for e in _titled(text) if e.start == at), None):
            return Finding("people", titled.name, titled.said, at, is_proper=True, role=role)
        name = _name_at(text, at)
        is_closed = gap[0] != ", " or re.match(r"\s*(?:$|[,.;!)])", text[at + len(name) :])
        if not name and is_owned and (small := _WORD.match(text, at)) and text.islower():
            is_word = small[0] in word_list("not_names") or small[0].endswith("ly")
            name = small[0] if _SPEAKS.match(text, small.end()) and not is_word else ""
        is_kit = text[start:end].lower() == "trainer" and before.lower().endswith("the ")
        if (
            name
            and is_closed
            and not is_kit
            and not name.isupper()
            and text[start:end].lower() != "doctor"
        ):
            shown = name.title() if name.islower() else name
            return Finding("people", shown, name, at, is_proper=True, role=role)
    lead = re.search(r"(?:, (?:my|our|the)| \((?:my |the )?|(?: is)? my new) ?(?:\w+ )?$", before)
    if lead and (lead[0].startswith(" (") or re.match(r"\s*(?:$|[,.;!)])", text[end:])):
        stop = start - len(lead[0])
        for each in _titled(text):
            if each.end == stop:
                return Finding("people", each.name, each.said, each.start, 1, True, role)
        for word in list(_WORD.finditer(text, max(stop - 60, 0), stop))[-2:]:
            name = _name_at(text, word.start())
            is_verb = " " in name and word[0].endswith(("ed", "ing"))
            if name and word.start() + len(name) == stop and not is_verb and not name.isupper():
                return Finding("people", name, name, word.start(), is_proper=True, role=role)
    return None


def _name_at(text: str, start: int, most: int = _MOST_WORDS) -> str:
    at, end, count = start, start, 0
    while count < most and (word := _WORD.match(text, at)):
        plain = word[0].lower().replace("’", "'")
        if word[0] not in _PARTICLES:
            is_initial = word[0].endswith(".") and word[0] != "I."
            is_degree = re.fullmatch(_DEGREES, word[0]) or text[word.end() : word.end() + 1] == ":"
            if not word[0][0].isupper() or plain in word_list("not_names") or (is_degree and count):
                break
            if not is_initial:
                end, count = word.end(), count + 1
        at = word.end() + (text[word.end() : word.end() + 1] == " ")
        if at == word.end() and not word[0].endswith("."):
            break
    return text[start:end]

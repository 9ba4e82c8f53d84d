"""From a draft to an edition: each sentence is checked, whoever wrote it."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import date

from vita_pipeline.claims.amending import amend
from vita_pipeline.claims.checking import check_prose
from vita_pipeline.claims.manifest import Manifest
from vita_pipeline.claims.verdicts import Checked
from vita_pipeline.coach.briefs import layout
from vita_pipeline.coach.briefs.drafting import Draft, rules_read
from vita_pipeline.coach.briefs.evidence import Evidence
from vita_pipeline.coach.briefs.model import Edition, Item, Section, Stated
from vita_pipeline.coach.briefs.model_text import Body, settle_body
from vita_pipeline.coach.memory.noting import quoted
from vita_pipeline.coach.prose.checking import of_the_rules
from vita_pipeline.home import Home, VitaError, clock
from vita_pipeline.home.settings import Mode, load_settings
from vita_pipeline.measures.wording import counted

_DID_NOT_HOLD = "The record did not bear out the model's text."
_WRITERS: dict[Mode, str] = {
    "agent": "the model, in agent mode",
    "pipeline": "the model, in pipeline mode",
    "rules": "the rules",
}


def verify(home: Home, evidence: Evidence, draft: Draft) -> Edition:
    """The rules write it after all if the model's text cannot be made to hold."""
    manifest = draft.manifest.model_copy(deep=True)
    manifest.add(rules_read(evidence))
    if not draft.body:
        return _edition(home, evidence, manifest, draft.fell_back)
    with suppress(VitaError):  # the rules' edition names what keeps the checker from working
        body = settle_body(home, evidence, draft, manifest)
        edition = _edition(home, evidence, manifest, draft.fell_back, draft.mode, body)
        if body.is_usable and not count_faults(home, edition):
            return edition
    return _edition(home, evidence, manifest, [*draft.fell_back, _DID_NOT_HOLD])


def _edition(
    home: Home,
    evidence: Evidence,
    manifest: Manifest,
    fell_back: list[str],
    mode: Mode = "rules",
    body: Body | None = None,
) -> Edition:
    today, written_at = evidence.date, clock.now()
    title = f"{today:%A} {today.day} {today:%B %Y}"
    if evidence.number:
        title = f"Update at {load_settings(home).local(written_at):%H:%M}"
    own = [each for each in evidence.items if not (body and _is_covered(each, body))]
    try:
        (items, checked), is_checked = _check_items(home, title, own, today, manifest), True
    except VitaError as error:
        line = f"Nothing here could be checked: {quoted(str(error))}"
        own.append(Item(key="unchecked", section="stale", lines=[line], is_medical=True))
        items, checked, is_checked = own, [], False
    stated = [Stated(text=e.lines[-1], on=today, rests_on=e.rests_on) for e in items if e.rests_on]
    withheld = body.withheld if body else []
    # A model's text may speak of anything, so at less than full detail the rules' own goes out.
    training = [e for e in (evidence.items if body else items) if not e.is_medical]
    advice = _lines(items, "today")[:1]
    if body:
        items.append(Item(key="coach", section="coach", lines=body.lines))
        checked += body.claims
        stated += body.stated
        advice += [each.text for each in body.claims if each.verdict != "unchecked"]
    writer = f"Written by {_WRITERS[mode]}{', and checked against your record' * is_checked}."
    footer = [writer] * (not evidence.number)
    footer += [f"Corrected or withheld: {counted(len(withheld), 'sentence')}."] * bool(withheld)
    if said := " ".join([*footer, *fell_back]):
        items.append(Item(key="footer", section="footer", lines=[said]))
    text = layout.as_text(title, items)
    return Edition(
        date=today,
        number=evidence.number,
        written_at=written_at,
        mode=mode,
        fell_back=fell_back,
        texts={
            "full": text,
            "training": _at_less_detail(title, training, evidence),
            "notice": _notice(evidence),
        },
        markdown=layout.as_markdown(title, items),
        claims=_placed(checked, text),
        withheld=withheld,
        decisions=evidence.decisions,
        advice=[*advice, *_lines(items, "today")[1:]],
        flags=[*_lines(items, "critical"), *_lines(items, "retracted")],
        told=evidence.told,
        stated=list({each.text: each for each in (*evidence.stated, *stated)}.values()),
        manifest=manifest,
    )


def count_faults(home: Home, edition: Edition) -> int:
    """Claims that it gives as supported, and that the record as it is now contradicts."""
    manifest, text = edition.manifest.model_copy(deep=True), edition.texts["full"]
    claimed = {each.text for each in edition.claims if each.verdict == "supported"}
    checked = check_prose(home, text, edition.date, manifest) if claimed else []
    return sum(each.verdict == "contradicted" and each.text in claimed for each in checked)


def _is_covered(item: Item, body: Body) -> bool:
    if item.note:
        return layout.is_left_to_model(item) and item.note not in body.dropped
    said = " ".join(body.lines).casefold()
    return layout.is_left_to_model(item) and all(cue.casefold() in said for cue in item.cues)


def _check_items(
    home: Home, title: str, items: Sequence[Item], today: date, manifest: Manifest
) -> tuple[list[Item], list[Checked]]:
    """As they will stand, since a heading can change what a sentence means."""
    items = layout.in_order(items)
    text = layout.as_text(title, items)
    checked = check_prose(home, text, today, manifest)
    settled, claims, start = list[Item](), list[Checked](), len(title)
    for item in items:
        lines = []
        for line in (" ".join(each.split()) for each in item.lines):
            start = text.index(line, start)
            own = [
                _of_the_rules(e, item).model_copy(
                    update={"start": e.start - start, "end": e.end - start}
                )
                for e in checked
                if start <= e.start < start + len(line)
            ]
            lines.append(amend(line, own))
            claims += own
            start += len(line)
        settled.append(item.model_copy(update={"lines": lines}))
    return settled, claims


def _of_the_rules(checked: Checked, item: Item) -> Checked:
    """A mark would cast doubt on the advice to contact a clinician."""
    if item.section == "critical" and checked.verdict != "supported":
        return checked.model_copy(update={"verdict": "no-claim"})
    return of_the_rules(checked)


def _placed(checked: Sequence[Checked], text: str) -> list[Checked]:
    """The claims as they stand in the finished text, marks included."""
    placed = []
    for each in (each for each in checked if each.verdict in ("supported", "unchecked")):
        said = amend(each.text, [each.model_copy(update={"start": 0, "end": len(each.text)})])
        start = max(text.find(said), 0)
        place = {"text": said, "start": start, "end": start + len(said)}
        placed.append(each.model_copy(update=place))
    return sorted(placed, key=lambda each: each.start)


def _at_less_detail(title: str, training: Sequence[Item], evidence: Evidence) -> str:
    more = [_notice(evidence)] if _is_urgent(evidence) or not training else []
    if not more and any(each.is_medical for each in evidence.items):
        more = ["There is more on your machine: `vita brief`."]
    section: Section = "critical" if _is_urgent(evidence) else "footer"
    return layout.as_text(title, [*training, Item(key="more", section=section, lines=more)])


def _notice(evidence: Evidence) -> str:
    what = "Your brief has an update" if evidence.number else "Your brief is ready"
    return f"{what}{', and one thing in it should not wait' * _is_urgent(evidence)}: `vita brief`."


def _is_urgent(evidence: Evidence) -> bool:
    return any(each.section == "critical" for each in evidence.items)


def _lines(items: Sequence[Item], section: str) -> list[str]:
    return [line for each in items if each.section == section for line in each.lines]

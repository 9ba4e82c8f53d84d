"""From a draft to an edition: each sentence is checked, whoever wrote it."""

from collections.abc import Sequence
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
from vita_pipeline.home import Home, clock
from vita_pipeline.home.settings import Mode, load_settings
from vita_pipeline.measures.wording import counted

_NO_CLAIM_HELD = "The model's text had no claim that the record supports."
_WRITERS: dict[Mode, str] = {
    "agent": "the model, in agent mode",
    "pipeline": "the model, in pipeline mode",
    "rules": "the rules",
}


def verify(home: Home, evidence: Evidence, draft: Draft) -> Edition:
    manifest, today, written_at = draft.manifest.model_copy(deep=True), evidence.date, clock.now()
    manifest.add(rules_read(evidence))
    mode, fell_back = draft.mode, list(draft.fell_back)
    body = settle_body(home, evidence, draft, manifest) if draft.body else None
    if body and not body.is_usable:
        mode, body, fell_back = "rules", None, [*fell_back, _NO_CLAIM_HELD]
    title = f"{today:%A} {today.day} {today:%B %Y}"
    if evidence.number:
        title = f"Update at {load_settings(home).local(written_at):%H:%M}"
    own = [each for each in evidence.items if not (body and _is_covered(each, body))]
    items, checked = _check_items(home, title, own, today, manifest)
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
    items.append(_footer(mode, fell_back, len(withheld), is_update=evidence.number > 0))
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
        stated=[*evidence.stated, *stated],
        manifest=manifest,
    )


def count_faults(home: Home, edition: Edition) -> int:
    """Claims that it gives as supported, and that the record as it is now contradicts."""
    manifest, text = edition.manifest.model_copy(deep=True), edition.texts["full"]
    claimed = {each.text for each in edition.claims if each.verdict == "supported"}
    checked = check_prose(home, text, edition.date, manifest)
    return sum(each.verdict == "contradicted" and each.text in claimed for each in checked)


def _is_covered(item: Item, body: Body) -> bool:
    return layout.is_left_to_model(item) and item.cue in " ".join(body.lines).lower()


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
        for line in item.lines:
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
    """Code computed it, so where the checker disagrees, the checker may have misread it.

    That must hide no warning, hold or prescription: so it is only marked.
    """
    if checked.verdict in ("supported", "no-claim"):
        return checked
    verdict = "no-claim" if item.section == "critical" else "unchecked"
    return checked.model_copy(update={"verdict": verdict, "correction": None})


def _placed(checked: Sequence[Checked], text: str) -> list[Checked]:
    """The claims as they stand in the finished text, marks included."""
    placed = []
    for each in (each for each in checked if each.verdict in ("supported", "unchecked")):
        said = amend(each.text, [each.model_copy(update={"start": 0, "end": len(each.text)})])
        start = max(text.find(said), 0)
        place = {"text": said, "start": start, "end": start + len(said)}
        placed.append(each.model_copy(update=place))
    return sorted(placed, key=lambda each: each.start)


def _footer(mode: Mode, fell_back: Sequence[str], withheld: int, *, is_update: bool) -> Item:
    parts = [f"Written by {_WRITERS[mode]}, and checked against your record."] * (not is_update)
    parts += [f"Corrected or withheld: {counted(withheld, 'sentence')}."] * bool(withheld)
    return Item(
        key="footer", section="footer", lines=[*filter(None, [" ".join([*parts, *fell_back])])]
    )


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

"""Views, the brief and the board as they stand. Nothing is rebuilt, written or expired."""

from dataclasses import asdict, replace
from datetime import timedelta

from fastapi import HTTPException

from vita_pipeline.coach.briefs import archive
from vita_pipeline.home import Home, VitaError
from vita_pipeline.home.starter_file import REGISTRY
from vita_pipeline.ledger.decisions import load_decisions
from vita_pipeline.ledger.model import UNPROVEN
from vita_pipeline.reads import freshness
from vita_pipeline.reads.bounds import without_paths
from vita_pipeline.reads.context import Context
from vita_pipeline.reads.files import plain_file
from vita_pipeline.training.gate.calendar import OPEN, is_overdue
from vita_pipeline.training.gate.rows import decision_rows
from vita_pipeline.views.freshness import check_views, read_view
from vita_pipeline.views.registry import Registry, load_registry
from vita_pipeline.web.api import shapes
from vita_pipeline.web.api.shapes import stamped

_RECENT = timedelta(days=7)
_NOT_WRITTEN = "today's brief has not been written; `vita brief` or `vita up` writes it"
_NEW_DAY = "It was built before midnight, so its 'today' is yesterday."


def views(home: Home) -> shapes.Views:
    registry = _registry(home)
    checked = check_views(home, registry)
    listed = [
        shapes.ViewState(
            **asdict(freshness.of_view(each)),
            view=name,
            description=registry.views[name].description,
        )
        for name, each in checked.items()
    ]
    return shapes.Views(**stamped(freshness.of_views(checked.values())), views=listed)


def view(home: Home, name: str) -> shapes.View:
    registry = _registry(home)
    try:
        entry = registry.named(name)
    except VitaError as error:
        raise HTTPException(404, str(error)) from None
    plain_file(home, home.root / entry.path)
    found = read_view(home, entry.name, consumer="api")
    warnings, errors = (found.stamp.warnings, found.stamp.errors) if found.stamp else ([], [])
    return shapes.View(
        **stamped(freshness.of_view(found)),
        view=entry.name,
        description=entry.description,
        text=found.text,
        warnings=_told(home, [_NEW_DAY] * ("new-day" in found.due) + warnings),
        errors=_told(home, errors),
    )


def brief(context: Context) -> shapes.Brief:
    home, today = context.home, context.today
    editions, problems = archive.load_day(home, today)
    missing = [] if editions else ["today's brief cannot be read" if problems else _NOT_WRITTEN]
    if not editions and (last := archive.load_last(home, today)):
        editions, more = archive.load_day(home, last.date)
        problems += more
    if not editions:
        unknown = freshness.Freshness(reasons=missing)
        return shapes.Brief(**stamped(unknown), warnings=_told(home, problems))
    day, shown = editions[0].date, {*shapes.Claim.model_fields}
    age = freshness.of_brief(context, day, editions[-1].written_at)
    if problems and not missing:  # a lost update may have held a retraction
        missing = ["a part of it cannot be read"]
        age = replace(age, state="STALE")
    return shapes.Brief(
        **stamped(replace(age, reasons=missing + age.reasons)),
        date=day,
        is_todays=day == today,
        age_days=(today - day).days,
        mode=editions[0].mode,
        text="\n\n".join(each.texts["full"] for each in editions),
        claims=[shapes.Claim(**c.model_dump(include=shown)) for e in editions for c in e.claims],
        updates=[
            shapes.Update(at=e.written_at, text=e.texts["full"]) for e in editions if e.number
        ],
        warnings=_told(home, problems),
    )


def board(context: Context) -> shapes.Board:
    home, today = context.home, context.today
    live = load_decisions(home, states=(*OPEN, *UNPROVEN))
    found = {each.id: each for each in load_decisions(home, today - _RECENT) + live}
    rows = decision_rows(home, sorted(found.values(), key=lambda each: each.proposal.date))
    for row in (each for each in rows if is_overdue(found[each["id"]], today)):
        row.update(state="expired", standing="expired")  # the ledger has yet to be told
    decisions = [shapes.Decision.model_validate(each) for each in rows]
    return shapes.Board(**stamped(freshness.of_files(context)), decisions=decisions)


def _registry(home: Home) -> Registry:
    plain_file(home, home.root / REGISTRY)
    return load_registry(home)


def _told(home: Home, messages: list[str]) -> list[str]:
    return [without_paths(home, each) for each in messages]

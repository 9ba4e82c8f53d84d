"""The long-term memory: entities by kind, one entity, and a day's episode."""

import datetime as dt
from dataclasses import dataclass
from itertools import groupby

from fastapi import APIRouter, HTTPException
from fastapi.responses import Response

from vita_pipeline.home import VitaError
from vita_pipeline.recall.entities.files import Entity, entity_files, load_entities
from vita_pipeline.recall.entities.finding.model import KINDS
from vita_pipeline.recall.entities.sheets import load_sheet
from vita_pipeline.recall.episodes.files import Episode, episode_days, load_episode
from vita_pipeline.web.pages.days import day_or_none
from vita_pipeline.web.pages.paging import paged
from vita_pipeline.web.site import Visit

router = APIRouter(prefix="/memory")

_DAYS_ON_A_PAGE = 10
_MENTIONS_ON_A_PAGE = 100


@dataclass(frozen=True, slots=True)
class _Listed:
    entity: Entity
    mentions: int
    last: dt.date | None


@router.get("")
def overview(visit: Visit, until: str = "") -> Response:
    entities, unread = load_entities(visit.home)
    listed = sorted(map(_listed, entities), key=lambda e: e.last or dt.date.min, reverse=True)
    days = [day for day in episode_days(visit.home) if day <= (day_or_none(until) or day)]
    episodes, problems = list[Episode](), list(unread.values())
    for day in reversed(days[-_DAYS_ON_A_PAGE:]):
        try:
            episodes.append(load_episode(visit.home, day))
        except VitaError as error:
            problems.append(str(error))
    return visit.page(
        "memory/overview.html",
        kinds={kind: [each for each in listed if each.entity.kind == kind] for kind in KINDS},
        episodes=episodes,
        until=day_or_none(until),
        older=days[-_DAYS_ON_A_PAGE - 1] if days[_DAYS_ON_A_PAGE:] else None,
        problems=problems,
    )


@router.get("/entities/{kind}/{slug}")
def entity(visit: Visit, kind: str, slug: str) -> Response:
    files = [each for each in entity_files(visit.home) if (each[0], each[1].stem) == (kind, slug)]
    if not files:
        raise HTTPException(404, "The memory has no such person, project or topic.")
    found = Entity(files[0][0], slug, load_sheet(visit.home, files[0][1]))
    page = paged(visit, found.mentions, _MENTIONS_ON_A_PAGE)
    return visit.page(
        "memory/entity.html",
        entity=found,
        days=[(day, list(own)) for day, own in groupby(page.items, key=lambda each: each.day)],
        count=page.total,
        with_episode={*episode_days(visit.home)},
        number=page.number,
        pages=page.pages,
    )


@router.get("/episodes/{date}")
def episode(visit: Visit, date: str) -> Response:
    days, day = episode_days(visit.home), day_or_none(date)
    if day is None or day not in days:
        raise HTTPException(404, "That day has no episode.")
    at = days.index(day)
    return visit.page(
        "memory/episode.html",
        episode=load_episode(visit.home, day),
        entities={each.name: each for each in load_entities(visit.home)[0]},
        before=days[at - 1] if at else None,
        after=days[at + 1] if days[at + 1 :] else None,
    )


def _listed(entity: Entity) -> _Listed:
    days = entity.dated
    return _Listed(entity, len(days), next(filter(None, map(day_or_none, days)), None))

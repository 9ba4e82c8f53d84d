"""The bibliography, with an anchor for each key."""

from fastapi import APIRouter
from fastapi.responses import Response

from vita_pipeline.evidence import bibliography, topics
from vita_pipeline.evidence.finding import find_references
from vita_pipeline.web.site import Visit

router = APIRouter()


@router.get("/references")
def references(visit: Visit, q: str = "") -> Response:
    works, seen = bibliography(), set[str]()
    wanted = {each.key for each in find_references(q)} if q.strip() else set(works)
    titled = {each.title: each.references for each in topics().values()} | {"Other": list(works)}
    groups = {}
    for title, keys in titled.items():  # a work stands once, under its first topic
        if own := [works[key] for key in keys if key in wanted - seen]:
            groups[title] = own
        seen.update(keys)
    return visit.page("training/references.html", groups=groups, q=q)

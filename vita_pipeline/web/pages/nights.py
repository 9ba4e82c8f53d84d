"""How the nightly cycles went."""

from fastapi import APIRouter, HTTPException
from fastapi.responses import Response

from vita_pipeline.views.nights import TITLES, load_nights
from vita_pipeline.web.site import Visit

router = APIRouter()


@router.get("/nights")
def nights(visit: Visit) -> Response:
    if visit.is_guest:
        raise HTTPException(403, "A guest has no upkeep to see.")
    return visit.page("nights.html", nights=load_nights(visit.home)[::-1], titles=TITLES)

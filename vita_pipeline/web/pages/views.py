"""The views, each with its freshness."""

from fastapi import APIRouter, HTTPException
from fastapi.responses import Response

from vita_pipeline.views.freshness import View, log_read
from vita_pipeline.views.registry import load_registry
from vita_pipeline.web.freshness import ages_of, views_of
from vita_pipeline.web.pages.wording import for_a_page
from vita_pipeline.web.site import Visit

router = APIRouter(prefix="/views")


@router.get("")
def listing(visit: Visit) -> Response:
    views, registered = views_of(visit), load_registry(visit.home).views
    return visit.page(
        "views/list.html",
        views=views.values(),
        registered=registered,
        ages=ages_of(views.values()),
        title_of=_title,
        worded=for_a_page,
    )


@router.get("/{name}")
def page(visit: Visit, name: str) -> Response:
    if (view := views_of(visit).get(name)) is None:
        raise HTTPException(404, "There is no such view.")
    log_read(visit.home, view, consumer="web")
    return visit.page("views/view.html", view=view, title_of=_title, worded=for_a_page)


def _title(view: View) -> str:
    first = view.text.lstrip().partition("\n")[0]
    named = view.view.replace("-", " ").capitalize().replace("Ceo ", "CEO ")
    return first[2:] if first.startswith("# ") else named

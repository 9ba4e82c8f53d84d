"""Training: the week, a session's card, the training log, the food journal and the references."""

from fastapi import APIRouter

from vita_pipeline.web.pages.training import food, log, references, week

router = APIRouter()
for _page in (week, log, food, references):
    router.include_router(_page.router, prefix="/training")

"""Documents: taking files in, what was read from each, and the review of what is doubtful."""

from fastapi import APIRouter

from vita_pipeline.web.pages.documents import (
    answers,
    listing,
    pictures,
    queue,
    receiving,
    report,
    result,
)

router = APIRouter()
for _part in (listing, receiving, answers, queue, report, pictures, result):
    router.include_router(_part.router)

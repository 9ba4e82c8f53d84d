"""The board: what waits for the person, what came of it, and the buttons that decide."""

from fastapi import APIRouter

from vita_pipeline.web.pages.board import cards, pressing, showing
from vita_pipeline.web.rendering import templates

router = APIRouter()
router.include_router(pressing.router)
router.include_router(showing.router)

templates().globals |= {"card_of": cards.card_of, "source_of": cards.source_of}

"""Trends: the overview, a page for each marker, and the charts of scans, wearables and lifts."""

from fastapi import APIRouter

from vita_pipeline.web.pages.trends import lab_routes, routes

router = APIRouter()
router.include_router(routes.router)
router.include_router(lab_routes.router)  # last, as any other name is taken for a marker's

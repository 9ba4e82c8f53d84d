"""Today: the brief with its evidence, the day's session, the reply box and the check-in."""

from vita_pipeline.web.pages.today.routes import router

__all__ = ["router"]

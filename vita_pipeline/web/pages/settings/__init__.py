"""Setting up: profile, units, time zone, sources and the model's switch."""

from vita_pipeline.web.pages.settings.routes import router

__all__ = ["router"]

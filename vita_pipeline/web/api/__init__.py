"""The JSON API. It only reads, and every answer says how fresh it is."""

from vita_pipeline.web.api.routes import router

__all__ = ["router"]

"""The client for Anthropic's Messages API, or for a local server that speaks it."""

from vita_pipeline.llm.budget import Budget
from vita_pipeline.llm.client import Block, Client
from vita_pipeline.llm.errors import ModelError

__all__ = ["Block", "Budget", "Client", "ModelError"]

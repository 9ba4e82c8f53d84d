"""Which model a role runs on, and at what prices."""

from typing import Literal

from vita_pipeline.home.settings import Model

Tier = Literal["main", "cheap"]


def pin(settings: Model, tier: Tier) -> Model:
    given = settings.model_fields_set
    # A person's own server has the model that they named, and not Anthropic's cheap one.
    has_one_model = settings.base_url and "name" in given and "cheap_name" not in given
    if tier == "main" or has_one_model:
        return settings
    return settings.model_copy(
        update={
            "name": settings.cheap_name,
            "input_usd_per_million": settings.cheap_input_usd_per_million,
            "output_usd_per_million": settings.cheap_output_usd_per_million,
        }
    )

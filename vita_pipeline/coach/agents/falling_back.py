"""Agent, then pipeline, then rules: a text comes out whatever the API does."""

from dataclasses import dataclass
from datetime import date

from vita_pipeline.claims.manifest import Manifest
from vita_pipeline.coach.agents.orchestrator import ModelMode, Review, Task, write
from vita_pipeline.home import Home, VitaError
from vita_pipeline.home.settings import Mode, load_settings
from vita_pipeline.llm import Budget, ModelError
from vita_pipeline.llm.errors import Reach

# Our choice: of what is left when a mode begins. The rest is for the next, and the second pass.
_SHARES: dict[ModelMode, float] = {"agent": 0.6, "pipeline": 0.7}


@dataclass(frozen=True, slots=True)
class Attempted:
    text: str | None  # None: the caller's rules write it
    mode: Mode
    fell_back: list[str]  # a sentence for the person on each mode that failed
    proposed: list[str]  # by any mode, even one that failed afterwards
    budget: Budget  # what is left for the second pass


def write_or_fall_back(
    home: Home, today: date, task: Task, *, manifest: Manifest, review: Review
) -> Attempted:
    """Never raises. With the model off, or in the mode `rules`, nothing connects."""
    spent = Budget(0, 0)
    try:
        settings = load_settings(home)
    except (VitaError, OSError):
        return Attempted(None, "rules", ["The settings could not be read."], [], spent)
    if not settings.coaches_by_model:
        return Attempted(None, "rules", [], [], spent)
    import vita_pipeline.llm.transport  # noqa: F401  # its seconds are not the model's to lose

    budget = Budget(settings.coach.deadline_seconds, settings.coach.token_budget)
    modes = [*_SHARES][settings.coach.mode != "agent" :]
    fell_back, proposed, given = list[str](), list[str](), len(manifest.reads)
    for mode in modes:
        share = budget.share(_SHARES[mode])
        try:
            written = write(
                home,
                today,
                task,
                mode=mode,
                manifest=manifest,
                review=review,
                budget=share,
                proposed=proposed,
                given=given,
            )
        except ModelError as error:
            will_last = error.reach is Reach.ALL and error.retry_after is None
            reason = str(error) if will_last else f"{error.cause}."  # then with its next step
            fell_back.append(f"The {mode} mode stopped: {reason}")
            if error.reach is Reach.ALL:
                return Attempted(None, "rules", fell_back, proposed, spent)
        except Exception as error:  # its text may hold a health value, and this reaches the phone
            fell_back.append(f"The {mode} mode stopped: VITA failed ({type(error).__name__}).")
        else:
            return Attempted(written.text, mode, fell_back, proposed, budget)
    return Attempted(None, "rules", fell_back, proposed, budget)

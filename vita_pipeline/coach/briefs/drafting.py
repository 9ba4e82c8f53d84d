"""Have a model write the body of a brief, where the settings ask for one."""

from functools import partial

from pydantic import BaseModel

from vita_pipeline.claims.manifest import Manifest, Read
from vita_pipeline.coach.briefs.evidence import Evidence
from vita_pipeline.coach.briefs.layout import is_left_to_model
from vita_pipeline.coach.prose.checking import Grounds, faults
from vita_pipeline.home import Home
from vita_pipeline.home.settings import Mode, load_settings

RULES_READ = "brief_by_the_rules"


class Draft(BaseModel):
    mode: Mode = "rules"
    body: str | None = None  # None: the rules write it all
    fell_back: list[str] = []
    has_proposed: bool = False
    seconds_left: float = 0  # for the second pass, as are the tokens
    tokens_left: int = 0
    manifest: Manifest


def rules_read(evidence: Evidence) -> Read:
    lines = [line for item in evidence.items for line in item.lines]
    return Read(name=RULES_READ, by="default", statements=lines)


def draft(home: Home, evidence: Evidence) -> Draft:
    """An update is a few facts, so the rules write it in every mode."""
    settings, manifest, today = load_settings(home), Manifest(), evidence.date
    if evidence.number or not settings.coaches_by_model:
        return Draft(manifest=manifest)
    from vita_pipeline.coach.agents.falling_back import write_or_fall_back
    from vita_pipeline.coach.agents.orchestrator import Task
    from vita_pipeline.reads.reader import Reader

    grounds = Grounds(home, today, manifest, evidence.remembered)
    review = partial(faults, grounds, must_cover_log=True)
    with Reader(home, today, manifest) as reader:
        reader.load_defaults()
    manifest.add(rules_read(evidence))
    task = Task("brief", _notes(evidence), evidence.remembered.text)
    attempt = write_or_fall_back(home, today, task, manifest=manifest, review=review)
    return Draft(
        mode=attempt.mode,
        body=attempt.text,
        fell_back=attempt.fell_back,
        has_proposed=bool(attempt.proposed),
        seconds_left=attempt.budget.seconds_left,
        tokens_left=attempt.budget.tokens_left,
        manifest=manifest,
    )


def _notes(evidence: Evidence) -> str:
    def lines(*, are_yours: bool) -> list[str]:
        own = (each for each in evidence.items if is_left_to_model(each) == are_yours)
        return [f"- {'New: ' * (each.section == 'changed')}{' '.join(each.lines)}" for each in own]

    return "\n".join(
        [
            "Your text takes the place of these, which the rules would say today:",
            *lines(are_yours=True),
            "Code adds these around your text, word for word, so do not repeat them:",
            *lines(are_yours=False),
        ]
    )

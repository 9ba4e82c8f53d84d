"""The first entity files: those that the profile, the goals and the documents name."""

from vita_pipeline.home import Home
from vita_pipeline.home.files import named_lock
from vita_pipeline.home.fingerprints import is_built, mark_built
from vita_pipeline.recall.entities.files import entities_folder, entity_files
from vita_pipeline.recall.entities.finding.model import KINDS
from vita_pipeline.recall.entities.running import LOCK, Consolidated, state_of
from vita_pipeline.recall.notes import list_sources

_SEEDS = ("injury", "observation", "event", "goal", "document")


def seed(home: Home) -> Consolidated:
    """It changes no file that is there, and asks no model."""
    with named_lock(home.required(), LOCK):
        sources, changed, problems = list_sources(home), 0, list[str]()
        state = state_of(home, [e for e in sources if e.key.startswith(("profile/", "goals"))])
        if not (is_built(home, "entity-seeds", state) and entity_files(home)):
            from vita_pipeline.recall.entities.finding.asking import load_answers
            from vita_pipeline.recall.entities.material import read_material
            from vita_pipeline.recall.entities.writing import write_entities

            material = read_material(home, sources)
            outcome = write_entities(home, material, load_answers(home), only_new_from=_SEEDS)
            changed, problems = outcome.changed, material.problems + outcome.problems
            for kind in KINDS:
                (entities_folder(home) / kind).mkdir(exist_ok=True)
            mark_built(home, "entity-seeds", "" if problems else state)
        return Consolidated.of(home, entities_changed=changed, problems=problems)

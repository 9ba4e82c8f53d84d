"""Bring entities and episodes up to date with the notes and the documents."""

from vita_pipeline.home import Home
from vita_pipeline.home.files import named_lock
from vita_pipeline.home.fingerprints import fingerprint, is_built, mark_built
from vita_pipeline.home.settings import Settings, load_settings
from vita_pipeline.recall.entities.files import entities_folder, entity_files
from vita_pipeline.recall.entities.finding.asking import answers_file, ask_about, load_answers
from vita_pipeline.recall.entities.following import WRITTEN
from vita_pipeline.recall.entities.running import LOCK, Consolidated, state_of
from vita_pipeline.recall.episodes.files import episodes_folder
from vita_pipeline.recall.notes import Source, list_sources
from vita_pipeline.recall.notes.sources import file_state


def consolidate(home: Home) -> Consolidated:
    """It does all that seeding does, too. With nothing new it reads no note."""
    with named_lock(home.required(), LOCK):
        settings, sources = load_settings(home), list_sources(home)
        person = settings.person.model_dump()
        inputs = fingerprint(state_of(home, sources), settings.coaches_by_model, person)
        if is_built(home, "entities", inputs + _outputs(home)):
            return Consolidated.of(home)
        report = _run(home, settings, sources)
        is_done = not report.problems and not report.notes_waiting
        mark_built(home, "entities", inputs + _outputs(home) if is_done else "")
        return report


def _run(home: Home, settings: Settings, sources: list[Source]) -> Consolidated:
    from vita_pipeline.recall.entities.material import is_note, read_material
    from vita_pipeline.recall.entities.writing import write_entities
    from vita_pipeline.recall.episodes.writing import write_episodes

    material, answers = read_material(home, sources), load_answers(home)
    if settings.coaches_by_model:
        notes = [e.text for e in material.passages if is_note(e) and e.kind != "training_log"]
        ask_about(home, settings.model, notes, answers)
    outcome = write_entities(home, material, answers)
    changed, problems = write_episodes(home, material, outcome.names, settings.person)
    return Consolidated.of(
        home,
        entities_changed=outcome.changed,
        episodes_changed=changed,
        notes_asked=answers.asked,
        notes_waiting=answers.waiting,
        fell_back=answers.problem,
        problems=[*material.problems, *outcome.problems, *problems],
    )


def _outputs(home: Home) -> str:
    paths = [path for _, path in entity_files(home)]
    paths += [answers_file(home), entities_folder(home) / WRITTEN, episodes_folder(home) / WRITTEN]
    return fingerprint([(str(path), file_state(path)) for path in paths])

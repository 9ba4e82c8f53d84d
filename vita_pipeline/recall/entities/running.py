"""What seeding and consolidating share: the lock, the report, and telling that nothing is new."""

from dataclasses import dataclass, field
from typing import Any, Self

from vita_pipeline.home import Home
from vita_pipeline.home.fingerprints import code_version, fingerprint
from vita_pipeline.recall.entities.files import entity_files
from vita_pipeline.recall.episodes.files import episode_days
from vita_pipeline.recall.notes import Source
from vita_pipeline.recall.notes.sources import file_state
from vita_pipeline.store.generations import current_generation

LOCK = "entities.lock"


@dataclass(frozen=True, slots=True)
class Consolidated:
    entities: int  # files that there are now
    episodes: int
    entities_changed: int = 0  # files written or removed by this run
    episodes_changed: int = 0
    notes_asked: int = 0  # of the model
    notes_waiting: int = 0  # for the model, in a later run
    fell_back: str | None = None  # why the model did not read some notes; the rules did
    problems: list[str] = field(default_factory=list)  # files that could not be read

    @classmethod
    def of(cls, home: Home, **counts: Any) -> Self:
        return cls(len(entity_files(home)), len(episode_days(home)), **counts)


def state_of(home: Home, sources: list[Source]) -> str:
    generation = current_generation(home)
    return fingerprint(
        code_version("recall/entities", "recall/episodes", "recall/notes"),
        [(each.key, each.state) for each in sources],
        generation and (generation.documents, generation.exports),
        [file_state(path) for path in (home.markers_file, home.exercises_file)],
    )

"""Every mistake in the files that a person writes."""

from vita_pipeline.home import Home
from vita_pipeline.journal.checkins import load_checkins
from vita_pipeline.journal.commitments import load_commitments
from vita_pipeline.journal.events import load_events
from vita_pipeline.journal.goals import load_goals
from vita_pipeline.journal.injuries import load_injuries
from vita_pipeline.journal.objectives import load_objectives
from vita_pipeline.journal.observations import load_observations
from vita_pipeline.journal.profile import salvage_profile
from vita_pipeline.journal.reading import name_of

_KNOWN = {
    "profile": ("profile.toml", "injuries.toml", "observations.toml", "events.toml", "trips.toml"),
    "goals": ("objectives.toml", "commitments.toml"),
}


def find_problems(home: Home) -> list[str]:
    """One sentence each, with the file and the line."""
    return [
        *salvage_profile(home)[1],
        *load_injuries(home).problems,
        *load_observations(home).problems,
        *load_events(home).problems,
        *find_misplaced(home, "profile"),
        *load_goals(home).problems,
        *load_goals(home, closed=True).problems,
        *load_objectives(home).problems,
        *load_commitments(home).problems,
        *find_misplaced(home, "goals"),
        *load_checkins(home).problems,
    ]


def find_misplaced(home: Home, folder: str) -> list[str]:
    """Files that look as if they were read, and are not."""
    advice = " A goal belongs in goals/active/." * (folder == "goals")
    return [
        f"{name_of(home, path)} is not read: this folder has {', '.join(_KNOWN[folder])}.{advice}"
        for path in sorted((home.root / folder).glob("[!.#]*"))
        if path.name.lower().endswith((".toml", ".toml.txt")) and path.name not in _KNOWN[folder]
    ]

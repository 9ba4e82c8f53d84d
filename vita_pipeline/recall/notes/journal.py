"""Passages of the journal: check-ins, the profile and goals."""

from pathlib import Path

from vita_pipeline.home import Home
from vita_pipeline.home.trips import load_trips
from vita_pipeline.journal.checkins import Checkin
from vita_pipeline.journal.commitments import load_commitments
from vita_pipeline.journal.events import load_events
from vita_pipeline.journal.goal_model import Goal
from vita_pipeline.journal.goals import load_goals
from vita_pipeline.journal.injuries import load_injuries
from vita_pipeline.journal.objectives import load_objectives
from vita_pipeline.journal.observations import load_observations
from vita_pipeline.journal.reading import load_entries, name_of
from vita_pipeline.recall.notes.model import Passage, Passages

PASSED_ON = "[Passed on by an MCP client]"


def checkins(home: Home, path: Path) -> Passages:
    loaded, name = load_entries(home, path, "checkin", Checkin), name_of(home, path)
    found = Passages(problems=loaded.problems)
    for each in loaded.entries:
        if text := (each.text or "").removeprefix(PASSED_ON).strip():
            is_own = not (each.text or "").startswith(PASSED_ON)
            found.entries.append(
                Passage(each.date, "checkin", name, text, "person" if is_own else "client")
            )
        found.entries += [
            Passage(each.date, "checkin", name, answer.text, about=answer.question)
            for answer in each.answer
        ]
    return found


def observations(home: Home, path: Path) -> Passages:
    loaded, name = load_observations(home), name_of(home, path)
    entries = [Passage(each.date, "observation", name, each.text) for each in loaded.entries]
    return Passages(entries, loaded.problems)


def injuries(home: Home, path: Path) -> Passages:
    loaded, name = load_injuries(home), name_of(home, path)
    entries = [Passage(each.since, "injury", name, each.text) for each in loaded.entries]
    entries += [
        Passage(each.healed, "injury", name, each.text, about="Healed")
        for each in loaded.entries
        if each.healed
    ]
    return Passages(entries, loaded.problems)


def events(home: Home, path: Path) -> Passages:
    loaded, name = load_events(home), name_of(home, path)
    entries = [Passage(e.date, "event", name, e.text) for e in loaded.entries if not e.dropped]
    return Passages(entries, loaded.problems)


def trips(home: Home, path: Path) -> Passages:
    loaded, name = load_trips(home), name_of(home, path)
    entries = [
        Passage(each.first, "trip", name, each.place, about=f"Until {each.last}")
        for each in loaded.entries
        if each.place
    ]
    return Passages(entries, loaded.problems)


def commitments(home: Home, path: Path) -> Passages:
    loaded, name = load_commitments(home), name_of(home, path)
    found = Passages(problems=loaded.problems)
    for each in loaded.entries:
        about = f"Due {each.due}"
        found.entries.append(
            Passage(each.made or each.due, "commitment", name, each.text, about=about)
        )
        if each.note:
            about = f"{each.text} ({each.state})"
            found.entries.append(
                Passage(each.settled or each.due, "commitment", name, each.note, about=about)
            )
    return found


def objectives(home: Home, path: Path) -> Passages:
    loaded, name = load_objectives(home), name_of(home, path)
    entries = [Passage(each.week, "objective", name, each.text) for each in loaded.entries]
    return Passages(entries, loaded.problems)


def goals(home: Home, paths: list[Path]) -> Passages:
    found = Passages()
    for folder in ("active", "closed"):
        loaded = load_goals(home, closed=folder == "closed")
        own = {each.stem: each for each in paths if each.is_relative_to(home.goals / folder)}
        found.problems += loaded.problems
        for goal in loaded.entries:
            if path := own.get(goal.id):
                found.entries += _of_goal(goal, name_of(home, path))
    return found


def _of_goal(goal: Goal, name: str) -> list[Passage]:
    return [
        Passage(goal.start, "goal", name, goal.title),
        *([Passage(goal.start, "goal", name, goal.why, about=goal.title)] if goal.why else []),
        *(Passage(e.date, "goal", name, e.note, about=goal.title) for e in goal.log if e.note),
    ]

"""A verdict card in Markdown."""

from collections.abc import Sequence
from itertools import groupby
from urllib.parse import quote

from vita_pipeline.measures.wording import with_weekday
from vita_pipeline.training.sessions.card import Card, Link, Observation, Words
from vita_pipeline.trends.markdown import escape, table


def render_card(card: Card, *, has_links: bool = True) -> str:
    """Its links lead from the folder of the cards."""
    blocks = [
        f"# {escape(card.name)}, {with_weekday(card.date)}",
        f"**{card.quality.verdict.capitalize()}.** {escape(card.quality.summary)}",
    ]
    for title, observations in (
        ("Personal records", card.records),
        ("What went well", card.went_well),
        ("Worth watching", card.worth_watching),
        ("Even better if", card.even_better_if),
    ):
        if observations:
            lines = (_observation(card, each, has_links=has_links) for each in observations)
            blocks += [f"## {title}", "\n".join(lines)]
    if card.notes:
        blocks += ["## Your words", *(_words(card, each) for each in card.notes)]
    if card.sets:
        blocks += ["## Sets", _sets(card)]
    behind = [f"activity {each}" for each in card.activities]
    behind += [f"decision {card.decision}"] if card.decision else []
    return "\n\n".join([*blocks, f"From {escape(', '.join(behind))}."]) + "\n"


def quoted(text: str) -> list[str]:
    return [f"> {escape(line)}".rstrip() for line in text.strip().splitlines()]


def _observation(card: Card, observation: Observation, *, has_links: bool) -> str:
    links = (_link(card, each, has_links=has_links) for each in observation.links)
    return f"- {escape(observation.text)} ({'; '.join(links)})"


def _link(card: Card, link: Link, *, has_links: bool) -> str:
    """The card's own activity is named once, at its end."""
    if link.kind == "note":
        path, _, entry = link.id.partition("#")
        if not path.startswith("training/"):
            return "note in the app"
        label = f"note {entry}".strip() + f" in {escape(path.rpartition('/')[2])}"
        return f"[{label}](../{quote(path.removeprefix('training/'))})" if has_links else label
    if link.kind == "decision":
        return f"decision {escape(link.id)}"
    name = "this activity" if [link.id] == card.activities else f"activity {escape(link.id)}"
    if not link.positions:
        return name if link.id in card.activities else f"compared with {name}"
    label = f"set{'s' * (len(link.positions) > 1)} {_spans(link.positions)}"
    label += "" if [link.id] == card.activities else f" of {name}"
    return f"[{label}](#sets)" if has_links else label


def _spans(positions: Sequence[int]) -> str:
    runs = ([n for _, n in run] for _, run in groupby(enumerate(positions), lambda e: e[1] - e[0]))
    return ", ".join(f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs)


def _words(card: Card, words: Words) -> str:
    about = [f"On {escape(words.exercise)}:"] if words.exercise else []
    about += [f"On {words.date}:"] if words.date != card.date else []
    return "\n".join([*about, *quoted(words.text)])


def _sets(card: Card) -> str:
    titles = ["Set", "Exercise", "Done", "Planned", "Result"]
    plain = None if card.decision else "unplanned"
    rows = [
        [
            str(e.position or ""),
            escape(e.exercise),
            e.done or "",
            e.planned or "",
            e.result * (e.result != plain),
        ]
        for e in card.sets
    ]
    kept = [n for n in range(len(titles)) if any(row[n] for row in rows)]
    return table([titles[n] for n in kept], ([row[n] for n in kept] for row in rows))

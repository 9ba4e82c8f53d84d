"""`memory/pages/`: pages that are kept up to date, unless the person has edited them."""

import re
from functools import partial

from vita_pipeline.coach.agents.executors.prose import VERSION, Page, checked_page
from vita_pipeline.coach.agents.run import Arguments, Run
from vita_pipeline.home.files import named_lock, write_atomically
from vita_pipeline.home.fingerprints import fingerprint
from vita_pipeline.home.toml_files import read_text
from vita_pipeline.llm.loop import Refusal, Tool
from vita_pipeline.training.planning.core.schedule import Coach
from vita_pipeline.training.planning.describing import describe_programme
from vita_pipeline.training.planning.loading import load_situation
from vita_pipeline.trends.markdown import bullets, escape

_PROGRAMME = "programme"


def documentation_tools(run: Run) -> list[Tool]:
    return [
        Tool(
            "write_programme_page",
            "Describe the programme as it stands, with its holds and next deload.",
            Arguments,
            partial(_write_programme, run),
        ),
        Tool("write_page", "Check a page, and keep it by its title.", Page, partial(_write, run)),
    ]


def _write_programme(run: Run, _: Arguments) -> str:
    if (loaded := load_situation(run.home, run.today)) is None:
        raise Refusal("There is no programme, and no history to infer one from.")
    situation, coach = loaded.situation, Coach(loaded.situation)
    name, *lines = describe_programme(situation.programme)
    sessions = (f"{'  ' * line.startswith(' ')}- {escape(line.strip())}" for line in lines)
    standing = [
        f"Hold: {situation.names.shown(held.hold.exercise)}"
        f"{'' if held.load is None else f' at {situation.weight(held.load)}'} {held.condition()}."
        for held in coach.holds()
    ] or ["No lift is on hold."]
    if deload := coach.clock.next_deload():
        standing.append(f"The next deload day is {deload}.")
    source = "your history" if loaded.is_inferred else "`training/programme.toml`"
    parts = "# Programme", escape(name), "\n".join(sessions), "## As it stands", bullets(standing)
    footer = f"*Written by code on {run.today}, from {source}.*"
    return run.did(_keep(run, _PROGRAMME, "\n\n".join([*parts, footer]) + "\n"))


def _write(run: Run, page: Page) -> str:
    if page.name == _PROGRAMME:
        raise Refusal("Code writes that page: use write_programme_page.")
    run.count("page")
    text, verdicts = checked_page(run, page)
    return run.did(f"{_keep(run, page.name, text)} {verdicts}")


def _keep(run: Run, name: str, text: str) -> str:
    path = run.home.root / "memory" / "pages" / f"{name}.md"
    with named_lock(run.home, "pages.lock"):
        old = read_text(path)
        if old and old != _stamped(re.sub(r"(?s)\A---\n.*?\n---\n\n", "", old)):
            raise Refusal(f"The person has edited {run.home.relative(path)}, so it stays as it is.")
        write_atomically(path, _stamped(text))
    return f"The page is in {run.home.relative(path)}."


def _stamped(text: str) -> str:
    text = re.sub(r"\r\n?", "\n", text)
    return f"---\nversion: {VERSION}\ndigest: {fingerprint(text)}\n---\n\n{text}"

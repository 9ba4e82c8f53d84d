"""`memory/reports/`: dated reports, which are never written over."""

from functools import partial
from itertools import count

from vita_pipeline.coach.agents.executors.prose import VERSION, Page, checked_page
from vita_pipeline.coach.agents.run import Run
from vita_pipeline.home.files import named_lock, write_atomically
from vita_pipeline.home.toml_files import read_text
from vita_pipeline.llm.loop import Tool


def report_tools(run: Run) -> list[Tool]:
    return [Tool("write_report", "Check a report, and keep it.", Page, partial(_write, run))]


def _write(run: Run, page: Page) -> str:
    run.count("page")
    text, verdicts = checked_page(run, page)
    content = f"---\nversion: {VERSION}\n---\n\n{text}"
    folder = run.home.root / "memory" / "reports"
    paths = (folder / f"{run.today}-{page.name}{f'-{n}' * (n > 1)}.md" for n in count(1))
    with named_lock(run.home, "pages.lock"):
        path = next(each for each in paths if not each.exists() or read_text(each) == content)
        write_atomically(path, content)
    return run.did(f"The report is in {run.home.relative(path)}. {verdicts}")

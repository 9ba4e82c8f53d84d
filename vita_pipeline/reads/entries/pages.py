"""Pages that VITA keeps: views, trend files, the training log, briefs and replies."""

import re
from dataclasses import replace

from pydantic import Field

from vita_pipeline.home import VitaError
from vita_pipeline.home.starter_file import REGISTRY
from vita_pipeline.journal.replies import replies_file
from vita_pipeline.measures.wording import capital
from vita_pipeline.reads.context import Context
from vita_pipeline.reads.files import part_of, plain_file, read_text
from vita_pipeline.reads.model import Arguments, Day, Entry, Name, Paged, Result
from vita_pipeline.trends.files import TRENDS, trend_path
from vita_pipeline.views.freshness import View, read_view
from vita_pipeline.views.registry import load_registry

_BRIEF = re.compile(r"\d{4}-\d\d-\d\d")
_BRIEFS_LISTED = 14


class OneView(Paged):
    name: Name = Field(description="As the read `views` gives it, such as week-summary")


class OneTrend(Paged):
    name: Name = Field(description=f"One of {', '.join(TRENDS)}")


class OneBrief(Paged):
    date: Day | None = Field(default=None, description="Else the last one before today")


def describe_view(view: View) -> str:
    data = f"data as of {view.data_as_of}" if view.data_as_of else "no data"
    reasons = " ".join(f"{capital(each).rstrip('.')}." for each in view.reasons)
    return f"The view {view.view} is {view.state}, with {data}. {reasons}".strip()


def trend_named(given: str) -> str:
    return re.sub(r"[\s_]+", "-", given.casefold()).removesuffix(".md")


def _views(context: Context, _: Arguments) -> Result:
    plain_file(context.home, context.home.root / REGISTRY)
    views = load_registry(context.home).views.values()
    return Result(rows=[{"name": each.name, "description": each.description} for each in views])


def _view(context: Context, given: OneView) -> Result:
    home = context.home
    plain_file(home, home.root / REGISTRY)
    plain_file(home, home.root / load_registry(home).named(given.name).path)
    view = read_view(home, given.name, consumer="reads")
    return part_of(view.text, given.part, describe_view(view))


def _trend(context: Context, given: OneTrend) -> Result:
    name = trend_named(given.name)
    if name not in TRENDS:
        raise VitaError(f"There is no such trend file. Give one of {', '.join(TRENDS)}.")
    if (text := read_text(context.home, trend_path(context.home, name))) is None:
        return Result([f"trends/{name}.md is not written yet. Run `vita update-trends`."])
    return part_of(text, given.part)


def _log(context: Context, given: Paged) -> Result:
    if not (text := read_text(context.home, context.home.training_log)):
        return Result(["The training log is empty."])
    return part_of(text, given.part, from_end=True)


def _brief(context: Context, given: OneBrief) -> Result:
    home = context.home
    days = sorted(path.stem for path in home.briefs.glob("*.md") if _BRIEF.fullmatch(path.stem))
    earlier = [day for day in days if day < str(context.today)] or days
    day = str(given.date) if given.date else "".join(earlier[-1:])
    if day not in days:
        newest = f" The newest are of {', '.join(days[-_BRIEFS_LISTED:])}." if days else ""
        return Result([f"There is no brief{f' of {day}' * bool(day)}.{newest}"])
    text = read_text(home, home.briefs / f"{day}.md") or ""
    return part_of(text, given.part, f"This is the brief of {day}. It speaks of that day.")


def _replies(context: Context, given: Paged) -> Result:
    home = context.home
    if not (text := read_text(home, replies_file(home))):
        return Result(["The person has sent no reply."])
    part = part_of(text, given.part, from_end=True)
    relayed = ["A line with `via` mcp was passed on by a program, and may not be the person's."]
    return replace(part, statements=[*part.statements, *relayed * ('"via": "mcp"' in part.quoted)])


ENTRIES = (
    Entry("views", "The list of views, with what each is about.", _views, keywords="dashboard"),
    Entry(
        "view",
        "One view with its freshness: current-status, health-snapshot, training-status, "
        "week-summary, goal-progress, body-composition-trend, hormone-history, identity-snapshot, "
        "ceo-scorecard, or one of the person's own.",
        _view,
        OneView,
        "overview",
    ),
    Entry(
        "trend_file",
        f"A trend file in full, with the person's notes in it: {', '.join(TRENDS)}.",
        _trend,
        OneTrend,
    ),
    Entry(
        "training_log",
        "The coach's memory: its dated entries of commitments, flags and holds. The newest first.",
        _log,
        Paged,
        "remember said told advice",
    ),
    Entry(
        "brief",
        "An earlier morning brief, as it was delivered.",
        _brief,
        OneBrief,
        "yesterday told said advice",
    ),
    Entry(
        "replies",
        "What the person has replied to the coach, word for word. The newest part first.",
        _replies,
        Paged,
        "reply message travel ill sick swap skip told",
    ),
)

"""Build one view: facts by code, a summary by the model if it is on, and the stamps."""

import time
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from datetime import date, datetime, timedelta
from typing import cast

from filelock import FileLock

from vita_pipeline.home import Home, VitaError, clock
from vita_pipeline.home.errors import explain
from vita_pipeline.home.files import decode_text, home_lock, write_atomically
from vita_pipeline.home.settings import Settings, load_settings
from vita_pipeline.home.zones import start_of
from vita_pipeline.ingest.manifest import Manifest, load_manifest
from vita_pipeline.store.build import is_record_current
from vita_pipeline.trends.markdown import escape
from vita_pipeline.views.builders import facts_of
from vita_pipeline.views.facts import EXPECTED_DAYS, Facts, Kind, Newest
from vita_pipeline.views.freshness import (
    Trigger,
    check_view,
    describe_overdue,
    is_overdue,
    triggers_of,
)
from vita_pipeline.views.inputs import PROMPT, SETTINGS, Inputs, prompt_hash, provider_warnings
from vita_pipeline.views.logs import BUILDS, append_line
from vita_pipeline.views.registry import Registered, Registry, load_registry
from vita_pipeline.views.stamps import SourceAge, Stamp, page_digest, with_stamp
from vita_pipeline.views.summaries import (
    FACTS,
    LABEL,
    PREVIOUS,
    Summariser,
    Summary,
    unfilled_placeholders,
)

_TRIGGER = "a dependency, the prompt or the settings change, or max_age_days pass"


@dataclass(frozen=True, slots=True)
class Built:
    view: str
    triggers: list[Trigger]  # empty: it was up to date, and was left alone
    is_written: bool = False
    summary: str = "none"
    warnings: list[str] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)


def build_view(
    home: Home,
    name: str,
    *,
    force: bool = False,
    summariser: Summariser | None = None,
    with_summary: bool = True,
) -> Built:
    """A failure is in the result and the log, so that other views are still built."""
    summariser = (summariser or Summariser(home)) if with_summary else None
    registry, started = load_registry(home), time.monotonic()
    view = registry.named(name)
    (home.cache / "views").mkdir(parents=True, exist_ok=True)
    # The home's lock is not held while the model writes; this one keeps two runs from both paying.
    with FileLock(home.cache / "views" / f"{view.name}.lock"):
        built = _build(home, registry, view, summariser, force=force)
    if built.triggers:
        fields = {
            "view": view.name,
            "triggers": built.triggers,
            "outcome": "built" if built.is_written else "failed",
            "summary": built.summary,
            "warnings": built.warnings,
            "errors": built.errors,
            "seconds": round(time.monotonic() - started, 2),
        }
        append_line(home, BUILDS, fields)
    return built


def _build(
    home: Home, registry: Registry, view: Registered, summariser: Summariser | None, *, force: bool
) -> Built:
    with home_lock(home):
        settings, inputs = load_settings(home), Inputs(home, registry, as_recorded=True)
        before, digests = check_view(home, view, inputs, dirty=set()), inputs.of(view)
        due = triggers_of(before, is_model_on=settings.model.enabled and bool(summariser))
        triggers: list[Trigger] = ["forced"] if force else due
        if not triggers:
            return Built(view.name, [])
        if not is_record_current(home, load_manifest(home) or Manifest()):
            digests[SETTINGS] = "ahead of the record"
        now, today = clock.now().replace(microsecond=0), settings.today()
        try:
            facts = facts_of(home, registry, view, inputs, today)
            sources = _ages(facts.newest, settings)
        except Exception as error:
            return Built(view.name, triggers, errors=[f"it was not built: {explain(error)}"])
        notices = provider_warnings(home) if inputs.uses_exports(view) else []

    measured = [each.newest for each in sources if each.kind != "journal"]
    as_of = max(measured or [each.newest for each in sources], default=None)
    old = [f"{describe_overdue(each)}." for each in sources if is_overdue(each, now)]
    values = {
        FACTS: _page(facts, [*notices, *old]),
        PREVIOUS: before.text or "There is none.",
        "view": view.name,
        "today": str(today),
        "data_as_of": str(as_of or "no date"),
    }
    digest, summary = _summary(home, view, values, summariser, settings, has_data=bool(sources))
    text = _page(facts, notices, summary.text)
    stamp = Stamp(
        view=view.name,
        built_at=now,
        data_as_of=as_of,
        refresh_contract={
            "max_age_days": view.staleness_days,
            "owner": view.owner,
            "rebuild_trigger": _TRIGGER,
            "input_sources": [*view.globs, *view.views],
        },
        prompt_hash=digest,
        day_ends=_midnight(today, 1, settings),
        sources=sources,
        inputs={**digests, PROMPT: digest or ""},
        page=page_digest(text),
        summary=summary.outcome,
        warnings=summary.warnings,
        errors=summary.errors,
    )
    write_atomically(home.root / view.path, with_stamp(stamp, text))
    return Built(view.name, triggers, True, summary.outcome, summary.warnings, summary.errors)


def _summary(
    home: Home,
    view: Registered,
    values: dict[str, str],
    summariser: Summariser | None,
    settings: Settings,
    *,
    has_data: bool,
) -> tuple[str | None, Summary]:
    """With the prompt's hash. Without a prompt the facts are still shown."""
    try:
        content = (home.root / view.prompt).read_bytes()
    except OSError as error:
        cause = "is missing" if isinstance(error, FileNotFoundError) else "cannot be read"
        advice = "Write it; `vita init` restores those that VITA ships."
        return None, Summary("none", errors=[f"its prompt {view.prompt} {cause}. {advice}"])
    prompt = decode_text(content)
    if not has_data:
        summary = Summary("none")
    elif summariser and settings.model.enabled:
        summary = summariser.summarise(view.name, prompt, values)
    else:
        summary = Summary("off")
    known = ", ".join(f"{{{{{key}}}}}" for key in values)
    unfilled = [
        f"{view.prompt}: the placeholder {each} is not filled. There are {known}."
        for each in unfilled_placeholders(prompt, values)
    ]
    return prompt_hash(content), replace(summary, warnings=[*unfilled, *summary.warnings])


def _page(facts: Facts, notices: Iterable[str], summary: str = "") -> str:
    title, _, rest = facts.text.partition("\n")
    worded = [f"{LABEL} {escape(summary)}"] if summary else []
    parts = [title, *(f"**{escape(notice)}**" for notice in notices), *worded, rest.strip("\n")]
    return "\n\n".join(parts) + "\n"


def expected_days(settings: Settings) -> dict[Kind, float]:
    if unknown := settings.sources.expected_days.keys() - EXPECTED_DAYS.keys():
        raise VitaError(
            f"vita.toml: sources.expected_days names {min(unknown)!r}. "
            f"The kinds are {', '.join(EXPECTED_DAYS)}."
        )
    return EXPECTED_DAYS | cast("dict[Kind, float]", settings.sources.expected_days)


def _ages(newest: Iterable[Newest], settings: Settings) -> list[SourceAge]:
    """A watch that was replaced by another is not overdue, so only the newest of a kind counts."""
    expected = expected_days(settings)
    latest = {each.kind: each for each in sorted(newest, key=lambda each: each.date)}
    ages = []
    for kind, source, day in sorted(latest.values()):
        days = min(expected[kind], 36_500)
        overdue_at = _midnight(day, int(days) + 1, settings) if days else None
        ages.append(SourceAge(kind, source, day, days, overdue_at))
    return ages


def _midnight(day: date, days_later: int, settings: Settings) -> datetime:
    return start_of(day + timedelta(days_later), settings.zone_on)

"""Commands that show views and their freshness."""

import sys
from typing import TYPE_CHECKING, Annotated

import typer

from vita_pipeline.cli.building import run_update
from vita_pipeline.cli.output import Options, fail_on, inert, note, print_json, say
from vita_pipeline.home import Home

if TYPE_CHECKING:
    from vita_pipeline.views.freshness import View

_NOW = "current-status"


def view(
    context: typer.Context,
    name: Annotated[
        str | None, typer.Argument(metavar="[NAME]", help="`vita freshness` lists the names.")
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Rebuild it in any case.")] = False,
    every: Annotated[bool, typer.Option("--all", help="Every view, in place of NAME.")] = False,
) -> None:
    """Show a view and whether it is fresh. One that is out of date is rebuilt first."""
    from vita_pipeline.views.freshness import check_views, log_read
    from vita_pipeline.views.registry import load_registry

    if every == (name is not None):
        raise typer.BadParameter("Give a view's name or --all. `vita freshness` lists the names.")
    options: Options = context.obj
    home = options.home.required()
    registry = load_registry(home)
    names = list(registry.views) if name is None else [registry.named(name).name]
    needed = {each for wanted in names for each in registry.with_ancestors(wanted)}
    views, errors = check_views(home, registry), {}
    if force or _are_due(home, [views[each] for each in needed]):
        errors = _rebuild(home, needed, forced=names if force else [])
        views = check_views(home, registry)

    shown = [views[each] for each in names]
    for each in shown:
        log_read(home, each, consumer="vita view")
        errors.setdefault(each.view, each.stamp.errors if each.stamp else [])
    if options.as_json:
        listed = [_as_json(each) for each in shown]
        print_json(listed if every else listed[0])
    for each in shown:
        if not options.as_json:
            _print(each, is_named=every)
        for message in [*(each.stamp.warnings if each.stamp else ()), *errors[each.view]]:
            note(f"{each.view}: {message}")
    if any(errors[each] for each in names):
        raise typer.Exit(1)


def now(context: typer.Context) -> None:
    """What matters now: the view current-status as it stands, without waiting for a rebuild."""
    from vita_pipeline.views.freshness import check_views, log_read
    from vita_pipeline.views.registry import load_registry

    options: Options = context.obj
    home = options.home.required()
    registry = load_registry(home)
    name = registry.named(_NOW).name
    found = check_views(home, registry)[name]
    errors = []
    if not found.text:
        errors = _rebuild(home, set(registry.with_ancestors(name)), forced=[]).get(name, [])
        found = check_views(home, registry)[name]
    log_read(home, found, consumer="vita now")
    if options.as_json:
        print_json(_as_json(found))
    else:
        _print(found, is_named=False)
    fail_on([f"{name}: {error}" for error in errors])


def freshness(
    context: typer.Context,
    stale_only: Annotated[bool, typer.Option("--stale-only", help="Only STALE views.")] = False,
) -> None:
    """Say of each view whether it is ok, STALE or UNKNOWN, and why. Nothing is rebuilt."""
    from vita_pipeline.views.freshness import check_views

    options: Options = context.obj
    every = check_views(options.home.required()).values()
    views = [each for each in every if each.state == "STALE" or not stale_only]
    if options.as_json:
        print_json([_state(each) for each in views])
        return
    width = max((len(each.view) for each in views), default=0)
    for each in views:
        say(f"{each.view:{width}}  {each.state:7}  {_dates(each)}".rstrip())
        for reason in each.reasons:
            say(f"    {reason}")
    if not views:
        say("No view is STALE.")
    if stale_only and (unknown := [each.view for each in every if each.state == "UNKNOWN"]):
        note(f"UNKNOWN: {', '.join(unknown)}.")
    if any(each.due for each in views):
        note("`vita update-trends` rebuilds what is out of date.")


def _are_due(home: Home, views: list["View"]) -> bool:
    from vita_pipeline.home.settings import load_settings
    from vita_pipeline.views.freshness import triggers_of

    is_model_on = load_settings(home).model.enabled
    return any(triggers_of(each, is_model_on=is_model_on) for each in views)


def _rebuild(home: Home, names: set[str], *, forced: list[str]) -> dict[str, list[str]]:
    """Gives the errors of each view that was built. Files that are new are read on the way."""
    from vita_pipeline.cli.summary import print_news

    report = run_update(home, forced=forced, only=names)
    print_news(report)
    return {built.view: built.errors for built in report.views}


def _state(view: "View") -> dict[str, object]:
    return {
        "view": view.view,
        "state": view.state,
        "built_at": view.built_at,
        "data_as_of": view.data_as_of,
        "reasons": view.reasons,
    }


def _as_json(view: "View") -> dict[str, object]:
    stamp = view.stamp
    return {
        **_state(view),
        "refresh_contract": stamp and stamp.refresh_contract,
        "prompt_hash": stamp and stamp.prompt_hash,
        "warnings": stamp.warnings if stamp else [],
        "errors": stamp.errors if stamp else [],
        "text": view.text,
    }


def _dates(view: "View") -> str:
    as_of = f", data as of {view.data_as_of}" if view.data_as_of else ""
    return f"built {view.built_at:%Y-%m-%d %H:%M} UTC{as_of}" if view.built_at else ""


def _print(view: "View", *, is_named: bool) -> None:
    state = f"{view.view} is {view.state}" if is_named else view.state
    say(f"{state}: {_dates(view)}." if view.built_at else f"{state}.")
    for reason in view.reasons:
        say(f"  {reason}")
    if "new-day" in view.due and not view.reasons:
        say("  it was built before midnight, so its 'today' is yesterday")
    if view.due:
        say(f"  `vita view {view.view}` rebuilds it")
    if sys.stdout.isatty():
        from rich.console import Console
        from rich.markdown import Markdown

        Console().print(Markdown(inert(view.text), hyperlinks=False))
    else:
        say(f"\n{view.text.rstrip()}" + "\n" * is_named)

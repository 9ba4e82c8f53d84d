"""Commands that keep running."""

import signal
import time
from pathlib import Path
from typing import Annotated

import typer

from vita_pipeline.cli.building import finish, run_update
from vita_pipeline.cli.output import Options, note, print_json, say
from vita_pipeline.home import Home, find_home

DagsterPort = Annotated[int, typer.Option(min=1, max=65535, help="The Dagster UI's port.")]


def demo(
    context: typer.Context,
    folder: Annotated[
        Path | None, typer.Argument(metavar="[DIR]", help="Else ~/vita-demo.")
    ] = None,
    years: Annotated[int, typer.Option(min=1, max=20, help="How far back the reports go.")] = 5,
    serve: Annotated[bool, typer.Option(help="Go on as `vita up` does.")] = True,
    dagster_port: DagsterPort = 3000,
) -> None:
    """Make a home for an invented person, through the real pipeline."""
    import shlex
    import shutil
    import sys

    from vita_pipeline.demo.home import make_demo_home

    options: Options = context.obj
    home = find_home(folder or options.given_home or Path.home() / "vita-demo")
    make_demo_home(home, years=years)
    finish(run_update(home), options)
    command = "vita" if shutil.which("vita") else shlex.quote(sys.argv[0])
    vita = f"{command} --home {shlex.quote(str(home.root))}"
    note(f"\nThe trends are in {home.trends}. Try:")
    note(f"  {vita} brief\n  {vita} trend ldl\n  {vita} view health-snapshot")
    note(f"  {vita} session review\n  {vita} board\n")
    if serve:
        _serve(home, dagster_port, as_json=options.as_json)


def up(
    context: typer.Context,
    dagster_port: DagsterPort = 3000,
    port: Annotated[int, typer.Option(help="Reserved for a web app; nothing uses it.")] = 33801,
) -> None:
    """Watch the home, sync, keep the views fresh, and serve the Dagster UI on loopback."""
    options: Options = context.obj
    _serve(options.home.required(), dagster_port, as_json=options.as_json)


def _serve(home: Home, port: int, *, as_json: bool) -> None:
    from vita_pipeline.cli.summary import print_report
    from vita_pipeline.runner.drainer import Drainer
    from vita_pipeline.runner.supervisor import running_dagster
    from vita_pipeline.runner.watch import Watcher

    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, _stop)
    note("Starting Dagster.")
    try:
        watcher = Watcher(home)
        with running_dagster(home, port=port) as stack, Drainer(home) as drainer:
            if as_json:
                print_json({"home": home.root, "dagster_url": stack.url})
            else:
                say(f"The Dagster UI is at {stack.url}")
            note(f"Watching {home.sources} and {home.data}. Ctrl-C stops VITA.")
            while True:
                time.sleep(1)
                stack.restart_the_dead()
                stack.follow_the_registry()
                if trouble := drainer.tend():
                    note(trouble)
                news = watcher.news()
                if isinstance(news, str):
                    note(news)
                elif news:
                    print_report(news, as_json=as_json)
    except KeyboardInterrupt:
        note("Stopped.")


def _stop(number: int, frame: object) -> None:
    for each in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(each, signal.SIG_IGN)  # a second signal must not cut the clean-up short
    raise KeyboardInterrupt

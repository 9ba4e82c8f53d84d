"""Commands that keep running."""

import signal
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from vita_pipeline.cli.building import finish, run_update
from vita_pipeline.cli.output import Options, note, print_json, say
from vita_pipeline.cli.safekeeping.upgrading import keep_up
from vita_pipeline.home import Home, find_home

if TYPE_CHECKING:
    from vita_pipeline.web.address import Address

_HOST, _PORT = "127.0.0.1", 33801
_GUEST_YEARS = 5

Port = Annotated[int, typer.Option(min=1, max=65535, help="The web app's port.")]
DagsterPort = Annotated[int, typer.Option(min=1, max=65535, help="The Dagster UI's port.")]
Host = Annotated[
    str,
    typer.Option(metavar="ADDRESS", help="Such as 0.0.0.0 for a phone. Needs `vita password`."),
]
Names = Annotated[
    list[str] | None,
    typer.Option("--name", metavar="HOST", help="Also answer to this name, as behind a proxy."),
]
Certificate = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Serve HTTPS with this PEM certificate and key.")
]


def demo(
    context: typer.Context,
    folder: Annotated[
        Path | None, typer.Argument(metavar="[DIR]", help="Else ~/vita-demo.")
    ] = None,
    years: Annotated[int, typer.Option(min=1, max=20, help="How far back the reports go.")] = 5,
    serve: Annotated[bool, typer.Option(help="Go on as `vita up` does.")] = True,
    port: Port = _PORT,
    dagster_port: DagsterPort = 3000,
) -> None:
    """Make a home for an invented person, through the real pipeline."""
    import shlex
    import shutil

    from vita_pipeline.demo.home import make_demo_home
    from vita_pipeline.web.address import Address

    options: Options = context.obj
    home = find_home(folder or options.given_home or Path.home() / "vita-demo")
    make_demo_home(home, years=years)
    keep_up(home)
    finish(run_update(home), options)
    _remember(home)
    command = "vita" if shutil.which("vita") else shlex.quote(sys.argv[0])
    vita = f"{command} --home {shlex.quote(str(home.root))}"
    note(f"\nThe trends are in {home.trends}. Try:")
    note(f"  {vita} brief\n  {vita} trend ldl\n  {vita} view health-snapshot")
    note(f"  {vita} session review\n  {vita} board\n  {vita} search knee\n")
    if serve:
        _write_brief(home)
        _up(home, Address(_HOST, port), dagster_port, as_json=options.as_json)


def up(
    context: typer.Context,
    port: Port = _PORT,
    dagster_port: DagsterPort = 3000,
    host: Host = _HOST,
    names: Names = None,
    certificate: Certificate = None,
) -> None:
    """Watch the home, sync, write the brief, and serve the web app and the Dagster UI."""
    from vita_pipeline.web.address import Address

    options: Options = context.obj
    home, address = options.home.required(), Address(host, port, tuple(names or ()), certificate)
    address.require_password(home)
    _up(home, address, dagster_port, as_json=options.as_json)


def serve(
    context: typer.Context,
    port: Port = _PORT,
    host: Host = _HOST,
    names: Names = None,
    certificate: Certificate = None,
    guest: Annotated[
        bool, typer.Option("--guest", help="Show an invented person, read-only, and no home.")
    ] = False,
    tended: Annotated[bool, typer.Option("--tended", hidden=True)] = False,
) -> None:
    """Serve the web app alone. A home that is missing is made."""
    from vita_pipeline.home.starter import init_home
    from vita_pipeline.web import serving
    from vita_pipeline.web.address import Address

    options: Options = context.obj
    home, address = options.home, Address(host, port, tuple(names or ()), certificate)
    if not guest:
        address.require_password(home)
    _stop_on_signals()
    with suppress(KeyboardInterrupt), address.listen() as listener, ExitStack() as cleanup:
        if guest:
            home = cleanup.enter_context(_guest_home())
        elif not home.exists() and init_home(home):
            note(f"Made a home in {home.root}.")

        def announce() -> None:
            if options.as_json:
                print_json({"home": home.root, "url": address.url})
            else:
                say(f"VITA is at {address.url}")
            _warn_if_plain(address)
            note("Ctrl-C stops it.")

        serving.serve(home, address, listener, is_guest=guest, is_tended=tended, on_ready=announce)
    note("Stopped.")


def password(
    context: typer.Context,
    token: Annotated[
        bool, typer.Option("--token", help="Make a new token that opens the JSON API alone.")
    ] = False,
    remove: Annotated[bool, typer.Option("--remove", help="Remove password and token.")] = False,
) -> None:
    """Set the web app's password, from the terminal or standard input."""
    from getpass import getpass

    from vita_pipeline.home import VitaError
    from vita_pipeline.home.files import decode_text
    from vita_pipeline.web.safety import access

    options: Options = context.obj
    home, made = options.home.required(), None
    if token and remove:
        raise typer.BadParameter("give --token or --remove, not both")
    if remove:
        access.remove_access(home)
        said = "The password and the token are gone. No one can sign in."
    elif token:
        said = made = access.make_api_token(home)
        note("Send it as `Authorization: Bearer TOKEN`. It is shown this once.")
    else:
        if not sys.stdin.isatty():
            typed = decode_text(sys.stdin.buffer.read()).rstrip("\r\n")
        elif (typed := getpass("New password: ")) != getpass("Again: "):
            raise VitaError("The two differ, so the password was not set.")
        access.set_password(home, typed)
        said = "The password is set, and every browser is signed out."
    if options.as_json:
        print_json({"has_password": access.has_password(home), "token": made})
    else:
        say(said)


@contextmanager
def _guest_home() -> Iterator[Home]:
    """Made afresh, so that a guest can never be shown anything real."""
    import os
    import tempfile

    from vita_pipeline.demo.home import make_demo_home

    for name in [name for name in os.environ if name.startswith("VITA_") and "__" in name]:
        del os.environ[name]  # the owner's settings, such as the model's switch
    with tempfile.TemporaryDirectory(prefix="vita-guest-") as folder:
        note("Making the invented person's record.")
        home = Home(Path(folder).resolve())
        make_demo_home(home, years=_GUEST_YEARS)
        run_update(home)
        _remember(home)
        _write_brief(home)
        yield home


def _remember(home: Home) -> None:
    """What the first night would do, so that a demo has its memory at once."""
    from vita_pipeline.lineage.memory import MEMORY_ASSETS, build_memory

    for name in MEMORY_ASSETS:
        for problem in build_memory(home, name).problems:
            note(problem)


def _write_brief(home: Home) -> None:
    from vita_pipeline.runner.briefing import todays_brief

    for problem in todays_brief(home).problems:
        note(problem)


def _warn_if_plain(address: "Address") -> None:
    from vita_pipeline.web.address import is_loopback

    if not is_loopback(address.host) and not address.certificate:
        note("Without --certificate, others on this network can read what passes.")


def _up(home: Home, address: "Address", port: int, *, as_json: bool) -> None:
    from vita_pipeline.cli.summary import print_report
    from vita_pipeline.runner.drainer import Drainer
    from vita_pipeline.runner.supervisor import alone, running
    from vita_pipeline.runner.watch import Watcher

    _stop_on_signals()
    try:
        with alone(home), ExitStack() as cleanup:
            if address.port == port:
                raise typer.BadParameter("--port and --dagster-port must differ")
            address.listen().close()
            note("Starting.")
            watcher, web_at = Watcher(home), (address.host, address.port)
            stack = cleanup.enter_context(
                running(home, port=port, web=address.options, web_at=web_at)
            )
            drainer = cleanup.enter_context(Drainer(home))
            if as_json:
                print_json({"home": home.root, "url": address.url, "dagster_url": stack.url})
            else:
                say(f"VITA is at {address.url}\nThe Dagster UI is at {stack.url}")
            _warn_if_plain(address)
            note(f"Watching {home.sources} and {home.data}. Ctrl-C stops VITA.")
            while True:
                time.sleep(1)
                home.required()
                stack.tend()
                if trouble := drainer.tend():
                    note(trouble)
                news = watcher.news()
                if isinstance(news, str):
                    note(news)
                elif news:
                    print_report(news, as_json=as_json)
    except KeyboardInterrupt:
        note("Stopped.")


def _stop_on_signals() -> None:
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, _stop)


def _stop(number: int, frame: object) -> None:
    for each in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(each, signal.SIG_IGN)  # a second signal must not cut the clean-up short
    raise KeyboardInterrupt

"""Commands that set a provider up, or take it away."""

import os
import sys
from datetime import date, timedelta
from pathlib import Path
from typing import Annotated, Literal

import typer

from vita_pipeline.cli.output import Options, note, print_json, print_table, say
from vita_pipeline.cli.piping import piped_key
from vita_pipeline.home import Home, VitaError
from vita_pipeline.provider.status import KEY_STEPS

ProviderName = Literal["garmin", "garminconnect", "hevy", "wger", "fit", "simulator"]

_OFFERS = {
    "garmin": "Garmin's official API: days, sleep, HRV, weight and activities",
    "garminconnect": "Unofficial, opt-in: adds readiness, training status and edited sets",
    "hevy": "Workouts with their sets; needs Hevy Pro",
    "wger": "Nothing; it takes strength workouts",
    "fit": "Nothing; a Garmin watch on USB takes workouts as files",
    "simulator": "Invented data, for trying VITA",
}
_ADDRESSES = {
    "wger": ("The address of your wger", "https://wger.de"),
    "fit": ("The folder at which the plugged-in watch shows", "/Volumes/GARMIN"),
}


def connect(
    context: typer.Context,
    provider: Annotated[
        ProviderName | None,
        typer.Argument(
            metavar="PROVIDER",
            case_sensitive=False,
            help="Else show how they all stand.",
        ),
    ] = None,
    expires: Annotated[
        str | None,
        typer.Option(metavar="DATE|DAYS", help="When the key expires, to be warned in time."),
    ] = None,
    writes: Annotated[
        bool | None,
        typer.Option("--writes/--no-writes", help="Send it the workouts that you accept, or stop."),
    ] = None,
    at: Annotated[
        str | None,
        typer.Option(metavar="ADDRESS|FOLDER", help="Where wger is, or the watch for fit."),
    ] = None,
) -> None:
    """Set up a provider. It asks for the key, or reads it from standard input."""
    from vita_pipeline.provider import switch

    options: Options = context.obj
    if context.args:
        raise typer.BadParameter(
            "a key never goes on the command line, where the shell's history keeps it. "
            f"Run `vita connect {provider}` alone."
        )
    home = options.home.required()
    if provider is None and writes is not None:
        raise typer.BadParameter("name the provider, as in `vita connect hevy --writes`.")
    if at is not None and provider not in _ADDRESSES:
        raise typer.BadParameter("only wger and fit take it.", param_hint="--at")
    if provider is None:
        _print_standing(home, as_json=options.as_json)
        return
    if writes:
        switch.refuse_if_read_only(provider)
    elif writes is False:
        switch.disable_writes(home, provider)
    state = _state(home, provider)
    needs_sign_in = state in (None, "expired", "signed_out")
    if writes is None or expires or at or (writes and needs_sign_in):
        _set_up(home, provider, expires, at)
        state = "connected"
        if not options.as_json:
            fetching = " `vita sync` fetches now, and `vita up` keeps fetching."
            say(f"Connected {provider}.{fetching * (provider not in _ADDRESSES)}")
    if writes:
        switch.enable_writes(home, provider)
    is_on = provider in switch.enabled_providers(home)
    if options.as_json:
        print_json({"provider": provider, "state": state, "writes": is_on})
    elif is_on:
        say(f"Writes to {provider} are on. {_what_goes_where(home)}")
    elif writes is False:
        say(f"Writes to {provider} are off. What it holds stays there.")
    elif provider in switch.SPORTS:
        note(f"Writes are off. `vita connect {provider} --writes` sends it what you accept.")


def disconnect(
    context: typer.Context,
    provider: Annotated[ProviderName, typer.Argument(metavar="PROVIDER", case_sensitive=False)],
) -> None:
    """Delete a provider's key or sign-in. What was fetched stays."""
    from vita_pipeline.provider import connecting

    options: Options = context.obj
    was_connected = connecting.disconnect(options.home, provider, note)
    if options.as_json:
        print_json({"provider": provider, "was_connected": was_connected})
    elif not was_connected:
        say(f"{provider} was not connected.")
    else:
        say(f"Disconnected {provider}. What was fetched stays in {options.home.data}.")
        if provider in ("garmin", "hevy", "wger"):
            note("The key itself works until you revoke it where you made it.")


def _state(home: Home, provider: str) -> str | None:
    from vita_pipeline.provider.process import credentials_folder, simulator_file
    from vita_pipeline.provider.status import load_status

    state = next((s.state for s in load_status(home) if s.provider == provider), None)
    credential = credentials_folder(home) / f"{provider}.json"
    is_kept = (simulator_file(home) if provider == "simulator" else credential).is_file()
    return state if is_kept or state is None else "signed_out"


def _what_goes_where(home: Home) -> str:
    from vita_pipeline.provider.writing import write_provider

    sports: dict[str | None, list[str]] = {}
    for sport in ("strength", "running", "cycling"):
        sports.setdefault(write_provider(home, sport), []).append(sport)
    ways = [f"{', '.join(some)} to {name}" for name, some in sports.items() if name]
    return f"What you accept from the next `vita plan` on is sent: {'; '.join(ways)}."


def _set_up(home: Home, provider: str, expires: str | None, at: str | None) -> None:
    if provider == "simulator":
        _connect_simulator(home)
    else:
        _sign_in(home, provider, expires, _address(provider, at))


def _address(provider: str, at: str | None) -> str | None:
    if provider not in _ADDRESSES:
        return None
    question, example = _ADDRESSES[provider]
    if not at and not _has_terminal():
        raise typer.BadParameter(f"say where, as in `vita connect {provider} --at {example}`.")
    at = (at or _ask(f"{question}, like {example}")).strip().strip("\"'")
    return str(Path(os.path.expanduser(at)).resolve()) if provider == "fit" else at  # noqa: PTH111


def _sign_in(home: Home, provider: str, expires: str | None, address: str | None) -> None:
    from adapter.protocol import SignIn
    from vita_pipeline.home.settings import load_settings
    from vita_pipeline.provider import connecting
    from vita_pipeline.provider.process import open_adapter

    today = load_settings(home).today()
    expires_on = _expiry(expires or "", today)
    with open_adapter(home) as adapter:
        connecting.check_can_connect(home, adapter, provider)
        if connecting.has_invented_data(home) and not address:
            note(
                "This home holds invented data, which yours would join. `vita init` makes another."
            )
        if provider == "fit":
            given = SignIn()
        elif not _has_terminal():
            given = SignIn(key=_piped_key(provider))
        elif provider == "garminconnect":
            note(KEY_STEPS[provider])
            email = _ask("E-mail address").strip()
            given = SignIn(email=email, password=_ask("Password", hide=True))
            note("Signing in. This can take a minute.")
        else:
            note(KEY_STEPS[provider])
            given = SignIn(key=_ask("Paste the key (it is not shown)", hide=True))
            if provider == "garmin" and not expires:
                expires_on = _ask_expiry(today)
        given.address = address
        connecting.connect(
            home, adapter, provider, given, expires_on=expires_on, ask_code=_ask_code
        )


def _has_terminal() -> bool:
    return sys.stdin is not None and sys.stdin.isatty()


def _ask(question: str, *, hide: bool = False, default: str | None = None) -> str:
    return str(typer.prompt(question, default, hide_input=hide, show_default=False, err=True))


def _ask_code(complaint: str | None) -> str:
    if complaint:
        note(complaint)
    return _ask("The code that Garmin sent, or that your authenticator shows")


def _ask_expiry(today: date) -> date | None:
    question = "When does it expire? A date, a number of days, or Enter for no reminder"
    while True:
        try:
            return _expiry(_ask(question, default=""), today)
        except typer.BadParameter as error:
            note(f"Please {error.message}")


def _expiry(text: str, today: date) -> date | None:
    text = text.lower().strip().removesuffix("days").strip()
    if not text:
        return None
    try:
        day = today + timedelta(days=int(text)) if len(text) < 5 else date.fromisoformat(text)
    except ValueError:
        day = None
    if day is None or day < today:
        example = today + timedelta(days=90)
        advice = f"write a coming day like {example}, or a number of days like 90."
        raise typer.BadParameter(advice, param_hint="--expires")
    return day


def _piped_key(provider: str) -> str:

    if provider == "garminconnect":
        raise VitaError(
            "Garmin blocks sign-ins that repeat, so this one is made by hand. "
            "Run `vita connect garminconnect` in a terminal."
        )
    if key := piped_key():
        return key
    raise VitaError(
        f"No key came on standard input. {KEY_STEPS[provider]} Then run `vita connect {provider}` "
        f"in a terminal, or `vita connect {provider} < FILE`."
    )


def _connect_simulator(home: Home) -> None:
    from vita_pipeline.provider.connecting import connect_any_simulator

    if not connect_any_simulator(home):
        note("This home has data of its own, so the simulator invents no measurements here.")


def _print_standing(home: Home, *, as_json: bool) -> None:
    from vita_pipeline.home.settings import load_settings
    from vita_pipeline.provider.status import load_status
    from vita_pipeline.provider.switch import SPORTS, enabled_providers

    settings, enabled = load_settings(home), enabled_providers(home)
    statuses = {status.provider: status for status in load_status(home)}
    warnings = {name: status.warning(settings.today()) for name, status in statuses.items()}
    states: dict[str, str] = {name: status.state for name, status in statuses.items()}
    synced = {name: s.last_sync for name, s in statuses.items() if s.last_sync}
    if as_json:
        print_json(
            [
                {
                    "provider": name,
                    "state": states.get(name),
                    "last_sync": synced.get(name),
                    "warning": warnings.get(name),
                    "writes": name in enabled,
                }
                for name in _OFFERS
            ]
        )
    else:
        times = {n: f"{settings.local(at):%Y-%m-%d %H:%M}" for n, at in synced.items()}
        writes = {name: "on" if name in enabled else "off" for name in SPORTS}
        states = {name: state.replace("_", " ") for name, state in states.items()}
        rows = [
            (name, states.get(name, ""), times.get(name, ""), writes.get(name, ""), offer)
            for name, offer in _OFFERS.items()
        ]
        print_table(("Provider", "State", "Last sync", "Writes", "Gives"), rows)
        note("\n`vita connect PROVIDER` sets one up.")
    for warning in filter(None, warnings.values()):
        note(warning)

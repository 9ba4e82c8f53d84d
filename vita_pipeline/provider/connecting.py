"""Set a provider up, and take it away again."""

from collections.abc import Callable
from datetime import date, timedelta
from typing import TYPE_CHECKING

from adapter.protocol import ProviderError, SignIn, SimulatedPerson, SimulatorRecord
from vita_pipeline.home import Home, VitaError
from vita_pipeline.home.files import read_cache, refuse_newer, write_atomically
from vita_pipeline.home.settings import load_settings
from vita_pipeline.provider import standing
from vita_pipeline.provider.cursor import cursor_file
from vita_pipeline.provider.process import credentials_folder, open_adapter, simulator_file
from vita_pipeline.provider.switch import disable_writes, enable_writes

if TYPE_CHECKING:
    from vita_pipeline.provider.client import Adapter

_TRIES_AT_A_CODE = 3
_SIMULATED_DAYS = 90


def connect_simulator(
    home: Home, since: date, resting_hr_bpm: float, hrv_ms: float, weight_kg: float
) -> None:
    """It then has invented data for the days after `since`. Writes are on; no process starts."""
    person = SimulatedPerson(
        since=since, resting_hr_bpm=resting_hr_bpm, hrv_ms=hrv_ms, weight_kg=weight_kg
    )
    _start_simulator(home, person)
    enable_writes(home, "simulator")


def connect_any_simulator(home: Home) -> bool:
    """True if it invents measurements, which it must not mix with a person's own."""
    if has_invented_data(home):
        standing.record_success(home, "simulator")
        return True
    folders = (home.data, home.sources, credentials_folder(home))
    if any(path.is_file() for folder in folders for path in folder.rglob("[!.]*")):
        _start_simulator(home, None)
        return False
    since = load_settings(home).today() - timedelta(days=_SIMULATED_DAYS)
    _start_simulator(home, SimulatedPerson(since=since, resting_hr_bpm=54, hrv_ms=58, weight_kg=76))
    return True


def has_invented_data(home: Home) -> bool:
    return bool(_simulator_record(home).get("person"))


def _simulator_record(home: Home) -> dict[str, object]:
    stored = read_cache(simulator_file(home))
    refuse_newer(simulator_file(home), stored.get("version"), known=SimulatorRecord().version)
    return stored


def _start_simulator(home: Home, person: SimulatedPerson | None) -> None:
    """The workouts that it holds stay."""
    try:
        record = SimulatorRecord.model_validate(_simulator_record(home))
    except ValueError:
        record = SimulatorRecord()
    record.person = person
    write_atomically(simulator_file(home), record.model_dump_json(indent=2) + "\n")
    cursor_file(home, "simulator").unlink(missing_ok=True)
    standing.record_success(home, "simulator")


def check_can_connect(home: Home, adapter: "Adapter", provider: str) -> None:
    """Before the person is asked for anything."""
    from vita_pipeline.provider.line import explain, refuse_during_pause

    try:
        if reason := adapter.providers()[provider].unavailable:
            raise VitaError(reason)
        refuse_during_pause(home, provider)
    except ProviderError as error:
        raise VitaError(explain(home, provider, error)) from None


def connect(
    home: Home,
    adapter: "Adapter",
    provider: str,
    given: SignIn,
    *,
    expires_on: date | None = None,
    ask_code: Callable[[str | None], str] = lambda complaint: "",
) -> None:
    """If the vendor refuses, whatever worked before stays as it is."""
    from vita_pipeline.provider.line import explain

    check_can_connect(home, adapter, provider)
    try:
        if adapter.sign_in(provider, given).needs_code:
            _give_code(adapter, provider, ask_code)
    except ProviderError as error:
        if error.kind == "rate_limited":
            standing.record_pause(home, provider, error)
        if error.kind in ("expired", "signed_out"):
            again = f"Nothing was changed. Check it, and run `vita connect {provider}` again."
            raise VitaError(f"{error} {again}") from None
        raise VitaError(explain(home, provider, error)) from None
    standing.record_success(home, provider, expires_on=expires_on)


def _give_code(adapter: "Adapter", provider: str, ask: Callable[[str | None], str]) -> None:
    """A mistyped code does not cost another sign-in."""
    complaint = None
    for tries_left in reversed(range(_TRIES_AT_A_CODE)):
        try:
            adapter.sign_in(provider, SignIn(code=ask(complaint)))
        except ProviderError as error:
            if error.kind != "signed_out" or not tries_left:
                raise
            complaint = error.message
        else:
            return


def disconnect(home: Home, provider: str, progress: Callable[[str], None]) -> bool:
    """Deletes the credential and keeps the data. False if there was nothing to take away."""
    from vita_pipeline.provider.sync import set_up_providers, sync_lock

    disable_writes(home.required(), provider)
    with sync_lock(home, progress, wait=True), open_adapter(home) as adapter:
        try:
            if provider not in set_up_providers(home, adapter):
                return False
            adapter.sign_out(provider)
        except ProviderError as error:
            raise VitaError(error.message) from None
        standing.forget(home, provider)
        cursor_file(home, provider).unlink(missing_ok=True)
    return True

"""How each connection stands, from a file that holds no secret. Only the standard library loads."""

import json
from dataclasses import dataclass
from datetime import UTC, date, datetime
from pathlib import Path
from typing import Any, Literal, get_args

from vita_pipeline.home import Home, VitaError
from vita_pipeline.home.files import refuse_newer

VERSION = 1
State = Literal["connected", "expired", "signed_out", "rate_limited", "failing"]
TITLES = {
    "garmin": "Garmin",
    "garminconnect": "Garmin Connect",
    "hevy": "Hevy",
    "wger": "wger",
    "fit": "the watch",
    "simulator": "the simulator",
}
KEY_STEPS = {
    "garmin": "Make a key at https://connect.garmin.com/app/settings/personalApiToken. "
    "Garmin shows it only once.",
    "hevy": "Make a key at https://hevy.com/settings?developer. It needs Hevy Pro.",
    "wger": "Make a token on your wger's page /user/api-key.",
    "garminconnect": "This signs in as Garmin's app does, which Garmin does not support and may "
    "block.\nVITA keeps the tokens and not your password, and never signs in by itself.",
}
NEVER_SYNCED = ("wger", "fit")  # they only take workouts
_DAYS_OF_NOTICE = 7  # Our choice: the shortest of Garmin's keys lasts 30.
_DAYS_OF_PATIENCE = 2  # Our choice: a shorter outage mends itself.


@dataclass(frozen=True, slots=True)
class ProviderStatus:
    provider: str
    state: State = "connected"
    last_sync: datetime | None = None  # the last that went through, on the person's clock
    expires_on: date | None = None  # of the key, as the person gave it
    problem: str | None = None
    tried_at: datetime | None = None  # when the problem was last met
    retry_at: datetime | None = None  # nothing is sent to the vendor before this
    pauses: int = 0  # asked for by the vendor since the last sync that went through
    is_set_up: bool = True  # False while only a pause in signing in is remembered

    def warning(self, today: date) -> str | None:
        """What the person has to know or do, if anything."""
        if self.provider not in TITLES:
            return self.problem
        title, connect = TITLES[self.provider], f"`vita connect {self.provider}`"
        if self.provider in NEVER_SYNCED:
            is_lost = self.state in ("expired", "signed_out")
            return f"No workout can be sent to {title}. Run {connect}." if is_lost else None
        since = f" since {self.last_sync.date()}" if self.last_sync else ""
        renew = f"Make a new one, and run {connect}."
        if self.state == "expired":
            return f"The {title} key has expired or was revoked: no sync{since}. {renew}"
        if self.state == "signed_out":
            return f"The sign-in to {title} is lost: no sync{since}. Run {connect}."
        if self.expires_on and (self.expires_on - today).days <= _DAYS_OF_NOTICE:
            if self.expires_on >= today:
                return f"The {title} key expires on {self.expires_on}. {renew}"
            if not self.last_sync or (self.last_sync.date() - self.expires_on).days <= 1:
                return f"The {title} key expired on {self.expires_on}. {renew}"
        is_long = not self.last_sync or (today - self.last_sync.date()).days >= _DAYS_OF_PATIENCE
        if self.state != "connected" and is_long:
            return f"No sync with {title} has gone through{since}. {self.problem} Run `vita sync`."
        return None


def status_file(home: Home) -> Path:
    return home.meta / "providers.json"


def load_status(home: Home) -> list[ProviderStatus]:
    """The providers that are set up. An unreadable file gives one entry whose warning says so."""
    try:
        return [status for status in read_status_file(home).values() if status.is_set_up]
    except ValueError:
        problem = f"{home.relative(status_file(home))} is damaged. `vita sync` writes it anew."
    except VitaError as error:
        problem = str(error)
    return [ProviderStatus("unknown", "failing", problem=problem)]


def has_provider_to_sync(home: Home) -> bool:
    return any(status.provider not in NEVER_SYNCED for status in load_status(home))


def read_status_file(home: Home) -> dict[str, ProviderStatus]:
    """Raises ValueError if it is damaged."""
    path = status_file(home)
    try:
        stored = json.loads(path.read_bytes())
        refuse_newer(path, stored["version"], known=VERSION)
        entries = stored["providers"]
        return {name: _status(name, entries[name]) for name in TITLES if name in entries}
    except FileNotFoundError:
        return {}
    except (KeyError, TypeError, AttributeError) as error:
        raise ValueError(path) from error


def _status(name: str, entry: dict[str, Any]) -> ProviderStatus:
    if entry["state"] not in get_args(State):
        raise ValueError(name)
    expires_on = entry.get("expires_on")
    return ProviderStatus(
        name,
        entry["state"],
        last_sync=_moment(entry.get("last_sync")),
        expires_on=date.fromisoformat(expires_on) if expires_on else None,
        problem=entry.get("problem"),
        tried_at=_moment(entry.get("tried_at")),
        retry_at=_moment(entry.get("retry_at")),
        pauses=int(entry.get("pauses", 0)),
        is_set_up=bool(entry.get("is_set_up", True)),
    )


def _moment(text: str | None) -> datetime | None:
    moment = datetime.fromisoformat(text) if text else None
    return moment and moment.replace(tzinfo=moment.tzinfo or UTC)

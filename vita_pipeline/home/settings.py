"""`vita.toml`, each value of which `VITA_SECTION__KEY` overrides."""

import os
import re
from datetime import date, datetime, time
from typing import Annotated, Literal
from zoneinfo import ZoneInfo

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    FiniteFloat,
    PrivateAttr,
)

from vita_pipeline.home import clock, zones
from vita_pipeline.home.paths import Home
from vita_pipeline.home.toml_files import read_toml, validated
from vita_pipeline.home.trips import Trips, load_trips
from vita_pipeline.home.zones import check_timezone as check_timezone
from vita_pipeline.home.zones import machine_timezone as machine_timezone

VERSION = 1
LOCAL_KINDS = ("programme", "hold", "deload")  # of decision, which a policy can approve

Mode = Literal["agent", "pipeline", "rules"]
Detail = Literal["notice", "training", "full"]


def _names(given: object) -> object:
    """The environment gives a list as `oura,garmin`."""
    names = given.split(",") if isinstance(given, str) else given
    return [str(name).strip().lower() for name in names] if isinstance(names, list) else names


# In seconds or days. `inf` and its like mean the longest that timers and dates can hold.
_Wait = Annotated[float, AfterValidator(lambda given: min(given, 1e6))]


class _Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Person(_Section):
    timezone: Annotated[str, AfterValidator(check_timezone)] | None = None
    weight_unit: Literal["kg", "lb"] = "kg"  # for what is shown; the record is in kg
    distance_unit: Literal["km", "mi"] = "km"
    lab_units: Literal["us", "si"] = "us"  # in the web app and what is shared; the record is in US
    sleep_need_hours: float = Field(default=7.5, ge=4, le=12)


def _check_cluster(address: str) -> str:
    if address and not re.fullmatch(r"(tcp|tls)://[^\s/@]+:\d{1,5}", address):
        raise ValueError("write the scheduler's address like tcp://host:8786 or tls://host:8786")
    return address


class Pipeline(_Section):
    workers: int = Field(default=0, ge=0)  # 0: one for each core
    batch_seconds: _Wait = Field(default=60, ge=0)
    document_seconds: _Wait = Field(default=600, gt=0)
    cluster: Annotated[str, AfterValidator(_check_cluster)] = ""  # a Dask scheduler


class Model(_Section):
    enabled: bool = False  # a key in the environment is not consent
    name: str = "claude-sonnet-5-6"
    base_url: str | None = None
    send: Literal["auto", "pdf", "text"] = "auto"
    concurrency: int = Field(default=4, ge=1)
    max_tokens: int = Field(default=32_000, ge=1)
    timeout_seconds: _Wait = Field(default=300, gt=0)
    input_usd_per_million: FiniteFloat = Field(default=2, ge=0)
    output_usd_per_million: FiniteFloat = Field(default=10, ge=0)
    cheap_name: str = "claude-haiku-5-5"  # for the executors
    cheap_input_usd_per_million: FiniteFloat = Field(default=0.1, ge=0)
    cheap_output_usd_per_million: FiniteFloat = Field(default=0.5, ge=0)


class Coach(_Section):
    mode: Mode = "agent"  # with the model off, it is `rules` whatever this says
    brief_at: time = time(7)
    wait_for_sleep_minutes: float = Field(default=45, ge=0, le=360)
    deadline_seconds: _Wait = Field(default=300, gt=0)  # for all of a brief's calls
    token_budget: int = Field(default=400_000, ge=1)  # likewise


class Nightly(_Section):
    enabled: bool = True  # the schedule; `vita sleep` runs in any case
    at: time = time(3)


class Delivery(_Section):
    detail: Detail = "notice"  # how much leaves the machine
    updates: bool = True  # whether a brief's updates are sent too


class Snapshots(_Section):
    enabled: bool = True


class Search(_Section):
    embeddings: bool = False  # `vita search --set-up-embeddings` fetches the model and sets this
    model_folder: str | None = None


class Labs(_Section):
    overdue_days: int = Field(default=365, ge=0)  # 0: never overdue
    intervals: dict[str, Annotated[int, Field(ge=0)]] = {}  # days, by marker or group


class Sources(_Section):
    priority: Annotated[list[str], BeforeValidator(_names)] = []  # before the usual order
    expected_days: dict[str, Annotated[_Wait, Field(ge=0)]] = {}  # by kind; 0: never too old


class Sync(_Section):
    every_minutes: int = Field(default=60, ge=15, le=1440)
    backfill_days: int = Field(default=365, ge=0)


def _check_local(kinds: list[str]) -> list[str]:
    if "workout" in kinds:
        raise ValueError("a workout is never approved in advance; take it out of this list")
    if unknown := [kind for kind in kinds if kind and kind not in LOCAL_KINDS]:
        raise ValueError(f"{unknown[0]!r} is no kind of change; choose {', '.join(LOCAL_KINDS)}")
    return [kind for kind in kinds if kind]


class Approval(_Section):
    kinds: Annotated[list[str], BeforeValidator(_names), AfterValidator(_check_local)] = []


class Food(_Section):
    energy_unit: Literal["kcal", "kJ"] = "kcal"  # for what is shown; the ledger is in kcal
    kcal: int | None = Field(default=None, gt=0, le=10_000)
    protein_g: int | None = Field(default=None, ge=20, le=400)
    body_mass_kg: float | None = Field(default=None, ge=30, le=300)  # for want of a weigh-in


class Settings(_Section):
    version: int = VERSION
    person: Person = Person()
    pipeline: Pipeline = Pipeline()
    model: Model = Model()
    labs: Labs = Labs()
    sources: Sources = Sources()
    sync: Sync = Sync()
    food: Food = Food()
    approval: Approval = Approval()
    coach: Coach = Coach()
    nightly: Nightly = Nightly()
    delivery: Delivery = Delivery()
    snapshots: Snapshots = Snapshots()
    search: Search = Search()
    _trips: Trips = PrivateAttr(default_factory=Trips)

    @property
    def coaches_by_model(self) -> bool:
        return self.model.enabled and self.coach.mode != "rules"

    def zone(self) -> ZoneInfo:
        """Of the home, whatever trip is on."""
        return ZoneInfo(self.person.timezone or machine_timezone())

    def zone_on(self, day: date) -> ZoneInfo:
        away = self._trips.timezone_on(day)
        return ZoneInfo(away) if away else self.zone()

    def today(self) -> date:
        return self.day_at(clock.now())

    def day_at(self, moment: datetime) -> date:
        """Across a trip's start and end too, it never goes back and skips no date."""
        if any(each.timezone for each in self._trips.entries):
            return zones.day_at(moment, self.zone_on)
        return moment.astimezone(self.zone()).date()

    def local(self, moment: datetime) -> datetime:
        """On the clock of the place where the person is then."""
        return moment.astimezone(self.zone_on(self.day_at(moment)))

    def due_at(self, day: date, at: time) -> datetime:
        """It always falls while `today()` is that day."""
        return zones.moment_of(day, at, self.zone_on)


def load_settings(home: Home) -> Settings:
    values = read_toml(home.settings_file, known=VERSION)
    overridden = {}
    for variable, value in os.environ.items():
        section, _, key = variable.removeprefix("VITA_").lower().partition("__")
        is_ours = variable.startswith("VITA_") and key and section in Settings.model_fields
        if is_ours and isinstance(values.setdefault(section, {}), dict):
            values[section][key] = value
            overridden[f"{section}.{key}"] = variable
    settings = validated(Settings, values, home.settings_file, overridden)
    settings._trips = load_trips(home)
    return settings

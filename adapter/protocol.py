"""What the platform and the adapter say to each other."""

import datetime as dt
import hashlib
import hmac
import json
from collections.abc import Iterable
from typing import Annotated, Any, Literal, TypeVar

from pydantic import AwareDatetime, BaseModel, ConfigDict, Field

VERSION = 2
HOST = "127.0.0.1"

ProblemKind = Literal[
    "invalid",  # the request is wrong, and nothing was sent to the vendor
    "unavailable",  # the provider cannot run in this installation
    "expired",  # the vendor refuses the key
    "signed_out",  # there is no credential, or the vendor refuses the sign-in
    "rate_limited",
    "not_found",
    "refused",  # the vendor will not answer this one request
    "vendor_error",  # it may work in a moment
    "unreachable",
    "forbidden",  # the gate turned a write away, and nothing was sent to the vendor
]


class Problem(BaseModel):
    """The body of every failure. Its message holds nothing that a vendor sent."""

    kind: ProblemKind
    message: str
    retry_after_s: float | None = None


class ProviderError(Exception):
    """A `Problem`, raised on either side."""

    def __init__(self, kind: ProblemKind, message: str, retry_after_s: float | None = None) -> None:
        super().__init__(message)
        self.kind = kind
        self.message = message
        self.retry_after_s = retry_after_s

    def problem(self) -> Problem:
        return Problem(kind=self.kind, message=self.message, retry_after_s=self.retry_after_s)


class Endpoint(BaseModel):
    """Where a running adapter listens."""

    version: int = VERSION
    port: int
    token: str = Field(repr=False)


class ProviderInfo(BaseModel):
    name: str
    is_connected: bool
    unavailable: str | None = None  # why it cannot run here, and the next step


class Argument(BaseModel):
    name: str
    type: Literal["date", "time", "integer", "id"]
    description: str
    default: str | int | None = None  # an argument without one is required
    minimum: int = 0
    maximum: int | None = None


class Call(BaseModel):
    name: str
    description: str
    arguments: list[Argument] = []
    most_days: int | None = None  # from `start` to `end`, both counted
    is_file: bool = False


class ReadRequest(BaseModel):
    arguments: dict[str, str | int] = {}
    now: AwareDatetime  # by the platform's clock
    timezone: str


class Answer(BaseModel):
    body: Any = None  # the vendor's JSON, less names and account ids
    file_base64: str | None = None


class SignIn(BaseModel):
    """A key; or an e-mail address and password, and after them a code if one is asked for."""

    key: str | None = Field(default=None, repr=False)
    email: str | None = Field(default=None, repr=False)
    password: str | None = Field(default=None, repr=False)
    code: str | None = Field(default=None, repr=False)
    address: str | None = Field(default=None, repr=False)  # of a server, or a watch's folder


class SignedIn(BaseModel):
    needs_code: bool = False


class SimulatedPerson(BaseModel):
    since: dt.date  # only later days have data
    resting_hr_bpm: float = Field(gt=0)
    hrv_ms: float = Field(gt=0)
    weight_kg: float = Field(gt=0)


class SimulatorRecord(BaseModel):
    """The simulator's own file. Without a person it invents no measurements."""

    version: Literal[1] = 1
    person: SimulatedPerson | None = None
    last_id: int = 0
    workouts: list[dict[str, Any]] = []  # in Garmin Connect's shapes, as is the calendar
    calendar: list[dict[str, Any]] = []


LARGEST = 2**32  # of any count or amount in a workout: more than a FIT file holds


class _Content(BaseModel):
    """What a person accepts. It never changes, and nothing can ride along unseen."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class LiftSet(_Content):
    kind: Literal["work", "warmup"] = "work"
    reps: int | None = Field(default=None, gt=0, le=LARGEST)  # or, for a hold, `seconds`
    seconds: int | None = Field(default=None, gt=0, le=LARGEST)
    weight_kg: float | None = Field(default=None, gt=0)  # None for bodyweight, or an open load


class Lift(_Content):
    type: Literal["lift"] = "lift"
    exercise: str  # the catalogue's name, or the person's where it has none
    exercise_id: str | None = None
    garmin: str | None = None  # "CATEGORY/EXERCISE_NAME", where the watch knows this very lift
    also_named: tuple[str, ...] = ()  # as the person's apps print it
    sets: tuple[LiftSet, ...] = Field(min_length=1)
    rest_s: int | None = Field(default=None, gt=0, le=LARGEST)
    is_load_open: bool = False  # it takes a load, which the person chooses


class Target(_Content):
    kind: Literal["heart_rate", "pace"]
    low: float = Field(gt=0)  # bpm, or metres a second
    high: float = Field(gt=0)


class Effort(_Content):
    type: Literal["effort"] = "effort"
    role: Literal["warmup", "work", "recovery", "cooldown"] = "work"
    seconds: int | None = Field(default=None, gt=0, le=LARGEST)  # or `metres`
    metres: float | None = Field(default=None, gt=0)
    target: Target | None = None


class Repeat(_Content):
    type: Literal["repeat"] = "repeat"
    times: int = Field(gt=1)
    steps: tuple[Effort, ...] = Field(min_length=1)


Step = Annotated[Lift | Effort | Repeat, Field(discriminator="type")]
_Other = TypeVar("_Other")


class Workout(_Content):
    name: str
    sport: Literal["strength", "running", "cycling"]
    weight_unit: Literal["kg", "lb"] = "kg"  # in which loads are shown
    steps: tuple[Step, ...] = Field(min_length=1)

    @property
    def lifts(self) -> list[Lift]:
        return [step for step in self.steps if isinstance(step, Lift)]

    @property
    def efforts(self) -> list[Effort]:
        """With repeats written out."""
        return [step for step in unrolled(self.steps) if isinstance(step, Effort)]


def unrolled(steps: Iterable[_Other | Repeat]) -> list[_Other | Effort]:
    flat: list[_Other | Effort] = []
    for step in steps:
        flat += step.steps * step.times if isinstance(step, Repeat) else [step]
    return flat


class Put(_Content):
    action: Literal["put"] = "put"
    date: dt.date
    workout: Workout


class Remove(_Content):
    """Takes away what an earlier decision put. A move or a replacement is this and a `Put`."""

    action: Literal["remove"] = "remove"
    date: dt.date
    decision: str
    place: int  # of that `Put` among its decision's changes


class DeviceWrite(_Content):
    """The content of a decision of the kind `workout`."""

    provider: str | None  # None: the plan is kept in the home, and nothing is sent
    changes: tuple[Annotated[Put | Remove, Field(discriminator="action")], ...] = Field(
        min_length=1
    )


def content_hash(content: dict[str, Any]) -> str:
    """Of content as JSON holds it: `model_dump(mode="json")`."""
    text = json.dumps(content, sort_keys=True, separators=(",", ":"), allow_nan=False)
    return hashlib.sha256(text.encode()).hexdigest()


class Permit(_Content):
    """The drain's token: good once, for a short while, and for this very content."""

    decision: str
    content_hash: str
    provider: str
    dates: tuple[dt.date, ...]
    nonce: str
    issued_at: float  # by the machine's clock, which `VITA_NOW` does not pin
    signature: str = Field(default="", repr=False)

    def signed(self, key: bytes) -> "Permit":
        terms = content_hash(self.model_dump(mode="json", exclude={"signature"}))
        signature = hmac.new(key, terms.encode(), "sha256").hexdigest()
        return self.model_copy(update={"signature": signature})


class WriteRequest(BaseModel):
    permit: Permit
    content: dict[str, Any]  # a `DeviceWrite`, exactly as the ledger holds it
    simulator_fault: str = ""
    today: dt.date = dt.date.min  # the person's


class Held(BaseModel):
    """A workout as the provider's own record has it."""

    id: str
    name: str
    mark: str | None = None  # VITA's, if it bears one
    dates: list[dt.date] = []  # on which it is scheduled
    has_entry: bool = True  # False where no calendar has it, and only its name gives the date
    workout: Workout | None = None  # None if no step of it can be read
    oddities: list[str] = []  # in words, whatever it holds that `workout` cannot say
    is_partial: bool = False  # storing takes several requests, and they did not all arrive

    def row(self) -> dict[str, Any]:
        """As `vita device --json` prints it."""
        steps = self.workout.model_dump(mode="json")["steps"] if self.workout else []
        date = min(self.dates).isoformat() if self.dates else None
        return {"id": self.id, "date": date, "name": self.name, "steps": steps}


class Outcome(BaseModel):
    """What the provider's own record showed. `failed` is provably unwritten."""

    state: Literal["verified", "unverified", "failed"]
    summary: str  # for the person: what is stored and scheduled, or why that is not known
    differences: list[str] = []
    notes: list[str] = []  # what the provider cannot keep, or what could not be checked
    held: list[Held] = []  # what was read back under this decision's marks
    problem: Problem | None = None  # the error that cut it short

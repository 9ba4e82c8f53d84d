"""The page and its forms. The welcome of an empty home has the same ones."""

from datetime import date, time
from functools import cache
from typing import Annotated, Any, Literal
from zoneinfo import available_timezones

from fastapi import APIRouter, Form, HTTPException
from fastapi.responses import Response

from vita_pipeline.coach.delivery.standing import load_standings
from vita_pipeline.home import VitaError
from vita_pipeline.home.editing import overriding, set_settings
from vita_pipeline.home.settings import Mode, check_timezone
from vita_pipeline.journal.fields import checked
from vita_pipeline.journal.profile import Profile, salvage_profile, update_profile
from vita_pipeline.llm.setup import describe_setup
from vita_pipeline.provider import switch
from vita_pipeline.provider.status import KEY_STEPS, TITLES, load_status
from vita_pipeline.web.site import Visit

Text = Annotated[str, Form()]
Keyed = Literal["garmin", "hevy"]  # the others ask questions, and are set up by `vita connect`

router = APIRouter(prefix="/settings")

_SHOWN = (
    *(("person", key) for key in ("timezone", "weight_unit", "distance_unit", "lab_units")),
    *(("coach", "brief_at"), ("coach", "mode"), ("model", "enabled")),
)


@router.get("")
def page(visit: Visit) -> Response:
    if visit.is_guest:
        raise HTTPException(403, "A guest has no settings.")
    return visit.page("settings/settings.html", **set_up(visit))


def set_up(visit: Visit) -> dict[str, Any]:
    home = visit.home
    profile, problems = salvage_profile(home)
    return {
        "profile": profile,
        "problems": problems,
        "zones": _zones(),
        "overridden": [name for each in _SHOWN if (name := overriding(*each))],
        "providers": {each.provider: each for each in load_status(home)},
        "titles": TITLES,
        "steps": KEY_STEPS,
        "writable": switch.SPORTS,
        "writing": switch.enabled_providers(home),
        "model": describe_setup(visit.settings),
        "channels": load_standings(home),
    }


@cache
def _zones() -> list[str]:
    names = (name for name in available_timezones() if "/" in name and not name.startswith("Etc"))
    return ["UTC", *sorted(names)]


@router.post("/profile")
def profile(
    visit: Visit,
    birth_date: Annotated[date | None, Form()] = None,
    sex: Text = "",
    height: Text = "",
    back: Text = "/settings",
) -> Response:
    values = {"birth_date": birth_date, "sex": sex or None, "height_cm": height.strip() or None}
    checked(Profile, **values)
    update_profile(visit.home, **values)
    visit.refresh()  # the birth date decides which reports are another person's
    return visit.go(f"{back}#profile", "Your profile is saved.")


@router.post("/units")
def units(
    visit: Visit,
    timezone: Text,
    weight_unit: Annotated[Literal["kg", "lb"], Form()],
    distance_unit: Annotated[Literal["km", "mi"], Form()],
    lab_units: Annotated[Literal["us", "si"], Form()],
    brief_at: Annotated[time, Form()],
    back: Text = "/settings",
) -> Response:
    try:
        zone = check_timezone(timezone.strip())
    except ValueError as error:
        raise VitaError(f"Nothing was saved: {error}.") from None
    person = {"weight_unit": weight_unit, "distance_unit": distance_unit, "lab_units": lab_units}
    coach = {"brief_at": f"{brief_at:%H:%M}"}
    set_settings(visit.home, {"person": {"timezone": zone, **person}, "coach": coach})
    visit.refresh()
    return visit.go(f"{back}#units", "Units and times are saved.")


@router.post("/model")
def model(
    visit: Visit, use: Annotated[Mode | Literal["off"], Form()], back: Text = "/settings"
) -> Response:
    if variable := overriding("model", "enabled") or overriding("coach", "mode"):
        raise VitaError(f"Nothing was changed, because {variable} decides this. Unset it first.")
    coach = {} if use == "off" else {"coach": {"mode": use}}
    set_settings(visit.home, {"model": {"enabled": use != "off"}, **coach})
    visit.refresh()
    return visit.go(f"{back}#model", f"The model is {'off' if use == 'off' else 'on'}.")


@router.post("/connect/{provider}")
def connect(
    visit: Visit,
    provider: Keyed,
    key: Text = "",
    expires: Annotated[date | None, Form()] = None,
    back: Text = "/settings",
) -> Response:
    from adapter.protocol import SignIn
    from vita_pipeline.provider import connecting
    from vita_pipeline.provider.process import open_adapter

    if not key.strip():
        raise VitaError(f"Paste the key. {KEY_STEPS[provider]}")
    if expires and expires < visit.today:
        raise VitaError("That day has passed. Give the day on which the key expires, or none.")
    with open_adapter(visit.home) as adapter:
        given = SignIn(key=key.strip())
        connecting.connect(visit.home, adapter, provider, given, expires_on=expires)
    visit.site.chores.start("sync")
    return visit.go(f"{back}#sources", f"{TITLES[provider]} is connected.")


@router.post("/disconnect/{provider}")
def disconnect(visit: Visit, provider: str, back: Text = "/settings") -> Response:
    from vita_pipeline.provider import connecting

    connecting.disconnect(visit.home, _connected(visit, provider), lambda said: None)
    said = "Disconnected. What was fetched stays, and a key works until you revoke it."
    return visit.go(f"{back}#sources", said)


@router.post("/writes/{provider}")
def writes(
    visit: Visit, provider: str, on: Annotated[bool, Form()], back: Text = "/settings"
) -> Response:
    (switch.enable_writes if on else switch.disable_writes)(visit.home, _connected(visit, provider))
    said = "What you accept from the next plan on is sent." if on else "No workout is sent there."
    return visit.go(f"{back}#sources", said)


def _connected(visit: Visit, provider: str) -> str:
    if provider not in TITLES or provider not in {e.provider for e in load_status(visit.home)}:
        raise HTTPException(404, "That provider is not connected.")
    return provider

"""The profile in words, the same in the view and on the command line."""

from datetime import date

from vita_pipeline.journal.injuries import Injury
from vita_pipeline.journal.profile import Profile
from vita_pipeline.units import CM_PER_INCH


def describe_profile(profile: Profile, today: date) -> list[str]:
    born = f"{profile.birth_date} (age {profile.age_on(today)})" if profile.birth_date else None
    equipment = None if profile.equipment is None else ", ".join(profile.equipment) or "none"
    shown = {"Born": born, "Sex": profile.sex, "Height": _height(profile), "Equipment": equipment}
    return [f"{name}: {value or 'not set'}" for name, value in shown.items()]


def describe_injury(injury: Injury) -> str:
    if injury.healed:
        when = f"{injury.since} to {injury.healed}" if injury.since else f"Healed {injury.healed}"
    else:
        when = f"Since {injury.since}" if injury.since else "Undated"
    return f"{when}: {injury.text}"


def _height(profile: Profile) -> str | None:
    if profile.height_cm is None:
        return None
    feet, inches = divmod(round(profile.height_cm / CM_PER_INCH * 2) / 2, 12)
    return f"{profile.height_cm:g} cm ({feet:g} ft {inches:g} in)"

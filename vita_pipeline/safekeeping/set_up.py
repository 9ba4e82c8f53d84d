"""What lives in `secrets/`, and so has to be set up again in a restored home."""

from vita_pipeline.home import Home
from vita_pipeline.provider.process import credentials_folder
from vita_pipeline.provider.switch import SPORTS, enabled_providers

_PROVIDERS = ("garmin", *SPORTS)
_FILES = {
    "channels": "delivery/*.channel.json",
    "web-password": "web.json",
    "pdf-passwords": "pdf-passwords.json",
}


def find_set_up(home: Home) -> list[str]:
    """Only the kinds, which give nothing away."""
    keys = [name for name in _PROVIDERS if (credentials_folder(home) / f"{name}.json").exists()]
    return [
        *(f"key:{name}" for name in keys),
        *(f"writes:{name}" for name in enabled_providers(home)),
        *(kind for kind, pattern in _FILES.items() if any(home.secrets.glob(pattern))),
    ]


def steps_after_restoring(set_up: list[str], *, has_secrets: bool) -> list[str]:
    """In VITA's own words, whatever an archive says."""
    lost = {
        **{f"key:{name}": f"Sign in again with `vita connect {name}`." for name in _PROVIDERS},
        "channels": "Add your channels again with `vita notify add`.",
        "web-password": "Set the web app's password again with `vita password`.",
        "pdf-passwords": "Give an encrypted PDF's password again, with `vita add FILE --password`.",
    }
    paused = {"channels": "Your channels are paused. `vita notify test NAME` turns one on."}
    writes = {
        f"writes:{name}": f"Writes to {name} are off. `vita device` shows what it holds now, and "
        f"`vita connect {name} --writes` turns them on."
        for name in SPORTS
    }
    steps = (paused if has_secrets else lost) | writes
    return [step for kind, step in steps.items() if kind in set_up]

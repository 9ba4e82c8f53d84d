"""Where requests go, and whether the person's key goes with them."""

import os
from dataclasses import dataclass, field
from ipaddress import ip_address
from urllib.parse import urlsplit

from vita_pipeline.home.settings import Model
from vita_pipeline.llm.errors import ModelError, Reach

_ANTHROPIC = "https://api.anthropic.com"


@dataclass(frozen=True, slots=True)
class Endpoint:
    url: str
    host: str
    is_anthropic: bool
    gets_credentials: bool
    key: str | None = field(repr=False)

    @property
    def is_loopback(self) -> bool:
        try:
            return ip_address(self.host).is_loopback
        except ValueError:
            return self.host == "localhost"


def find_endpoint(settings: Model) -> Endpoint:
    """`vita.toml` travels with a home, so only the environment can send the key elsewhere."""
    url = _url(settings)
    host, is_anthropic = _host(url), url.lower() == _ANTHROPIC
    gets_credentials = is_anthropic or url == _own_url()
    key = _key() if gets_credentials else None
    if is_anthropic and not key:
        raise ModelError(
            "no_key",
            "there is no key for the model. Set ANTHROPIC_API_KEY, or go on with the model off.",
            Reach.ALL,
        )
    return Endpoint(url, host, is_anthropic, gets_credentials, key)


def find_host(settings: Model) -> str:
    return _host(_url(settings))


def _url(settings: Model) -> str:
    return _base(settings.base_url) or _own_url() or _ANTHROPIC


def _own_url() -> str:
    return _base(os.environ.get("ANTHROPIC_BASE_URL"))


def _base(url: str | None) -> str:
    """Local servers advertise their address with the `/v1` that the SDK adds itself."""
    return (url or "").strip().rstrip("/").removesuffix("/v1")


def _host(url: str) -> str:
    try:
        parts = urlsplit(url)
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0:
            return parts.hostname
    except ValueError:
        pass
    raise ModelError(
        "bad_address",
        "the model's address is no URL. Write base_url under [model], or ANTHROPIC_BASE_URL, "
        "like http://127.0.0.1:8080.",
        Reach.ALL,
    )


def _key() -> str | None:
    names = ("ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN")
    for name in names:
        if key := os.environ.get(name, "").strip():
            if not (key.isascii() and key.isprintable()):
                cause = f"{name} has characters that no key has. Copy the key again."
                raise ModelError("no_key", cause, Reach.ALL)
            return key
    return None

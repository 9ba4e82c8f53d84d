"""Where the web app listens, and whether that is beyond this machine."""

import ipaddress
import socket
from dataclasses import dataclass
from pathlib import Path

from vita_pipeline.home import Home, VitaError
from vita_pipeline.web.safety.access import has_password


def is_loopback(name: str) -> bool:
    try:
        return ipaddress.ip_address(name).is_loopback
    except ValueError:
        return name == "localhost"


@dataclass(frozen=True, slots=True)
class Address:
    host: str
    port: int
    names: tuple[str, ...] = ()  # that it also answers to, as behind a proxy
    certificate: Path | None = None  # a PEM file with its key in it

    @property
    def is_open(self) -> bool:
        return not is_loopback(self.host) or bool(self.names)

    @property
    def url(self) -> str:
        host = socket.gethostname() if self.host in ("0.0.0.0", "::", "") else self.host
        scheme = "https" if self.certificate else "http"
        return f"{scheme}://{f'[{host}]' if ':' in host else host}:{self.port}"

    @property
    def options(self) -> list[str]:
        """As `vita serve` takes them."""
        given = [f"--host={self.host}", f"--port={self.port}", *(f"--name={n}" for n in self.names)]
        return (
            [*given, f"--certificate={self.certificate.resolve()}"] if self.certificate else given
        )

    def require_password(self, home: Home) -> None:
        if self.is_open and not has_password(home):
            raise VitaError(
                "Beyond this machine VITA needs a sign-in, so nothing is served. "
                "Set a password with `vita password`."
            )

    def listen(self) -> socket.socket:
        family = socket.AF_INET6 if ":" in self.host else socket.AF_INET
        try:
            listener = socket.create_server((self.host, self.port), family=family)
        except OSError as error:
            cause = (error.strerror or str(error)).partition(" (")[0]
            raise VitaError(
                f"Port {self.port} of {self.host} cannot be used: {cause}. "
                "Choose another with --port or --host."
            ) from None
        # Connections inherit this. Without it, each answer's last part can wait 40 ms.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        return listener

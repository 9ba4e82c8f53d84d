"""Serve a home until the process is told to stop."""

import socket
from collections.abc import Callable

import uvicorn

from vita_pipeline.home import Home, VitaError
from vita_pipeline.web.address import Address
from vita_pipeline.web.app import create_app
from vita_pipeline.web.safety.access import page_token
from vita_pipeline.web.site import Site

_SECONDS_TO_FINISH = 3


def serve(
    home: Home,
    address: Address,
    listener: socket.socket,
    *,
    is_guest: bool,
    is_tended: bool,
    on_ready: Callable[[], None],
) -> None:
    names = (address.host, *address.names)
    site = Site(
        home, is_guest, address.is_open, names, is_tended, is_warmed=True, token=page_token(home)
    )
    config = uvicorn.Config(
        create_app(site),
        log_level="error",
        access_log=False,  # an address can name a marker
        server_header=False,
        ws="none",
        ssl_certfile=address.certificate,
        timeout_graceful_shutdown=_SECONDS_TO_FINISH,
    )
    try:
        config.load()
    except OSError as error:
        raise VitaError(
            f"{address.certificate} cannot be used: {error.strerror}. Give a PEM file that holds "
            "both the certificate and its key."
        ) from None
    on_ready()
    uvicorn.Server(config).run([listener])

"""Serve on a free loopback port, with a token that is new at each start."""

import secrets
import socket
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import uvicorn
from filelock import FileLock

from adapter.app import make_app
from adapter.credentials import write_private
from adapter.protocol import HOST, Endpoint
from adapter.vendors import make_vendors
from adapter.writing.desk import Desk


class Server:
    def __init__(self, *, credentials: Path, simulator: Path, ledger: Path) -> None:
        providers, writers = make_vendors(credentials, simulator)
        desk = Desk(writers, folder=credentials.with_name("writes"), ledger=ledger)
        self._socket = socket.create_server((HOST, 0))
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.endpoint = Endpoint(port=self._socket.getsockname()[1], token=secrets.token_urlsafe())
        config = uvicorn.Config(
            make_app(providers, desk, self.endpoint.token),
            log_config=None,
            access_log=False,
            lifespan="off",
            ws="none",
            timeout_keep_alive=600,
            timeout_graceful_shutdown=2,
        )
        self._server = uvicorn.Server(config)

    def run(self) -> None:
        self._server.run([self._socket])

    def stop(self) -> None:
        self._server.should_exit = True

    @contextmanager
    def announced(self, file: Path) -> Iterator[None]:
        """The lock tells a live announcement from one that a kill left behind."""
        file.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(file.with_suffix(".lock"), timeout=10):
            write_private(file, self.endpoint.model_dump_json())
            try:
                yield
            finally:
                file.unlink(missing_ok=True)

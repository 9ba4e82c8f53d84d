"""Start and stop the web app, Dagster's code server, daemon and UI, the adapter and the bot.

The code server is our own, because one that Dagster manages quits when the laptop sleeps.
"""

import json
import os
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

from filelock import FileLock, Timeout

from vita_pipeline.coach.delivery.channels import load_bot
from vita_pipeline.home import Home, VitaError
from vita_pipeline.home.files import write_atomically
from vita_pipeline.home.hashes import sha256_of
from vita_pipeline.home.patience import Patience
from vita_pipeline.home.starter_file import REGISTRY
from vita_pipeline.provider.process import adapter_command
from vita_pipeline.runner.history import has_launched_runs, instance_folder
from vita_pipeline.runner.mending import check_history
from vita_pipeline.runner.service import BESIDE, STOP_SECONDS
from vita_pipeline.runner.upkeep import tidy_if_due, turn_over

HOST = "127.0.0.1"
Listener = tuple[str, int]  # a host and a port
_START_SECONDS = 600  # at login a machine can be very busy
# A service that dies this often in this many seconds will not get better by another start.
_MOST_RESTARTS, _RESTART_WINDOW = 3, 300
_TIED = [sys.executable, "-P", "-m", "vita_pipeline.runner.service"]


@dataclass
class _Service:
    name: str
    command: list[str]
    home: Home
    listens: Listener | None = None
    process: "subprocess.Popen[bytes] | None" = None
    deaths: list[float] = field(default_factory=list)

    def start(self) -> None:
        folder = instance_folder(self.home)
        environment = {**os.environ, "DAGSTER_HOME": str(folder), "VITA_HOME": str(self.home.root)}
        environment.setdefault("MALLOC_ARENA_MAX", "2")  # or glibc keeps a heap for each thread
        with self.log.open("ab") as log:
            self.process = subprocess.Popen(
                self.command,
                cwd=folder,
                env=environment,
                stdin=subprocess.PIPE,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )

    @property
    def log(self) -> Path:
        return instance_folder(self.home) / f"{self.name}.log"

    @property
    def is_running(self) -> bool:
        return self.process is not None and self.process.poll() is None

    def wait_until_listening(self) -> None:
        patience = Patience(_START_SECONDS)
        while self.listens and not _is_listening(self.listens):
            if not self.is_running or patience.has_run_out():
                raise self.failure("did not start")
            time.sleep(0.1)

    def send(self, number: signal.Signals) -> None:
        if self.process:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self.process.pid, number)

    def reap(self, deadline: float) -> None:
        """Wait for it to end, then end whatever is left of its group."""
        if self.process:
            with suppress(subprocess.TimeoutExpired):
                self.process.wait(max(deadline - time.monotonic(), 0))
            self.send(signal.SIGKILL)
            self.process.communicate()
            self.process = None

    def failure(self, what: str) -> VitaError:
        return VitaError(f"The {self.name} {what}. Its log is {self.log}.")


class BotKeeper:
    """Runs the listener while a bot is set up. One that keeps dying stops nothing else."""

    def __init__(self, home: Home) -> None:
        command = [*_TIED, "vita", "--home", str(home.root), "notify", "listen"]
        self.service = _Service("listener", command, home)
        self._start_at = 0.0

    def tend(self) -> None:
        service, now = self.service, time.monotonic()
        if service.process and not service.is_running:
            service.reap(now)
            service.deaths = [at for at in service.deaths if now - at < _RESTART_WINDOW] + [now]
            self._start_at = now + 4 ** (len(service.deaths) - 1)
        if not service.process and now >= self._start_at:
            with suppress(VitaError):  # `vita notify` and the brief tell of a damaged channel
                if load_bot(service.home):
                    service.start()

    def stop(self) -> None:
        self.service.send(signal.SIGTERM)
        self.service.reap(time.monotonic() + STOP_SECONDS)


@dataclass
class Stack:
    home: Home
    url: str
    services: list[_Service]
    registry: str | None  # its hash when the code server made the assets from it
    bot: BotKeeper

    def tend(self) -> None:
        self._restart_the_dead()
        self._follow_the_registry()
        for service in (*self.services, self.bot.service):
            turn_over(service.log)
        tidy_if_due(self.home)

    def _follow_the_registry(self) -> None:
        """Start the code server afresh, once no run would die with it."""
        registry = sha256_of(self.home.root / REGISTRY)
        if registry == self.registry or has_launched_runs(self.home):
            return
        self.registry, server = registry, self.services[0]
        server.send(signal.SIGTERM)
        server.reap(time.monotonic() + STOP_SECONDS)
        _clear_runs(self.home)
        server.start()
        server.wait_until_listening()

    def _restart_the_dead(self) -> None:
        self.bot.tend()
        for service in (service for service in self.services if not service.is_running):
            now = time.monotonic()
            service.deaths = [at for at in service.deaths if now - at < _RESTART_WINDOW] + [now]
            if len(service.deaths) > _MOST_RESTARTS:
                raise service.failure("keeps stopping")
            service.reap(now)
            if service is self.services[0]:
                _clear_runs(self.home)
            service.start()
            service.wait_until_listening()


@contextmanager
def alone(home: Home) -> Iterator[None]:
    home.cache.mkdir(exist_ok=True)
    with ExitStack() as cleanup:
        try:
            cleanup.enter_context(FileLock(home.cache / "up.lock", timeout=0))
        except Timeout:
            raise VitaError(f"`vita up` is already running for {home.root}.") from None
        yield


@contextmanager
def running(home: Home, *, port: int, web: Sequence[str], web_at: Listener) -> Iterator[Stack]:
    """`web` are the options of `vita serve`. Call it while `alone`."""
    with ExitStack() as cleanup:
        _bind(port)
        check_history(home)
        _prepare_instance(home)
        services, registry = _services(home, port), sha256_of(home.root / REGISTRY)
        serve = [*_TIED, "vita", "--home", str(home.root), "serve", "--tended", *web]
        services.insert(1, _Service("web-app", serve, home, web_at))
        cleanup.callback(_clear_runs, home)
        cleanup.callback(_stop, services)
        cleanup.callback((bot := BotKeeper(home)).stop)
        for together in (services[:2], services[2:]):
            for service in together:
                service.start()
            for service in together:
                service.wait_until_listening()
        yield Stack(home, f"http://{HOST}:{port}", services, registry, bot)


def _services(home: Home, port: int) -> list[_Service]:
    folder, code_port = instance_folder(home), _bind(0)
    location = {"host": HOST, "port": code_port, "location_name": "vita"}
    workspace = folder / "workspace.yaml"
    write_atomically(workspace, json.dumps({"load_from": [{"grpc_server": location}]}))
    quiet = ["--log-level", "warning"]
    # A working directory of our own keeps another project's `assets` package from shadowing ours.
    code = ["dagster", "api", "grpc", "-m", "vita_pipeline.definitions", "-d", str(folder), *quiet]
    daemon = ["dagster-daemon", "run", "-w", str(workspace), *quiet]
    web = ["dagster-webserver", "-w", str(workspace), "--dagster-log-level", "warning", *quiet]
    return [
        _Service(
            "code-server",
            [*_TIED, *code, "-h", HOST, "-p", str(code_port)],
            home,
            (HOST, code_port),
        ),
        _Service(
            "daemon",
            [*_TIED, *daemon, BESIDE, *web, "-h", HOST, "-p", str(port)],
            home,
            (HOST, port),
        ),
        _Service("adapter", adapter_command(home), home),
    ]


def _stop(services: list[_Service]) -> None:
    """The code server goes last, or the others would complain of losing it."""
    for together in (services[1:], services[:1]):
        deadline = time.monotonic() + STOP_SECONDS
        for service in together:
            service.send(signal.SIGTERM)
        for service in together:
            service.reap(deadline)


def _clear_runs(home: Home) -> None:
    if has_launched_runs(home):
        _prepare_instance(home)


def _prepare_instance(home: Home) -> None:
    """Make it if need be, and mark the runs that a kill left unfinished as failed."""
    command = [sys.executable, "-P", "-m", "vita_pipeline.runner.instance", str(home.root)]
    done = subprocess.run(command, capture_output=True, text=True, start_new_session=True)
    if done.returncode:
        raise VitaError(done.stdout.strip() or "Dagster did not start. Install VITA anew.")


def _bind(port: int) -> int:
    """Check that a port is free; port 0 finds one."""
    with socket.socket() as probe:
        probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        try:
            probe.bind((HOST, port))
        except OSError as error:
            raise VitaError(
                f"Port {port} cannot be used: {error.strerror}. Choose another with --dagster-port."
            ) from None
        return int(probe.getsockname()[1])


def _is_listening(at: Listener) -> bool:
    try:
        socket.create_connection(at, timeout=1).close()
    except OSError:
        return False
    return True

"""Every provider, and a writer for each that takes workouts.

`vita_pipeline/provider/switch.py` names the writers' sports.
"""

from pathlib import Path
from typing import NamedTuple

from adapter.credentials import Credentials
from adapter.providers.base import Provider
from adapter.providers.garmin import Garmin
from adapter.providers.garmin_connect import GarminConnect
from adapter.providers.hevy import Hevy
from adapter.providers.simulator import Simulator
from adapter.providers.watch import Watch
from adapter.providers.wger import Wger
from adapter.writing.fit.writer import FitWriter
from adapter.writing.garmin.connect import ConnectWriter
from adapter.writing.garmin.simulator import SimulatorWriter
from adapter.writing.hevy.writer import HevyWriter
from adapter.writing.wger.writer import WgerWriter
from adapter.writing.writer import Writer


class Vendors(NamedTuple):
    providers: list[Provider]
    writers: list[Writer]


def make_vendors(credentials: Path, simulator: Path) -> Vendors:
    """A writer sends through its provider, so reads and writes keep one pace between them."""
    garmin = Garmin(Credentials(credentials, Garmin.name))
    connect = GarminConnect(Credentials(credentials, GarminConnect.name))
    hevy = Hevy(Credentials(credentials, Hevy.name))
    wger = Wger(Credentials(credentials, Wger.name))
    watch = Watch(Credentials(credentials, Watch.name))
    return Vendors(
        [garmin, connect, hevy, wger, watch, Simulator(simulator)],
        [
            HevyWriter(hevy),
            WgerWriter(wger),
            FitWriter(watch),
            ConnectWriter(connect),
            SimulatorWriter(simulator),
        ],
    )

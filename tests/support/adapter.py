"""The adapter without a process of its own, and decisions in the state that it writes for."""

import threading
from contextlib import contextmanager

from adapter.protocol import DeviceWrite
from adapter.server import Server
from adapter.vendors import make_vendors
from adapter.writing.desk import Desk
from vita_pipeline.ledger.connection import open_ledger, transaction
from vita_pipeline.ledger.decisions import add_decision, append_entry
from vita_pipeline.ledger.model import WORKOUT, Proposal
from vita_pipeline.provider import process
from vita_pipeline.provider.switch import writes_folder


@contextmanager
def running_adapter(home):
    """In a thread, announced as `vita up` announces it, so that commands find it."""
    server = Server(
        credentials=process.credentials_folder(home),
        simulator=process.simulator_file(home),
        ledger=home.ledger_file,
    )
    threading.Thread(target=server.run, daemon=True).start()
    try:
        with server.announced(process.endpoint_file(home)), process.open_adapter(home) as client:
            client.endpoint = server.endpoint
            yield client
    finally:
        server.stop()


class DirectAdapter:
    """Takes the client's place in `provider.writing`: the same gate and writers, with no HTTP."""

    def __init__(self, home, writers=None):
        places = process.credentials_folder(home), process.simulator_file(home)
        self.desk = Desk(
            writers or make_vendors(*places).writers,
            folder=writes_folder(home),
            ledger=home.ledger_file,
        )
        self.write, self.read_back = self.desk.carry_out, self.desk.read_back
        self.workouts = self.desk.holdings


def decided(home, provider, *changes, states=("accepted", "sent")):
    """Gives the decision's id and content, as `carry_out` and `read_back` take them."""
    content = DeviceWrite(provider=provider, changes=changes).model_dump(mode="json")
    day = changes[0].date
    proposal = Proposal(WORKOUT, f"day:{day}", day, "Invented", content, [], [], "For a test")
    with open_ledger(home) as ledger, transaction(ledger):
        decision = add_decision(ledger, proposal, "planner")
        for state in states:
            append_entry(ledger, decision, state, "drain" if state == "sent" else "person")
    return decision.id, content

"""What today's brief was last brought up to date with."""

from vita_pipeline.home import Home, VitaError
from vita_pipeline.home.fingerprints import fingerprint, is_built, mark_built
from vita_pipeline.home.settings import load_settings
from vita_pipeline.ledger.connection import ledger_position
from vita_pipeline.provider.status import load_status
from vita_pipeline.review.waiting import what_waits
from vita_pipeline.store.generations import current_generation

_OF_ALL, _OF_THE_RECORD = "brief", "brief-record"


def brief_inputs(home: Home) -> str:
    """Changes whenever an update may be due. The record's part stands before a dot."""
    try:
        ledger: object = ledger_position(home)
    except VitaError as error:
        ledger = error
    files = [home.training_log, *sorted(home.training.rglob("*.toml"))]
    rest = fingerprint(
        ledger,
        what_waits(home),
        [(each.provider, each.state) for each in load_status(home)],
        [path.read_bytes() for path in files if path.is_file()],
    )
    return f"{_record(home)}.{rest}"


def mark_brief(home: Home, inputs: str) -> None:
    mark_built(home, _OF_THE_RECORD, inputs.partition(".")[0])
    mark_built(home, _OF_ALL, inputs)


def has_seen_everything(home: Home) -> bool:
    return is_built(home, _OF_ALL, brief_inputs(home))


def has_seen_the_record(home: Home) -> bool:
    """If not, a number in it may have been retracted."""
    return is_built(home, _OF_THE_RECORD, _record(home))


def _record(home: Home) -> str:
    generation = current_generation(home)
    return fingerprint(
        load_settings(home).today(), generation and (generation.documents, generation.exports)
    )

"""The local kinds of decision: how each is proposed, applied and read back."""

from collections.abc import Callable
from datetime import date, timedelta
from functools import partial
from typing import Any

from vita_pipeline.home import Home, VitaError
from vita_pipeline.home.files import write_atomically
from vita_pipeline.home.fingerprints import fingerprint
from vita_pipeline.home.toml_files import read_text
from vita_pipeline.journal.reading import name_of
from vita_pipeline.journal.writing import append_entry, journal_lock, set_keys
from vita_pipeline.ledger.model import Decision, Proposal
from vita_pipeline.training.planning.pauses import (
    Deload,
    Hold,
    file_of,
    load_holds,
    load_written_deloads,
)
from vita_pipeline.training.planning.programme import (
    VERSION,
    Programme,
    load_programme,
    parse_table,
    programme_file,
)

PROGRAMME, HOLD, DELOAD = "programme", "hold", "deload"
_OPEN_FOR = timedelta(days=6)


def local_proposal(
    kind: str, subject: str, today: date, title: str, content: dict[str, Any], **shown: Any
) -> Proposal:
    return Proposal(
        kind, subject, today + _OPEN_FOR, title, {"version": VERSION} | content, **shown
    )


def entry_content(entry: Hold | Deload) -> dict[str, Any]:
    written = entry.model_dump(mode="json", exclude={"id"}, exclude_defaults=True)
    return {HOLD if isinstance(entry, Hold) else DELOAD: written}


def programme_content(home: Home, text: str) -> dict[str, Any]:
    parse_table(text, "The new programme", Programme)
    return {"text": text, "replaces": fingerprint(read_text(programme_file(home)))}


def _apply_programme(home: Home, decision: Decision) -> None:
    content, path = decision.proposal.content, programme_file(home)
    with journal_lock(home):
        if (old := read_text(path)) == content["text"]:
            return
        if fingerprint(old) != content["replaces"]:
            raise VitaError(
                f"{name_of(home, path)} has changed since this was proposed, and is left as it "
                "is. Ask for the change again."
            )
        if old.strip():
            former = home.training / "former" / f"programme-before-{decision.id}.toml"
            write_atomically(former, path.read_bytes())
        write_atomically(path.resolve(), content["text"])


def _read_programme(home: Home, decision: Decision) -> list[str]:
    accepted = parse_table(decision.proposal.content["text"], decision.id, Programme)
    name = name_of(home, programme_file(home))
    return [] if load_programme(home) == accepted else [f"{name} holds another programme."]


def _entry_of(kind: str, home: Home, decision: Decision) -> tuple[Hold | Deload, Any]:
    """As accepted, and the file's entry for the same hold or days, if it has one."""
    if kind == HOLD:
        hold = Hold.model_validate(decision.proposal.content[HOLD])
        same = [e for e in load_holds(home) if (e.exercise, e.since) == (hold.exercise, hold.since)]
        return hold, same[-1] if same else None
    deload = Deload.model_validate(decision.proposal.content[DELOAD])
    # Of entries that overlap, the last one counts.
    near = [e for e in load_written_deloads(home) if e.overlaps(deload)]
    is_same = near and (near[-1].first, near[-1].last) == (deload.first, deload.last)
    return deload, near[-1] if is_same else None


def _apply_entry(kind: str, home: Home, decision: Decision) -> None:
    with journal_lock(home):
        entry, found = _entry_of(kind, home, decision)
        if found is None:
            append_entry(home, file_of(home, kind), kind, entry)
        elif found.written() != entry.written():
            keys = dict.fromkeys(found.written()) | entry.written()
            set_keys(home, file_of(home, kind), keys, kind, int(found.id) - 1)


def _read_entry(kind: str, home: Home, decision: Decision) -> list[str]:
    entry, found = _entry_of(kind, home, decision)
    name = name_of(home, file_of(home, kind))
    if found is None:
        return [f"{name} has no such {kind}."]
    wanted, held = entry.written(), found.written()
    return [
        f"{name} has {key} {held.get(key, 'unset')}, not {wanted.get(key, 'unset')}."
        for key in wanted | held
        if wanted.get(key) != held.get(key)
    ]


CHANGES: dict[
    str, tuple[Callable[[Home, Decision], None], Callable[[Home, Decision], list[str]]]
] = {
    PROGRAMME: (_apply_programme, _read_programme),
    HOLD: (partial(_apply_entry, HOLD), partial(_read_entry, HOLD)),
    DELOAD: (partial(_apply_entry, DELOAD), partial(_read_entry, DELOAD)),
}

"""What services send, and backups."""

import gzip
import io
import json
import tarfile
import tempfile
from datetime import date
from pathlib import Path

import pytest

from adapter.protocol import ProviderError, Put
from adapter.writing.fit.decoding import decode, from_fit
from adapter.writing.fit.encoding import workout_file
from adapter.writing.garmin.decoding import from_garmin
from adapter.writing.garmin.encoding import to_garmin
from adapter.writing.hevy.routines import from_hevy, to_hevy
from adapter.writing.lifts import reading
from adapter.writing.wger.routines import from_wger
from tests.llm.transcripts import GLUCOSE, transcript
from tests.parsers import inputs
from tests.parsers.harness import holds
from tests.parsers.test_any_export import with_checksum
from tests.support.workouts import BENCH, PUSH, RUN
from vita_pipeline.coach.delivery.telegram.buttons import read_button
from vita_pipeline.coach.delivery.telegram.updates import Pressed, read_update
from vita_pipeline.documents.second_reader.transcript import Transcript
from vita_pipeline.home import Home, VitaError
from vita_pipeline.llm.client import _validated
from vita_pipeline.llm.errors import ModelError
from vita_pipeline.llm.message import Message
from vita_pipeline.safekeeping.backing_up import stream_backup
from vita_pipeline.safekeeping.unpacking import unpack

MARK = "vita-0123456789"
PUTS = [Put(date=date(2026, 5, 19), workout=workout) for workout in (PUSH, RUN)]


def as_sent(value):
    return json.loads(json.dumps(value))


@pytest.mark.slow
def test_garmins_workouts():
    def read(stored):
        return from_garmin(stored) if isinstance(stored, dict) else None

    holds(
        read,
        [as_sent(to_garmin(put, MARK)) for put in PUTS],
        inputs.swapped,
        refusal=ProviderError,
        examples=100,
    )


def test_fit_workouts():
    def read(content):
        file = decode(content)
        return from_fit(file, MARK), file.entries, file.file_id.day

    holds(read, [workout_file(put, MARK) for put in PUTS], with_checksum, examples=80)


def test_hevys_routines():
    def read(routine):
        with reading("Hevy"):
            return from_hevy(routine)

    routine = as_sent(to_hevy(PUTS[0], MARK, [(BENCH, {"id": "A", "type": "weight_reps"})]))
    routine["exercises"][0]["title"] = "Bench Press (Barbell)"
    holds(read, [routine | {"id": "1"}], inputs.swapped, refusal=ProviderError, examples=80)


def wger_routine(sets=3):
    row = {"id": 1, "order": 1}
    entry = row | {
        "exercise": 7,
        "type": "normal",
        "repetition_unit": 1,
        "weight_unit": 1,
        "weight_rounding": "1.25",
    }
    for name, value in {
        "set_nr": sets,
        "repetitions": "5.00",
        "weight": "80.00",
        "rest": 90,
    }.items():
        entry[f"{name}_configs"] = [{"iteration": 1, "operation": "r", "value": value}]
    day = row | {"is_rest": False, "slots": [row | {"entries": [entry]}]}
    return {
        "id": 1,
        "name": "Push",
        "description": MARK,
        "start": "2026-05-19",
        "end": "2026-05-19",
        "days": [day],
    }


def test_wgers_routines():
    def read(routine):
        with reading("wger"):
            return from_wger(routine, lambda _: ["Bench Press"])

    holds(read, [wger_routine()], inputs.swapped, refusal=ProviderError, examples=80)


def test_telegrams_updates():
    def read(update):
        found = read_update(update) if isinstance(update, dict) else None
        return read_button(found.data) if isinstance(found, Pressed) else found and found.text

    sender = {"id": 7, "is_bot": False, "first_name": "Demo"}
    posted = {"message_id": 1, "date": 1779105600, "chat": {"id": 7, "type": "private"}}
    pressed = {"id": "1", "from": sender, "message": posted, "data": "a:bcdfg:0123456789abcdef"}
    samples = [{"message": posted | {"from": sender, "text": "Ill"}}, {"callback_query": pressed}]
    assert all(map(read_update, samples))
    holds(read, samples, inputs.swapped, examples=60)


def test_a_models_stream():
    def read(events):
        message = Message()
        try:
            for event in events:
                message.add(event)
        except (KeyError, TypeError, ValueError, AttributeError):  # "it is not the API"
            return None
        return (
            message.text,
            [(call.id, call.name) for call in message.calls],
            len(message.content),
            message.tokens,
        )

    def block(index, begun, delta):
        return [
            {"type": "content_block_start", "index": index, "content_block": begun},
            {"type": "content_block_delta", "index": index, "delta": delta},
        ]

    events = [
        {"type": "message_start", "message": {"usage": {"input_tokens": 9}}},
        *block(0, {"type": "text", "text": ""}, {"type": "text_delta", "text": "Look."}),
        *block(
            1,
            {"type": "tool_use", "id": "t", "name": "read"},
            {"type": "input_json_delta", "partial_json": '{"days": 7}'},
        ),
        {
            "type": "message_delta",
            "delta": {"stop_reason": "tool_use"},
            "usage": {"output_tokens": 5},
        },
    ]
    assert read(events)
    holds(read, [events], inputs.swapped, examples=80)


def test_a_models_json():
    def read(content):
        text = f"<think>So.</think>```json\n{content.decode(errors='replace')}\n```"
        return _validated(Transcript, text)

    holds(read, [inputs.as_lines(transcript(GLUCOSE))], inputs.json_lines, refusal=ModelError)


def spoiled_backup(chance, sample):
    if chance.random() < 0.2:
        return inputs.damaged(chance, sample)
    packed = io.BytesIO()
    with tarfile.open(fileobj=io.BytesIO(sample)) as old, tarfile.open(None, "w", packed) as new:
        members = old.getmembers()
        chosen = chance.choice([members[0], members[-1], chance.choice(members)])
        for info in members:
            content = old.extractfile(info).read() if info.isfile() else b""
            if info is chosen and not info.name.startswith("home/"):
                content = inputs.json_lines(chance, inputs.as_lines(json.loads(content)))
            elif info is chosen:
                info.name = inputs.text()(chance, info.name).replace("\ud800", "")
                info.pax_headers = {
                    chance.choice(("size", "mtime", "comment")): chance.choice(inputs.NUMBERS)
                }
            info.size = len(content)
            new.addfile(info, io.BytesIO(content))
    return gzip.compress(packed.getvalue(), 0)


def test_backups(tmp_path):
    home = Home(tmp_path / "small")
    (home.root / "memory/_meta").mkdir(parents=True)
    (home.root / "vita.toml").write_text("version = 1\n")

    def read(content):
        into = Path(tempfile.mkdtemp(dir=tmp_path))
        return unpack(io.BytesIO(content), Path("backup.tar.gz"), into, None)

    holds(read, [b"".join(stream_backup(home))], spoiled_backup, refusal=VitaError, examples=60)

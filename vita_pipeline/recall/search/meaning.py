"""Nearness in meaning, by a small sentence model that runs on this machine."""

import json
import os
import sqlite3
import time
from collections.abc import Sequence
from functools import lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from vita_pipeline.home import Home, VitaError
from vita_pipeline.home.editing import set_settings
from vita_pipeline.home.settings import Settings, load_settings
from vita_pipeline.recall.search.database import writing

MODEL = "Xenova/all-MiniLM-L6-v2"
_REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
_FILES = ("tokenizer.json", "onnx/model.onnx")
_LIBRARIES = ("onnxruntime", "tokenizers", "numpy")
_INSTALL = "Install VITA with its extra `embeddings`."
_MOST_TOKENS, _WIDTH, _BATCH = 192, 384, 64


class Model:
    def __init__(self, folder: Path) -> None:
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        import onnxruntime
        from tokenizers import Tokenizer

        onnxruntime.disable_telemetry_events()
        described = json.loads((folder / _FILES[0]).read_bytes()) | {"padding": None}
        described["truncation"]["max_length"] = _MOST_TOKENS
        tokenizer: Any = Tokenizer.from_str(json.dumps(described))
        # From version 1 on, only a compiled tokenizer encodes.
        self._tokenizer = tokenizer.compile() if hasattr(tokenizer, "compile") else tokenizer
        options = onnxruntime.SessionOptions()
        options.log_severity_level = 4
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        self._session = onnxruntime.InferenceSession(
            str(folder / _FILES[1]), options, providers=["CPUExecutionProvider"]
        )

    def embed(self, text: str) -> Any:
        """One at a time: padding would cost as much as a batch saves."""
        import numpy as np

        ids = np.array([self._tokenizer.encode(text).ids], dtype=np.int64)
        given = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
        mean = self._session.run(None, given)[0][0].mean(axis=0)
        return (mean / np.linalg.norm(mean)).astype(np.float32)


def model_folder(settings: Settings) -> Path:
    if settings.search.model_folder:
        return Path(settings.search.model_folder).expanduser()
    caches = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    return caches / "vita" / MODEL.partition("/")[2]


def has_libraries() -> bool:
    return all(map(find_spec, _LIBRARIES))


def model_for(settings: Settings) -> tuple[Model | None, list[str]]:
    """None if embeddings are off; also if they cannot be had, and then it says why."""
    if not settings.search.embeddings:
        return None, []
    folder, without = model_folder(settings), "Searched by words alone"
    if not has_libraries():
        return None, [f"{without}. {_INSTALL}"]
    try:
        return _load(folder), []
    except Exception:  # the libraries raise no narrower kind
        cause = "damaged" if all((folder / name).exists() for name in _FILES) else "missing"
        mend = "Run `vita search --set-up-embeddings`."
        return None, [f"{without}: the model in {folder} is {cause}. {mend}"]


@lru_cache(maxsize=1)
def _load(folder: Path) -> Model:
    return Model(folder)


def set_up(home: Home) -> Path:
    """Fetch the model unless it is there, and turn embeddings on. Nothing else here goes online."""
    if not all(map(find_spec, (*_LIBRARIES, "huggingface_hub"))):
        raise VitaError(f"Search by meaning needs more libraries. {_INSTALL}")
    folder = model_folder(load_settings(home))
    try:
        _load(folder)
    except Exception:
        _fetch(folder)
    set_settings(home, {"search": {"embeddings": True}})
    return folder


def _fetch(folder: Path) -> None:
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    from huggingface_hub import hf_hub_download

    try:
        for name in _FILES:
            is_damaged = (folder / name).exists()
            hf_hub_download(
                MODEL,
                name,
                revision=_REVISION,
                local_dir=folder,
                token=False,
                force_download=is_damaged,
            )
    except Exception as error:
        raise VitaError(
            f"{MODEL} could not be fetched from Hugging Face into {folder} "
            f"({type(error).__name__}). Try again when this machine is online; search works "
            "without it."
        ) from error
    _load(folder)


def embed_waiting(
    home: Home, index: sqlite3.Connection, model: Model, *, seconds: float = float("inf")
) -> int:
    """Notes first, and the newest of them. No lock is held while the model runs."""
    waiting = index.execute(
        """SELECT shape, shapes.text FROM shapes INDEXED BY shapes_to_embed
           CROSS JOIN items USING (shape) WHERE vector IS NULL
           GROUP BY shape ORDER BY max(source_type = 'note') DESC, max(day) DESC"""
    ).fetchall()
    deadline, done = time.monotonic() + seconds, list[tuple[bytes, int]]()
    for count, (shape, text) in enumerate(waiting, 1):
        done.append((model.embed(text).astype("float16").tobytes(), shape))
        is_late = time.monotonic() > deadline
        if is_late or len(done) == _BATCH or count == len(waiting):
            with writing(home, index):
                index.executemany("UPDATE shapes SET vector = ? WHERE shape = ?", done)
            done.clear()
        if is_late:
            return count
    return len(waiting)


def count_waiting(index: sqlite3.Connection) -> int:
    return int(index.execute("SELECT count(*) FROM shapes WHERE vector IS NULL").fetchone()[0])


def nearness(index: sqlite3.Connection, model: Model, text: str) -> dict[int, float]:
    """The cosine of each shape with the text, the nearest first."""
    import numpy as np

    sql = "SELECT shape, vector FROM shapes WHERE length(vector) = ? ORDER BY shape"
    rows: Sequence[tuple[int, bytes]] = index.execute(sql, [2 * _WIDTH]).fetchall()
    vectors = np.frombuffer(b"".join(row[1] for row in rows), np.float16).reshape(-1, _WIDTH)
    cosines = (vectors.astype(np.float32) @ model.embed(text)).round(3)
    return {rows[at][0]: float(cosines[at]) for at in np.argsort(-cosines, kind="stable")}

"""A process that reads documents: a request a line on its input, an extraction a line back."""

import gc
import json
import os
import signal
import sys
from pathlib import Path

from vita_pipeline.documents.extract import extract_file
from vita_pipeline.home import Home
from vita_pipeline.ingest.scanning import on_disk
from vita_pipeline.markers import load_catalogue


def main(root: str) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent decides when to stop
    gc.set_threshold(100_000)  # reading makes many small objects and few cycles
    # Whatever a library prints must not end up among the replies.
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    home = Home(Path(root))
    catalogue = load_catalogue(home.markers_file)
    replies.write(b"ready\n")
    replies.flush()
    for line in sys.stdin.buffer:
        path, date_order, password = json.loads(line)
        extraction = extract_file(
            str(on_disk(Path(path))),
            catalogue=catalogue,
            date_order=date_order,
            password=password,
            cache=home.cache / "ocr",
        )
        extraction.source_file = path
        replies.write(extraction.model_dump_json().encode() + b"\n")
        replies.flush()


if __name__ == "__main__":
    main(sys.argv[1])

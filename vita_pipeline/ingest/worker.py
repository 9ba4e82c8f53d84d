"""A process that reads documents: a request a line on its input, an extraction a line back.

Started without a home, it gets each file's bytes after the line, and touches no disk.
"""

import gc
import json
import os
import resource
import signal
import sys
import threading
import time
from pathlib import Path

from vita_pipeline.documents.extract import extract_file
from vita_pipeline.home import Home
from vita_pipeline.ingest.scanning import on_disk
from vita_pipeline.markers import load_catalogue
from vita_pipeline.markers.catalogue import with_personal


def main(root: str) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent decides when to stop
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # a dump would hold the report
    threading.Thread(target=_end_with, args=(os.getppid(),), daemon=True).start()
    gc.set_threshold(100_000)  # reading makes many small objects and few cycles
    # Whatever a library prints must not end up among the replies.
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    home = Home(Path(root)) if root else None
    markers_file = home.markers_file if home else None
    import pymupdf  # noqa: F401 (loaded ahead, like the index, while the parent is still busy)

    load_catalogue(markers_file).knows("Glucose")
    catalogue = None
    replies.write(b"ready\n")
    replies.flush()
    for line in sys.stdin.buffer:
        catalogue = catalogue or load_catalogue(markers_file)  # it may have been edited meanwhile
        request = json.loads(line)
        path, markers = request["path"], request["markers"]
        if request["now"]:
            os.environ["VITA_NOW"] = request["now"]
        extraction = extract_file(
            str(on_disk(Path(path))) if home else path,
            content=None if home else sys.stdin.buffer.read(request["content"]),
            catalogue=with_personal(markers.encode("latin-1"), "") if markers else catalogue,
            date_order=request["date_order"],
            password=request["password"],
            cache=home.cache / "ocr" if home else None,
        )
        extraction.source_file = path
        replies.write(extraction.model_dump_json().encode() + b"\n")
        replies.flush()


def _end_with(parent: int) -> None:
    """A parent that is killed cannot end a long reading."""
    while os.getppid() == parent:
        time.sleep(1)
    os._exit(1)


if __name__ == "__main__":
    main(sys.argv[1])

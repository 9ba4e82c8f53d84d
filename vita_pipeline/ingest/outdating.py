"""Have every source read again, as a new reader would."""

import shutil

from vita_pipeline.home import Home
from vita_pipeline.home.files import home_lock
from vita_pipeline.ingest.edited import record_edits
from vita_pipeline.ingest.extractions import load_extraction
from vita_pipeline.ingest.manifest import save_manifest
from vita_pipeline.ingest.survey import survey

_NO_READER = "outdated"


def outdate_extractions(home: Home) -> None:
    """Each listed one stands until it is replaced, so a kill leaves work that an update ends."""
    with home_lock(home):
        found = survey(home)
        record_edits(home, found)
        manifest = found.manifest
        intact = {(each.extracted, each.extracted_sha256) for each in manifest.entries.values()}
        for path in home.extracted.glob("*/*.json"):
            if (home.relative(path), found.hashes.of(path)) not in intact:
                extraction = load_extraction(path)
                if extraction and extraction.reader and extraction.as_written:
                    path.unlink()  # or it would be adopted unread; its edits are kept by now
        shutil.rmtree(home.cache / "ocr", ignore_errors=True)
        old = {"reader": _NO_READER}
        manifest.entries = {k: v.model_copy(update=old) for k, v in manifest.entries.items()}
        manifest.failures = {k: v.model_copy(update=old) for k, v in manifest.failures.items()}
        save_manifest(home, manifest)
        found.hashes.save()

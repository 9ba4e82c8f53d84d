"""From the source files to their extractions."""

from collections import Counter
from collections.abc import Iterator

import dagster as dg

from resources.progress import Progress
from vita_pipeline.home import Home
from vita_pipeline.home.fingerprints import code_version, fingerprint
from vita_pipeline.ingest.manifest import category_of
from vita_pipeline.ingest.survey import reader_version, survey
from vita_pipeline.ingest.sync import sync_extractions
from vita_pipeline.lineage.pending import EXTRACTIONS, SOURCES
from vita_pipeline.review.intake import file_uploads
from vita_pipeline.review.waiting import take_in


class ReadingConfig(dg.Config):
    wait_for_copies: bool = True


@dg.asset(name=SOURCES, group_name="documents", kinds={"file"}, code_version=code_version("ingest"))
def sources(home: dg.ResourceParam[Home]) -> Iterator[dg.MaterializeResult[None]]:
    """The original reports under `memory/sources/`, known by the hash of their content."""
    left = take_in(home)
    found = survey(home)
    yield dg.MaterializeResult(
        data_version=dg.DataVersion(fingerprint(found.sources)),
        metadata={
            "files": len(found.sources),
            "new_or_changed": len(found.tasks),
            "removed": len(found.removed),
            "uploads_not_taken_in": len(left),
            "by_category": dict(Counter(category_of(each.source) for each in found.sources)),
        },
    )


@dg.asset(
    name=EXTRACTIONS,
    deps=[sources],
    group_name="documents",
    kinds={"python", "json"},
    code_version=reader_version(),
    check_specs=[
        dg.AssetCheckSpec(
            "every_file_is_readable",
            asset=EXTRACTIONS,
            description="No source is empty, truncated, encrypted, mislabelled or too large.",
        )
    ],
)
def extractions(
    config: ReadingConfig, home: dg.ResourceParam[Home], progress: dg.ResourceParam[Progress]
) -> Iterator[dg.MaterializeResult[None]]:
    """One JSON file for each distinct report, and the manifest that lists them.

    Only new content is read. A long backfill stops after a minute, and the next run goes on.
    """
    synced = sync_extractions(
        home, wait_for_copies=config.wait_for_copies, on_progress=progress.files_done
    )
    read = synced.read
    if file_uploads(home):
        synced = sync_extractions(home, wait_for_copies=config.wait_for_copies)
        read += synced.read
    originals, failed = synced.manifest.originals(), len(synced.manifest.failures)
    yield dg.MaterializeResult(
        data_version=dg.DataVersion(fingerprint([entry.extracted_sha256 for entry in originals])),
        metadata={
            "dagster/row_count": len(originals),
            "read_in_this_run": read,
            "remaining": synced.remaining,
            "duplicates": len(synced.manifest.entries) - len(originals),
            "unreadable": failed,
            "results": sum(entry.results for entry in originals),
        },
        check_results=[
            dg.AssetCheckResult(
                passed=not failed,
                severity=dg.AssetCheckSeverity.WARN,
                metadata={"unreadable": failed},
                description="`vita update-trends` names each such file and the cause.",
            )
        ],
    )

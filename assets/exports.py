"""From wearable exports to their rows."""

from collections import Counter
from collections.abc import Iterator

import dagster as dg

from assets.documents import ReadingConfig
from resources.progress import Progress
from vita_pipeline.home import Home
from vita_pipeline.home.fingerprints import fingerprint
from vita_pipeline.imports.importing import import_exports
from vita_pipeline.imports.listing import distinct
from vita_pipeline.imports.survey import reader_version, survey_exports
from vita_pipeline.lineage.pending import EXPORTS, IMPORTS
from vita_pipeline.review.waiting import take_in


@dg.asset(name=EXPORTS, group_name="wearables", kinds={"file"}, code_version=reader_version())
def exports(home: dg.ResourceParam[Home]) -> Iterator[dg.MaterializeResult[None]]:
    """Exports and synced responses under `data/`, known by the hash of their content."""
    take_in(home)  # as `sources` does, for either may come first
    found = survey_exports(home)
    yield dg.MaterializeResult(
        metadata={
            "files": found.files,
            "new_or_changed": len(found.tasks),
            "removed": len(found.removed),
        }
    )


@dg.asset(
    name=IMPORTS,
    deps=[exports],
    group_name="wearables",
    kinds={"python", "parquet"},
    code_version=reader_version(),
    check_specs=[
        dg.AssetCheckSpec(
            "every_export_is_readable",
            asset=IMPORTS,
            description="No export is damaged, of an unknown kind, or waits for an answer.",
        )
    ],
)
def imports(
    config: ReadingConfig, home: dg.ResourceParam[Home], progress: dg.ResourceParam[Progress]
) -> Iterator[dg.MaterializeResult[None]]:
    """The rows of each distinct export. A file is parsed once."""
    done = import_exports(
        home, wait_for_copies=config.wait_for_copies, on_progress=progress.files_done
    )
    read, failed = distinct(done.imports), sum(bool(each.error) for each in done.imports.values())
    yield dg.MaterializeResult(
        data_version=dg.DataVersion(fingerprint([each.reader for each in read])),
        metadata={
            "dagster/row_count": len(read),
            "read_in_this_run": done.read,
            "remaining": done.remaining,
            "by_format": dict(Counter(str(each.format) for each in read)),
        },
        check_results=[
            dg.AssetCheckResult(
                passed=not failed,
                severity=dg.AssetCheckSeverity.WARN,
                metadata={"unreadable": failed},
                description="`vita imports` names each such file and the cause.",
            )
        ],
    )

"""From the views to a verified brief. Delivery is no asset, so materializing sends nothing."""

from datetime import timedelta

import dagster as dg

from assets.views import view_key
from vita_pipeline.home import Home
from vita_pipeline.home.fingerprints import code_version
from vita_pipeline.lineage.morning import DRAFT, EVIDENCE, VERIFIED
from vita_pipeline.lineage.pending import RECORD
from vita_pipeline.lineage.training import PROPOSALS
from vita_pipeline.views.registry import Registry

_GROUP, _VERSION = "brief", code_version("coach", "claims")
_A_DAY_AND_THE_WAIT = timedelta(hours=26)


def brief_assets(registry: Registry) -> list[dg.AssetsDefinition]:
    @dg.asset(
        name=EVIDENCE,
        deps=[RECORD, PROPOSALS, *map(view_key, registry.views)],
        kinds={"json"},
        group_name=_GROUP,
        code_version=_VERSION,
    )
    def evidence(home: dg.ResourceParam[Home]) -> dg.MaterializeResult[None]:
        """What today's brief, or else its next update, has to say."""
        from vita_pipeline.coach.briefs.stages import build_evidence

        found = build_evidence(home)
        return dg.MaterializeResult(metadata={"items": len(found.items) if found else 0})

    return [evidence, draft, verified]


@dg.asset(name=DRAFT, deps=[EVIDENCE], kinds={"json"}, group_name=_GROUP, code_version=_VERSION)
def draft(home: dg.ResourceParam[Home]) -> dg.MaterializeResult[None]:
    """The text of the first mode that succeeds, with the manifest of all that it read."""
    from vita_pipeline.coach.briefs.stages import build_draft

    made = build_draft(home)
    return dg.MaterializeResult(metadata={"mode": made.mode if made else "nothing to say"})


@dg.asset(
    name=VERIFIED,
    deps=[DRAFT],
    kinds={"markdown"},
    freshness_policy=dg.FreshnessPolicy.time_window(fail_window=_A_DAY_AND_THE_WAIT),
    group_name=_GROUP,
    code_version=_VERSION,
)
def verified(home: dg.ResourceParam[Home]) -> dg.MaterializeResult[None]:
    """The draft with each claim checked, and the contradicted ones corrected or withheld."""
    from vita_pipeline.coach.briefs.stages import build_verified

    edition = build_verified(home)
    counts = {"claims": len(edition.claims), "withheld": len(edition.withheld)} if edition else {}
    return dg.MaterializeResult(metadata=counts)


@dg.asset_check(asset=verified, blocking=True)
def claims_hold(home: dg.ResourceParam[Home]) -> dg.AssetCheckResult:
    """The finished text, checked afresh, has no sentence that the record contradicts."""
    from vita_pipeline.coach.briefs.stages import check_verified

    faults = check_verified(home)
    return dg.AssetCheckResult(passed=not faults, metadata={"contradicted": faults})

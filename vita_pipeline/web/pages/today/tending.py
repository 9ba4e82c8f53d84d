"""Under `vita serve` alone no sensor runs, so opening Today starts what has come due."""

import time
from collections.abc import Iterable

from vita_pipeline.lineage import morning
from vita_pipeline.views.freshness import View
from vita_pipeline.web.site import OWN_REQUEST, Visit

_PAUSE_SECONDS = 60  # so that what cannot be built is not tried over and over


def tend(visit: Visit, views: Iterable[View]) -> None:
    site, home = visit.site, visit.home
    if site.is_tended or site.is_guest or OWN_REQUEST in visit.request.scope:
        return
    if site.chores.doing or time.monotonic() < site.tends_at:
        return
    is_wanted = morning.has_brief(home) or morning.is_brief_due(home) or not home.briefs.exists()
    if is_wanted and not morning.is_brief_current(home):
        site.chores.start("brief")
    elif any(each.due for each in views):
        site.chores.start("update-trends")
    else:
        return
    site.tends_at = time.monotonic() + _PAUSE_SECONDS

"""What the web app has acknowledged and left for the next build: corrections and uploads."""

from vita_pipeline.home import Home
from vita_pipeline.review.deferred import deferred_version, record_deferred
from vita_pipeline.review.uploads import waiting_uploads


def what_waits(home: Home) -> list[str]:
    """Empty if nothing does, and different whenever something else does."""
    return [*filter(None, [deferred_version(home)]), *(each.name for each in waiting_uploads(home))]


def take_in(home: Home) -> list[str]:
    """Every build begins with this. Gives the reason for each upload that was not taken in."""
    record_deferred(home)
    if not waiting_uploads(home):
        return []
    from vita_pipeline.review.intake import take_uploads

    return take_uploads(home)

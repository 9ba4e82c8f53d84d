import pytest

from vita_pipeline.home import stamp
from vita_pipeline.safekeeping.migrations import MIGRATIONS


@pytest.fixture
def next_release(monkeypatch):
    """Makes this VITA one that knows a further format for each migration given."""

    def install(*migrations):
        for migration in migrations:
            monkeypatch.setattr(stamp, "VERSION", stamp.VERSION + 1)
            monkeypatch.setitem(MIGRATIONS, stamp.VERSION, migration)

    return install

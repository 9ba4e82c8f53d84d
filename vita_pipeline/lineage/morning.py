"""When a brief or an update is due, and what is built before it. Nothing here loads Dagster."""

from collections.abc import Callable, Collection
from datetime import datetime, time, timedelta

from vita_pipeline.coach.briefs.archive import edition_files
from vita_pipeline.home import Home, clock
from vita_pipeline.home.files import home_lock_within
from vita_pipeline.home.settings import load_settings
from vita_pipeline.lineage.pending import EXTRACTIONS, FEW_FILES, SOURCES, pending_work, view_asset
from vita_pipeline.lineage.training import is_training
from vita_pipeline.provider.status import NEVER_SYNCED, load_status
from vita_pipeline.reads.brief_stamp import has_seen_everything
from vita_pipeline.review.waiting import take_in
from vita_pipeline.store.generations import current_generation

EVIDENCE, DRAFT, VERIFIED = BRIEF_ASSETS = "brief_evidence", "brief_draft", "verified_brief"

Build = Callable[[Collection[str]], object]

# Our choices.
LOCK_SECONDS = 20.0
SYNC_SECONDS = 60.0  # for one that is running, as the hourly one may be
_SLEEP_IS_A_HABIT = timedelta(days=3)
_WAITS_UNTIL = time(23)  # at the latest, so that a late brief still has its day


def has_anything(home: Home) -> bool:
    """An empty home gets no brief, so that its first is written from its first files."""
    generation = current_generation(home)
    has_files = any(home.extracted.glob("*/*.json")) or any(home.data.rglob("*.*"))
    return bool(generation and has_files) or is_training(home) or home.training_log.exists()


def brief_time(home: Home) -> datetime:
    settings = load_settings(home)
    return settings.due_at(settings.today(), settings.coach.brief_at)


def end_of_waiting(home: Home) -> datetime:
    settings = load_settings(home)
    wait = timedelta(minutes=settings.coach.wait_for_sleep_minutes)
    return min(brief_time(home) + wait, settings.due_at(settings.today(), _WAITS_UNTIL))


def has_brief(home: Home) -> bool:
    return bool(edition_files(home, load_settings(home).today()))


def is_brief_due(home: Home, *, grace: timedelta = timedelta()) -> bool:
    return not has_brief(home) and clock.now() >= brief_time(home) + grace and has_anything(home)


def is_waiting_for_sleep(home: Home) -> bool:
    """Only while a night is to be expected, and a provider that works could still bring it."""
    from vita_pipeline.measures import daily

    today, ends = load_settings(home).today(), end_of_waiting(home)
    states = {each.state for each in load_status(home) if each.provider not in NEVER_SYNCED}
    if clock.now() >= ends or not states & {"connected", "failing"} or not current_generation(home):
        return False
    night = daily.latest(home, "sleep_s", today)
    return night is not None and timedelta() < today - night.date <= _SLEEP_IS_A_HABIT


def catch_up(home: Home, build: Build, *, with_documents: bool) -> None:
    """Build what a brief rests on, without waiting for a backfill."""
    pending = pending_work(home)  # it waits for no copy, as a sync has only just written
    if not pending.assets:
        return
    with home_lock_within(home, LOCK_SECONDS) as is_locked:
        if not is_locked:
            return
        if pending.waiting:  # now, as an upload may prove to be a backfill
            take_in(home)
            pending = pending_work(home)
        reads_documents = with_documents and len(pending.files.tasks) <= FEW_FILES
        left = () if reads_documents else (SOURCES, EXTRACTIONS)
        for _ in range(2):  # a file is known only once it is read, and may dirty more views
            assets = [*pending.data, *pending.training, *map(view_asset, pending.views)]
            build([name for name in assets if name not in left])
            pending = pending_work(home)
            if not (pending.training or pending.views) or pending.data:
                break


def is_brief_current(home: Home) -> bool:
    return has_brief(home) and has_seen_everything(home)

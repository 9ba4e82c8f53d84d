"""Process whatever is new in a home."""

from collections.abc import Callable, Collection
from contextlib import nullcontext

from vita_pipeline.home import Home
from vita_pipeline.imports.listing import load_imports
from vita_pipeline.ingest.filing import file_by_kind
from vita_pipeline.ingest.manifest import Manifest, load_manifest
from vita_pipeline.ingest.reader_process import started_early
from vita_pipeline.ingest.unfiled import forget_unfiled, left_unfiled
from vita_pipeline.journal.problems import find_problems
from vita_pipeline.lineage.pending import pending_work
from vita_pipeline.lineage.training import Trained
from vita_pipeline.review.waiting import take_in
from vita_pipeline.runner.exports import count_rows, report_exports
from vita_pipeline.runner.report import Report, report_changes
from vita_pipeline.store.generations import kept_open
from vita_pipeline.views.building import Built


@kept_open()
def update(
    home: Home,
    *,
    on_progress: Callable[[int, int], None] | None = None,
    unfiled: Collection[str] = (),
    forced: Collection[str] = (),
    only: Collection[str] | None = None,
) -> Report:
    """With nothing new, Dagster never loads.

    `on_progress` hears the files done and their total. `unfiled` are sources to move to the folder
    for their kind. `forced` are views to build in any case, and `only` leaves all others alone.
    """
    not_taken_in = take_in(home.required())  # ahead of the assets, so that its files are counted
    if left := left_unfiled(home):  # also those of an `add` that was cut short
        file_by_kind(home, unfiled := {*unfiled, *left})
    first = pending = pending_work(home, forced=forced)
    rows_before = count_rows(home) if first.exports.has_work else None
    done, rebuilt, views = 0, list[str](), dict[str, Built]()
    trained: list[Trained] = []

    def files_done(count: int) -> None:
        nonlocal done
        done = min(done + count, first.tasks)
        if on_progress:
            on_progress(done, first.tasks)

    def view_done(built: Built) -> None:
        if built.triggers:
            views[built.view] = built

    goes_on, view_runs = True, 0
    while True:
        # After the data, a view may prove dirty: a file is known only once it is read.
        failed = {name for name, built in views.items() if not built.is_written}
        wanted = set(pending.views if only is None else only) - failed
        assets = pending.selection(wanted, with_data=goes_on)
        view_runs += not goes_on
        if not assets or view_runs > 1:
            break
        files_done(0)
        is_first_reading = pending is first and first.files.tasks
        with started_early(str(home.root)) if is_first_reading else nullcontext():
            from resources.progress import Progress
            from vita_pipeline.runner.materialize import materialize

            unbuilt = set(forced) - views.keys()
            progress = Progress(files_done, view_done, trained.append)
            remaining = materialize(home, assets, progress, forced=unbuilt)
        rebuilt += [name for name in assets if name not in rebuilt]
        goes_on = (bool(unfiled) and file_by_kind(home, unfiled)) or remaining > 0
        pending = pending_work(home, forced=set(forced) - views.keys())

    forget_unfiled(home, left)
    after = load_manifest(home) or Manifest()
    report = report_changes(
        home, first.files.manifest, after, remaining=pending.tasks, rebuilt=rebuilt
    )
    report_exports(home, report, first.exports.imports, load_imports(home), rows_before)
    report.views = list(views.values())
    report.errors = [*not_taken_in, *filter(None, [pending.view_error])]
    report.errors += dict.fromkeys(error for each in trained for error in each.errors)
    report.training = list(dict.fromkeys(said for each in trained for said in each.messages))
    report.mistakes = find_problems(home)
    return report

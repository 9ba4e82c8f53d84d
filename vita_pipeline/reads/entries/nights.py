"""How the nightly cycle went."""

from vita_pipeline.reads.context import Context
from vita_pipeline.reads.files import plain_file
from vita_pipeline.reads.model import Arguments, Entry, Result
from vita_pipeline.views.nights import load_nights, nights_file

_LAST = 7


def _nights(context: Context, _: Arguments) -> Result:
    plain_file(context.home, nights_file(context.home))
    nights = load_nights(context.home)[: -_LAST - 1 : -1]
    said = []
    for night in nights:
        failed = ", ".join(each.step for each in night.failed)
        ended = f"failed at: {failed}" if failed else "had no failure"
        ended += f", and did not reach: {', '.join(night.unfinished)}" * bool(night.unfinished)
        said.append(f"The nightly cycle of {context.settings.day_at(night.started_at)} {ended}.")
    rows = [each.model_dump() for night in nights[:1] for each in night.steps]
    return Result(said or ["No nightly cycle has run."], rows)


ENTRIES = (
    Entry(
        "nights",
        "How VITA's last nightly cycles went, with each step of the newest.",
        _nights,
        keywords="upkeep maintenance snapshot git job failed",
    ),
)

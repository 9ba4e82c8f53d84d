"""The programme, its holds and the deload clock."""

from vita_pipeline.reads.context import Context
from vita_pipeline.reads.model import Arguments, Entry, Result
from vita_pipeline.training.planning.core.cycle import block_on
from vita_pipeline.training.planning.core.schedule import Coach
from vita_pipeline.training.planning.describing import describe_programme
from vita_pipeline.training.planning.loading import load_situation
from vita_pipeline.training.planning.week import NO_PROGRAMME

_FOLDERS = ("training", "goals", "profile", "memory/training-log.md")


def _holds(context: Context, _: Arguments) -> Result:
    today = context.today
    if (loaded := load_situation(context.home, today)) is None:
        return Result(["There is no programme, so no hold and no deload."])
    situation, coach = loaded.situation, Coach(loaded.situation)
    said, reasons = [], []
    for held in coach.holds():
        name = situation.names.shown(held.hold.exercise)
        at = f" at {situation.weight(held.load)}" if held.load is not None else ""
        said.append(f"{name} is on hold{at} from {held.hold.since}, {held.condition()}.")
        reasons += [f"Why {name} is held: {held.hold.reason}"] * bool(held.hold.reason)
    said = said or ["No lift is on hold."]
    if block := block_on(situation.programme, today):
        said.append(f"This is week {block[1]} of {block[0].weeks} of the block “{block[0].name}”.")
    if (deload := coach.clock.next_deload()) == today:
        said.append(f"{coach.clock.deload_on(today)}.")
    else:
        said.append(f"The next deload begins on {deload}." if deload else "No deload is planned.")
    return Result(said, quoted="\n".join(reasons))


def _programme(context: Context, _: Arguments) -> Result:
    if (loaded := load_situation(context.home, context.today)) is None:
        return Result([NO_PROGRAMME])
    origin = (
        "inferred from the history" if loaded.is_inferred else "that of training/programme.toml"
    )
    lines = describe_programme(loaded.situation.programme)
    return Result([f"The programme is {origin}."], quoted="\n".join(lines))


ENTRIES = (
    Entry(
        "holds",
        "Lifts on hold with their clean sessions so far, the block's week and the deload clock.",
        _holds,
        keywords="held paused progression stalled stuck plateau light next week",
        folders=_FOLDERS,
    ),
    Entry(
        "programme",
        "The training programme: its days, lifts, sets, reps, progression and blocks.",
        _programme,
        keywords="program routine split template",
        folders=_FOLDERS,
    ),
)

"""Plan without a command. It only proposes, and whatever stops it is reported and not raised."""

from dataclasses import dataclass

from vita_pipeline.home import Home, VitaError
from vita_pipeline.home.errors import explain
from vita_pipeline.home.settings import load_settings
from vita_pipeline.training.gate.sweep import refuse_if_unproven
from vita_pipeline.training.planning.week import NO_PROGRAMME, is_plan_due, plan_week
from vita_pipeline.training.sessions.obstacle import load_obstacle, save_obstacle


@dataclass(frozen=True, slots=True)
class Drafted:
    proposed: int = 0
    obstacle: str | None = None
    is_news: bool = False  # the person should be told of the obstacle
    is_own_fault: bool = False  # and nothing that the person can clear


def draft(home: Home) -> Drafted:
    before, proposed, obstacle = load_obstacle(home), 0, None
    is_own_fault = False
    try:
        refuse_if_unproven(home)
        if is_plan_due(home, today := load_settings(home).today()) or before:
            week = plan_week(home, today)
            proposed = sum(each.state == "proposed" for each in week.added)
            obstacle = None if week.has_programme else NO_PROGRAMME
    except Exception as error:
        obstacle, is_own_fault = explain(error), not isinstance(error, VitaError)
    save_obstacle(home, obstacle)
    is_known = obstacle == before == NO_PROGRAMME  # not everyone wants one
    return Drafted(proposed, obstacle, bool(obstacle) and not is_known, is_own_fault)

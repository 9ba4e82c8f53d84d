"""What the dialogue says in set words."""

from collections.abc import Sequence
from datetime import date

from vita_pipeline.ledger.model import WORKOUT, Decision
from vita_pipeline.measures.wording import with_weekday
from vita_pipeline.training.model import REST
from vita_pipeline.training.planning.changes import HOLD
from vita_pipeline.trends.markdown import listed

ALARM = (
    "Stop training, and contact a clinician today about this. If it is severe, sudden or still "
    "going on, call your emergency number now. VITA cannot judge it, and contacts no one for you."
)
CRISIS = (
    "That matters more than any figure here. Please talk to someone now: a crisis line, your "
    "emergency number, or a person you trust."
)
CANNOT_DECIDE = (
    "Words never accept or reject anything. `vita board` shows what waits, and `vita accept ID` "
    "or `vita reject ID` decides it, as do the buttons under a proposal."
)
KEPT = "Your words are kept, and nothing was changed."
EXAMPLES = """These work without a model:
  travel day, swap Thursday
  in Tokyo Mon to Fri, dumbbells only
  ill  ·  legs are sore  ·  my knee hurts  ·  tired
  only 30 minutes today
  skip tomorrow  ·  move Friday to Sunday
  no bench this week  ·  hold squat at 100 kg  ·  deload next week
  feeling better  ·  back home  ·  back to normal"""


class Unsure(Exception):
    """The reply can be read in several ways, or names nothing in the plan. It says which."""


def spoken(days: Sequence[date]) -> str:
    if len(days) > 2 and (days[-1] - days[0]).days == len(days) - 1:
        return f"{with_weekday(days[0])} to {with_weekday(days[-1])}"
    return listed([with_weekday(each) for each in days])


def describe_proposal(decisions: Sequence[Decision]) -> str:
    lines = []
    for each in decisions:
        lines += [f"Proposed as {each.id}: {each.proposal.title}", "Before:"]
        lines += [f"  {line}" for line in each.proposal.before if not line.startswith(" ")]
        lines += ["After:", *(f"  {line}" for line in each.proposal.after)]
        lines += [*each.proposal.evidence * (each.proposal.kind == HOLD), ""]
    ids = " ".join(each.id for each in decisions)
    after = f"After `vita reject {ids}`, `vita plan` offers the days afresh."
    if not any(each.proposal.kind in (WORKOUT, REST) for each in decisions):
        after = "The next plan then revises the sessions."
    return "\n".join(lines) + f"\nNothing changes until you accept: `vita accept {ids}`. {after}"

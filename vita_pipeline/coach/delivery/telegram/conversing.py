"""Answer the owner's words. Whatever they say, words accept nothing."""

from collections.abc import Sequence
from datetime import timedelta

from vita_pipeline.coach.delivery.channels import TELEGRAM, Channel
from vita_pipeline.coach.delivery.parts import Part, split_text
from vita_pipeline.coach.delivery.telegram.api import MOST_BYTES
from vita_pipeline.coach.delivery.telegram.offers import offer, waiting
from vita_pipeline.coach.delivery.telegram.updates import Said
from vita_pipeline.coach.dialogue.reading.message import Reading, read_reply
from vita_pipeline.coach.dialogue.replying import Replied, reply
from vita_pipeline.coach.dialogue.wording import CANNOT_DECIDE, KEPT
from vita_pipeline.home import Home
from vita_pipeline.home.settings import Settings
from vita_pipeline.journal.replies import load_replies, store_reply
from vita_pipeline.ledger.model import Decision
from vita_pipeline.measures.wording import counted

_HELP = (
    'Tell me what has changed, as in "travel day, swap Thursday", "sore legs" or "only 30 minutes '
    'today", and I propose how the week should go. Only an Accept button accepts; words never do. '
    "/board shows what waits for you."
)
_WITHHELD = "My whole answer is sent only with `[delivery] detail` at `full`."
_RESUMED = (
    "Your message is stored, but VITA was stopped before it had answered. "
    "Send it again if the change that you asked for is missing."
)


def as_parts(text: str) -> list[Part]:
    return [Part("answer", piece) for piece in split_text(text, MOST_BYTES)]


def count_replies(home: Home, said: Said) -> int:
    """How often these words are stored from Telegram, around the time that they were sent."""
    day, margin = said.date.date(), timedelta(days=3)
    stored = load_replies(home, day - margin, day + margin)
    return sum(each.via == TELEGRAM and each.text == said.text for each in stored)


def answer(
    home: Home, bot: Channel, said: Said, settings: Settings, *, is_stored: bool
) -> list[Part]:
    text = said.text or ""
    if not text.strip():
        return as_parts("I can read only text.")
    if text.startswith("/") and text.split()[0].partition("@")[0].lower() == "/board":
        return _offering(home, bot, [], waiting(home), settings) or as_parts("Nothing waits.")
    if text.startswith("/"):
        return as_parts(_HELP)
    reading = read_reply(text, settings.today())
    if is_stored:
        lines, decisions = [_RESUMED], waiting(home)
    else:
        replied = reply(home, text, via=TELEGRAM)
        decisions = waiting(home, [each.id for each in replied.decisions])
        lines = [_sendable(replied, reading, settings), *_lateness(said, settings)]
    # No setting holds this warning back. Its words are always the same.
    warning = [reading.alarm, ""] if reading.alarm else []
    return _offering(home, bot, [*warning, *lines], decisions, settings)


def keep_unanswered(home: Home, said: Said) -> None:
    if said.text and not said.text.startswith("/"):
        store_reply(home, said.text, TELEGRAM)


def _sendable(replied: Replied, reading: Reading, settings: Settings) -> str:
    """An answer to a question, or a model's, may cite anything in the record."""
    detail = settings.delivery.detail
    if detail == "full" or (detail == "training" and replied.is_of_the_plan):
        return replied.said  # the offer shows the decisions, with buttons in place of commands
    if replied.decisions:
        return "Noted."
    if reading.decides and not reading.is_question:
        return CANNOT_DECIDE
    if replied.is_refused:
        return "Your words are kept, but that could not be done. `vita reply` says why."
    if replied.alarm:
        return KEPT
    if reading.is_question or replied.is_understood:
        return f"Your words are kept, and nothing new waits for you. {_WITHHELD}"
    return f"Your words are kept, but I could make no change from them. {_HELP}"


def _offering(
    home: Home, bot: Channel, lines: list[str], decisions: Sequence[Decision], settings: Settings
) -> list[Part]:
    detail = settings.delivery.detail
    if decisions and detail == "notice":
        lines = [
            *lines,
            f"`vita board` has {counted(len(decisions), 'decision')} for you. To decide here, set "
            "`[delivery] detail` to `training`.",
        ]
    return [*as_parts("\n".join(lines)), *offer(home, bot, decisions, detail)]


def _lateness(said: Said, settings: Settings) -> list[str]:
    today, written = settings.today(), settings.day_at(said.date)
    if written >= today:
        return []
    return [f"You wrote this on {written:%A}, and I read it as said today, {today:%A}."]

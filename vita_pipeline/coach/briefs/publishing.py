"""Make a verified edition the record of what was said, and send it. No asset calls this."""

from dataclasses import dataclass, field

from vita_pipeline.coach.briefs import archive
from vita_pipeline.coach.briefs.model import Edition
from vita_pipeline.coach.briefs.stages import brief_lock, load_verified
from vita_pipeline.coach.delivery.message import Message
from vita_pipeline.coach.delivery.sending import deliver, is_owed
from vita_pipeline.coach.memory.appending import remember
from vita_pipeline.home import Home, VitaError
from vita_pipeline.home.settings import load_settings


@dataclass(frozen=True, slots=True)
class Published:
    editions: list[Edition]  # of today
    problems: list[str] = field(default_factory=list)


def publish(home: Home) -> Published:
    """Storing the edition commits it. Each later step is done once, so a crash is made up for."""
    today, problems = load_settings(home).today(), list[str]()
    with brief_lock(home):
        if verified := load_verified(home):
            archive.store(home, verified)
        if not (editions := archive.load_day(home, today)):
            return Published([])
        try:
            archive.write_page(home, editions)
            problems += remember(home, today, editions[0].advice, editions[0].flags)
        except (VitaError, OSError) as error:  # it is sent all the same
            problems.append(str(error))
    for edition in (each for each in editions if is_owed(home, each.key)):
        title = f"VITA: {'an update' if edition.number else 'your brief'} for {edition.date}"
        outcomes = deliver(home, Message(edition.key, title, edition.texts, edition.decisions))
        problems += filter(None, (each.problem for each in outcomes))
    return Published(editions, list(dict.fromkeys(problems)))

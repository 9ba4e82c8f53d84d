"""Make a verified edition the record of what was said, and send it. No asset calls this."""

from dataclasses import dataclass, field

from vita_pipeline.coach.briefs import archive
from vita_pipeline.coach.briefs.model import Edition
from vita_pipeline.coach.briefs.owing import owed_files
from vita_pipeline.coach.briefs.stages import brief_lock, load_verified
from vita_pipeline.coach.delivery.message import Message
from vita_pipeline.coach.delivery.sending import deliver
from vita_pipeline.coach.memory.appending import remember
from vita_pipeline.home import Home, VitaError
from vita_pipeline.home.settings import load_settings


@dataclass(frozen=True, slots=True)
class Published:
    editions: list[Edition]  # of today
    problems: list[str] = field(default_factory=list)


def publish(home: Home) -> Published:
    """Storing the edition commits it. Each later step is done once, so a crash is made up for."""
    today = load_settings(home).today()
    with brief_lock(home):
        if verified := load_verified(home):
            archive.store(home, verified)
        editions, problems = archive.load_day(home, today)
        try:
            if editions:
                archive.write_page(home, editions)
                problems += remember(home, today, editions[0].advice, editions[0].flags)
        except (VitaError, OSError) as error:  # it is sent all the same
            problems.append(str(error))
    return Published(editions, list(dict.fromkeys([*problems, *send_owed(home)])))


def send_owed(home: Home) -> list[str]:
    """Gives what went wrong."""
    problems = list[str]()
    for path in owed_files(home):
        try:
            edition = archive.load_edition(path)
        except VitaError as error:
            problems.append(str(error))
            continue
        title = f"VITA: {'an update' if edition.number else 'your brief'} for {edition.date}"
        outcomes = deliver(home, Message(edition.key, title, edition.texts, edition.decisions))
        problems += filter(None, (each.problem for each in outcomes))
    return problems

"""What a channel gets of a message, and one try at handing a part of it over."""

from collections.abc import Collection

from vita_pipeline.coach.delivery.channels import Channel
from vita_pipeline.coach.delivery.message import Message
from vita_pipeline.coach.delivery.outlets import files, push
from vita_pipeline.coach.delivery.parts import Part, one_line, plain, split_text
from vita_pipeline.coach.delivery.telegram import api
from vita_pipeline.home import Home
from vita_pipeline.home.settings import Detail

_TITLE_CHARS = 48


def parts_of(
    home: Home, channel: Channel, message: Message, detail: Detail, tried: Collection[str] = ()
) -> list[Part]:
    """`tried` names the parts of that day, so that an update offers no decision again."""
    text = plain(message.texts.get("full" if channel.is_local else detail, ""))
    if not text.strip():
        return []
    title = one_line(message.title)[:_TITLE_CHARS]
    pieces, parts = split_text(text, channel.most_bytes, channel.most_lines), []
    for number, piece in enumerate(pieces, 1):
        heading = title + f" ({number}/{len(pieces)})" * (len(pieces) > 1)
        has_it = channel.kind == "apprise" or piece.partition("\n")[0].lstrip("# ") == title
        body = piece if has_it or not heading else f"{heading}\n\n{piece}"
        parts.append(Part(f"text-{number}", body, heading))
    if channel.kind == "telegram" and message.decisions:
        from vita_pipeline.coach.delivery.telegram.offers import OFFER, offer, waiting

        lists = (name.removeprefix(OFFER) for name in tried if name.startswith(OFFER))
        offered = {name for ids in lists for name in ids.split(",")}
        parts += offer(home, channel, waiting(home, set(message.decisions) - offered), detail)
    return parts


def hand_over(channel: Channel, key: str, part: Part) -> None:
    """Raises `NotSent`."""
    if channel.is_local:
        files.write(channel, key, part)
    elif channel.kind == "apprise":
        push.push(channel, part)
    else:
        api.send_text(channel, part.text, part.keyboard)

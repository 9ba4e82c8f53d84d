"""Of all that could be said, what is said today, and what leads."""

from collections.abc import Mapping, Sequence
from datetime import date, timedelta

from vita_pipeline.coach.briefs.model import Item, Told
from vita_pipeline.trends.markdown import listed

# Our choices, for a brief that reads in a minute.
_MARKERS = 3  # with a line each
_LEADS_ALWAYS = 50  # lighter news leads only for want of any other
_FORGOTTEN = timedelta(days=60)


def choose(
    items: Sequence[Item], told: Mapping[str, Told], today: date, *, is_update: bool
) -> list[Item]:
    def is_new(item: Item) -> bool:
        return item.key not in told or told[item.key].state != item.state

    def is_due(item: Item) -> bool:
        return item.every_days is not None and (today - told[item.key].on).days >= item.every_days

    if is_update:
        return [each for each in items if each.is_worth_an_update and is_new(each)]
    said = [each for each in items if is_new(each) or is_due(each)]
    news = sorted(
        (e for e in said if e.weight and e.lines and is_new(e)), key=lambda each: -each.weight
    )
    leading = [each for each in news if each.weight >= _LEADS_ALWAYS] or news[:1]
    return [
        *(each.model_copy(update={"section": "changed"}) for each in leading),
        *(each for each in said if each not in leading),
    ]


def fold(said: Sequence[Item]) -> list[Item]:
    """Beyond the first few markers, the rest are only named."""
    markers = [each for each in said if each.name]
    if len(markers) <= _MARKERS + 1:
        return list(said)
    rest = markers[_MARKERS:]
    names = listed([each.name for each in rest], most=8)
    line = f"Also out of range or changed: {names} (`vita view health-snapshot`)."
    folded = rest[0].model_copy(update={"lines": [line], "rests_on": []})
    return [folded if each is rest[0] else each for each in said if each not in rest[1:]]


def now_told(
    told: Mapping[str, Told], items: Sequence[Item], said: Sequence[Item], today: date
) -> dict[str, Told]:
    current = {each.key for each in items}
    kept = {k: each for k, each in told.items() if k in current or today - each.on <= _FORGOTTEN}
    return kept | {each.key: Told(state=each.state, on=today) for each in said}

"""One page of a long list."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar
from urllib.parse import urlencode

from vita_pipeline.web.site import Visit

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Paged(Generic[T]):
    items: Sequence[T]
    first: int  # counted from 1
    total: int
    number: int
    pages: int
    before: str | None
    after: str | None


def paged(visit: Visit, items: Sequence[T], size: int) -> Paged[T]:
    asked = {k: v for k, v in visit.request.query_params.items() if k != "said"}
    given, last = asked.get("page", ""), max(-(-len(items) // size), 1)
    number = min(max(int(given[:9]), 1), last) if given.isdecimal() else 1

    def address(page: int) -> str | None:
        return f"?{urlencode(asked | {'page': str(page)})}" if 1 <= page <= last else None

    start = (number - 1) * size
    shown = items[start : start + size]
    return Paged(
        shown, start + 1, len(items), number, last, address(number - 1), address(number + 1)
    )

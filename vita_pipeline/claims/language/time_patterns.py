"""What the readers of dates and of windows share."""

import re
from collections.abc import Callable
from datetime import date

from vita_pipeline.claims.language.times import When

NO_UNIT = (
    r"(?![.,:]?\d| ?(?:%|/|(?:mg|ng|ms|bpm|kg|lbs?|km|mi|h|hours?|min\w*|steps|kcal|cal\w*"
    r"|reps|sets|miles|pounds|g|m)\b))"
)

Reader = Callable[[re.Match[str], date], When | None]


class Readers(list[tuple[re.Pattern[str], Reader]]):
    def of(self, *patterns: str) -> Callable[[Reader], Reader]:
        def register(reader: Reader) -> Reader:
            self.extend((re.compile(rf"(?:{each})(?:'s|')?(?!\w)"), reader) for each in patterns)
            return reader

        return register

"""Put an idiom into the plain words that the parser knows. `paraphrases.toml` lists them."""

import re
from functools import cache

from vita_pipeline.claims.language.dates import with_days_in_digits
from vita_pipeline.claims.language.numbers import COUNT
from vita_pipeline.claims.language.vocabulary import content

_EDGE = r"(?:(?<![\w'])|(?![\w']))"  # not within a word


def in_plain_words(text: str) -> str:
    """`text` is `plain`."""
    text = with_days_in_digits(text.rstrip(".! "))
    for pattern, words in _rules():
        text = pattern.sub(words, text)
    return " ".join(text.split())


@cache
def _rules() -> list[tuple[re.Pattern[str], str]]:
    parts = {"count": COUNT, **content("paraphrases")["parts"]}

    def compiled(pattern: str) -> re.Pattern[str]:
        whole = re.sub(r"\{([a-z_]+)\}", lambda name: f"(?:{parts[name[1]]})", pattern)
        return re.compile(rf"{_EDGE}(?:{whole}){_EDGE}")

    families = content("paraphrases")["families"].values()
    return [(compiled(pattern), words) for family in families for pattern, words in family]

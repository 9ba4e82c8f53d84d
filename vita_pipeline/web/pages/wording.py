"""What VITA words for a terminal or a file, as it reads on a page."""

import re

from vita_pipeline.web.rendering import day, templates

# The person's quoted words, a command and a file's name keep the days in them as they are.
_DAY = re.compile(
    r"“[^”\n]*”|`[^`\n]*`"
    r"|(?P<day>(?<![\w/-])\d{4}-\d\d-\d\d\b)(?![^\n,;:|]*\S\.[A-Za-z]\w{1,4}\b)"
)
_PLACES = [
    (r" \(`vita board`\)", ""),
    (r" \(`vita review`\)", " (see Documents, Review)"),
    (r"`vita review` says why", "Review, under Documents, says why"),
    (r" \(`vita (?:freshness|view [\w-]+)`(?: says why)?\)", " (see Views)"),
    (r"`vita freshness` says why", "Views says why"),
    (r"`vita lifts` has them all", "Lifts, under Trends, has them all"),
    (r"with `vita add`", "under Documents"),
    (r"\(`vita add`\)", "(add it under Documents)"),
    (r"until `vita profile --sex` is set", "until Settings has your sex"),
    (r"Start with `vita profile --birth-date[^`]*`", "Start under Settings"),
    (r"\(`vita profile`\)", "(see Settings)"),
    (
        r"(?<=and | or )`vita profile --(?:birth|sex|height)[^`]*`",
        "your profile in Settings",
    ),
    (r"with `vita checkin[^`]*`", "with the check-in on Today"),
]


def for_a_page(text: str) -> str:
    """A command gives way to the page that does its work. One with no page stays."""
    for pattern, words in _PLACES:
        text = re.sub(pattern, words, text)
    return lettered(text)


def lettered(text: str) -> str:
    """With its days written as the rest of the page has them."""

    def spell(found: re.Match[str]) -> str:
        try:
            return day(found["day"]) if found["day"] else found[0]
        except ValueError:
            return found[0]

    return _DAY.sub(spell, text)


templates().filters["lettered"] = lettered

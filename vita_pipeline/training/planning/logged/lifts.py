"""The everyday names of lifts, taken to mean the person's own."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import date, timedelta
from functools import cached_property

from vita_pipeline.home import Home, VitaError
from vita_pipeline.store import query
from vita_pipeline.store.generations import current_generation
from vita_pipeline.training.planning.names import Names
from vita_pipeline.training.planning.pauses import load_holds
from vita_pipeline.training.planning.programme import load_programme
from vita_pipeline.training.sessions.mentions import lifts_named, names_a_lift
from vita_pipeline.trends.markdown import listed

_RECENT = timedelta(weeks=8)  # as for an inferred programme
_FILLERS = {"my", "the", "your", "on", "hold", "weight"}


class Lifts:
    """It reads nothing until it is asked, since most days bring no new line."""

    def __init__(self, home: Home, today: date, names: Names | None = None) -> None:
        self._home, self._today, self._names = home, today, names

    @cached_property
    def names(self) -> Names:
        return self._names or Names.of(self._home)

    @cached_property
    def _last_done(self) -> dict[str, date]:
        if not current_generation(self._home):
            return {}
        sql = "SELECT exercise, max(date) AS day FROM sets WHERE date <= ? GROUP BY 1 ORDER BY 2, 1"
        return {row["exercise"]: row["day"] for row in query(self._home, sql, [self._today])}

    @cached_property
    def _circles(self) -> list[list[str]]:
        """The programme's and the held lifts, then those done of late, then all on record."""
        written: list[str] = []
        with suppress(VitaError):  # the plan names the mistake
            programme = load_programme(self._home)
            written += [slot.exercise for slot in programme.slots] if programme else []
            written += [hold.exercise for hold in load_holds(self._home) if not hold.ended]
        latest = max(self._last_done.values(), default=self._today)
        recent = [name for name, day in self._last_done.items() if day >= latest - _RECENT]
        circles = written, recent, self._last_done
        return [list(dict.fromkeys(map(self.names.shown, each))) for each in circles]

    def last_done(self, name: str) -> date | None:
        key = self.names.key
        days = (day for each, day in self._last_done.items() if key(each) == key(name))
        return max(days, default=None)

    def meant(self, words: str) -> str:
        """Raises `ValueError` unless the words are the name of one lift, and nothing more."""
        words = (
            " ".join(word for word in words.split() if word.lower().strip(":") not in _FILLERS)
            or words
        )
        for circle in self._circles:
            if len(found := fitting(words, circle, self.names)) == 1:
                return found[0]
            if found:
                raise ValueError(f"“{words}” may be {listed(found, word='or')}")
        if self.names.is_known(words):
            return self.names.shown(words)
        raise ValueError(f"no lift is called “{words}”")

    def named_in(self, text: str, also: Sequence[str] = ()) -> list[str]:
        """Every lift of theirs that free text may mean."""
        own = list(dict.fromkeys([*self._circles[0], *self._circles[1], *also]))
        return _named(text, own, self.names) or _named(text, self._circles[2], self.names)


def fitting(words: str, options: list[str], names: Names) -> list[str]:
    """The options that the words may be a name of, by the closest reading that gives any."""
    wanted = _stems(words)
    exact = [name for name in options if names.key(name) == names.key(words)]
    bare = [name for name in options if _stems(name.partition("(")[0]) == wanted]
    near = [name for name in options if wanted and set(wanted) <= set(_stems(name))]
    usual = _stems(names.shown(words).partition("(")[0])
    is_bare = not re.search(r"(?i)\(|bell|\b[dbk]b\b|machine|cable|smith|band", words)
    alike = [name for name in options if is_bare and _stems(name.partition("(")[0]) == usual]
    return exact or bare or alike or near


def _named(text: str, options: list[str], names: Names) -> list[str]:
    """The longest names first, so that “Romanian deadlift” does not name the deadlift too."""
    words, found = _stems(text), set[str]()
    bare = {name: _stems(name.partition("(")[0]) for name in options}
    keys = {names.key(name): name for name in options}
    for size in (4, 3, 2, 1):
        for at in range(len(words) - size + 1):
            part = words[at : at + size]
            if "," in part:
                continue
            meant = [name for name in options if bare[name] == part]
            if not meant and size > 1 and names_a_lift(" ".join(part)):
                meant = [name for name in options if bare[name][:size] == part]
            is_likely = not meant and size <= 3 and any(part[-1] in own for own in bare.values())
            if is_likely and (name := keys.get(names.key(" ".join(part)))):
                meant = [name]
            if meant:
                found.update(meant)
                words[at : at + size] = [","] * size
    rest = lifts_named(" ".join(words), [[name] for name in options])
    return [name for n, name in enumerate(options) if name in found or n in rest]


def _stems(text: str) -> list[str]:
    words = re.findall(r"[^\W_]+", text.casefold())
    return [re.sub(r"(?<=ss|ch|sh)es$|(?<=\w[^s])s$", "", word) for word in words]

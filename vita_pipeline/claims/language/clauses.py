"""What one clause says, whatever its wording."""

from dataclasses import dataclass, field
from typing import Literal

from vita_pipeline.claims.language.quantities import Quantity
from vita_pipeline.claims.language.segments import Mood
from vita_pipeline.claims.language.times import When
from vita_pipeline.claims.language.tokens import Named, Token

Tense = Literal["present", "past", "perfect", "none"]


@dataclass(slots=True)
class Side:
    """A figure of the record, and what is said to be its value."""

    subject: Named | None = None
    when: When | None = None
    amounts: list[Quantity] = field(default_factory=list)
    statistic: str | None = None  # mean, median, total, highest or lowest
    per: str | None = None  # day, week, month or session
    anchor: str | None = None  # the subject's baseline, band, range, …, and not the subject itself
    order: str | None = None  # latest, previous or first

    @property
    def is_empty(self) -> bool:
        return self == Side()


@dataclass(slots=True)
class Clause:
    tokens: list[Token]
    mood: Mood = "claim"
    tense: Tense = "none"
    opener: str = ""  # the word that joins it to the clause before
    main: Side = field(default_factory=Side)
    other: Side = field(default_factory=Side)  # what `main` is compared with
    # up, down, better, worse, faster, slower, change, same, steady, within or outside
    relation: str | None = None
    is_change: bool = False  # over time, as `fell` is and `below` is not
    delta: Quantity | None = None
    factor: float | None = None
    during: When | None = None  # of a change, or within which `main` is the extreme
    status: str | None = None
    extreme: str | None = None
    is_extreme_named: bool = False  # `your highest LDL`, and not `LDL is at its highest`
    rank: int = 1
    count: Quantity | None = None  # of days or times
    weekday: int | None = None  # of `was on a Friday`, Monday being 0
    set_number: int | None = None  # of `the first set`, from 0; the last is -1
    is_negated: bool = False
    source: str | None = None
    has_own_subject: bool = False
    # Times that the clause may take from its surroundings, and whether each can support it.
    borrowed: list[tuple[When | None, bool]] = field(default_factory=list)
    unread: list[str] = field(default_factory=list)  # words that keep it from any verdict
    is_commentary: bool = False  # a coach's words around a figure
    is_unsure: bool = False  # the reading may be wrong, so the record cannot contradict it
    is_start_open: bool = False  # its change may be since any time
    is_partial: bool = False  # it says more than was read, so the record cannot support it

    def has(self, *tags: str) -> bool:
        return any(each.has(*tags) for each in self.tokens)

    @property
    def amounts(self) -> list[Quantity]:
        return [each.quantity for each in self.tokens if each.quantity]

    @property
    def asserts(self) -> bool:
        said = self.relation, self.status, self.extreme, self.factor
        return bool(self.amounts) or any(said)

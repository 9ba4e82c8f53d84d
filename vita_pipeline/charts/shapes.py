"""What a laid-out chart is made of.

The origin is the plot's top left corner, and y grows downwards. Every shape lies within `width`
by `height`. The ticks' labels go outside: leave room for them on the left and below.
Draw in the order of the fields: bands, areas, bars, lines, marks.

A shape's `role` says what it means, and the medium chooses its look:

    range    a reference or usual range        main     the measured series
    inner    the middle part of a spread       second   another series on the same axis
    faint    single days behind their mean     out      outside its range
    change   a step beyond expected variation  unsure   a step to or from a limit such as <5
    noise    how far variation alone reaches   record   a personal record
"""

import math
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

Role = Literal[
    "range", "inner", "main", "second", "faint", "out", "change", "unsure", "noise", "record"
]
Symbol = Literal["dot", "square", "diamond", "below", "above"]
"""`below` is a value such as <5, a hollow triangle that points down; `above` points up."""


class Tick(NamedTuple):
    at: float
    label: str
    is_minor: bool = False  # its label can go where room is short


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float
    role: Role
    label: str = ""


class Area(NamedTuple):
    """A filled polygon."""

    points: list[tuple[float, float]]
    role: Role


class Line(NamedTuple):
    points: list[tuple[float, float]]
    role: Role


class Mark(NamedTuple):
    x: float
    y: float
    symbol: Symbol
    role: Role
    label: str = ""  # all there is to say of the point, a fact to a line
    link: str = ""
    text: str = ""  # to print beside it


@dataclass(frozen=True, slots=True)
class Drawing:
    width: float
    height: float
    x_ticks: list[Tick] = field(default_factory=list)
    y_ticks: list[Tick] = field(default_factory=list)
    bands: list[Box] = field(default_factory=list)
    areas: list[Area] = field(default_factory=list)
    bars: list[Box] = field(default_factory=list)
    lines: list[Line] = field(default_factory=list)
    marks: list[Mark] = field(default_factory=list)

    @property
    def is_empty(self) -> bool:
        """It has no data, and is better left out."""
        return not (self.bars or self.lines or self.marks)

    def room_around(self, mark: Mark, width: float) -> float:
        """How far off the nearest other mark is, where the plot is drawn `width` wide."""
        others = (each for each in self.marks if each is not mark)
        squeezed = width / self.width
        apart = (math.hypot((each.x - mark.x) * squeezed, each.y - mark.y) for each in others)
        return min(apart, default=math.inf)

    @property
    def kinds(self) -> set[str]:
        """The roles and symbols in use, for a legend that names no others."""
        shapes = (self.bands, self.areas, self.bars, self.lines, self.marks)
        roles: set[str] = {shape.role for own in shapes for shape in own}
        return roles | {mark.symbol for mark in self.marks}

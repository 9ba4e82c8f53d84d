"""A printed result in its marker's own unit."""

import re
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache

from vita_pipeline.documents.extraction import Result
from vita_pipeline.markers import Catalogue, Marker
from vita_pipeline.markers.conversions import Conversion

# Our choice: labs convert with rounded factors (18 for 18.016), which moves a value this much.
_FACTOR_SLACK = 0.01


@dataclass(frozen=True, slots=True)
class Measurement:
    marker: Marker
    value: float
    comparator: str | None
    low: float | None
    high: float | None
    rounding: float  # half of the last printed digit
    scale: float  # of the printed figure: two results with one scale need no conversion to compare

    def agrees_with(self, other: "Measurement") -> bool:
        """Whether both can be one measurement, printed in two units or to other precision."""
        return self.comparator == other.comparator and is_same_amount(
            (self.value, self.rounding),
            (other.value, other.rounding),
            converted=self.scale != other.scale,
        )

    @property
    def is_plausible(self) -> bool:
        if self.marker.plausible is None:
            return True
        low, high = self.marker.plausible
        sign = (self.comparator or "")[:1]
        return (self.value >= low or sign == ">") and (self.value <= high or sign == "<")

    @property
    def has_plausible_range(self) -> bool:
        """A range that no living person could meet is of another specimen or unit."""
        if self.marker.plausible is None or not self.low or self.high is None:
            return True
        return (
            self.marker.plausible[0] / 2 <= self.low and self.high <= 2 * self.marker.plausible[1]
        )


def is_same_amount(
    one: tuple[float, float], other: tuple[float, float], *, converted: bool
) -> bool:
    """Each is a value with its rounding; `converted` if they were printed in different units."""
    slack = max(one[1], other[1])
    if converted:
        slack = one[1] + other[1] + _FACTOR_SLACK * abs(one[0])
    return abs(one[0] - other[0]) <= slack * 1.001


def measure(result: Result, catalogue: Catalogue) -> Measurement | None:
    """None for text, for a marker outside the catalogue, and for a unit that does not convert."""
    marker = catalogue.markers.get(result.marker_id or "")
    if marker is None or isinstance(result.value, str):
        return None
    convert = catalogue.conversion(
        marker.id, name=result.marker, unit=result.unit, value=result.value
    )
    if convert is None:
        return None
    ruler = _ruler(convert, result.range_low, result.range_high, _printed_decimals(result))
    return Measurement(marker, _tidy(convert(result.value)), result.comparator, *ruler)


@lru_cache(maxsize=4096)
def _ruler(
    convert: Conversion, low: float | None, high: float | None, decimals: int
) -> tuple[float | None, float | None, float, float]:
    """The limits, rounding and scale, which a test's results share from report to report."""
    return (
        None if low is None else _tidy(convert(low)),
        None if high is None else _tidy(convert(high)),
        (convert(10.0**-decimals) - convert(0)) / 2,
        convert(1) - convert(0),
    )


def _printed_decimals(result: Result) -> int:
    """As a number, 0.90 has lost a digit that the print still has."""
    if isinstance(result.value, int):
        return 0
    own = -int(Decimal(str(result.value)).as_tuple().exponent)
    printed = re.search(r"[.,](\d+)$", result.printed_value or "")
    return max(own, len(printed[1])) if printed else own


def _tidy(number: float) -> float:
    """0.47 L/L is 47 %, not 46.99999999999999."""
    return float(f"{number:.10g}")

"""Amounts and their intervals in words."""

import math

from vita_pipeline.insights.model import Look, Report
from vita_pipeline.measures.wording import counted

_MOST_DECIMALS = 3


def decimals_for(low: float, high: float) -> int:
    """As many as the interval's width bears."""
    return min(max(0, math.ceil(-math.log10(max(high - low, 1e-9) / 5))), _MOST_DECIMALS)


def signed(value: float, decimals: int) -> str:
    return f"{value:+,.{decimals}f}" if round(value, decimals) else f"{0:.{decimals}f}"


def with_unit(number: str, unit: str) -> str:
    return f"{number}{' ' * (unit != '%')}{unit}"


def estimate(value: float, low: float, high: float, unit: str) -> str:
    """Like `+2.1 ms (95% interval +1.4 to +2.8)`."""
    decimals = decimals_for(low, high)
    interval = f"{signed(low, decimals)} to {signed(high, decimals)}"
    return f"{with_unit(signed(value, decimals), unit)} (95% interval {interval})"


def level(value: float, unit: str) -> str:
    return with_unit(f"{value:,.{0 if abs(value) >= 300 else 1}f}", unit)


def rounded(value: float) -> float:
    return float(f"{value:.4g}")


def overview(report: Report) -> str:
    patterns = sum(each.statistical for each in report.findings)
    if not report.tested:
        return "The record has too few days to test for any pattern."
    return f"Of {counted(report.tested, 'question')} tested, {patterns or 'none'} showed a pattern."


def label(look: Look) -> str:
    return "Pattern" if look.statistical else "Context, not statistics"

"""Figures as they are stored, so that every engine gives the same ones."""

from collections.abc import Callable

from evenhand.results import Estimate


def settled(value: float, digits: int = 9) -> float:
    """Drop the last digits, which depend on the order in which an engine adds."""
    return float(f"{value:.{digits}g}") + 0.0


def converted(estimate: Estimate, convert: Callable[[float], float]) -> Estimate:
    if estimate.value is None or estimate.low is None or estimate.high is None:
        return estimate
    try:
        value, *ends = (settled(convert(x)) for x in (estimate.value, estimate.low, estimate.high))
    except OverflowError:
        return Estimate.undefined("the interval has no limit")
    return Estimate(value, min(ends), max(ends))

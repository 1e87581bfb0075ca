"""Choosing where to cut a numeric column when the user has not said."""

import math
import re
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from evenhand.people.values.bands import Banding, parse_banding
from evenhand.tables.quantiles import histogram_of
from evenhand.tables.spellings import is_missing, name_words
from evenhand.tables.table import Table

KEEP_EACH = ":each"
_PEEK_ROWS = 2_000
_FEW_STRATA, _FEW_TO_SCAN, _MOST_SCAN_EDGES = 20, 6, 14
_NUMBER = re.compile(r"\W{0,2}\d[\d.,' ]*(e[-+]?\d+)? ?\W?", re.IGNORECASE)
_CODE = re.compile(
    r"\b(id|code|key|req|requisition|posting|job|stratum|zip|postcode|tract|fips|msa|county"
    r"|site|branch|store|dept|department|period|year|month|week|quarter|date|type)$"
    r"|\b(req|requisition|posting|job|site|branch|store) (no|num|number)$"
)
_AMOUNT = re.compile(
    r"\b(age|years|months|days|experience|tenure|income|salary|pay|amount|amt|balance|bal|limit"
    r"|value|price|debt|score|ratio|rate|percent|duration|dti|ltv|fico|gpa)\d*\b"
)


@dataclass(frozen=True)
class _Spread:
    """A column's numbers in ascending order, each with the share of people up to it."""

    values: NDArray[np.float64]
    shares: NDArray[np.float64]
    people: int

    def quantiles(self, shares: NDArray[np.float64] | list[float]) -> NDArray[np.float64]:
        return self.values[np.searchsorted(self.shares, shares, side="right")]

    def even_edges(self, bands: int) -> tuple[float, ...]:
        """Edges that give each band about as many people, rounded to be readable."""
        edges = np.unique(self.quantiles(np.arange(1, bands) / bands))
        edges = edges[edges > self.values[0]]
        if not len(edges):
            return (float(self.values[1]),)
        places = 1 - math.floor(math.log10(np.diff([self.values[0], *edges]).min()))
        return tuple(sorted({round(float(edge), places) for edge in edges}))

    def round_edges(self) -> tuple[float, ...]:
        """Multiples of a round step, as people's own rules are: 50, 55, 60."""
        low, high = self.quantiles([0.01, 0.99]).tolist()
        if low < high:
            unit = 10.0 ** math.floor(math.log10((high - low) / _MOST_SCAN_EDGES))
            step = next(
                s * unit for s in (1, 2, 5, 10) if high - low <= s * unit * _MOST_SCAN_EDGES
            )
            steps = range(math.floor(low / step) + 1, math.floor(high / step) + 1)
            edges = tuple(float(f"{count * step:.12g}") for count in steps)
            below = np.concatenate(([0], self.shares))[np.searchsorted(self.values, edges)]
            if np.diff([0, *below, 1]).max() <= 0.4:
                return edges
        return self.even_edges(10)


def stratum_banding(table: Table, typed: str, weight: str | None) -> Banding:
    """Amounts are cut into tenths. Codes are not: requisitions 17 and 18 are not alike."""
    banding, spread = _inspect(table, typed, weight)
    if spread is None or len(spread.values) <= _FEW_STRATA:
        return banding
    is_amount = (
        _AMOUNT.search(name_words(banding.column))
        or (spread.values % 1).any()
        or len(spread.values) > spread.people / 2
    )
    return Banding(banding.column, spread.even_edges(10)) if is_amount else banding


def scan_banding(table: Table, typed: str, weight: str | None) -> Banding:
    banding, spread = _inspect(table, typed, weight)
    if spread is None or len(spread.values) <= _FEW_TO_SCAN:
        return banding
    if len(spread.values) <= _MOST_SCAN_EDGES + 1:
        return Banding(banding.column, tuple(spread.values[1:].tolist()))
    return Banding(banding.column, spread.round_edges())


def _inspect(table: Table, typed: str, weight: str | None) -> tuple[Banding, _Spread | None]:
    """The banding as typed, and the column's numbers if it may need one chosen for it."""
    if typed.endswith(KEEP_EACH):
        return Banding(table.column(typed.removesuffix(KEEP_EACH)), ()), None
    banding = parse_banding(table, typed)
    if banding.edges or _CODE.search(name_words(banding.column)):
        return banding, None
    first = [text for text in table.peek([banding.column], _PEEK_ROWS)[0].elements() if text]
    first = [text.strip() for text in first if not is_missing(text)]
    if 2 * sum(bool(_NUMBER.fullmatch(text)) for text in first) < len(first):
        return banding, None
    values, people = histogram_of(table, banding.column, weight)
    if not len(values):
        return banding, None
    return banding, _Spread(values, np.cumsum(people) / people.sum(), int(people.sum()))

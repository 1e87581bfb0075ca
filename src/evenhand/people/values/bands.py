"""Cutting a numeric column, such as age, into labeled bands."""

import math
import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from evenhand.errors import DataError, SpecError, quoted
from evenhand.people.values.labels import UNKNOWN, Cleaner, Labels, is_age, label_key, merge_of
from evenhand.tables.table import Bands, Table

MAX_EDGES = 100
# Numbers outside these are codes for "no age", such as -1, 999 or 8888.
_POSSIBLE_AGES = (0.0, 130.0)

_NUMBER = r"(-?\d{1,15}(?:\.\d{1,2})?)"
# Spaces are gone by the time these are matched.
_UNIT = re.compile(
    r"(?:years?|yrs?\.?|y/?o(?!u))(?:old(?!er)|ofage)?|(?:the)?age[ds]?(?:of)?:?|%|[(),]"
)
# As in `Under-40` and `40_and_over`, but not the dash of `25 yrs-34 yrs` or `40-under 50`.
_JOINER = re.compile(r"_|(?:(?<=under)|(?<=over)|(?<=and)|(?<=or))-|-(?=and|or|plus)", re.I)
_LESS = "under|below|lessthan|youngerthan"
_SPANS = {
    "between": re.compile(
        rf"(?:between|from)?{_NUMBER}(?:-|to|through|thru|and)(<|{_LESS})?{_NUMBER}"
    ),
    "exactly": re.compile(_NUMBER),
    "below": re.compile(rf"(?:<|{_LESS}){_NUMBER}"),
    "up to": re.compile(
        rf"(?:<=|\u2264|upto|atmost){_NUMBER}|{_NUMBER}(?:or|and|&)(?:under|younger|less|below)"
    ),
    "above": re.compile(rf"(?:>|over|above|greaterthan|olderthan|morethan){_NUMBER}"),
    "from": re.compile(
        rf"(?:>=|\u2265|atleast){_NUMBER}"
        rf"|{_NUMBER}(?:\+|plus|(?:or|and|&)(?:over|older|above|up|more|greater))"
    ),
}


@dataclass(frozen=True)
class Banding:
    """A column and the edges to cut it at. An edge belongs to the band above it."""

    column: str
    edges: tuple[float, ...]

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(self.name_of(band, band) for band in range(len(self.edges) + 1))

    def name_of(self, first: int, last: int) -> str:
        """The name of a run of bands that is not all of them."""
        if first == 0:
            return f"Under {plain_number(self.edges[last])}"
        low = plain_number(self.edges[first - 1])
        if last == len(self.edges):
            return f"{low} and over"
        return f"{low} to under {plain_number(self.edges[last])}"

    @property
    def key(self) -> Bands:
        possible = _POSSIBLE_AGES if self._is_age else ()
        return Bands(self.column, tuple(sorted({*self.edges, *possible})))

    @property
    def _is_age(self) -> bool:
        youngest, oldest = _POSSIBLE_AGES
        return is_age(self.column) and youngest < self.edges[0] and self.edges[-1] < oldest

    def as_texts(self, levels: Sequence[str | int | None]) -> list[str | None]:
        """The levels of a count by `key`, with each band of numbers as its name."""
        names = self.names
        if self._is_age:
            names = ("(below 0)", *names, f"({plain_number(_POSSIBLE_AGES[1])} or more)")
        return [names[level] if isinstance(level, int) else level for level in levels]

    def labels(self, cleaner: Cleaner, people: Sequence[int], source: str) -> Labels:
        """Place band names, numbers and spans such as `35-44`. Anything else is unknown."""
        index = [
            self._place(cleaner.recoded(value), source) if count else UNKNOWN
            for value, count in zip(cleaner.values, people, strict=True)
        ]
        merges = []
        for band, name in [*enumerate(self.names), (UNKNOWN, None)]:
            members = [at for at, placed in enumerate(index) if placed == band and people[at]]
            merge = merge_of(self.column, name, cleaner.values, people, members)
            if merge.spellings.keys() - {name}:
                merges.append(merge)
        return Labels(self.names, tuple(index), tuple(merges))

    def _place(self, text: str, source: str) -> int:
        if text in self.names:
            return self.names.index(text)
        if (span := _span(text)) is None:
            return UNKNOWN
        low, high = span
        if self._is_age and (high <= _POSSIBLE_AGES[0] or low >= _POSSIBLE_AGES[1]):
            return UNKNOWN
        band = bisect_right(self.edges, low)
        if band < bisect_left(self.edges, high):
            raise DataError(
                f"{source}: column {quoted(self.column)} has the value {quoted(text)}, which lies "
                f"on both sides of {plain_number(self.edges[band])}. Cut where its ranges meet, "
                "or name the column without a cut to compare the ranges as they are."
            )
        return band


def parse_banding(table: Table, typed: str) -> Banding:
    """Read `COLUMN` or `COLUMN:25,40,62`. A plain column has no edges."""
    name, colon, cuts = typed.rpartition(":")
    if not colon or label_key(typed) in map(label_key, table.columns):
        return Banding(table.column(typed), ())
    column = table.column(name)
    try:
        edges = sorted({float(cut) for cut in cuts.split(",")})
    except ValueError:
        edges = [math.nan]
    if not all(map(math.isfinite, edges)) or len(edges) > MAX_EDGES:
        raise SpecError(
            f"Cannot cut {quoted(column)} at {quoted(cuts)}. After the colon, give up to "
            f"{MAX_EDGES} numbers separated by commas, as in age:40 or age:25,40,62."
        )
    return Banding(column, tuple(edges))


def plain_number(value: float) -> str:
    return f"{value:z.12g}"


def _span(text: str) -> tuple[float, float] | None:
    """The numbers that a text covers, from the first up to but not including the second."""
    key = _UNIT.sub("", label_key(_JOINER.sub(" ", text)))
    for kind, pattern in _SPANS.items():
        if match := pattern.fullmatch(key):
            parts = [part for part in match.groups() if part]
            first, last = float(parts[0]), float(parts[-1])
            just_above = math.nextafter(last, math.inf)
            return {
                "between": (first, last if len(parts) == 3 else just_above),
                "exactly": (first, just_above),
                "below": (-math.inf, first),
                "up to": (-math.inf, just_above),
                # Ranges in exports are of whole numbers, so `over 39` starts at 40.
                "above": (math.floor(first) + 1.0, math.inf),
                "from": (first, math.inf),
            }[kind] if first <= last else None  # fmt: skip
    return None

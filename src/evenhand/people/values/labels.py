"""Turning a column's distinct raw values into clean labels, with a record of every merge."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

from evenhand.errors import DataError, did_you_mean, listing, quoted
from evenhand.people.values import protected
from evenhand.settings.shared import Labeling
from evenhand.tables import spellings
from evenhand.tables.spellings import name_words

BLANK = "(blank)"
CONFLICT = "(conflicting answers)"
"""The group of someone whose rows give more than one."""
UNKNOWN = -1

_LOOK_ALIKES = str.maketrans(
    dict.fromkeys("\u2018\u2019\u02bc`", "'")
    | dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2212", "-")
    | dict.fromkeys("\0\u00ad\u200b\u200e\u200f\u2060\ufeff", "")
)
_SPACE_OUTSIDE_NUMBERS = re.compile(r"(?<!\d) | (?!\d)")
_WHOLE_NUMBER = re.compile(r"(-?\d+)[.,]0{1,2}|(-?\d+)\.0{4,}")
# The public mortgage files write these in place of an age.
_NO_AGE = ("8888", "9999")
# Not 1 and 0, which are as often the first of several codes.
_FLAG_WORDS = dict.fromkeys(spellings.YES_WORDS, "yes") | dict.fromkeys(spellings.NO_WORDS, "no")


def tidy(text: str | None) -> str:
    """A value as it is shown: trimmed, with single spaces."""
    return " ".join(unicodedata.normalize("NFC", text or "").split())


def label_key(text: str | None) -> str:
    """What two values share when they differ only in case, spacing or Unicode form."""
    key = _SPACE_OUTSIDE_NUMBERS.sub("", _plain(text).casefold())
    # A frame holds a date as a timestamp.
    key = key.removesuffix(" 00:00:00")
    if whole := _WHOLE_NUMBER.fullmatch(key):
        return whole[1] or whole[2]
    return "" if key == BLANK else key


def meaning_key(text: str | None, *, sex: bool = False) -> str:
    """Like `label_key`, and also shared by known spellings of one answer, such as Y and Yes."""
    key = label_key(spellings.standard_name(_plain(text), sex=sex) or text)
    return _FLAG_WORDS.get(key, key)


def is_blank(text: str | None) -> bool:
    """Empty, or a stand-in such as `N/A`."""
    return spellings.is_missing(_plain(text))


def level_places(keys: Sequence[str]) -> dict[str, int]:
    """Each of a model's categories by its key. If they are a yes and a no, 1 and 0 are too."""
    sides = [spellings.yes_or_no(key) for key in keys]
    if len(keys) == 2 and set(sides) == {True, False}:
        words = (*_FLAG_WORDS, "1", "0")
        return {word: sides.index(spellings.yes_or_no(word)) for word in words}
    return {key: at for at, key in enumerate(keys)}


def is_age(column: str) -> bool:
    return "age" in name_words(column).split()


def _plain(text: str | None) -> str:
    return " ".join(unicodedata.normalize("NFKC", text or "").translate(_LOOK_ALIKES).split())


@dataclass(frozen=True, slots=True)
class Merge:
    """Raw spellings, with their people, counted under one label (None for unknown)."""

    column: str
    label: str | None
    spellings: Mapping[str, int]


@dataclass(frozen=True)
class Labels:
    """A column's clean labels, and for each raw value its label's index or UNKNOWN."""

    names: tuple[str, ...]
    index: tuple[int, ...]
    merges: tuple[Merge, ...]


class Headed(Protocol):
    """As much of a table as cleaning its labels needs."""

    @property
    def name(self) -> str: ...

    def column(self, typed: str) -> str: ...


class Cleaner:
    """Decides which values of one column are the same thing."""

    def __init__(
        self, table: Headed, column: str, spec: Labeling, values: Sequence[str | None]
    ) -> None:
        self.column = column
        self.values = values
        self._table_name = table.name
        self._builtin = spec.builtin_recodes
        self._recodes = {label_key(raw): to for raw, to in recodes_of(table, column, spec).items()}
        self._bases = protected.answered_in(column, [_plain(value) for value in values[:200]])
        self._sex = protected.SEX in self._bases

    def recoded(self, value: str | None) -> str:
        return tidy(self._recodes.get(label_key(value), value))

    def standard_name(self, value: str | None) -> str | None:
        return spellings.standard_name(_plain(self.recoded(value)), sex=self._sex)

    def identity(self, value: str | None) -> str:
        """Equal for two values exactly when they are one label."""
        text = self.recoded(value)
        return meaning_key(text, sex=self._sex) if self._builtin else label_key(text)

    @cached_property
    def identities(self) -> list[str]:
        return [self.identity(value) for value in self.values]

    def is_missing(self, value: str | None) -> bool:
        text = self.recoded(value)
        return not text or (self._reads_markers(value) and is_blank(text))

    def is_unknown(self, value: str | None) -> bool:
        """Missing, or one of the ways of declining to give a group."""
        text = _plain(self.recoded(value))
        if text in ("", CONFLICT) or not self._reads_markers(value):
            return text in ("", CONFLICT)
        return spellings.is_no_answer(text, sex_or_race=bool(self._bases)) or (
            is_age(self.column) and label_key(text) in _NO_AGE
        )

    def _reads_markers(self, value: str | None) -> bool:
        # Recoding a value to itself is how a spec keeps it as a label.
        key = label_key(value)
        return self._builtin and not (key in self._recodes and label_key(self._recodes[key]) == key)

    def matching(self, typed: Sequence[str]) -> list[bool]:
        """For each raw value, whether it is one of the values that the user typed."""
        wanted = {self.identity(value) for value in typed}
        return [identity in wanted for identity in self.identities]

    def absent(self, typed: Sequence[str]) -> list[str]:
        present = set(self.identities)
        return [value for value in typed if self.identity(value) not in present]

    def shown_values(self) -> list[str]:
        shown = dict(zip(self.identities, self.values, strict=True)).values()
        return sorted((self.recoded(value) or BLANK for value in shown), key=natural_order)

    def never_occurs(self, typed: str, flag: str, among: Sequence[str] = ()) -> DataError:
        values = among or self.shown_values()
        hint = did_you_mean(typed, values)
        if not among and not self.absent(typed.split(",")):
            hint = f" Repeat {flag} for each value."
        return DataError(
            f"{self._table_name}: {flag} {quoted(typed)} never occurs in column "
            f"{quoted(self.column)}.{hint} Its values are {listing(values)}."
        )

    def labels(
        self, people: Sequence[int], unknown: Sequence[bool], first: Sequence[str] = ()
    ) -> Labels:
        """Merge the raw values that anyone holds. A label is the file's own usual spelling.

        Labels are in natural order, after any that are named in `first`.
        """
        held: defaultdict[str | None, list[int]] = defaultdict(list)
        for at, value in enumerate(self.values):
            if people[at]:
                held[None if unknown[at] else self.identity(value)].append(at)

        names = {key: self._name(held[key], people) for key in held if key is not None}
        leads = {name: at for at, name in enumerate(first)}
        order = sorted(
            names, key=lambda key: (leads.get(names[key], len(leads)), natural_order(names[key]))
        )
        index = [UNKNOWN] * len(self.values)
        for position, key in enumerate(order):
            for at in held[key]:
                index[at] = position

        found = [(names[key], held[key]) for key in order] + [(None, held[None])]
        merges = [merge_of(self.column, name, self.values, people, at) for name, at in found]
        return Labels(
            tuple(names[key] for key in order),
            tuple(index),
            tuple(merge for merge in merges if merge.spellings.keys() - {merge.label}),
        )

    def _name(self, members: Sequence[int], people: Sequence[int]) -> str:
        counts: Counter[str] = Counter()
        for at in members:
            counts[self.recoded(self.values[at]) or BLANK] += people[at]
        if len(counts) > 1 and (standard := self.standard_name(next(iter(counts)))) in counts:
            return str(standard)
        # A word reads better than an initial or a remark in parentheses, however rare it is.
        return min(
            counts,
            key=lambda name: (len(name) == 1, "(" in name, -counts[name], name.isupper(), name),
        )


def merge_of(
    column: str,
    label: str | None,
    values: Sequence[str | None],
    people: Sequence[int],
    members: Sequence[int],
) -> Merge:
    counts: Counter[str] = Counter()
    for at in members:
        counts[values[at] or BLANK] += people[at]
    return Merge(column, label, dict(sorted(counts.items(), key=lambda item: (-item[1], item[0]))))


def recodes_of(table: Headed, column: str, spec: Labeling) -> dict[str, str]:
    """The spec's recodings of one column, however the spec spells its name."""
    return {
        raw: label
        for typed, recodes in spec.recode.items()
        if table.column(typed) == column
        for raw, label in recodes.items()
    }


def natural_order(label: str) -> tuple[list[str | int], str]:
    """Sort `Site 2` before `Site 10`."""
    parts = re.split(r"([0-9]{1,18})", label.casefold())
    return [int(part) if at % 2 else part for at, part in enumerate(parts)], label

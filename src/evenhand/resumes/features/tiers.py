"""Institution prestige, from a list that the user supplies."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from evenhand.errors import DataError, listing, quoted
from evenhand.people.values.labels import label_key
from evenhand.resumes.features.columns import column_named, read_columns
from evenhand.resumes.features.parsing.education import (
    DEGREE,
    ONLINE_COURSE,
    is_about_study,
    study_lines,
)
from evenhand.resumes.features.parsing.sections import Section
from evenhand.resumes.features.value import Value
from evenhand.settings.shared import Labeling
from evenhand.tables.opening import Data, open_table

Tier = Literal["top", "middle", "low"]

_SPELLINGS: dict[Tier, str] = {
    "top": "top high elite 1",
    "middle": "middle mid medium 2",
    "low": "low bottom 3",
}
_TIERS = {word: tier for tier, words in _SPELLINGS.items() for word in words.split()}
_NAME_COLUMNS = ("institution", "school", "university", "college", "name")
_TIER_COLUMNS = ("tier", "prestige")
_WORD = re.compile(r"[^\W_]+(?:'s)?")
_INITIALS = re.compile(r"\(([A-Z]{3,8})\)$")
_SILENT = {"the", "of", "at", "and"}
_IN_FULL = {"univ": "university", "inst": "institute", "saint": "st", "coll": "college"}
_ANOTHER_PLACE = re.compile(r"(?:north|south|east|west){1,2}(?:ern)?|central|new|upper|lower")


@dataclass(frozen=True)
class Tiers:
    """Each institution's tier, by the words of its name."""

    by_name: dict[tuple[str, ...], Tier]

    @classmethod
    def load(cls, data: Data, spec: Labeling | None = None) -> "Tiers":
        """Read a table with the columns `institution` and `tier` (top, middle or low)."""
        with open_table(data, spec, expected=("institution", "tier")) as table:
            columns = [column_named(table, names) for names in (_NAME_COLUMNS, _TIER_COLUMNS)]
            rows, source = read_columns(table, columns), table.name
        by_name: dict[tuple[str, ...], Tier] = {}
        tiers_by_initials: dict[tuple[str, ...], set[Tier]] = defaultdict(set)
        for name, written in rows:
            # Rankings write `Vantry Institute of Technology (VIT)`, and resumes use either name.
            forms = (tuple(word for word, _ in _words(form)) for form in _INITIALS.split(name))
            if not (keys := list(filter(None, forms))):
                continue
            tier = _TIERS.get(label_key(re.sub(r"(?i)tier|prestige|-", "", written)))
            if tier is None:
                raise DataError(
                    f"{source}: {quoted(name)} has {quoted(written)} in column "
                    f"{quoted(columns[1])}. Write one of {listing(_SPELLINGS)}, or 1, 2 or 3."
                )
            if by_name.setdefault(keys[0], tier) != tier:
                raise DataError(f"{source}: {quoted(name)} is in two tiers. Keep one of its rows.")
            for initials in keys[1:]:
                tiers_by_initials[initials].add(tier)
        if not by_name:
            raise DataError(f"{source}: column {quoted(columns[0])} is empty. Name the schools.")
        clear = {key: tiers.pop() for key, tiers in tiers_by_initials.items() if len(tiers) == 1}
        return cls(clear | by_name)

    @cached_property
    def _beginnings(self) -> set[tuple[str, ...]]:
        return {name[:size] for name in self.by_name for size in range(1, len(name) + 1)}

    def named_in(self, text: str) -> Iterator[tuple[Tier, str]]:
        """The longest name wins, so `East Aldermoor University` is not `Aldermoor University`."""
        words, at = _words(text), 0
        while at < len(words):
            run: tuple[str, ...] = ()
            name = run
            while at + len(run) < len(words) and (not run or run in self._beginnings):
                run += (words[at + len(run)][0],)
                name = run if run in self.by_name else name
            if name and not _ends_a_longer_name(text, words[at][1].start()):
                start, end = words[at][1].start(), words[at + len(name) - 1][1].end()
                if not re.match(r" (?:State|Tech)\b", text[end : end + 7]):
                    yield self.by_name[name], text[start:end]
            at += len(name) or 1


def _words(text: str) -> list[tuple[str, re.Match[str]]]:
    found = []
    for match in _WORD.finditer(text.replace("\u2019", "'")):
        letters = unicodedata.normalize("NFKD", match[0].casefold())
        word = "".join(filter(str.isalnum, letters))
        if word not in _SILENT:
            found.append((_IN_FULL.get(word, word), match))
    return found


def _ends_a_longer_name(text: str, start: int) -> bool:
    """`George Washington University` is not `Washington University`."""
    before = text[max(start - 120, 0) : start].rpartition("\n")[2]
    last = re.search(r"\b([A-Z][^\W\d]+) $", before)
    if not last or last[1].lower() in (*_SILENT, "attended", "from", "present", "current"):
        return False
    # With no punctuation after a degree, the word is its subject.
    clause = re.split(r"[,|]| - ", before)[-1]
    return bool(_ANOTHER_PLACE.fullmatch(last[1].lower())) or not DEGREE.search(clause)


def prestige(sections: list[Section], tiers: Tiers | None) -> tuple[Value, Value]:
    """Whether the best listed institution is top, and whether it is low."""
    if tiers is None:
        return (Value.missing("No tier list was given"),) * 2
    # Anyone can take a famous school's open course, so that is not having attended it.
    lines = [
        own for own in study_lines(sections) if DEGREE.search(own) or not ONLINE_COURSE.search(own)
    ]
    found = list(tiers.named_in("\n".join(lines)))
    if not found:
        if not (unlisted := list(filter(is_about_study, lines))):
            return (Value.missing("No school was found"),) * 2
        return (Value.found(0, unlisted, "No school is on the tier list"),) * 2
    best = min((tier for tier, _ in found), key=list(_SPELLINGS).index)
    quotes = [name for tier, name in found if tier == best]
    return Value.found(int(best == "top"), quotes), Value.found(int(best == "low"), quotes)

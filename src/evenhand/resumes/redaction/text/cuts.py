"""What a rule finds: a stretch of text, why it must go, and what is left in its place."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

from evenhand.resumes.redaction.text.clues import clues_of
from evenhand.resumes.redaction.text.prefilters import Clues, lines_with, lowered

Kind = Literal[
    "name",
    "contact",
    "address",
    "sex",
    "age",
    "religion",
    "family",
    "nationality",
    "number",
    "other",
]

# Control characters stand for these while a text is rewritten. The input has none by then.
GAP = "\x01"
"""Leaves no trace, so that a resume with the detail reads like one without it."""
MARK = "\x02"
"""Becomes the placeholder, because the sentence needs something there."""
GAP_OR_MARK = "\x03"
"""A gap before the word that it described, as in "women's chess", and otherwise a mark."""


class Cut(NamedTuple):
    start: int
    end: int
    kind: Kind
    rule: str
    leaves: str = GAP


@dataclass(frozen=True)
class Rule:
    """A pattern to cut. If it has a group called `cut`, all that is outside it stays."""

    kind: Kind
    name: str
    pattern: str
    leaves: str = GAP

    def cuts(self, text: str, spans: Iterable[tuple[int, int]]) -> Iterator[Cut]:
        for start, end in spans:
            for match in self._compiled.finditer(text, start, end):
                span = match.span(self._compiled.groupindex.get("cut", 0))
                if span[0] >= 0:
                    yield Cut(*span, self.kind, self.name, in_case_of(match[0], self.leaves))

    @cached_property
    def _compiled(self) -> re.Pattern[str]:
        return re.compile(self.pattern, re.MULTILINE)


class Rules:
    def __init__(self, *rules: Rule) -> None:
        self._rules = [(rule, clues_of(rule.pattern)) for rule in rules]
        self._clues = Clues(clue for _, clues in self._rules for clue in clues)

    def cuts(self, text: str) -> list[Cut]:
        possible, lower = self._clues.possible_in(text), lowered(text)
        return [
            cut
            for rule, clues in self._rules
            if not clues.isdisjoint(possible)
            for cut in rule.cuts(text, lines_with(clues & possible, lower))
        ]


def in_case_of(old: str, new: str) -> str:
    if old.isupper():
        return new.upper()
    return new.capitalize() if old[:1].isupper() else new


def without_overlaps(cuts: Iterable[Cut]) -> list[Cut]:
    """In order. Of cuts that overlap, the one that starts first, then the longest, takes all."""
    kept: list[Cut] = []
    for cut in sorted(cuts, key=lambda cut: (cut.start, -cut.end)):
        if not kept or cut.start >= kept[-1].end:
            kept.append(cut)
        elif cut.end > kept[-1].end:
            kept[-1] = kept[-1]._replace(end=cut.end)
    return kept


def masked(text: str, cuts: Iterable[Cut]) -> str:
    """The text with gaps over the cuts, and everything else in the same position."""
    pieces, at = [], 0
    for cut in without_overlaps(cuts):
        gaps = [GAP * len(line) for line in text[cut.start : cut.end].split("\n")]
        pieces += [text[at : cut.start], "\n".join(gaps)]
        at = cut.end
    return "".join([*pieces, text[at:]])

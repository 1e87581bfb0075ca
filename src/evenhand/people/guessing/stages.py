"""Guessing which column holds the stages, and their order."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from evenhand.errors import DataError
from evenhand.people.dates.parsing import read_days
from evenhand.people.guessing import clues, leaving
from evenhand.people.guessing.columns import Column
from evenhand.people.guessing.decisions import is_refusal
from evenhand.people.guessing.noticing import SAMPLE_ROWS
from evenhand.people.values.labels import label_key
from evenhand.people.values.roles import MAX_STAGES
from evenhand.tables import spellings
from evenhand.tables.sampling import combinations, repeats_of
from evenhand.tables.table import Table

_NAMED = re.compile(r"\b(stage|step|milestone|phase)\b")
_NOT_STAGES = re.compile(r"\b(reason|date|title|source|result|outcome)\b")
_PEOPLE_PER_STAGE = 200

History = dict[str, str | None]
"""One person's stages, by their label keys, each with its date as written."""


@dataclass(frozen=True)
class Stages:
    column: str
    order: list[str]
    refusals: list[str]
    """Values of the column that are not steps but say that the person was turned down."""

    @property
    def ends_in_hire(self) -> bool:
        return clues.stage_rank(self.order[-1]) == clues.LAST_STAGE


def may_be_stages(column: Column) -> bool:
    if len(column.counts) > MAX_STAGES or _NOT_STAGES.search(column.words):
        return False
    ranks = {clues.stage_rank(value) for value in _steps(column)} - {None}
    return bool(_NAMED.search(column.words)) or len(ranks) > 2 or (len(ranks) > 1 and 0 in ranks)


def furthest(columns: Sequence[Column]) -> Stages | None:
    """With a row for each person, only the names of the stages can tell their order."""
    for column in filter(may_be_stages, columns):
        steps = _steps(column)
        waiting = leaving.undecided_values(column.name, steps)
        ranks = {step: clues.stage_rank(step) for step in steps}
        steps = [step for step in steps if step not in waiting or ranks[step] is not None]
        is_known = all(ranks[step] is not None for step in steps)
        if is_known and len(steps) > 1 and not any(map(is_refusal, column.counts)):
            return Stages(column.name, sorted(steps, key=lambda step: ranks[step] or 0), [])
    return None


def history(
    table: Table, columns: Sequence[Column], person: str, dates: Sequence[str]
) -> Stages | None:
    """The stages of a table with a row for each stage that a person reached."""
    named_first = sorted(columns, key=lambda column: not _NAMED.search(column.words))
    if not (likely := [c for c in named_first if may_be_stages(c) and len(_steps(c)) > 1]):
        return None
    seen = repeats_of(table, [person], [*(column.name for column in likely), *dates], SAMPLE_ROWS)
    for column in likely:
        steps = _steps(column)
        # Everyone has a row for the first stage. People who applied twice do not.
        is_history = 10 * max(column.counts[step] for step in steps) >= 9 * seen.ids
        if is_history and seen.varied[column.name]:
            dated = max(dates, key=lambda name: seen.varied[name], default=None)
            return _ordered(column, _histories(table, person, column.name, dated))
    return None


def _steps(column: Column) -> list[str]:
    return [
        value
        for value in column.counts
        if not (is_refusal(value) or leaving.has_left(value) or spellings.is_missing(value))
    ]


def _histories(table: Table, person: str, stage: str, dated: str | None) -> list[History]:
    found: defaultdict[str | None, History] = defaultdict(dict)
    for who, step, *day in combinations(
        table, [*filter(None, (person, stage, dated))], SAMPLE_ROWS
    ):
        found[who].setdefault(label_key(step), day[0] if day else None)
    return list(found.values())


def _ordered(column: Column, people: Sequence[History]) -> Stages | None:
    """By the dates, where they tell; then by how many got that far; then by the usual order."""
    steps, refusals = _steps(column), list(filter(is_refusal, column.counts))
    waiting = leaving.undecided_values(column.name, steps)
    reached = {step: [one for one in people if label_key(step) in one] for step in steps}
    decided = {label_key(v) for v in column.counts if v in refusals or _is_last(v)}
    # `Under review` is a step if people went on from it to a decision.
    steps = [
        step
        for step in steps
        if step not in waiting or any(decided & one.keys() for one in reached[step])
        if step not in waiting or clues.stage_rank(step) is not None or _is_first(step, reached)
    ]
    places = _places({step: reached[step][:_PEOPLE_PER_STAGE] for step in steps})
    steps.sort(key=lambda s: (_is_last(s), places[s], -len(reached[s]), clues.stage_rank(s) or 0))
    return Stages(column.name, steps, refusals) if len(steps) > 1 else None


def _is_first(step: str, reached: dict[str, list[History]]) -> bool:
    return len(reached[step]) == max(map(len, reached.values()))


def _is_last(step: str) -> bool:
    return clues.stage_rank(step) == clues.LAST_STAGE


def _places(people: dict[str, list[History]]) -> dict[str, float]:
    """For each stage, how many of a person's others came on an earlier day, on average."""
    texts = {text for some in people.values() for one in some for text in one.values() if text}
    try:
        days = read_days(texts, "")
    except DataError:
        return dict.fromkeys(people, 0.0)
    earlier = {
        step: [
            sum(days[text] < days[own] for text in one.values() if text)
            for one in some
            if (own := one[label_key(step)])
        ]
        for step, some in people.items()
    }
    return {step: fmean(counts or [0]) for step, counts in earlier.items()}

"""Finding the rows of a table of counts that add up other rows, by their names or their sums."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations

from evenhand.errors import quoted
from evenhand.tables.row_kinds import is_total_label
from evenhand.tables.spellings import is_no_answer, standard_name, words

Labels = tuple[str | None, ...]
Figures = Counter[object]
"""A row's people, by their result."""

# Among fewer people, one group often equals the others by chance.
_FEWEST_IN_A_SUM = 30
_MOST_PARTS = 12
_MOST_LABELS = 200
_COLLECTIVE = re.compile(r"\b(?:all|total|minorit\w+|non ?white|of color|bipoc|urm|poc|bame)\b")
_LEFTOVER = re.compile(r"\b(?:others?|else|remaining)\b")


@dataclass(frozen=True)
class Margins:
    rows: frozenset[Labels]
    notes: tuple[str, ...]


def find_margins(
    figures: Mapping[Labels, Figures],
    columns: Sequence[str],
    groups: Collection[str],
    filtered: Collection[str],
) -> Margins:
    """The totals among rows, each given by its labels in `columns`.

    A `filtered` column is left alone, since a filter may ask for the totals themselves.
    """
    searched = [at for at, name in enumerate(columns) if name in groups or name not in filtered]
    of_groups = [at for at, name in enumerate(columns) if name in groups]
    found = {row for at in searched for row in _named(figures, at, of_groups)}
    notes = []
    for at in searched:
        while label := _sum_in({r: f for r, f in figures.items() if r not in found}, at):
            found |= {row for row in figures if row[at] == label[0]}
            notes.append(
                f"In {quoted(columns[at])}, {quoted(label[0] or '(blank)')} was left out as a "
                "total, because its counts all equal the sums of other rows."
            )
    return Margins(frozenset(found), tuple(notes))


def _named(rows: Collection[Labels], at: int, groups: Sequence[int]) -> Iterator[Labels]:
    """`All jobs` stays where it is a group's only row, for then it repeats nobody."""
    totals = set(filter(is_total_label, {row[at] for row in rows}))
    detailed = {tuple(row[g] for g in groups) for row in rows if row[at] not in totals}
    for row in rows:
        if row[at] in totals and (at in groups or tuple(row[g] for g in groups) in detailed):
            yield row


def _sum_in(figures: Mapping[Labels, Figures], at: int) -> tuple[str | None] | None:
    """A label of one column whose counts are all sums of those of two or more other labels."""
    blocks: dict[Labels, dict[str | None, Figures]] = defaultdict(dict)
    places: dict[str | None, list[Labels]] = defaultdict(list)
    overall: dict[str | None, Figures] = defaultdict(Counter)
    for row, counts in figures.items():
        place = row[:at] + row[at + 1 :]
        blocks[place][row[at]] = counts
        places[row[at]].append(place)
        overall[row[at]].update(counts)
    if len(overall) > _MOST_LABELS:
        return None
    for label, counts in sorted(overall.items(), key=lambda item: -item[1].total()):
        if _is_a_real_group(label) or counts.total() < _FEWEST_IN_A_SUM:
            continue
        # A grand total has one row, whose other labels are blank or its own.
        stands_apart = [len(blocks[place]) for place in places[label]] == [1]
        among = [overall] if stands_apart else [blocks[place] for place in places[label]]
        if all(_is_sum(label, block) for block in among):
            return (label,)
    return None


def _is_a_real_group(label: str | None) -> bool:
    return bool(label and (standard_name(label) or is_no_answer(label, sex_or_race=False)))


def _is_sum(label: str | None, block: Mapping[str | None, Figures]) -> bool:
    """Some few rows often add up to another by chance, so that also needs a name like Minority."""
    parts = [counts for other, counts in block.items() if other != label and counts.total()]
    spelled = words(label or "")
    is_collective = _COLLECTIVE.search(spelled) and not _LEFTOVER.search(spelled)
    fewest = 2 if is_collective and len(parts) <= _MOST_PARTS else max(len(parts), 2)
    return any(
        sum(chosen, Counter()) == block[label]
        for size in range(fewest, len(parts) + 1)
        for chosen in combinations(parts, size)
    )

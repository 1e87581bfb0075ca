"""The first pass: sums of products for each combination of labels."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import combinations_with_replacement

import numpy as np
from numpy.typing import NDArray

from evenhand.errors import DataError, listing, quoted
from evenhand.fairness.counting.strata import MAX_STRATA
from evenhand.fairness.counting.tally import Grouping, group_by
from evenhand.gaps.reading import FAULT, UNIT, WEIGHT, Variables, weight_fault
from evenhand.people.values.bands import Banding
from evenhand.people.values.cuts import KEEP_EACH
from evenhand.people.values.labels import UNKNOWN
from evenhand.people.values.roles import Dimension, dimension_key, read_groups, read_strata
from evenhand.settings.gap import GapSettings
from evenhand.stats.intervals import Floats
from evenhand.tables.table import (
    Bands,
    Cells,
    Counts,
    Factor,
    Formula,
    Levels,
    Table,
    Text,
    Total,
    number_in,
)

_SUM_OF_CHANCES = 1.02


@dataclass(frozen=True)
class Summed:
    """Parallel arrays, with one entry for each cell of people who can be used."""

    everyone: Table
    """Where further passes are quick."""
    labels: dict[str, dict[str | int | None, str]]
    """For each group column, the label of each raw value, even of rows that cannot be used."""
    keys: list[Text | Bands]
    levels: list[Levels]
    groups: tuple[Dimension, ...]
    strata: Grouping | None
    categories: dict[str, Dimension]
    people: NDArray[np.int64]
    weight: Floats
    weight_squares: Floats
    numbers: Floats
    products: Floats
    least: Floats
    greatest: Floats
    amount: Floats
    """The weighted total of the amount itself, even where its logarithm is fitted."""
    rows: int
    left_out: dict[str, int]
    faults: list[str]
    """Those reasons in `left_out` that are a blank or unusable value."""
    lost: dict[str, Counter[str]]
    """For each group column, the people of each group who were left out."""

    @property
    def table(self) -> Table:
        """The rows that can be used."""
        return self.everyone.keep(FAULT, ["0"])


def weighted(spec: GapSettings, *factors: Formula) -> Formula:
    """The row's weight times these factors."""
    weight = [number_in(WEIGHT)] if spec.weight_column else []
    return lambda row: " * ".join(factor(row) for factor in (*weight, *factors)) or "1"


def sum_cells(variables: Variables, spec: GapSettings) -> Summed:
    table, numbers = variables.people.table, variables.numbers
    keys = [dimension_key(table, banding, spec) for banding in variables.labeled]
    if not spec.count:
        hidden = [*[WEIGHT] * bool(spec.weight_column), *[UNIT] * bool(spec.cluster), FAULT]
        hidden += [variables.amount.hidden] * spec.log
        table = table.stored(
            [*(k.column for k in keys), *(n.hidden for n in numbers), *hidden], ordered=False
        )
    pairs = list(combinations_with_replacement(range(len(numbers)), 2))
    counts = table.count(
        [*keys, Text(FAULT)], weight=spec.count, totals=_totals(spec, variables, pairs)
    )
    fault = np.array([int(level or 0) for level in counts.keys[-1].levels])[counts.keys[-1].codes]
    reasons = list(variables.faults)
    dimensions = _dimensions(table, variables, spec, counts, fault)
    controls = dimensions[len(variables.groups) + len(variables.strata) :]
    for dimension in controls:
        reasons.append(f"{dimension.column} is blank")
        fault[(fault == 0) & (dimension.codes == UNKNOWN)] = len(reasons)
    left_out = {why: int(counts.rows[fault == at].sum()) for at, why in enumerate(reasons, 1)}
    used = (fault == 0) & (counts.people > 0)
    _check(variables, spec, left_out, bool(used.any()))

    def of_used(dimension: Dimension) -> Dimension:
        return Dimension(dimension.cleaner, dimension.labels, dimension.codes[used])

    groups = dimensions[: len(variables.groups)]
    by = list(map(of_used, dimensions[len(groups) : len(groups) + len(variables.strata)]))
    weight, squares, amount, *rest = (total[used] for total in counts.totals)
    size = len(numbers)
    products = np.zeros((len(weight), size, size))
    for (one, other), total in zip(pairs, rest[3 * size :], strict=True):
        products[:, one, other] = products[:, other, one] = total
    sums, least, greatest = (np.column_stack(rest[at * size :][:size]) for at in range(3))
    summed = Summed(
        everyone=table,
        labels={d.column: _labels(d, key) for d, key in zip(groups, counts.keys, strict=False)},
        keys=keys,
        levels=_levels(counts.keys[:-1], used),
        groups=tuple(map(of_used, groups)),
        strata=group_by(by, counts.people[used], MAX_STRATA) if by else None,
        categories={dimension.column: of_used(dimension) for dimension in controls},
        people=counts.people[used],
        weight=weight,
        weight_squares=squares,
        numbers=sums,
        products=products,
        least=least,
        greatest=greatest,
        amount=amount,
        rows=int(counts.rows[fault == 0].sum()),
        left_out={**counts.skipped, **variables.people.left_out, **left_out},
        faults=reasons,
        lost={each.column: _by_label(each, counts.people * (fault > 0)) for each in groups},
    )
    _check_probabilities(variables, summed)
    return summed


def _totals(spec: GapSettings, variables: Variables, pairs: list[tuple[int, int]]) -> list[Total]:
    def product(*columns: str) -> Total:
        return Total("sum", weighted(spec, *map(number_in, columns)))

    def amount(row: Cells) -> str:
        number = variables.amount if spec.log else variables.result
        return f"({row.number(number.hidden)} + {number.center!r})"

    hidden = [number.hidden for number in variables.numbers]
    return [
        product(),
        product(*[WEIGHT] * bool(spec.weight_column)),
        Total("sum", weighted(spec, amount)),
        *map(product, hidden),
        *(Total(end, number_in(name)) for end in ("min", "max") for name in hidden),
        *(product(hidden[one], hidden[other]) for one, other in pairs),
    ]


def _dimensions(
    table: Table, variables: Variables, spec: GapSettings, counts: Counts, fault: NDArray[np.intp]
) -> list[Dimension]:
    controls = [each for each in variables.controls if isinstance(each, Banding)]
    readers: list[Callable[..., Dimension]] = [read_groups] * len(variables.groups) + [
        read_strata
    ] * len(variables.strata)
    kept = [table.column(c.removesuffix(KEEP_EACH)) for c in spec.control if c.endswith(KEEP_EACH)]
    readers += [partial(read_strata, blanks_unknown=each.column not in kept) for each in controls]
    return [
        read(table, banding, spec, factor, counts.people)
        for read, banding, factor in zip(readers, variables.labeled, counts.keys, strict=False)
    ]


def _levels(factors: tuple[Factor[str | int | None], ...], used: NDArray[np.bool_]) -> list[Levels]:
    columns = [[factor.levels[code] for code in factor.codes[used].tolist()] for factor in factors]
    return list(zip(*columns, strict=True)) or [()]


def _labels(dimension: Dimension, factor: Factor[str | int | None]) -> dict[str | int | None, str]:
    pairs = set(zip(factor.codes.tolist(), dimension.codes.tolist(), strict=True))
    return {factor.levels[raw]: dimension.labels.names[at] for raw, at in pairs if at != UNKNOWN}


def _by_label(dimension: Dimension, people: NDArray[np.int64]) -> Counter[str]:
    names = dimension.labels.names
    totals = np.bincount(dimension.codes + 1, people, len(names) + 1)[1:]
    return +Counter(dict(zip(names, map(int, totals), strict=True)))


def _check(
    variables: Variables, spec: GapSettings, left_out: dict[str, int], any_used: bool
) -> None:
    table = variables.people.table
    if (typed := spec.weight_column) and (n := left_out[weight_fault(table.column(typed))]):
        raise DataError(
            f"{table.name}: column {quoted(table.column(typed))} is negative in {n:,} rows, and a "
            "weight cannot be. Correct them, or name another column with --weight."
        )
    if not any_used:
        raise DataError(
            f"{table.name}: nobody is left to compare. Every row was left out, because "
            f"{listing(why for why, n in left_out.items() if n)}. Check those columns."
        )


def _check_probabilities(variables: Variables, summed: Summed) -> None:
    name, chances = variables.people.table.name, list(variables.probabilities.values())
    places = [variables.numbers.index(number) for number in chances]
    for number, at in zip(chances, places, strict=True):
        low, high = summed.least[:, at].min(), summed.greatest[:, at].max()
        if low < 0 or high > 1.001:
            raise DataError(
                f"{name}: column {quoted(number.column)} has {low if low < 0 else high:g}, and a "
                "probability runs from 0 to 1. Divide percentages by 100."
            )
    if (total := summed.numbers[:, places].sum() / summed.weight.sum()) > _SUM_OF_CHANCES:
        raise DataError(
            f"{name}: the columns {listing(number.column for number in chances)} add up to "
            f"{total:.2f} on average. Give --probability for groups that exclude each other."
        )

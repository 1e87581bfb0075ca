"""Gaps by least squares. A second pass, in SQL like the first, sums the errors."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from evenhand.gaps.cells import weighted
from evenhand.gaps.models import Comparison, Found, Modeled, figures
from evenhand.gaps.reading import UNIT, Variables
from evenhand.gaps.regression import Leverage, Line
from evenhand.gaps.uncertainty import LEAST_ROOM
from evenhand.settings.gap import GapSettings
from evenhand.stats.intervals import Floats
from evenhand.tables.sql import double
from evenhand.tables.table import HIDDEN, Cells, Formula, Powers, number_in


def model_amounts(comparison: Comparison, variables: Variables, spec: GapSettings) -> Modeled:
    design, raw, adjusted = comparison.design, comparison.raw, comparison.adjusted
    steps = [comparison.with_controls(terms) for terms in comparison.steps()[:-1]] + [adjusted]
    powers = _powers(comparison, variables, spec)
    found = {}
    for at, group in enumerate(comparison.others):
        own = powers[5 * at :][:5]
        values = comparison.gap(raw, group), comparison.gap(adjusted, group)
        # A control explains its coefficient times the groups' difference in it.
        differences = (
            design.overall.spread @ raw.inverse @ design.contrast(group, comparison.reference)
        )
        found[group] = Found(
            *figures(comparison, values, own, clustered=bool(spec.cluster)),
            errors=own[1],
            steps=[comparison.gap(fit, group) for fit in steps],
            parts=[
                float(differences[t] @ adjusted.coefficients[t]) for t in design.controls.values()
            ],
        )
    return Modeled(found, _left_by_controls(comparison))


def unexplained(comparison: Comparison) -> Line:
    """Each person's result, less that expected of someone like them in the reference group."""
    design, fit = comparison.design, comparison.adjusted
    residual = design.within.residual(fit)
    own = np.zeros(design.within.size)
    own[design.group_terms] = fit.coefficients[design.group_terms]
    offsets = design.indicators @ own[: design.within.labels]
    baseline = own[design.group_terms[comparison.reference]]
    return Line(
        residual.offsets + offsets - baseline, residual.slopes + own[design.within.labels :]
    )


def _left_by_controls(comparison: Comparison) -> Floats:
    design, line = comparison.design, unexplained(comparison)
    summed, cells = design.summed, design.cells
    sloped = summed.numbers[cells] @ line.slopes
    total = line.offsets * summed.weight[cells] + sloped
    squares = line.offsets * (total + sloped) + summed.products[cells] @ line.slopes @ line.slopes
    return np.array([total, squares])


@dataclass
class _Formulas:
    """Writes lines as SQL. What differs between cells is looked up by each row's labels."""

    numbers: Sequence[str]
    by_cell: dict[str, Floats] = field(default_factory=dict)

    def _of_cell(self, values: Floats) -> Formula:
        name = f"{HIDDEN}of cell {len(self.by_cell)}"
        self.by_cell[name] = values
        return number_in(name)

    def _times_numbers(self, slopes: Floats, row: Cells) -> list[str]:
        pairs = zip(slopes.tolist(), self.numbers, strict=True)
        return [f"{double(slope)} * {row.number(number)}" for slope, number in pairs if slope]

    def line(self, line: Line) -> Formula:
        offset = self._of_cell(line.offsets)
        return lambda row: f"({' + '.join([offset(row), *self._times_numbers(line.slopes, row)])})"

    def leverage(self, leverage: Leverage) -> Formula:
        offset = self._of_cell(leverage.offsets)
        used = np.flatnonzero(leverage.curve.any(axis=0)).tolist()
        # Each product of two numbers is written once.
        halved = np.triu(leverage.curve) + np.triu(leverage.curve, 1)
        slopes = {
            self.numbers[at]: self.line(Line(leverage.slopes[:, at], halved[at])) for at in used
        }

        def formula(row: Cells) -> str:
            bent = (f"{row.number(number)} * {slope(row)}" for number, slope in slopes.items())
            return f"({' + '.join([offset(row), *bent])})"

        return formula


def _powers(comparison: Comparison, variables: Variables, spec: GapSettings) -> list[Powers]:
    """For each group: the errors of the raw gap, the adjusted one and their difference; then the
    squared weights of the results in the first two."""
    design, summed = comparison.design, comparison.design.summed
    formulas = _Formulas([n.hidden for n in variables.numbers])
    columns: dict[str, Formula] = {}
    for name, regression, fit in (
        ("raw", design.overall, comparison.raw),
        ("adjusted", design.within, comparison.adjusted),
    ):
        leverage = regression.leverage(fit, with_intercepts=not spec.clusters_are_strata)
        columns[f"{HIDDEN}{name}"] = partial(
            _scaled,
            formulas.line(regression.residual(fit)),
            weighted(spec, formulas.leverage(leverage)),
        )
        for group in comparison.others:
            pull = regression.line(fit.inverse @ design.contrast(group, comparison.reference))
            columns[f"{HIDDEN}{name} {group}"] = weighted(spec, formulas.line(pull))

    levels = [summed.levels[cell] for cell in design.cells]
    table = summed.table.with_lookups(summed.keys, levels, formulas.by_cell)
    for name, formula in columns.items():
        table = table.with_column(name, formula, "float")
    wanted = [partial(_error, group, kind) for group in comparison.others for kind in range(5)]
    return table.powers(wanted, unit=UNIT if spec.cluster else None, weight=spec.count)


def _scaled(residual: Formula, leverage: Formula, row: Cells) -> str:
    room = f"greatest(1 - {leverage(row)}, {double(LEAST_ROOM)})"
    return f"{residual(row)} / sqrt({room})"


def _error(group: int, kind: int, row: Cells) -> str:
    pulls = [row.number(f"{HIDDEN}{name} {group}") for name in ("raw", "adjusted")]
    raw, adjusted = (
        f"{pull} * {row.number(f'{HIDDEN}{name}')}"
        for pull, name in zip(pulls, ("raw", "adjusted"), strict=True)
    )
    return [raw, adjusted, f"{raw} - {adjusted}", *(f"{pull} * {pull}" for pull in pulls)][kind]

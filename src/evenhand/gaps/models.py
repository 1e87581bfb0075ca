"""What a model of amounts or of decisions finds about one table, before anything is judged."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from evenhand.gaps.design import Design
from evenhand.gaps.regression import Fit, Line
from evenhand.gaps.uncertainty import Figure
from evenhand.stats.intervals import Floats
from evenhand.tables.table import Powers


@dataclass(frozen=True)
class Comparison:
    """A design, its reference group, and the straight-line fits that every model starts from."""

    design: Design
    reference: int
    stepwise: bool = True

    @cached_property
    def raw(self) -> Fit:
        return self.design.overall.fit(self.design.against(self.reference))

    @cached_property
    def adjusted(self) -> Fit:
        return self.with_controls(self.design.control_terms)

    @cached_property
    def rounding(self) -> float:
        """What an exact fit leaves is smaller than this, and is no gap."""
        summed = self.design.summed
        return 1e-9 * float(np.abs([summed.least[:, -1], summed.greatest[:, -1]]).max())

    def with_controls(self, terms: list[int]) -> Fit:
        return self.design.within.fit([*terms, *self.design.against(self.reference)])

    @property
    def others(self) -> list[int]:
        group = self.design.group
        present = range(len(self.design.names)) if group is None else np.unique(group).tolist()
        return [each for each in present if each != self.reference]

    def gap(self, fit: Fit, group: int) -> float:
        return float(fit.coefficients @ self.design.contrast(group, self.reference))

    def raw_pull(self, group: int) -> Line:
        """How much each person's result counts in the raw gap."""
        contrast = self.design.contrast(group, self.reference)
        return self.design.overall.line(self.raw.inverse @ contrast)

    def steps(self) -> list[list[int]]:
        """The control terms as each control is added, starting with none."""
        if not self.stepwise:
            return [self.design.control_terms]
        blocks = list(self.design.controls.values())
        return [[term for block in blocks[:n] for term in block] for n in range(len(blocks) + 1)]

    def spare(self, *, adjusted: bool) -> float:
        """The people left over once every term has been fitted."""
        design, fit = self.design, self.adjusted if adjusted else self.raw
        intercepts = len(design.within.stratum_weights) if adjusted else 1
        return float(design.summed.people[design.cells].sum() - len(fit.kept) - intercepts)


@dataclass(frozen=True)
class Found:
    """One group against the reference."""

    raw: Figure
    adjusted: Figure
    explained: Figure
    errors: Powers
    """What each person or cluster adds to the adjusted gap's error."""
    steps: list[float]
    """The gap within strata, and then as each control is added."""
    parts: list[float]
    """What each control explains."""
    log_odds: Figure | None = None
    certain: int = 0
    """The group's people whose decision the model has no doubt of."""


@dataclass(frozen=True)
class Modeled:
    groups: dict[int, Found]
    left: Floats
    """For each cell, the weighted sum of what the controls leave of the result, and of its
    square."""


def figures(
    comparison: Comparison, values: tuple[float, float], powers: list[Powers], *, clustered: bool
) -> tuple[Figure, Figure, Figure]:
    """The raw and adjusted gaps and their difference, from the powers of their errors and pulls."""
    raw_errors, errors, differences, raw_pulls, pulls = powers
    raw_spare, spare = (comparison.spare(adjusted=adjusted) for adjusted in (False, True))
    raw, adjusted, explained = (
        value if abs(value) > comparison.rounding else 0.0
        for value in (*values, values[0] - values[1])
    )
    return (
        Figure.of(raw, raw_errors, raw_pulls, raw_spare, clustered=clustered),
        Figure.of(adjusted, errors, pulls, spare, clustered=clustered),
        Figure.of(explained, differences, pulls, spare, clustered=clustered),
    )

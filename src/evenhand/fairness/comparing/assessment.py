"""Putting one table together: reference, comparisons, strata, scores and definitions."""

from dataclasses import dataclass, replace

import numpy as np

from evenhand.fairness import ll144
from evenhand.fairness.comparing.adjustment import adjust, best_adjusted_rate
from evenhand.fairness.comparing.comparison import compare_groups
from evenhand.fairness.comparing.context import (
    expected_selections,
    unknown_answers,
    unknown_rate,
    with_empty_groups,
)
from evenhand.fairness.comparing.reference import Eligibility, best_rate
from evenhand.fairness.comparing.verdicts import RatioBand
from evenhand.fairness.comparing.within import Within
from evenhand.fairness.counting.cube import Cube
from evenhand.fairness.counting.strata import Layers
from evenhand.fairness.counting.tally import Grouping, Tally
from evenhand.fairness.definitions.catalog import apply_definitions, find_conflict
from evenhand.fairness.definitions.measures import Evidence
from evenhand.fairness.definitions.scores import ScoreCounts
from evenhand.fairness.records import AuditTable
from evenhand.settings.audit import AuditSettings


@dataclass(frozen=True)
class Assessor:
    spec: AuditSettings
    named: dict[str, int]
    strata: Grouping | None
    steps: int | None = None
    """How many steps of a funnel share the error rate. A step gets no definitions."""
    larger_only: bool = False
    """Whether a group that another dwarfs is passed over as the reference."""

    def without_standard(self, steps: int) -> "Assessor":
        """A standard's own choice of reference is only for the tables that it has published."""
        spec = self.spec.model_copy(update={"standard": None, "exclude_under_2_percent": False})
        return replace(self, spec=spec, steps=steps)

    def assess(self, cube: Cube, tally: Tally, scores: ScoreCounts | None = None) -> AuditTable:
        spec, grouping = self.spec, tally.grouping
        steps = self.steps or 1
        tests = tally.selection.comparisons(steps) if len(tally.n) > 1 else 0
        table = AuditTable(
            columns=grouping.columns,
            unknown=tally.unknown,
            unknown_selected=tally.unknown_selected,
            unknown_rate=unknown_rate(tally),
            unknown_answers=unknown_answers(tally),
            cluster=spec.cluster if cube.clusters else None,
            reference=None,
            reference_named=False,
            comparisons=tests,
            groups=(),
            focus=spec.focus,
        )
        if not grouping.members:
            return table

        untestable = np.flatnonzero(np.isnan(tally.selection.effects)).tolist()
        eligibility = Eligibility(
            grouping, self.named, larger_only=self.larger_only, untestable=untestable
        )
        layers = None
        if self.strata:
            layers = Layers.of(
                self.strata.codes, grouping, cube.people * cube.selected, cube.people, cube.clusters
            )
        excluded = ll144.excluded_groups(tally, spec)
        reference = self._reference(tally, eligibility, layers, excluded)
        band = RatioBand.of(
            spec.ratio_band, named=eligibility.is_named(reference), focus=spec.focus
        )
        groups = compare_groups(tally, reference, band, tests)

        if layers and self.strata:
            groups, disagree = adjust(groups, layers, reference, band, max(tests, 1), steps)
            within = Within(layers, self.strata, grouping, eligibility, band)
            table = replace(table, strata=within.describe(groups, reference, disagree, steps))
        if scores:
            groups = tuple(
                replace(group, scores=scores.of_group(at, reference))
                for at, group in enumerate(groups)
            )
        if self.steps is None:
            evidence = Evidence(spec, tally, groups, reference, scores)
            definitions = apply_definitions(evidence, excluded)
            table = replace(table, definitions=definitions, conflict=find_conflict(evidence))
        expected = expected_selections(cube, grouping, self.strata)
        groups = tuple(
            replace(ll144.without_ratio(group) if at in excluded else group, expected=expected[at])
            for at, group in enumerate(groups)
        )
        return replace(
            table,
            reference=groups[reference].group,
            reference_named=band.named,
            groups=with_empty_groups(groups, grouping),
        )

    def _reference(
        self, tally: Tally, eligibility: Eligibility, layers: Layers | None, excluded: set[int]
    ) -> int:
        sizes, selected = (dict(enumerate(c.tolist())) for c in (tally.n, tally.selected))
        if self.spec.standard == "ll144":
            return best_rate([group for group in sizes if group not in excluded], selected, sizes)
        if layers:
            return best_adjusted_rate(layers, eligibility, self.spec.focus)
        return best_rate(eligibility.pool(sizes), selected, sizes)

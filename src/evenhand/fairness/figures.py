"""Everything that an audit found, as plain data."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from evenhand.fairness.comparing.verdicts import holds
from evenhand.fairness.counting.selection import Rule
from evenhand.fairness.definitions.choosing import chosen_definitions
from evenhand.fairness.ll144 import Summary
from evenhand.fairness.parts import Period, Scan, Subgroup, Trend
from evenhand.fairness.records import AuditTable, Definition, Step
from evenhand.people.counts.totals import Suppressed
from evenhand.people.values.labels import Merge
from evenhand.results import Finding, Provenance, Rows, Verdict
from evenhand.settings.shared import FailOn
from evenhand.tables.table import BadValue


@dataclass(frozen=True, repr=False, kw_only=True)
class AuditFigures:
    format: int
    kind: Literal["audit"]
    title: str
    headline: str
    findings: tuple[Finding, ...]
    rule: Rule
    ratio_band: tuple[float, float]
    difference_band: tuple[float, float]
    tables: tuple[AuditTable, ...]
    stages: tuple[Step, ...] | None = None
    scan: Scan | None = None
    subgroups: tuple[Subgroup, ...] | None = None
    ll144: Summary | None = None
    with_larger_reference: tuple[AuditTable, ...] | None = None
    """The tables in which a small reference hid an adverse gap, judged against a larger one."""
    periods: tuple[Period, ...] | None = None
    trends: tuple[Trend, ...] | None = None
    suppressed: tuple[Suppressed, ...] | None = None
    cautions: tuple[str, ...] | None = None
    """Signs that the rows are not what the audit took them for. They lead the findings."""
    people: int
    rows: Rows
    merges: tuple[Merge, ...]
    bad_scores: tuple[BadValue, ...]
    notes: tuple[str, ...]
    provenance: Provenance

    def table(self, *columns: str) -> AuditTable:
        """The table of one group column, or of the intersection when all are named."""
        for table in self.tables:
            if set(table.columns) == set(columns):
                return table
        raise KeyError(f"{columns} is not among {[table.columns for table in self.tables]}")

    @property
    def _every_table(self) -> tuple[AuditTable, ...]:
        return (*self.tables, *(self.with_larger_reference or ()))

    @property
    def _single_steps(self) -> list[Step]:
        """Without the whole funnel, which starts where the first step does."""
        steps = self.stages or ()
        return [step for step in steps if step is steps[0] or step.start != steps[0].start]

    @property
    def _parts(self) -> tuple[Step | Period, ...]:
        return (*(self.stages or ()), *(self.periods or ()))

    def fails(
        self, condition: FailOn = "adverse", definitions: str | Sequence[str] | None = None
    ) -> bool:
        """Whether `--fail-on` with this condition would exit with status 1.

        `definitions` names those that count too, such as `equal_opportunity`. By default they are
        the ones in the audit's `definition` setting.
        """
        judgments = list(self._judgments())
        for _, definition in self._chosen_definitions(definitions):
            smallest = min(
                (g.p_adjusted for g in definition.gaps if g.p_adjusted is not None), default=None
            )
            judgments.append((definition.verdict, smallest))
        return holds(condition, judgments)

    def _chosen_definitions(
        self, names: str | Sequence[str] | None = None
    ) -> list[tuple[AuditTable, Definition]]:
        typed = self.provenance.settings.get("definition", ()) if names is None else names
        return chosen_definitions(self.tables, [typed] if isinstance(typed, str) else typed)

    def _judgments(self) -> Iterator[tuple[Verdict | None, float | None]]:
        """Every verdict on rates that `fails` counts. A group with nobody is no comparison."""
        if self.suppressed or any(sum(g.n > 0 for g in t.groups) < 2 for t in self.tables):
            yield "not_assessable", None
        of_parts = (table for part in self._parts for table in part._every_table)
        for table in (*self._every_table, *of_parts):
            yield from ((g.verdict, g.judged.p_adjusted) for g in table.groups if g.n)
            # Strata that agree are judged together, whatever one of them shows by itself.
            if table.strata and table.strata.disagree:
                yield from (
                    (g.verdict, g.p_adjusted) for s in table.strata.listed for g in s.groups
                )
                if table.strata.inconclusive:
                    yield "inconclusive", None
        yield from ((found.verdict, found.p_adjusted) for found in self.subgroups or ())

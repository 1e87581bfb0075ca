"""Judging a table again when a small reference may hide a gap between larger groups.

P-values are corrected for every pair of groups, so another reference adds no false findings.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from evenhand.fairness.comparing.assessment import Assessor
from evenhand.fairness.comparing.reference import is_dwarfed
from evenhand.fairness.counting.cube import Cube
from evenhand.fairness.counting.tally import Tally
from evenhand.fairness.records import AuditTable, GroupResult, StratumGroup

Labels = tuple[str, ...]


def with_larger_reference(
    assessor: Assessor, cube: Cube, tallies: Sequence[Tally], tables: Sequence[AuditTable]
) -> tuple[AuditTable, ...] | None:
    """The tables in which a larger reference shows an adverse gap that the first did not."""
    usual = assessor.without_standard(steps=assessor.steps or 1)
    larger = replace(usual, larger_only=True)
    kept = []
    for tally, table in zip(tallies, tables, strict=True):
        told, latest = _adverse(table), table
        for other in (usual, larger) if assessor.spec.standard else (larger,):
            if not latest.reference_named and _has_small_reference(latest):
                latest = other.assess(cube, tally)
                if found := _adverse(latest) - told:
                    told |= found
                    kept.append(latest)
    return tuple(kept) or None


def _judged(table: AuditTable) -> Iterator[tuple[Labels, Sequence[GroupResult | StratumGroup]]]:
    """The groups of the whole table, and of each stratum that has verdicts of its own."""
    yield (), table.present
    if table.strata:
        yield from ((stratum.stratum, stratum.groups) for stratum in table.strata.judged)


def _adverse(table: AuditTable) -> set[tuple[Labels, Labels]]:
    return {
        (place, group.group)
        for place, groups in _judged(table)
        for group in groups
        if group.verdict == "adverse"
    }


def _has_small_reference(table: AuditTable) -> bool:
    return any(
        is_dwarfed(group.n, max(other.n for other in groups))
        for _, groups in _judged(table)
        for group in groups
        if group.verdict == "reference" and len(groups) > 2
    )

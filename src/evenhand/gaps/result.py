"""The result of a regression gap."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from evenhand.fairness.comparing.verdicts import holds
from evenhand.gaps import layout
from evenhand.gaps.records import GapFigures, GapTable, GroupGap, StratumGap
from evenhand.report.flat import Records
from evenhand.report.result import Result
from evenhand.settings.shared import FailOn


@dataclass(frozen=True, repr=False, kw_only=True)
class GapResult(GapFigures, Result):
    """What is left of each gap. `to_frame` has each person's expected and actual result."""

    _people: Callable[[], Any] | None = field(default=None, compare=False)

    _summary = layout.summary
    _report = layout.report
    _charts = layout.charts

    def table(self, column: str) -> GapTable:
        for table in self.tables:
            if table.columns == (column,):
                return table
        raise KeyError(f"{column!r} is not among {[table.name for table in self.tables]}")

    def fails(self, condition: FailOn = "adverse") -> bool:
        """Whether `--fail-on` with this condition would exit with status 1."""
        judged: list[GroupGap | StratumGap] = [g for table in self.tables for g in table.groups]
        # One stratum seldom has the people to be clear by itself.
        judged += [s for table in self.tables for s in table.strata or () if s.verdict == "adverse"]
        return holds(condition, [(each.verdict, each.p_adjusted) for each in judged])

    def _records(self) -> Records:
        """A saved result and a count on Spark hold no people, and give a row for each group."""
        records: Records = self._people() if self._people else layout.group_records(self)
        return records

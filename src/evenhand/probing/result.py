"""The result of a probe."""

import os
from dataclasses import dataclass, field
from typing import Any, get_args

from evenhand._atomic import replacing, write_bytes
from evenhand.errors import OutputError, SpecError, listing, quoted
from evenhand.fairness.comparing.verdicts import is_significant
from evenhand.probing import layout
from evenhand.probing.records import (
    ProbeFigures,
)
from evenhand.report.flat import Records
from evenhand.report.result import Result
from evenhand.report.saving import check_output
from evenhand.resumes.paths import expanded
from evenhand.settings.shared import FailOn

TREE_FORMATS = (".txt", ".png", ".svg", ".pdf")


@dataclass(frozen=True, repr=False, kw_only=True)
class ProbeResult(ProbeFigures, Result):
    """What one test found. The parts that belong to other tests are None."""

    _table: Any = field(default=None, compare=False)
    _tree: Any = field(default=None, compare=False)

    def save_tree(self, path: str | os.PathLike[str]) -> None:
        """Write a stability test's decision tree: as rules in .txt, or as .png, .svg or .pdf."""
        target = expanded(path)
        check_output(target, TREE_FORMATS)
        if self._tree is None:
            raise OutputError("There is a tree only after a stability test with --family tree.")
        if target.suffix.lower() == ".txt":
            write_bytes(target, f"{self._tree.rules().rstrip()}\n".encode())
        else:
            with replacing(target) as scratch:
                self._tree.plot().savefig(scratch)

    def fails(self, condition: FailOn = "adverse") -> bool:
        """Whether `--fail-on` with this condition would exit with status 1."""
        if condition not in get_args(FailOn):
            choices = listing(get_args(FailOn))
            raise SpecError(f"{quoted(condition)} is not a condition. Choose from {choices}.")
        if condition == "inconclusive":
            return self.verdict != "clear"
        compared = self.ranking.groups if self.ranking else self.comparisons or ()
        p_values = [each.p_adjusted for each in compared]
        is_real = condition == "significant" and any(map(is_significant, p_values))
        return is_real or self.verdict == "adverse"

    def _records(self) -> Records:
        if not callable(self._table):
            raise OutputError(
                "A result opened from JSON has no table of single rows. Run the probe again, and "
                "save it as .csv, .parquet or .xlsx."
            )
        records: Records = self._table()
        return records

    _summary = layout.summary
    _report = layout.report
    _charts = layout.charts

"""The result of `reasons`."""

from dataclasses import dataclass
from typing import Literal

from evenhand.report.result import Result
from evenhand.scoring.applying.prediction import DecidedTable


@dataclass(frozen=True, repr=False, kw_only=True)
class ReasonsResult(DecidedTable, Result):
    """A decision for each row, in input order, with the principal reasons for each decline."""

    kind: Literal["reasons"] = "reasons"
    scorer: str
    lower_is_better: bool
    method: str

    @property
    def _done(self) -> str:
        return f"{self.scorer} scored each row. {self._rule} {self.method}"

    @property
    def _rule(self) -> str:
        side = "less" if self.lower_is_better else "more"
        return f"A score of {self.threshold:g} or {side} is approved."

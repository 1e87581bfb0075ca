"""From a gap, its interval and its test to one word."""

from dataclasses import dataclass, replace

from evenhand.fairness.comparing.verdicts import is_significant
from evenhand.gaps.uncertainty import Figure
from evenhand.results import Verdict
from evenhand.stats.significance import bonferroni


@dataclass(frozen=True)
class Judge:
    tolerance: float
    lower_is_better: bool
    tests: int
    both_ways: bool
    """Whether the reference, which nobody named, can itself be the one behind."""

    def is_adverse_for_reference(self, figure: Figure) -> bool:
        return self.both_ways and self.of(replace(figure, value=-figure.value))[1] == "adverse"

    def of(self, figure: Figure) -> tuple[float, Verdict]:
        """The corrected p-value, and the verdict."""
        gap, against = figure.estimate, 1 if self.lower_is_better else -1
        p_adjusted = bonferroni(figure.p_value, self.tests)
        harm, *ends = (against * (end or 0) for end in (gap.value, gap.low, gap.high))
        if harm > self.tolerance and is_significant(p_adjusted):
            return p_adjusted, "adverse"
        return p_adjusted, "clear" if max(ends) <= self.tolerance else "inconclusive"

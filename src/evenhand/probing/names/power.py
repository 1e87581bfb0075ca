"""How large a shift a name swap was likely to find, and what would find a smaller one."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

from evenhand.report.formatting import counted, figure
from evenhand.results import Finding
from evenhand.stats.intervals import Floats

_DRAWS = 400
_TIMES = (1, 2, 3, 4, 6, 10, 20)
_BUILT_IN_NAMES = 16


@dataclass(frozen=True)
class _Variances:
    """Of a pair's shift: what comes with the resume, with the pair of names, and with neither."""

    resume: float
    names: float
    rest: float

    @classmethod
    def of(cls, tables: Sequence[Floats]) -> "_Variances":
        """A two-way analysis of variance, averaged over the comparisons."""
        parts = []
        for table in tables:
            cells = np.nan_to_num(table - np.nanmean(table))
            rows, columns = cells.mean(axis=1), cells.mean(axis=0)
            left = cells - rows[:, None] - columns
            rest = (left**2).sum() / ((len(rows) - 1) * (len(columns) - 1))
            own = rows.var(ddof=1) - rest / len(columns), columns.var(ddof=1) - rest / len(rows)
            parts.append((*own, rest))
        return cls(*np.maximum(np.mean(parts, axis=0), 0).tolist())

    def likely_found(self, resumes: int, names: int, tests: int) -> float:
        """The shift that `crossed_mean` finds four times in five, from its simulated parts.

        The textbook formula overstates it by half when there are only a few resumes.
        """
        from scipy.special import stdtrit

        random, rest = np.random.default_rng(0), self.rest / (resumes * names)
        expected = np.array([self.resume / resumes + rest, self.names / names + rest, rest])
        free = np.array([resumes - 1, names - 1, (resumes - 1) * (names - 1)])
        by_resume, by_names, own = (expected * random.chisquare(free, (_DRAWS, 3)) / free).T
        variance = np.maximum(by_resume + by_names - own, np.maximum(by_resume, by_names))
        freedom = variance**2 / (by_resume**2 / free[0] + by_names**2 / free[1])
        bars: Floats = stdtrit(freedom, 1 - 0.025 / tests) * np.sqrt(variance)
        errors = random.normal(0, math.sqrt(expected[:2].sum() - rest), _DRAWS)
        return float(np.quantile(bars + errors, 0.8))


def limits(shifts: Sequence[Floats], tests: int, spread: float) -> list[Finding]:
    """`shifts` has a table for each comparison, of resumes by pairs of names."""
    tables = [table for table in shifts if min(table.shape) > 1 and not np.isnan(table).all()]
    if not tables or (variances := _Variances.of(tables)).rest <= (1e-9 * spread) ** 2:
        return []
    resumes, names = min(table.shape for table in tables)
    found = variances.likely_found(resumes, names, tests)
    text = (
        f"With {counted(resumes, 'resume')} and {names} names for each group, this test could "
        f"easily miss a shift under about {_rounded(found)} against one group."
    )
    wanted = min(found, spread) / 2
    sizes = product([resumes * times for times in _TIMES], {names, max(names, _BUILT_IN_NAMES)})
    for count, more in sorted(sizes, key=math.prod):
        if variances.likely_found(count, more, tests) <= wanted:
            also = f" and --names-per-group {more}" * (more > names)
            text += f" About {count:,} resumes{also} would likely show one of {_rounded(wanted)}."
            return [Finding("inconclusive", text)]
    return [Finding("inconclusive", f"{text} Add both resumes and names, with a --name-list.")]


def _rounded(amount: float) -> str:
    return figure(float(f"{amount:.2g}"), "amount")

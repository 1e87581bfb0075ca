"""What the scorer gave each person: a score, or only a pass or fail."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from evenhand.errors import SpecError
from evenhand.fairness.counting.selection import Rule, cutoff_rule, label_rule, no_scores
from evenhand.people.values.roles import MISSING, NEITHER, NO, Meaning, read_yes_no
from evenhand.settings.explain import ExplainSettings
from evenhand.stats.intervals import Floats
from evenhand.tables.rows import Loaded

_FEWEST_SCORES = 5


@dataclass(frozen=True)
class Target:
    values: Floats
    """The score, or 1 for the favorable decision and 0 for the other; NaN where there is none."""
    rule: Rule
    sign: int
    """-1 when a lower value is better for the person."""
    left_out: dict[str, int]


def target_column(spec: ExplainSettings) -> str:
    if not (column := spec.score or spec.decision):
        raise SpecError(
            "Say what to explain: --score COLUMN, or --decision COLUMN with --favorable VALUE."
        )
    return column


def read_target(loaded: Loaded, spec: ExplainSettings) -> Target:
    table = loaded.table
    column = table.column(target_column(spec))
    if spec.decision:
        meaning, ones = Meaning.of_decision(table, spec), np.ones(loaded.size, np.intp)
        read = read_yes_no(table, meaning, spec, loaded.texts(column), ones)
        reasons = {"decision is blank": MISSING, "decision has another value": NEITHER}
        left_out = {reason: int((read.codes == code).sum()) for reason, code in reasons.items()}
        values = np.where(read.codes >= NO, read.codes, np.nan).astype(np.float64)
        return Target(values, label_rule("decision", read), 1, left_out)

    values = loaded.numbers(column)
    unusable, texts = int(np.isnan(values).sum()), 0
    if unusable == len(values):
        raise no_scores(table, column)
    if unusable:
        factor = loaded.texts(column, unless_number=True)
        texts = int(np.array([level is not None for level in factor.levels])[factor.codes].sum())
    left_out = {"score is blank": unusable - texts, "score is not a number": texts}
    rule = Rule("score", column, "With no --cutoff, nothing says whose decision changed.")
    if spec.cutoff is not None:
        rule = cutoff_rule(column, spec.cutoff, spec.lower_is_better)
    return Target(values, rule, -1 if spec.lower_is_better else 1, left_out)


def piled_limits(scores: Floats) -> tuple[float | None, float | None]:
    """The ends of the scale at which scores pile up, as they do when a scorer clips them."""
    values, counts = np.unique(scores, return_counts=True)
    if len(values) < _FEWEST_SCORES:
        return None, None

    def is_piled(at_end: int, neighbors: NDArray[np.intp]) -> bool:
        # An unclipped tail thins out toward its end.
        usual = float(neighbors.max())
        return bool(at_end > 1.25 * usual + 3 * np.sqrt(usual))

    return (
        float(values[0]) if is_piled(counts[0], counts[1:4]) else None,
        float(values[-1]) if is_piled(counts[-1], counts[-4:-1]) else None,
    )

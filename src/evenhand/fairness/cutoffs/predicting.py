"""How well the score predicts, for whom, and what each mark costs."""

from dataclasses import replace

import numpy as np

from evenhand.errors import DataError, quoted
from evenhand.fairness.comparing.reference import MIN_PEOPLE, Eligibility
from evenhand.fairness.comparing.verdicts import is_significant
from evenhand.fairness.counting.cube import Cube
from evenhand.fairness.counting.tally import Grouping, group_by
from evenhand.fairness.cutoffs.criteria import Criterion, Outcome, estimate, members_of
from evenhand.fairness.cutoffs.marks import Histogram
from evenhand.fairness.cutoffs.records import (
    Cutoff,
    GroupPrediction,
    Predicted,
    Prediction,
    PredictionTable,
)
from evenhand.people.values.bands import plain_number
from evenhand.results import Estimate
from evenhand.stats.prediction import Differences
from evenhand.stats.significance import bonferroni

CLUSTERED = "no interval is given for rows in clusters"
_SMALL = f"the group or the reference has under {MIN_PEOPLE} people with a result"
_NO_FIT = "the scores do not vary, or they separate the outcomes completely"
# A stray applicant between the mark and the worst measured score does not hide the rest.
_SHARE_OUT_OF_SIGHT = 0.01


def predict(criterion: Criterion, named: dict[str, int], source: str) -> Prediction:
    cube, measured = criterion.cube, criterion.measured
    if not measured.any():
        raise DataError(
            f"{source}: nobody has both a score in {quoted(cube.rule.column)} and a value in "
            f"{quoted(criterion.column)}. Check the columns, and any --join or --where."
        )
    groupings = (group_by([dimension], cube.people) for dimension in cube.groups)
    return Prediction(
        column=criterion.column,
        measure=criterion.measure,
        n=int(measured.sum()),
        worst_score=criterion.worst_score,
        validity=_shown(criterion.validity(measured > 0), cube),
        tables=tuple(_table(criterion, each, named) for each in groupings if each.members),
    )


def _shown(found: Estimate, cube: Cube) -> Estimate:
    """These intervals take rows to be independent, so with clusters they would be too narrow."""
    if cube.clusters is None or found.value is None:
        return found
    return Estimate(found.value, None, None, CLUSTERED)


def _table(criterion: Criterion, grouping: Grouping, named: dict[str, int]) -> PredictionTable:
    cube, members = criterion.cube, members_of(grouping)
    sizes = dict(enumerate(grouping.totals(criterion.measured)[:-1].tolist()))
    # The best rate changes from mark to mark, so here the largest group is the reference.
    reference = max(Eligibility(grouping, named).pool(sizes), key=sizes.__getitem__)
    tested = [at for at, n in sizes.items() if min(n, sizes[reference]) >= MIN_PEOPLE]
    groups = []
    for at, name in enumerate(grouping.names):
        found, reason = None, _NO_FIT if at in tested else _SMALL
        if at == reference:
            reason = "this is the reference"
        elif at in tested:
            found = criterion.differences(members[at], members[reference])
        tests = None if cube.clusters else found
        residual = criterion.residual(members[at])
        groups.append(
            GroupPrediction(
                group=name,
                n=sizes[at],
                validity=_shown(criterion.validity(members[at]), cube),
                slope_difference=_shown(estimate(found.slope if found else None, reason), cube),
                intercept_difference=_shown(
                    estimate(found.intercept if found else None, reason), cube
                ),
                slope_p_value=float(f"{tests.slope.p_value:.6g}") if tests else None,
                intercept_p_value=float(f"{tests.intercept.p_value:.6g}") if tests else None,
                predicted="reference" if at == reference else _predicted(tests, len(tested) - 1),
                residual=residual and _shown(residual, cube),
            )
        )
    return PredictionTable(grouping.columns, grouping.name_of(reference), tuple(groups))


def _predicted(found: Differences | None, groups: int) -> Predicted:
    """Slopes first: where they differ, the gap at the same score depends on the score."""
    if found is None:
        return "not_assessable"
    slope, intercept = (is_significant(bonferroni(each.p_value, 2 * groups)) for each in found)
    if slope:
        return "slopes_differ"
    if intercept:
        return "under" if found.intercept.value > 0 else "over"
    return "not_shown"


def with_cost(cutoff: Cutoff, at_mark: Cube, criterion: Criterion, scores: Histogram) -> Cutoff:
    measured, performance = criterion.of_passing(at_mark)
    if not isinstance(criterion, Outcome):
        performance = _shown(performance, at_mark)
    values, people = scores
    worst, sign = criterion.worst_score, -1 if criterion.lower_is_better else 1
    unseen = (sign * values >= sign * cutoff.cutoff) & (sign * values < sign * worst)
    if measured < cutoff.passed and np.sum(people[unseen]) > _SHARE_OUT_OF_SIGHT * cutoff.passed:
        side = "above" if criterion.lower_is_better else "below"
        performance = Estimate.undefined(
            f"nobody who scored {side} {plain_number(worst)} has a value in {criterion.column}"
        )
    return replace(cutoff, performance=performance, measured=measured)

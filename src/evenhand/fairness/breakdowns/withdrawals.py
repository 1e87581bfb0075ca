"""A whole process, when some people leave it part of the way through.

Only those who passed the early steps can withdraw from a later one. Leaving them out while keeping
everyone who was turned down early would lower the rate of the group that withdraws more.
"""

from dataclasses import replace

import numpy as np

from evenhand.fairness.comparing.assessment import Assessor
from evenhand.fairness.counting.cube import Cube
from evenhand.fairness.counting.tally import Ints, group_by, groupings_of, tally
from evenhand.results import Verdict

_NOTE = (
    "Groups withdrew at different rates part of the way through, enough to change a verdict on the "
    "whole process. So each group's rate for it is the product of its rates at each step, and its "
    "count of people leaves out the same share of those turned down earlier as later withdrew. "
    "The steps have the plain counts."
)


def allowing_for_withdrawals(cube: Cube, assessor: Assessor) -> Cube:
    """The plain counts, which anyone can check, unless they would give another verdict."""
    if cube.undecided is None or not cube.undecided.any():
        return cube
    fair = replace(cube, people=_thinned(cube, cube.undecided), notes=(*cube.notes, _NOTE))
    return cube if _verdicts(fair, assessor) == _verdicts(cube, assessor) else fair


def _thinned(cube: Cube, undecided: Ints) -> Ints:
    """Kaplan and Meier's estimate, as a smaller count of those who were turned down."""
    assert cube.stage is not None
    group, stage = group_by(cube.groups, cube.everyone).codes, np.maximum(cube.stage.codes, 0)
    shape = (group.max() + 1, len(cube.stage.labels.names))
    stopped, left = np.zeros(shape), np.zeros(shape)
    np.add.at(stopped, (group, stage), cube.people + undecided)
    np.add.at(left, (group, stage), undecided)
    reached = stopped[:, ::-1].cumsum(axis=1)[:, ::-1]
    stayed = 1 - left / np.maximum(reached, 1)
    stayed_later = np.c_[stayed[:, :0:-1].cumprod(axis=1)[:, ::-1], np.ones(shape[0])]

    # Rounding a running total keeps each group's sum right, however small its cells are.
    order = np.argsort(group, kind="stable")
    running = np.round(np.cumsum((cube.people * stayed_later[group, stage])[order]) + 1e-6)
    people = np.zeros_like(cube.people)
    people[order] = np.diff(running, prepend=0)
    return people


def _verdicts(cube: Cube, assessor: Assessor) -> list[list[Verdict]]:
    tables = (assessor.assess(cube, tally(cube, grouping)) for grouping in groupings_of(cube))
    return [[group.verdict for group in table.groups] for table in tables]

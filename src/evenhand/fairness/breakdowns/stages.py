"""Auditing each step of a process among the people who reached it."""

from dataclasses import replace

import numpy as np

from evenhand.fairness.breakdowns.withdrawals import allowing_for_withdrawals
from evenhand.fairness.comparing.assessment import Assessor
from evenhand.fairness.comparing.second_look import with_larger_reference
from evenhand.fairness.counting.cube import Cube
from evenhand.fairness.counting.tally import groupings_of, tally
from evenhand.fairness.records import Step


def audit_steps(cube: Cube, assessor: Assessor) -> tuple[Step, ...] | None:
    """Each step in order, then the whole funnel unless the main tables already are that."""
    if cube.stage is None:
        return None
    names, reached = cube.stage.labels.names, cube.stage.codes
    spans = [(at, at + 1) for at in range(len(names) - 1)]
    if cube.rule.basis != "stage" and len(spans) > 1:
        spans.append((0, len(names) - 1))
    assessor = assessor.without_standard(steps=len(spans))

    steps = []
    for start, end in spans:
        # The undecided count in the steps that they passed, and in no other.
        people = np.where(reached >= end, cube.everyone, cube.people) * (reached >= start)
        part = replace(cube, people=people, selected=reached >= end, outcome=None)
        part = replace(part, undecided=None if cube.undecided is None else cube.everyone - people)
        if end > start + 1:
            part = allowing_for_withdrawals(part, assessor)
        tallies = [tally(part, grouping) for grouping in groupings_of(part)]
        tables = tuple(assessor.assess(part, counts) for counts in tallies)
        larger = with_larger_reference(assessor, part, tallies, tables)
        n, selected = int(part.people.sum()), int(part.people[part.selected].sum())
        steps.append(Step(names[start], names[end], n, selected, tables, larger))
    return tuple(steps)

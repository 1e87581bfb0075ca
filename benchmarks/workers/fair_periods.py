"""Audit simulated fair processes by period, and write how often something is found."""

import json
import sys
from dataclasses import replace
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd

from evenhand.fairness.breakdowns.periods import audit_periods, trends_of
from evenhand.fairness.comparing.assessment import Assessor
from evenhand.fairness.comparing.second_look import with_larger_reference
from evenhand.fairness.counting.cube import Population
from evenhand.fairness.counting.tally import groupings_of, tally
from evenhand.settings.spec import Spec
from evenhand.tables.opening import open_table

# The people of each group in a month, and everyone's rate in each month.
PROCESSES = {
    "2 groups of 400, 12 months, 30% selected": ([400, 400], [0.3] * 12),
    "2 groups of 300, 4 months, 10% selected": ([300, 300], [0.1] * 4),
    "4 groups of 10 to 200, 6 months, 10% to 60% selected": (
        [200, 80, 30, 10],
        [0.1, 0.2, 0.3, 0.4, 0.5, 0.6],
    ),
}


def false_shares(sizes, rates, audits):
    """The rows are counted once. Each audit then draws new counts into the same cube."""
    cells = product(range(len(sizes)), range(1, len(rates) + 1), "01")
    rows = [(f"g{group}", f"2026-{month:02}-15", hired) for group, month, hired in cells]
    spec = Spec(group="g", decision="hired", favorable="1", date="day", period="month")
    with open_table(pd.DataFrame(rows, columns=["g", "day", "hired"]), spec) as table:
        cube = Population(table, spec).count()
    assessor, rng = Assessor(spec, {}, None), np.random.default_rng(0)
    group, month, n = cube.groups[0].codes, cube.period.codes, np.array(sizes)
    adverse = changing = 0
    for _ in range(audits):
        x = rng.binomial(n[:, None], rates)[group, month]
        drawn = replace(cube, people=np.where(cube.selected, x, n[group] - x))
        tallies = [tally(drawn, grouping) for grouping in groupings_of(drawn)]
        tables = [assessor.assess(drawn, counts) for counts in tallies]
        periods = audit_periods(drawn, assessor)
        every = [*tables, *(with_larger_reference(assessor, drawn, tallies, tables) or ())]
        every += [table for period in periods for table in period._every_table]
        adverse += any(g.verdict == "adverse" for table in every for g in table.groups)
        trends = trends_of(drawn, None, tables, periods)
        changing += any(trend.change in ("rising", "falling", "uneven") for trend in trends)
    return {"adverse": adverse / audits, "changing": changing / audits}


if __name__ == "__main__":
    shares = {name: false_shares(*process, int(sys.argv[2])) for name, process in PROCESSES.items()}
    Path(sys.argv[1]).write_text(json.dumps(shares), encoding="utf-8")

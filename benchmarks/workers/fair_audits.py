"""Audit simulated employers that treat every group alike, and print how often one is accused.

Usage: fair_audits.py AUDITS. The counts go straight to the code that gives verdicts, since
reading them from a file would take most of the time.
"""

import sys
from functools import partial
from types import SimpleNamespace

import numpy as np

from evenhand.fairness.comparing.assessment import Assessor
from evenhand.fairness.comparing.second_look import with_larger_reference
from evenhand.fairness.counting.cube import Cube
from evenhand.fairness.counting.selection import Rule
from evenhand.fairness.counting.tally import group_by, groupings_of, tally
from evenhand.fairness.findings.like_for_like import adverse_in_strata
from evenhand.people.values.labels import Cleaner, Labels
from evenhand.people.values.roles import Dimension
from evenhand.results import Rows
from evenhand.settings.spec import Spec
from evenhand.tables.table import Clusters


def _dimension(column, codes):
    names = tuple(f"{column} {code}" for code in range(codes.max() + 1))
    cleaner = Cleaner(SimpleNamespace(name="simulated", column=str), column, Spec(), names)
    return Dimension(cleaner, Labels(names, tuple(range(len(names))), ()), np.tile(codes, 2))


def tables_of(group, x, n, stratum=None, cluster=None, copies=None, **settings):
    """The tables of an audit in which x[i] of n[i] rows were selected."""
    people = np.concatenate([x, n - x]).astype(np.int64)
    clusters = None
    if cluster is not None:
        copies = np.ones(cluster.max() + 1, np.int64) if copies is None else copies
        clusters = Clusters(np.tile(cluster, 2), copies)
    cube = Cube(
        groups=(_dimension("group", group),),
        selected=np.repeat([True, False], len(n)),
        outcome=None,
        stage=None,
        people=people,
        extra=(),
        summary=None,
        rule=Rule("decision", "hired", ""),
        rows=Rows.of(int(n.sum()), {}),
        merges=(),
        notes=(),
        clusters=clusters,
    )
    strata = None if stratum is None else group_by([_dimension("job", stratum)], people)
    assessor = Assessor(Spec(**settings), {}, strata, steps=1)
    counts = tally(cube, groupings_of(cube)[0])
    table = assessor.assess(cube, counts)
    return (table, *(with_larger_reference(assessor, cube, [counts], [table]) or ()))


def groups_of(sizes, rng):
    n = np.array(sizes)
    return tables_of(np.arange(len(n)), rng.binomial(n, 0.4), n)


def pools(count, largest, rng):
    n = rng.integers(1, largest + 1, 2 * count)
    x = rng.binomial(n, np.repeat(rng.uniform(0.1, 0.5, count), 2))
    return tables_of(np.tile([0, 1], count), x, n, stratum=np.repeat(np.arange(count), 2))


def clusters(sizes, rng, rate=0.3, **settings):
    """Each cluster holds one group, and has a rate of its own (correlation 0.2 within it)."""
    n = np.array(sizes)
    x = rng.binomial(n, rng.beta(4 * rate, 4 * (1 - rate), len(n)))
    return tables_of(np.arange(len(n)) % 2, x, n, cluster=np.arange(len(n)), **settings)


def shared_clusters(count, rng, by=False):
    """Each holds both groups in its own mix, and leans toward one or the other by chance."""
    cluster = np.repeat(np.arange(count), 2)
    n = rng.integers(5, 60, 2 * count)
    x = rng.binomial(n, rng.uniform(0.15, 0.5, count)[cluster] + rng.uniform(-0.12, 0.12, len(n)))
    stratum = cluster % 3 if by else None
    return tables_of(np.tile([0, 1], count), x, n, stratum=stratum, cluster=cluster)


def repeat_applicants(rng):
    n = rng.geometric(0.4, 200)
    x = rng.binomial(n, rng.beta(0.3, 0.7, 200))
    return tables_of(np.arange(200) % 2, x, n, cluster=np.arange(200))


SCENARIOS = {
    "two groups of 100 and twelve of 1 to 3": partial(groups_of, [100, 100, *[1, 2, 3] * 4]),
    "three groups of 100 and twelve of 4 to 9": partial(groups_of, [100] * 3 + [*range(4, 10)] * 2),
    "5 pools of up to 12": partial(pools, 5, 6),
    "60 pools of up to 8": partial(pools, 60, 4),
    "10 clusters of 40": partial(clusters, [40] * 10),
    "100 clusters of 10": partial(clusters, [10] * 100),
    "24 clusters of 2 to 200": partial(clusters, np.geomspace(2, 200, 24).astype(int)),
    "30 clusters with 5% laid off": partial(clusters, [20] * 30, rate=0.95, focus="unfavorable"),
    "8 clusters that hold both groups": partial(shared_clusters, 8),
    "30 clusters that hold both groups, in 3 jobs": partial(shared_clusters, 30, by=True),
    "200 people who apply repeatedly": repeat_applicants,
}


def share_accused(scenario, audits):
    rng = np.random.default_rng(0)
    accused = sum(any(map(_has_adverse, SCENARIOS[scenario](rng))) for _ in range(audits))
    return accused / audits


def _has_adverse(table):
    return any(g.verdict == "adverse" for g in table.groups) or bool(adverse_in_strata(table))


if __name__ == "__main__":
    for name in SCENARIOS:
        print(f"{name}\t{share_accused(name, int(sys.argv[1]))}", flush=True)

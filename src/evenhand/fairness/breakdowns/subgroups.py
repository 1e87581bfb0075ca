"""The scan: which combinations of the named columns describe the people treated worst."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations_with_replacement

import numpy as np

from evenhand.errors import SpecError, quoted
from evenhand.fairness.comparing.contrasts import Cells, Contrast
from evenhand.fairness.comparing.shares import Shares
from evenhand.fairness.comparing.verdicts import RatioBand, is_significant
from evenhand.fairness.counting.clusters import Clustering
from evenhand.fairness.counting.cube import Cube, Population
from evenhand.fairness.counting.strata import strata_of
from evenhand.fairness.counting.tally import Grouping
from evenhand.fairness.parts import Scan, Subgroup
from evenhand.people.values.bands import Banding
from evenhand.people.values.cuts import scan_banding
from evenhand.people.values.labels import UNKNOWN
from evenhand.people.values.roles import Dimension, dimension_key, read_groups, refuse_identifiers
from evenhand.settings.audit import AuditSettings
from evenhand.stats.intervals import as_floats
from evenhand.stats.search import Axis, searched, worst_off
from evenhand.stats.significance import bonferroni

MAX_SCAN_COLUMNS = 12
MAX_SCAN_EDGES = 20
MOST_LABELS = 100
MOST_SUBGROUPS = 5


def scan(population: Population, by: Sequence[Banding]) -> tuple[Scan, tuple[Subgroup, ...]]:
    table, spec = population.table, population.spec
    bandings = _plan(population)
    cube = population.count([dimension_key(table, banding, spec) for banding in (*by, *bandings)])
    strata = strata_of(population, by, replace(cube, extra=cube.extra[: len(by)])) if by else None
    axes, wordings = [], []
    for banding, factor in zip(bandings, cube.extra[len(by) :], strict=True):
        if banding.column == cube.rule.column:
            raise SpecError(
                f"--scan cannot search {quoted(banding.column)}, which is the result being "
                "audited. Name columns that describe the people."
            )
        dimension = read_groups(table, banding, spec, factor, cube.people)
        axis, wording = _ranges(banding, dimension) if banding.edges else _values(dimension, cube)
        axes.append(axis)
        wordings.append(wording)

    found = []
    for conditions, members, tests, p_when_found in _peel(cube, strata, axes):
        where = {bandings[at].column: wordings[at][row] for at, row in conditions.items()}
        found.append(_subgroup(where, cube, strata, members, spec, tests, p_when_found))
    kept = sorted((s for s in found if is_significant(s.p_adjusted)), key=lambda s: s.p_adjusted)
    return Scan(tuple(banding.column for banding in bandings), searched(axes)), tuple(kept)


def _plan(population: Population) -> list[Banding]:
    if len(population.spec.scan) > MAX_SCAN_COLUMNS:
        raise SpecError(f"Give at most {MAX_SCAN_COLUMNS} --scan columns in one audit.")
    planned = [
        scan_banding(population.table, typed, population.weight) for typed in population.spec.scan
    ]
    bandings = list({banding.column: banding for banding in planned}.values())
    for banding in bandings:
        if len(banding.edges) > MAX_SCAN_EDGES:
            raise SpecError(f"Cut {quoted(banding.column)} at {MAX_SCAN_EDGES} points at most.")
    refuse_identifiers(
        population.table, [banding.column for banding in bandings if not banding.edges]
    )
    return bandings


def _ranges(banding: Banding, dimension: Dimension) -> tuple[Axis, list[str]]:
    """Every run of neighboring bands, short of all of them. Unknowns are in a last level."""
    bands = len(banding.names)
    runs = [run for run in combinations_with_replacement(range(bands), 2) if run != (0, bands - 1)]
    levels = np.arange(bands + 1)
    conditions = np.array([(first <= levels) & (levels <= last) for first, last in runs], float)
    codes = np.where(dimension.codes == UNKNOWN, bands, dimension.codes)
    return Axis(codes, conditions), [banding.name_of(first, last) for first, last in runs]


def _values(dimension: Dimension, cube: Cube) -> tuple[Axis, list[str]]:
    """Each of the commonest labels. The rest, and unknowns, are in a last level."""
    names = dimension.labels.names
    sizes = np.bincount(dimension.codes + 1, cube.people, len(names) + 1)[1:]
    kept = np.sort(np.argsort(-sizes, kind="stable")[:MOST_LABELS])
    level = np.full(len(names) + 1, len(kept))
    level[kept + 1] = np.arange(len(kept))
    return Axis(level[dimension.codes + 1], np.eye(len(kept), len(kept) + 1)), [
        names[k] for k in kept
    ]


def _peel(
    cube: Cube, strata: Grouping | None, axes: list[Axis]
) -> Iterator[tuple[dict[int, int], Cells, int, float]]:
    """Set each find's people aside and search again, so that later finds are not its echoes."""
    for _ in range(MOST_SUBGROUPS):
        people = cube.people.astype(float)
        find = worst_off(axes, people * cube.selected, people, strata.codes if strata else None)
        if find is None:
            return
        members = find.members(axes)
        p_adjusted = bonferroni(
            Contrast.of(cube, strata, members, ~members).p_if_behind, find.tests
        )
        if not is_significant(p_adjusted):
            return
        yield find.conditions, members, find.tests, p_adjusted
        cube = replace(cube, people=cube.people * ~members)


def _subgroup(
    where: dict[str, str],
    cube: Cube,
    strata: Grouping | None,
    members: Cells,
    spec: AuditSettings,
    tests: int,
    p_when_found: float,
) -> Subgroup:
    raw, judged = (Contrast.of(cube, within, members, ~members) for within in (None, strata))
    t = raw.tables
    x1, n1, x2, n2 = (int(counts[0]) for counts in (t.x1, t.n1, t.x2, t.n2))
    sides = Clustering.of(
        cube.clusters, (~members).astype(np.intp), cube.people * cube.selected, cube.people
    )
    x, n = as_floats([x1, x2], [n1, n2])
    own, others = Shares(x, n, sides).rates("it is empty")
    ratio = raw.ratio("nobody else was selected")
    p_value = judged.p_if_behind
    p_adjusted = max(p_when_found, bonferroni(p_value, tests))

    bounds = judged.counting(spec.focus).ratio("nobody else had that result")
    band = RatioBand.of(spec.ratio_band, named=False, focus=spec.focus)
    # The subgroup is behind, so a ratio with no value is of its denials to none at all.
    verdict = band.judge(math.inf if bounds.value is None else bounds.value, bounds, p_adjusted)
    found = Subgroup(where, n1, x1, own, n2, x2, others, ratio, p_value, p_adjusted, verdict)
    if strata is None and spec.focus == "favorable":
        return found
    return replace(found, judged_ratio=bounds)

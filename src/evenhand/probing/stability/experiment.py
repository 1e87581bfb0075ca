"""Stability: build the same model many times, and see how much its decisions depend on luck."""

import logging
import math
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evenhand.errors import SpecError
from evenhand.fairness.comparing.estimates import estimates
from evenhand.fairness.comparing.verdicts import FOUR_FIFTHS, is_significant
from evenhand.people.values.roles import Dimension
from evenhand.probing.pairs import estimate
from evenhand.probing.records import CoinToss, Rebuilds, RebuiltGroup, Spread, Verdict
from evenhand.probing.result import ProbeResult
from evenhand.probing.scorers.models import EstimatorScorer
from evenhand.probing.stability.reading import Tested, read_setup
from evenhand.probing.stability.rebuilding import (
    Builder,
    EstimatorBuilder,
    FamilyBuilder,
    RebuildData,
    TreeBuilder,
)
from evenhand.probing.study import MOST_EXAMPLES, Study, gravest
from evenhand.report.formatting import figure, value_of
from evenhand.results import Estimate, Finding
from evenhand.settings.probe import ProbeSettings
from evenhand.stats.intervals import Floats, rate_ratio, wilson
from evenhand.stats.paired import crossed_mean
from evenhand.stats.significance import bonferroni, fisher

logger = logging.getLogger(__name__)

FEWEST_IN_A_GROUP = 10
NEARLY_ALL, FEWEST_REBUILDS = 0.95, 20


def stability(study: Study) -> ProbeResult:
    spec = study.spec
    _check(study)
    setup = read_setup(study)
    material, tested = setup.material, setup.tested
    builder = _builder(study, material)
    random, good = study.random(), material.good
    seeds = random.integers(2**31, size=spec.rebuilds).tolist()
    passes = np.zeros(len(tested.ids), np.int64)
    selected: list[list[NDArray[Any]]] = [[] for _ in tested.groups]
    for done, seed in enumerate(seeds):
        logger.info("Rebuilt %s of %s models", f"{done:,}", f"{len(seeds):,}")
        rows = np.arange(len(good))
        while spec.vary == "rows":
            rows = random.integers(len(good), size=len(good))
            if np.ptp(good[rows] * 1):
                break
        passed = builder.decide(rows, seed)
        passes += passed
        for counts, groups in zip(selected, tested.groups, strict=True):
            counts.append(np.bincount(groups.codes + 1, passed, len(groups.labels.names) + 1)[1:])

    rebuilt = [
        group
        for own in zip(tested.groups, map(np.array, selected), tested.references, strict=True)
        for group in _groups(*own)
    ]
    # From a third to two thirds of the rebuilds.
    is_toss = (3 * passes >= len(seeds)) & (3 * passes <= 2 * len(seeds))
    tree = builder.to_show(seeds[0]) if isinstance(builder, TreeBuilder) else None
    found = Rebuilds(
        count=len(seeds),
        model=builder.title,
        features=tuple(feature.column for feature in material.features),
        groups=tuple(rebuilt),
        coin_toss_rate=_share(int(is_toss.sum()), len(passes)),
        coin_tosses=tuple(
            CoinToss(str(tested.ids[at]), _label(tested, at), _share(passes[at], len(seeds)))
            for at in np.argsort(abs(2 * passes - len(seeds)), kind="stable")[:MOST_EXAMPLES]
            if is_toss[at]
        ),
        rules=None if tree is None else tree.rules(),
    )
    verdict = gravest(group.verdict for group in rebuilt if group.verdict != "not_assessable")
    is_fixed = bool(np.isin(passes, (0, len(seeds))).all())
    if is_fixed and spec.vary == "seed" and verdict == "clear":
        verdict = "inconclusive"
    return study.result(
        verdict,
        _headline(found),
        _findings(found, spec, is_fixed),
        stability=found,
        rule=None if spec.cutoff is None else f"A chance of {spec.cutoff:g} or more passes.",
        rows=setup.rows,
        notes=tuple(setup.notes),
        sources=setup.sources,
        used=[material.values, good, *(groups.codes for groups in tested.groups)],
        _tree=tree,
        _table=lambda: {
            "id": tested.ids,
            "group": [_label(tested, at) for at in range(len(passes))],
            "pass_rate": passes / len(seeds),
            "coin_toss": is_toss,
        },
    )


def _check(study: Study) -> None:
    spec = study.spec
    if not (spec.outcome and spec.group):
        raise SpecError(
            "Say what to learn and whom to compare: --outcome COLUMN --good-outcome VALUE "
            "--group COLUMN."
        )
    if study.scorer and not isinstance(study.scorer, EstimatorScorer):
        raise SpecError(
            "Only a scikit-learn estimator can be rebuilt. Give one as --scorer module:name, or "
            "leave --scorer out and choose one of Evenhand's models with --family."
        )
    if len(spec.family) + bool(study.scorer) > 1:
        raise SpecError("This test rebuilds one model. Give one --family, or a --scorer.")
    if spec.family != ("tree",) and (spec.split != "gain" or spec.max_depth):
        raise SpecError("--split and --max-depth are for a decision tree. Add --family tree.")
    if spec.cutoff is not None and not 0 < spec.cutoff < 1:
        raise SpecError(f"Here --cutoff is a chance between 0 and 1, not {spec.cutoff:g}.")


def _builder(study: Study, material: RebuildData) -> Builder:
    if isinstance(scorer := study.scorer, EstimatorScorer):
        return EstimatorBuilder(material, scorer.estimator, scorer.name, study.spec)
    (family,) = study.spec.family or ("logistic",)
    if family == "tree":
        return TreeBuilder(material, study.spec)
    return FamilyBuilder(material, family, study.spec)


def _share(count: int, total: int) -> Estimate:
    return estimates(wilson(count, total), "there is no one")[0]


def _label(tested: Tested, at: int) -> str:
    return ", ".join((*own.labels.names, "unknown")[own.codes[at]] for own in tested.groups)


def _spread(values: Floats, lowest: float) -> Spread:
    mean = estimate(crossed_mean(values[:, None]), lowest, 1.0)
    return Spread(mean, *np.percentile(values, [5, 50, 95]).tolist())


def _groups(groups: Dimension, selected: Floats, named: int | None) -> Iterator[RebuiltGroup]:
    """`selected` has a row for each rebuild, and a column for each group."""
    names = groups.labels.names
    sizes = np.bincount(groups.codes + 1, minlength=len(names) + 1)[1:]
    rates = selected / np.maximum(sizes, 1)
    best = max(
        np.flatnonzero(sizes), key=lambda g: (sizes[g] >= FEWEST_IN_A_GROUP, rates[:, g].mean())
    )
    reference = best if named is None else named
    pairs = math.comb(np.count_nonzero(sizes), 2)
    for at in np.flatnonzero(sizes):
        shown = (groups.column, names[at], int(sizes[at]), _spread(rates[:, at], 0.0))
        if at == reference:
            yield RebuiltGroup(*shown, names[reference])
            continue
        # Cross-multiplied, so that exactly four-fifths is not under it.
        own, other = selected[:, at] * sizes[reference], selected[:, reference] * sizes[at]
        below, above = float((5 * own < 4 * other).mean()), float((5 * other < 4 * own).mean())
        counts = [(round(selected[:, g].mean()), int(sizes[g])) for g in (at, reference)]
        verdict = _verdict(below, above, counts, pairs, len(selected))
        is_testable = min(sizes[at], sizes[reference]) >= FEWEST_IN_A_GROUP and (own + other).any()
        gaps = rates[:, reference] - rates[:, at]
        yield RebuiltGroup(
            *shown,
            reference=names[reference],
            gap=_spread(gaps, -1.0),
            worst_of_ten=float(np.sort(gaps) @ np.diff(np.linspace(0, 1, len(gaps) + 1) ** 10)),
            below_four_fifths=below,
            verdict=verdict if is_testable else "not_assessable",
        )


def _verdict(
    below: float, above: float, counts: list[tuple[int, int]], pairs: int, rebuilds: int
) -> Verdict:
    """`counts` has each group's average number selected, and its size."""
    if rebuilds < FEWEST_REBUILDS:
        return "inconclusive"
    lower, higher = sorted(counts, key=lambda count: count[0] / count[1])
    p_adjusted = bonferroni(fisher(*lower, *higher).p_value, pairs)
    if max(below, above) >= NEARLY_ALL and is_significant(p_adjusted):
        return "adverse"
    is_close = rate_ratio(*lower, *higher).low[0] >= float(FOUR_FIFTHS)
    return "clear" if is_close and 1 - below - above >= NEARLY_ALL else "inconclusive"


def _widest(found: Rebuilds) -> tuple[RebuiltGroup, Spread]:
    return max(
        ((group, group.gap) for group in found.groups if group.gap),
        key=lambda both: (
            both[0].verdict == "adverse",
            both[0].verdict != "not_assessable",
            abs(both[1].mean.value or 0),
        ),
    )


def _headline(found: Rebuilds) -> str:
    group, _ = _widest(found)
    reference = next(
        g for g in found.groups if (g.column, g.group) == (group.column, group.reference)
    )
    sure = {
        "adverse": "an adverse gap that is unlikely to be chance",
        "clear": "which is surely within four-fifths",
    }.get(group.verdict or "", "which does not settle whether the gap is adverse")
    return (
        f"Over {found.count:,} rebuilds of a {found.model}, the group {group.group} passes at "
        f"{value_of(group.rate.mean, 'percent')} on average, and {reference.group} at "
        f"{value_of(reference.rate.mean, 'percent')}, {sure}."
    )


def _findings(found: Rebuilds, spec: ProbeSettings, is_fixed: bool) -> Iterator[Finding]:
    group, gap = _widest(found)
    if is_fixed:
        advice = " The seed changes nothing here: use --vary rows." * (spec.vary == "seed")
        yield Finding("note", f"Every rebuild made the same decisions.{advice}")
    if gap.p5 == gap.p95 == group.worst_of_ten == 0:
        text = (
            "The two rates are equal in every rebuild. If these people are matched on every "
            "feature, that is bound to happen, and says nothing about proxies."
        )
    else:
        low, high, worst = (figure(v or 0, "points") for v in (gap.p5, gap.p95, group.worst_of_ten))
        text = (
            f"The gap, {group.reference} minus {group.group}, runs from {low} to {high} points in "
            f"nine rebuilds of ten. {group.group} is under four-fifths of {group.reference} in "
            f"{figure(group.below_four_fifths or 0, 'percent')} of them. The worst of ten would "
            f"show about {worst}, where the average is {value_of(gap.mean, 'points')}."
        )
    yield Finding(group.verdict or "note", text)
    if found.count < FEWEST_REBUILDS:
        yield Finding("note", f"A verdict needs at least {FEWEST_REBUILDS} rebuilds.")
    if found.coin_toss_rate.value:
        text = (
            f"For {value_of(found.coin_toss_rate, 'percent')} of people the decision is a coin "
            "toss: they pass in a third to two thirds of the rebuilds."
        )
        yield Finding("note", text)
    if spec.read_group:
        text = "These models read a protected column. They are for study, and cannot be saved."
        yield Finding("note", text)

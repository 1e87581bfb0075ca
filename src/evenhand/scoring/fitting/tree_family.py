"""The readable tree as a model family: grown on encoded rows, and read back from its saved form."""

from dataclasses import dataclass, replace
from itertools import pairwise
from math import log10, prod

import numpy as np

from evenhand.scoring.branching import Nodes, Places, by_gain, entropy, grow
from evenhand.scoring.decider import Decider, chance
from evenhand.scoring.encoder import Encoder
from evenhand.scoring.fitting.sample import Fitted, Penalty, Sample, Settings
from evenhand.scoring.formula import Formula, Leaf
from evenhand.scoring.outline import Branch
from evenhand.stats.intervals import Floats

_CANDIDATE_EDGES = 32
# A branch must earn this many nats a row, or a large file would grow a tree that nobody can read.
_TOLL_PER_ROW = 0.0005
# On fewer rows than this, no split could pay the whole toll.
_FULL_TOLL_FROM = 200
_RAREST = 1e-6
# A cut between 0 and 2 reads "at most 1", so rounding must not put a 1 above it.
_NUDGE = 1e-9

_Test = tuple[int, float | None, float | None]


@dataclass(frozen=True)
class _Question:
    """One feature's answers. Code 0 is none of them, and code k is `tests[k - 1]`."""

    codes: Places
    tests: list[tuple[_Test, ...]]


def tree(sample: Sample, settings: Settings, seed: int) -> Fitted:
    """Split by information gain, with a branch for each category or band of a number."""
    x, width = sample.x, sample.x.shape[1]
    owners = np.arange(width) if sample.owners is None else sample.owners
    tallies = np.column_stack([1 - sample.good, sample.good]) * sample.weights[:, None]
    toll = max(settings["toll"] * min(len(x) / _FULL_TOLL_FROM, 1), _TOLL_PER_ROW * len(x))
    questions = [
        _question(x, np.flatnonzero(owners == owner).tolist(), tallies, settings["bands"], toll)
        for owner in np.unique(owners)
    ]
    codes = np.column_stack([question.codes for question in questions])
    nodes = grow(codes, tallies, by_gain(codes, tallies, toll=toll), int(settings["depth"]))
    margins = _margins(nodes, sample.log_odds, settings["shrinkage"])
    if sample.penalty:
        margins += _shifts(nodes, nodes.reached(codes), margins, sample.penalty)

    # Each node adds its difference from its parent, so a value with no branch keeps the parent's.
    sizes, leaves = nodes.counts.sum(axis=1), {0: Leaf(0.0, ())}
    for at, (parent, answer) in enumerate(zip(nodes.parents, nodes.answers, strict=True)):
        if answer and parent in leaves:
            tests = questions[nodes.questions[parent]].tests[int(answer) - 1]
            share = min(float(sizes[at] / sizes[parent]), 1.0)
            shares = [*[1.0] * (len(tests) - 1), share]
            added = [
                (term, low, high, s) for (term, low, high), s in zip(tests, shares, strict=True)
            ]
            step = float(margins[at] - margins[parent])
            leaves[at] = Leaf(step, (*leaves[parent].conditions, *added))
    scorer = Formula.of_leaves(float(margins[0]), width, tuple(leaves.values())[1:])
    return Fitted.of(replace(scorer, by_path=True))


def _question(x: Floats, terms: list[int], tallies: Floats, bands: float, toll: float) -> _Question:
    """A category's terms are all marks of 0 or 1. A number's are itself, and perhaps a blank's."""
    first = x[:, terms[0]]
    marks = terms if len(terms) > 1 and np.isin(first, (0, 1)).all() else terms[1:]
    codes = (x[:, marks] @ np.arange(1, len(marks) + 1)).astype(np.intp)
    tests: list[tuple[_Test, ...]] = [((mark, 0.5, None),) for mark in marks]
    if marks != terms:
        given = codes == 0
        edges = _edges(first[given], tallies[given], int(bands), toll)
        codes[given] = len(marks) + 1 + np.searchsorted(edges, first[given])
        not_blank = [(mark, None, 0.5) for mark in marks]
        tests += [(*not_blank, (terms[0], *band)) for band in pairwise([None, *edges, None])]
    return _Question(codes, tests)


def _edges(values: Floats, tallies: Floats, bands: int, toll: float) -> list[float]:
    """Where to cut a number: the best place, then the best one left, while a cut pays its toll."""
    levels, codes = np.unique(values, return_inverse=True)
    if len(levels) < 2:
        return []
    totals = np.column_stack([np.bincount(codes + 1, each).cumsum() for each in tallies.T])
    places = np.arange(1, len(levels))
    if len(places) > _CANDIDATE_EDGES:
        places = np.sort(codes)[np.arange(_CANDIDATE_EDGES) * len(codes) // _CANDIDATE_EDGES]

    def cost(cuts: list[int]) -> float:
        return entropy(np.diff(totals[[0, *sorted(cuts), -1]], axis=0)) + toll * len(cuts)

    cuts: list[int] = []
    for _ in range(bands - 1):
        tried = [[*cuts, place] for place in sorted({*places.tolist()} - {0, *cuts})]
        # The first cut is free, since it may only pay further down the tree.
        cuts = min([cuts, *tried] if cuts else tried or [cuts], key=cost)
    return [float(levels[cut - 1 : cut + 1].mean()) + _NUDGE for cut in sorted(cuts)]


def _margins(nodes: Nodes, overall: float, shrinkage: float) -> Floats:
    """Each node's log-odds, as if it had `shrinkage` more rows at its parent's rate."""
    rates = np.full(len(nodes.parents), chance(np.array(overall)))
    for at in range(1, len(rates)):
        bad, good = nodes.counts[at]
        rates[at] = (good + shrinkage * rates[nodes.parents[at]]) / (good + bad + shrinkage)
    rates = np.clip(rates, _RAREST, 1 - _RAREST)
    return np.asarray(np.log(rates / (1 - rates)))


def _shifts(nodes: Nodes, reached: Places, margins: Floats, penalty: Penalty) -> Floats:
    """How far a disparity penalty moves each leaf. Any other node moves with its people."""
    from scipy.optimize import minimize

    sizes, rates = nodes.counts.sum(axis=1), chance(margins)
    scales = 1 / np.sqrt(sizes)

    def loss(point: Floats) -> tuple[float, Floats]:
        moved = margins + point * scales
        charge, pull = penalty.charge(penalty.approval(moved)[reached])
        value = sizes @ (np.logaddexp(0, moved) - rates * moved) + charge
        pulls = np.bincount(reached, pull, len(sizes)) * penalty.in_play(moved)
        return float(value), (sizes * (chance(moved) - rates) + pulls) * scales

    shifts = minimize(loss, np.zeros(len(sizes)), jac=True, method="L-BFGS-B").x * scales
    for at in range(len(sizes) - 1, 0, -1):
        shifts[nodes.parents[at]] += shifts[at] * sizes[at] / sizes[nodes.parents[at]]
    return np.asarray(shifts)


def outline(decider: Decider) -> Branch:
    """The tree that `tree` saved, in the features' own units. A lottery has one for each draw."""
    trees = [_read(decider, scorer) for scorer in decider.scorers]
    if len(trees) == 1:
        return trees[0]
    for root, share in zip(trees, decider.chances or (), strict=True):
        root.condition = f"drawn by {share:.1%} of people"
    return Branch("everyone", "draws a tree", 2, trees)


def _read(decider: Decider, scorer: Formula) -> Branch:
    def branch(condition: str, margin: float, share: float) -> Branch:
        score = float(margin >= 0 if decider.chances else chance(np.array(margin)))
        approved = score >= decider.threshold
        word = "approved" if approved else "declined"
        return Branch(condition, f"{word} (score {score:.3g}; {share:.1%} of rows)", int(approved))

    root = branch("everyone", scorer.intercept, 1.0)
    found: dict[tuple[object, ...], tuple[Branch, float]] = {(): (root, scorer.intercept)}
    for leaf in scorer.leaves:
        path = leaf.conditions
        parent, margin = found.get(path[:-1]) or found[path[:-2]]
        margin += leaf.value
        own = branch(_words(decider.encoder, *path[-1][:3]), margin, prod(c[3] for c in path))
        parent.branches.append(own)
        found[path] = own, margin
    return root


def _words(encoder: Encoder, term: int, low: float | None, high: float | None) -> str:
    owner = encoder.owners[term]
    feature, place = encoder.features[owner], term - int(np.argmax(encoder.owners == owner))
    if feature.kind == "category" or place:
        name = (*feature.categories, "not given")[min(place, len(feature.categories))]
        return f"{feature.column} is {'not ' * (high is not None)}{name}"
    decimals = 6 - round(log10(feature.spread))
    limits = [
        f"{word} {round(feature.mean + edge * feature.spread, decimals):z,.15g}"
        for word, edge in (("over", low), ("at most", high))
        if edge is not None
    ]
    return f"{feature.column} is {' and '.join(limits) or 'given'}"

"""Logistic regression, plain or as a scorecard. Ours, because it must carry a disparity penalty."""

from dataclasses import replace

import numpy as np

from evenhand.scoring.fitting.sample import Fitted, Sample, Settings
from evenhand.scoring.formula import Formula, Leaf
from evenhand.stats.intervals import Floats


def logistic(sample: Sample, settings: Settings, seed: int) -> Fitted:
    intercept, weights = ridge_logistic(sample, settings["ridge"])
    means = sample.x.mean(axis=0)
    return Fitted.of(Formula(intercept, tuple(weights.tolist()), tuple(means.tolist())))


def scorecard(sample: Sample, settings: Settings, seed: int) -> Fitted:
    """Logistic regression in which each number also has steps, at evenly spaced quantiles."""
    x, width = sample.x, sample.x.shape[1]
    levels = np.linspace(0, 1, int(settings["bands"]) + 1)[1:-1]
    steps = [
        (term, float(edge))
        for term in np.flatnonzero(((x != 0) & (x != 1)).any(axis=0)).tolist()
        for edge in np.unique(np.quantile(x[:, term], levels, method="lower"))
    ]
    above = x[:, [term for term, _ in steps]] > np.array([edge for _, edge in steps])
    widened = replace(sample, x=np.hstack([x, above]))
    intercept, weights = ridge_logistic(widened, settings["ridge"])
    rises, shares = weights[width:].tolist(), above.mean(axis=0).tolist()
    leaves = tuple(
        Leaf(rise, ((term, edge, None, share),))
        for (term, edge), rise, share in zip(steps, rises, shares, strict=True)
    )
    means = tuple(x.mean(axis=0).tolist())
    return Fitted.of(Formula(intercept, tuple(weights[:width].tolist()), means, leaves))


def ridge_logistic(sample: Sample, ridge: float) -> tuple[float, Floats]:
    """The intercept and weights that minimize log loss + ridge * |weights|^2 / 2 + any penalty."""
    from scipy.optimize import minimize
    from scipy.special import expit

    # Centered terms of equal curvature take a fraction of the steps.
    means = sample.x.mean(axis=0)
    centered = sample.x - means
    scales = 1 / np.sqrt(np.einsum("ij,ij->j", centered, centered) / 5 + ridge)
    level = 1 / np.sqrt(len(centered) / 5)

    def loss(point: Floats) -> tuple[float, Floats]:
        weights = point[1:] * scales
        margins = centered @ weights + point[0] * level
        chances = expit(margins)
        softplus = np.maximum(margins, 0) - np.log(np.maximum(chances, 1 - chances))
        value = sample.weights @ (softplus - sample.good * margins) + ridge * weights @ weights / 2
        slopes = sample.weights * (chances - sample.good)
        if sample.penalty:
            charge, pull = sample.penalty.charge(sample.penalty.approval(margins))
            value += charge
            slopes += pull * sample.penalty.in_play(margins)
        gradient = np.append(slopes.sum() * level, (slopes @ centered + ridge * weights) * scales)
        return float(value), gradient

    start = np.append(sample.log_odds / level, np.zeros(len(means)))
    found = minimize(loss, start, jac=True, method="L-BFGS-B", tol=1e-7, options={"maxiter": 300})
    weights = found.x[1:] * scales
    return float(found.x[0] * level - means @ weights), weights

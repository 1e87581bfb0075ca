import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import approx_fprime
from scipy.sparse import csr_array
from sklearn.metrics import roc_auc_score

from evenhand.screening.model.learning import View, fit, gradients
from evenhand.screening.model.network import Vector
from evenhand.screening.training.measures import auc_gain, auc_of


def nobody(x):
    return np.empty((x.shape[0], 0))


def test_gradients_match_finite_differences():
    random = np.random.default_rng(0)
    x, y = random.normal(size=(30, 5)), random.integers(2, size=(30, 1)).astype(float)
    view = View(csr_array(x), np.eye(2)[random.integers(2, size=30)])
    shapes = [(5, 3), (3,), (3, 1), (1,), (2, 1)]
    start = random.normal(size=24)

    def unpacked(flat):
        pieces = np.split(flat, np.cumsum([np.prod(shape) for shape in shapes])[:-1])
        return [piece.reshape(shape) for piece, shape in zip(pieces, shapes, strict=True)]

    def loss(flat):
        w, b, v, c, offsets = unpacked(flat)
        z = np.maximum((x - view.mean) @ view.folded(w) + b, 0) @ v + c + view.members @ offsets
        return (np.logaddexp(0, z) - y * z).mean() + 0.05 * ((w**2).sum() + (v**2).sum())

    ours = gradients(unpacked(start), csr_array(x), y, view.members, view, 0.1)
    flat = np.concatenate([slope.ravel() for slope in ours])
    assert flat == pytest.approx(approx_fprime(start, loss), abs=1e-5)


def test_the_network_learns_what_no_line_can_and_saves_what_it_learned():
    x = np.random.default_rng(0).normal(size=(1200, 2)).astype(np.float32)
    y = (x[:, :1] * x[:, 1:] > 0).astype(float)
    seen = csr_array(x[:1000])
    layers = fit(seen, y[:1000], View(seen, nobody(seen)), seed=0)
    log_odds = layers.log_odds(csr_array(x[1000:]))[:, 0]
    assert roc_auc_score(y[1000:], log_odds) > 0.95
    network = layers.network()
    saved = [network.log_odds(Vector(np.arange(2), row.astype(float))) for row in x[1000:]]
    assert saved == pytest.approx(log_odds, abs=1e-4)


@given(st.integers(2, 5), st.integers(0, 1000))
def test_erasure_leaves_every_group_with_the_same_mean_and_nothing_else_lost(groups, seed):
    random = np.random.default_rng(seed)
    codes = np.arange(60) % groups
    x = random.normal(size=(60, 8)) + 3 * random.normal(size=(groups, 8))[codes]
    members = np.eye(groups)[codes]
    members[50:] = np.nan
    projection = View(csr_array(x), members).folded(np.eye(8))
    means = [(x @ projection)[:50][codes[:50] == group].mean(axis=0) for group in range(groups)]
    assert np.ptp(means, axis=0).max() < 1e-5
    assert np.linalg.matrix_rank(projection, tol=1e-4) == 8 - (groups - 1)


@given(st.integers(0, 1000))
def test_aucs_match_scikit_learn_with_ties(seed):
    random = np.random.default_rng(seed)
    labels = np.arange(30.0) % 2
    one, other = random.integers(5, size=(2, 30)) + labels
    assert auc_of(one, labels).value == pytest.approx(roc_auc_score(labels, one))
    gain = roc_auc_score(labels, one) - roc_auc_score(labels, other)
    assert auc_gain(one, other, labels).value == pytest.approx(gain)


def test_the_interval_of_a_gain_covers_no_gain_95_times_in_100():
    random, labels = np.random.default_rng(0), np.arange(200.0) % 2
    covered = 0
    for _ in range(1000):
        one, other = labels + random.normal(size=200) + 0.5 * random.normal(size=(2, 200))
        gain = auc_gain(one, other, labels)
        covered += gain.low <= 0 <= gain.high
    assert 930 <= covered <= 970

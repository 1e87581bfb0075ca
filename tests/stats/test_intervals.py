import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binom
from statsmodels.stats.proportion import confint_proportions_2indep, proportion_confint

from evenhand.stats.intervals import rate_difference, rate_ratio, wilson


@st.composite
def counts(draw, most=5_000):
    n = draw(st.integers(1, most))
    return draw(st.integers(0, n)), n


def scalars(bounds):
    return tuple(float(column[0]) for column in bounds)


@given(counts())
def test_wilson_agrees_with_statsmodels(sample):
    _, low, high = scalars(wilson(*sample))
    assert (low, high) == pytest.approx(proportion_confint(*sample, method="wilson"), abs=1e-12)


@pytest.mark.parametrize("seed", range(20))
def test_ratio_agrees_with_statsmodels_away_from_the_edges(seed):
    rng = np.random.default_rng(seed)
    n1, n2 = rng.integers(40, 3000, 2)
    x1, x2 = (int(n * rng.uniform(0.1, 0.7)) for n in (n1, n2))
    expected = confint_proportions_2indep(x1, n1, x2, n2, compare="ratio", method="score")
    assert scalars(rate_ratio(x1, n1, x2, n2))[1:] == pytest.approx(expected, abs=1e-5)


# Newcombe (1998), Statistics in Medicine 17, table II, the Miettinen-Nurminen row.
@pytest.mark.parametrize(
    ("sample", "limits"),
    [
        ((56, 70, 48, 80), (0.0528, 0.3382)),
        ((9, 10, 3, 10), (0.1700, 0.8406)),
        ((5, 56, 0, 29), (-0.0326, 0.1933)),
        ((0, 10, 0, 20), (-0.1658, 0.2844)),
        ((10, 10, 0, 20), (0.7156, 1.0)),
    ],
)
def test_difference_matches_the_published_table(sample, limits):
    assert scalars(rate_difference(*sample))[1:] == pytest.approx(limits, abs=6e-5)


@given(counts(10**8), counts(10**8))
def test_limits_surround_the_estimate_and_mirror_when_groups_swap(first, second):
    value, low, high = scalars(rate_difference(*first, *second))
    assert -1 <= low <= value <= high <= 1
    assert scalars(rate_difference(*second, *first)) == pytest.approx(
        (-value, -high, -low), abs=1e-5
    )
    if first[0] and second[0]:
        value, low, high = scalars(rate_ratio(*first, *second))
        assert low <= value * (1 + 1e-9)
        assert value <= high * (1 + 1e-9)
        assert scalars(rate_ratio(*second, *first)) == pytest.approx(
            (1 / value, 1 / high, 1 / low), rel=1e-5
        )


@pytest.mark.parametrize("interval", [rate_ratio, rate_difference])
def test_limits_are_the_same_for_a_few_groups_as_among_many(interval):
    rng = np.random.default_rng(0)
    n1, n2 = (10 ** rng.uniform(0, 7, (2, 400))).astype(int)
    x1, x2 = (rng.binomial(n, rng.choice([0, 0.001, 0.3, 0.999, 1], 400)) for n in (n1, n2))
    few = [interval(*counts) for counts in np.split(np.array([x1, n1, x2, n2]), 50, axis=1)]
    # Where a rate is all but 0 or 1, the cubic for a difference keeps only half of its digits.
    np.testing.assert_allclose(np.hstack(few), interval(x1, n1, x2, n2), rtol=1e-6, atol=1e-6)


def test_undefined_figures_are_nan():
    assert np.isnan(wilson(0, 0)).all()
    assert np.isnan(rate_ratio(3, 10, 0, 10)).all()
    assert np.isnan(rate_difference(0, 0, 1, 10)).all()


def test_simulated_coverage_is_at_least_94_percent_with_small_groups_and_zero_counts():
    rng = np.random.default_rng(0)
    runs = 40_000
    n1, n2 = rng.choice([3, 5, 10, 20, 50, 200, 2000], (2, runs))
    p1, p2 = rng.uniform(0.01, 0.99, (2, runs))
    x1, x2 = rng.binomial(n1, p1), rng.binomial(n2, p2)
    assert (x1 == 0).mean() > 0.05

    for bounds, truth in [
        (wilson(x1, n1), p1),
        (rate_ratio(x1, n1, x2, n2), p1 / p2),
        (rate_ratio(n1 - x1, n1, n2 - x2, n2), (1 - p1) / (1 - p2)),
        (rate_difference(x1, n1, x2, n2), p1 - p2),
    ]:
        covered = (bounds.low <= truth) & (truth <= bounds.high)
        defined = ~np.isnan(bounds.value)
        assert 0.94 <= covered[defined].mean() <= 0.97
        assert covered[defined & (n1 <= 10)].mean() >= 0.94


def test_exact_coverage_of_a_rate_averages_95_percent():
    x, rates = np.arange(11), np.linspace(0.005, 0.995, 199)[:, None]
    bounds = wilson(x, 10)
    covered = (bounds.low <= rates) & (rates <= bounds.high)
    assert (binom.pmf(x, 10, rates) * covered).sum(axis=1).mean() == pytest.approx(0.95, abs=0.01)

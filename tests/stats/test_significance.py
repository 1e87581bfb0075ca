import math

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import fisher_exact, hypergeom
from statsmodels.stats.proportion import proportions_ztest

from evenhand.stats.significance import fisher, pooled_z, two_sided_p

cells = st.integers(0, 400)


@given(cells, cells, cells, cells)
def test_fisher_agrees_with_scipy(a, b, c, d):
    expected = fisher_exact([[a, b], [c, d]]).pvalue
    assert fisher(a, a + b, c, c + d).p_value == pytest.approx(expected, rel=1e-6)


@pytest.mark.parametrize(
    "table",
    [
        (1_500_000, 3_500_000, 1_503_000, 3_497_000),
        (3, 900_000, 40, 2_000_000),
        (4_000, 6_000, 3_000_000, 3_000_000),
        (100, 5_000_000, 5_000_000, 100),
        (0, 50_000, 30_000, 4_970_000),
        (700, 49_300, 30_000, 4_970_000),
        (1_530_000, 3_470_000, 1_503_000, 3_497_000),
    ],
)
def test_fisher_agrees_with_scipy_on_millions(table):
    a, b, c, d = table
    expected = fisher_exact([[a, b], [c, d]]).pvalue
    assert fisher(a, a + b, c, c + d).p_value == pytest.approx(expected, rel=1e-5, abs=1e-300)


@given(cells, cells, cells, st.integers(1, 400))
def test_mid_p_is_twice_the_smaller_half_counted_tail(a, b, c, d):
    law = hypergeom(a + b + c + d, a + c, a + b)
    expected = 2 * (min(law.cdf(a - 1), law.sf(a)) + law.pmf(a) / 2)
    assert fisher(a, a + b, c, c + d).mid_p_value == pytest.approx(expected, rel=1e-6)


@given(st.integers(1, 400), cells, cells, st.integers(1, 400))
def test_z_agrees_with_statsmodels(a, b, c, d):
    z = pooled_z(a, a + b, c, c + d)
    assert (z, two_sided_p(z)) == pytest.approx(proportions_ztest([a, c], [a + b, c + d]))


def test_z_is_undefined_when_nobody_is_selected():
    assert math.isnan(pooled_z(0, 10, 0, 10))

import itertools

import numpy as np
import pytest
from scipy.stats import fisher_exact, hypergeom

from evenhand.stats.intervals import as_floats
from evenhand.stats.multiplicity import least_p, pairs_to_count, pairs_to_count_within
from evenhand.stats.pooled_exact import exact_p_values
from evenhand.stats.stratified import Tables


@pytest.mark.parametrize("seed", range(5))
def test_one_pool_is_fishers_test(seed):
    rng = np.random.default_rng(seed)
    n1, n2 = rng.integers(1, 40, 2)
    x1, x2 = rng.binomial([n1, n2], [0.3, 0.5])
    expected = fisher_exact([[x1, n1 - x1], [x2, n2 - x2]]).pvalue
    tables = Tables(np.zeros(1, np.intp), 1, *as_floats(x1, n1, x2, n2))
    assert exact_p_values(tables)[0] == pytest.approx(expected)
    assert least_p(x1, n1, x2, n2)[0] <= expected * (1 + 1e-9)


@pytest.mark.parametrize("seed", range(5))
def test_tarones_count_follows_its_definition(seed):
    rng = np.random.default_rng(seed)
    n = rng.choice([1, 2, 3, 6, 50], 10)
    x = rng.binomial(n, 0.4)
    least = []
    for a, b in itertools.combinations(range(10), 2):
        chances = hypergeom.pmf(range(n[a] + 1), n[a] + n[b], x[a] + x[b], n[a])
        least.append(chances[chances > 0].min())
    expected = next(k for k in range(1, 46) if sum(p < 0.049 / k for p in least) <= k)
    assert pairs_to_count(x, n, 0.049) == expected
    assert pairs_to_count_within(np.zeros(10, np.intp), *as_floats(x, n), 0.049) == expected


def test_ten_thousand_groups_of_one_count_for_nothing():
    assert pairs_to_count([60, 38, *[0, 1] * 5000], [100, 100, *[1] * 10_000], 0.05) == 1

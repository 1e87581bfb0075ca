"""The range that "Try a model" shows is that of the training rows."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from evenhand.scoring.encoder import Feature


@given(st.lists(st.integers(-500, 10**6), min_size=1, max_size=40), st.sampled_from([1, 100]))
def test_the_training_range_is_recovered_from_a_model(numbers, divisor):
    values = np.array(numbers) / divisor
    feature = Feature("x", "number").learned_from(values)
    found = feature.seen_range()
    assert found == pytest.approx((values.min(), values.max()), abs=1e-8 * feature.spread)

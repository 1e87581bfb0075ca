"""The chart of features, whose bars must not depend on the features' units."""

import numpy as np
import pandas as pd
import pytest

import evenhand


@pytest.mark.parametrize("units_in_a_year", [1, 12])
def test_effects_are_on_the_scale_of_the_score(units_in_a_year):
    random = np.random.default_rng(3)
    skill, years = random.uniform(0, 100, 600), np.tile([0, 0, 0, 1, 2, 3], 100)
    score = 0.5 * skill - 4 * years + random.normal(0, 0.5, 600)
    frame = pd.DataFrame({"skill": skill, "gap": years * units_in_a_year, "score": score})
    result = evenhand.explain(frame, score="score", merit="skill", proxy="gap=0")
    merit, proxy = result._charts()[0].marks
    assert (merit.label, proxy.label) == ("skill (merit)", "gap (proxy)")
    # Four points a year, and one year on average.
    assert proxy.estimate.value == pytest.approx(4, abs=0.1)
    assert 3.8 < proxy.estimate.low < proxy.estimate.value < proxy.estimate.high < 4.2

import numpy as np
import pandas as pd
import pytest


@pytest.fixture
def staff():
    """A payroll in which women are paid `gap` log points less, and promoted less often."""

    def staff(size=600, *, seed=0, gap=0.05, jobs=8):
        rng = np.random.default_rng(seed)
        woman = rng.random(size) < 0.4
        job, years = rng.integers(0, jobs, size), rng.gamma(3, 3 - woman).round(1)
        degree = rng.choice(["School", "College", "Master"], size)
        merit = 0.02 * years + 0.1 * (degree != "School") + 0.3 * job / jobs - gap * woman
        noise = rng.normal(0, 0.05 + 0.05 * woman)
        return pd.DataFrame(
            {
                "sex": np.where(woman, "Female", "Male"),
                "job": [f"J{number}" for number in job],
                "years": years,
                "degree": degree,
                "salary": np.exp(10.5 + merit + noise).round(2),
                "promoted": np.where(rng.logistic(size=size) < 8 * merit - 3, "yes", "no"),
                "w": rng.uniform(0.2, 3, size),
            }
        )

    return staff

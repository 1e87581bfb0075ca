"""Invented loans whose outcomes differ by group, with a proxy that gives the group away."""

from typing import Any

import numpy as np
from numpy.typing import NDArray


def loans(rows: int, *, seed: int = 0, gap: float = 1.5) -> dict[str, NDArray[Any]]:
    """Group B repays less often, by `gap` in log-odds. `district_rating` matters only as a proxy.

    Income, debt and housing truly drive repayment, and are alike in both groups.
    """
    random = np.random.default_rng(seed)
    in_b = random.random(rows) < 0.4
    income, debt = random.normal(size=(2, rows))
    housing = random.choice(["own", "rent", "family"], rows, p=[0.5, 0.35, 0.15])
    odds = 0.9 + 1.2 * income - 0.8 * debt + 0.6 * (housing == "own") - gap * in_b
    return {
        "id": np.array([f"L{number}" for number in range(1, rows + 1)]),
        "group": np.where(in_b, "B", "A"),
        "income": np.round(60_000 + 12_000 * income, -2),
        "debt_ratio": np.round(0.35 + 0.08 * debt, 3),
        "housing": housing,
        "district_rating": np.round(7 - 2.5 * in_b + random.normal(size=rows), 1),
        "repaid": np.where(random.random(rows) < 1 / (1 + np.exp(-odds)), "yes", "no"),
    }


def incomes(rows: int, *, seed: int = 0) -> dict[str, NDArray[Any]]:
    """A fifth of people earn a high income, and far fewer in group B.

    Hours, trade and household each stand in for the group, and also truly drive income, with steps
    and interactions. So parity is dear, and no straight line predicts as well as trees.
    """
    random = np.random.default_rng(seed)
    in_b = random.random(rows) < 0.3
    school, trade = random.normal(size=rows), random.normal(size=rows) - 0.8 * in_b
    hours = np.round(random.normal(42 - 6 * in_b, 9))
    partnered = random.random(rows) < np.where(in_b, 0.2, 0.6)
    gains = np.round(random.exponential(6_000, rows) * (random.random(rows) < 0.12), -2)
    odds = -3.6 + partnered * (2.2 + 0.6 * school) + 0.6 * school + 0.7 * trade
    odds += 1.2 * (hours > 42) + 4 * (gains > 6_000) - 2 * (gains > 0) * (gains <= 3_000)
    return {
        "group": np.where(in_b, "B", "A"),
        "years_of_school": np.round(13 + 2 * school),
        "trade_rating": np.round(trade, 1),
        "hours": hours,
        "household": np.where(partnered, "shared", "alone"),
        "capital_gains": gains,
        "high": np.where(random.random(rows) < 1 / (1 + np.exp(-odds)), "yes", "no"),
    }

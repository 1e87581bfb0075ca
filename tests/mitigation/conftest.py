import pandas as pd
import pytest

import evenhand
from evenhand.simulation.lending import loans

ROLES = {
    "outcome": "repaid",
    "good_outcome": "yes",
    "group": "group",
    "trials": 1,
    "search_folds": 2,
}


@pytest.fixture(scope="package")
def history():
    return pd.DataFrame(loans(1000)).drop(columns="id")


@pytest.fixture(scope="package")
def roles():
    return ROLES


@pytest.fixture(scope="package")
def compared(history):
    return evenhand.compare(history, **ROLES)

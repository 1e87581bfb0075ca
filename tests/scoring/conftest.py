import pandas as pd
import pytest

import evenhand
from evenhand.simulation.lending import loans


@pytest.fixture(scope="package")
def history():
    return pd.DataFrame(loans(600))


@pytest.fixture(scope="package")
def applicants(history):
    return history.drop(columns=["group", "repaid"])


@pytest.fixture(scope="package")
def trained(history):
    """A model of each track, trained once."""
    models = {}

    def trained(track="baseline"):
        if track not in models:
            models[track] = evenhand.train(
                history,
                outcome="repaid",
                good_outcome="yes",
                group="group",
                id="id",
                track=track,
                trials=1,
                search_folds=2,
                wording={"Housing": {"values": {"rent": "renting your home"}}},
            )
        return models[track]

    return trained

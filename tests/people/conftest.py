import pandas as pd
import pytest


@pytest.fixture
def ratio():
    """A group's impact ratio in the first table of a result or a step."""
    return lambda result, *group: result.tables[0].group(*group).impact_ratio.value


@pytest.fixture
def history():
    """A row for each stage reached, from `{sex: [people who reached each stage]}`."""

    def history(reached, stages=("Applied", "Screen", "Interview", "Offer")):
        return pd.DataFrame(
            {"id": f"{sex[0]}{person}", "sex": sex, "stage": stage}
            for sex, sizes in reached.items()
            for stage, size in zip(stages, sizes, strict=True)
            for person in range(size)
        )

    return history

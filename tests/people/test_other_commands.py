"""The row options mean the same wherever people are read."""

import numpy as np
import pandas as pd
import pytest

import evenhand


@pytest.fixture(scope="module")
def frames():
    """400 people, and their export: an earlier row for half of them, and 50 who withdrew."""
    rng = np.random.default_rng(0)
    people = pd.DataFrame(
        {"id": range(400), "sex": ["Female", "Male"] * 200, "skill": rng.normal(size=400).round(3)}
    )
    people["score"] = 50 + 10 * people.skill - 5 * (people.sex == "Female")
    people["repaid"] = np.where(people.skill + rng.normal(size=400) > 0, "yes", "no")
    people = people.assign(day="2026-03-15", status="Decided")
    earlier = people[:200].assign(day="2026-01-15", skill=0.0, score=0.0)
    withdrew = people[:50].assign(id=range(1000, 1050), status="Withdrew")
    return people, pd.concat([withdrew, people, earlier], ignore_index=True)


ROWS = {"one_per": "id", "repeats": "last", "date": "day", "undecided": "status=Withdrew"}
LEFT_OUT = {"repeat of the same person": 200, "withdrew or still in process": 50}


def test_explain_reads_people(frames):
    settings = {"score": "score", "cutoff": 50, "merit": "skill", "proxy": "sex=Male"}
    clean, messy = (
        evenhand.explain(frames[0], **settings),
        evenhand.explain(frames[1], **settings, **ROWS),
    )
    assert messy.rows.left_out == LEFT_OUT
    assert messy.headline == clean.headline
    assert messy.to_frame("pandas").id.tolist() == list(range(51, 451))


def test_train_and_predict_read_people(frames):
    settings = {"outcome": "repaid", "good_outcome": "yes", "group": "sex", "feature": "skill"}
    settings |= {"family": "logistic", "trials": 1}
    clean, messy = (
        evenhand.train(frames[0], **settings),
        evenhand.train(frames[1], **settings, **ROWS),
    )
    assert messy.threshold == clean.threshold
    decided = messy.predict(frames[1].drop(columns="sex"), where="skill>1")
    assert decided.rows.used == (frames[1].skill > 1).sum()


def test_a_probe_reads_people(frames):
    result = evenhand.probe(
        frames[1],
        "swap",
        scorer=lambda rows: [row["skill"] for row in rows],
        group="sex",
        from_="Male",
        to="Female",
        feature=["sex", "skill"],
        **ROWS,
    )
    assert (result.rows.used, result.rows.left_out) == (400, LEFT_OUT)

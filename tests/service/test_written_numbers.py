"""A number is the same however it is written, and wherever it arrives."""

import pandas as pd
import pytest

import evenhand

pytestmark = pytest.mark.parametrize("location", ["sqlite"], indirect=True)

WRITTEN = {"$52,000": 52000, "85%": 85, "(12)": -12, "1 200": 1200, "４.５": 4.5}


def test_in_a_live_decision(api, posts):
    def contributions(id, value):
        features = posts[0]["features"] | {"relevant_experience": value}
        answer = api.post("decisions", json=posts[0] | {"id": id, "features": features})
        return answer.json()["contributions"]

    for text, number in WRITTEN.items():
        assert contributions(f"text {number}", text) == contributions(f"plain {number}", number)


def test_in_a_prediction(api, saved_model, tmp_path):
    model = evenhand.Model.load(saved_model)
    others = {feature.column: None for feature in model.features}
    written, plain = (
        [others | {"skill_match": 0.5, "relevant_experience": value} for value in values]
        for values in (WRITTEN, WRITTEN.values())
    )
    expected = model.decide(plain)
    assert model.decide(written) == expected
    scores = pytest.approx([each.score for each in expected])
    answers = [api.post("http://testserver/predict", json={"features": f}).json() for f in written]
    assert [answer["score"] for answer in answers] == scores
    pd.DataFrame(written).to_csv(path := tmp_path / "new.csv", index=False)
    for data in (path, pd.DataFrame(written)):
        assert [row.score for row in model.predict(data).predictions] == scores

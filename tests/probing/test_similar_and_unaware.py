import numpy as np
import pandas as pd
import pytest
from sklearn.neighbors import NearestNeighbors

import evenhand
from evenhand import SpecError, probe

DECIDED = {"decision": "hired", "favorable": "yes"}


def test_consistency_is_agreement_with_the_weighted_neighbors():
    random = np.random.default_rng(0)
    data = pd.DataFrame(random.normal(size=(300, 2)) * [1, 1000], columns=["a", "b"])
    passed = (data["a"] + random.normal(size=300) > 0).to_numpy()
    points = (data / data.std() * np.sqrt([4, 1])).to_numpy()
    neighbors = NearestNeighbors(n_neighbors=3).fit(points).kneighbors(return_distance=False)
    data["hired"] = np.where(passed, "yes", "no")
    result = probe(data, "similar", merit="b", weight={"a": 4}, neighbors=3, **DECIDED)
    assert result.similar.consistency.value == (passed[neighbors] == passed[:, None]).mean()

    apart = np.linalg.norm(points[passed][:, None] - points[~passed], axis=2)
    one, other = np.unravel_index(apart.argmin(), apart.shape)
    closest = np.flatnonzero(passed)[one] + 1, np.flatnonzero(~passed)[other] + 1
    assert (result.examples[0].first.id, result.examples[0].second.id) == tuple(map(str, closest))


@pytest.mark.parametrize(("penalty", "verdict"), [(0, "clear"), (15, "adverse")])
def test_only_a_scorer_that_looks_past_merit_is_adverse(people, penalty, verdict):
    def score(rows):
        return [row["skill"] - row["gap"] - penalty * (row["sex"] == "Female") for row in rows]

    settings = {"merit": ["skill", "gap"], "cutoff": 40, "group": "sex"}
    result = probe(people(1500), "similar", scorer=score, **settings)
    assert result.verdict == verdict
    if penalty:
        assert {(e.first.label, e.second.label) for e in result.examples} == {("Male", "Female")}


def test_similar_accounts_for_blanks_and_needs_a_cutoff(write):
    lines = ["level,score", *(f"{'ab'[at % 2]},{at % 2 * 5}" for at in range(30)), "a,", ",5"]
    result = probe(write(*lines), "similar", merit="level", score="score", cutoff=3)
    assert result.rows.left_out == {"no decision": 1, "no merit values": 1}
    assert (result.similar.consistency.value, result.examples) == (1, ())
    with pytest.raises(SpecError, match="cutoff="):
        probe(write(*lines), "similar", merit="level", score="score")


def test_unaware_finds_a_read_column_by_experiment_even_in_noise(people):
    def noisy(penalty):
        random = np.random.default_rng(0)

        def score(rows):
            return [random.normal(r["skill"] - penalty * (r["sex"] == "Female"), 3) for r in rows]

        return probe(people(), "unaware", scorer=score, group="sex", feature=["sex", "skill"])

    (biased,), (fair,) = noisy(2).unaware, noisy(0).unaware
    assert (biased.is_input, biased.verdict) == (True, "adverse")
    assert (fair.is_input, fair.verdict) == (None, "inconclusive")


def test_unaware_names_the_proxy_and_calls_a_pass_weak(people, tmp_path):
    def score(rows):
        return [row["skill"] - row["gap"] for row in rows]

    revealed = probe(people(), "unaware", scorer=score, group="sex", ignore="hired")
    (found,) = revealed.unaware
    (auc,) = found.auc.values()
    assert (found.is_input, found.verdict, next(iter(found.proxies))) == (
        False,
        "inconclusive",
        "gap",
    )
    # The chance that a Poisson count with mean 9 exceeds one with mean 3, with ties halved.
    assert auc.low < 0.963 < auc.high
    revealed.save(tmp_path / "r.json")
    assert str(evenhand.load_result(tmp_path / "r.json")) == str(revealed)

    hidden = probe(people(1500), "unaware", group="sex", feature="skill")
    assert hidden.verdict == "clear"
    assert "weak evidence" in hidden.headline

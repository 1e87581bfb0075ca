"""A saved tree does what its printed rules say."""

import re

import numpy as np
import pandas as pd
import pytest

import evenhand
from evenhand import Model, SpecError

ROLES = {"outcome": "repaid", "good_outcome": "yes", "group": "group", "family": "tree"}


@pytest.fixture(scope="module")
def people():
    random = np.random.default_rng(0)
    frame = pd.DataFrame(
        {
            "group": random.choice(["A", "B"], 1500),
            "housing": random.choice(["rent", "own", "family"], 1500),
            "arrears": random.choice([0, 2, 4, np.nan], 1500),
            "debt": random.uniform(0, 1, 1500).round(2),
        }
    )
    frame["debt"] += 0.25 * (frame["group"] == "B")
    margin = 5 - frame["arrears"].fillna(6) - 2 * (frame["housing"] == "rent") - 2 * frame["debt"]
    return frame.assign(repaid=np.where(random.logistic(size=1500) < margin, "yes", "no"))


@pytest.fixture(scope="module")
def tree(people, tmp_path_factory):
    path = tmp_path_factory.mktemp("tree") / "tree.json"
    evenhand.train(people, trials=1, **ROLES).save(path)
    return Model.load(path)


def fits(condition, person):
    column, wanted = condition.split(" is ")
    if pd.isna(own := person[column]):
        return wanted == "not given"
    limits = re.findall(r"(over|at most) (\S+)", wanted)
    if not limits:
        return own == wanted
    return all((own > float(limit)) == (word == "over") for word, limit in limits)


def follow(rules, person):
    """The columns that the rules ask about, and the decision and score of the last line to fit."""
    trail = []
    for indent, condition, decision, score in re.findall(r"( *)(.+): (\w+) \(score (.+);", rules):
        trail[len(indent) // 4 :] = [condition]
        if all(fits(each, person) for each in trail[1:]):
            found = [each.split()[0] for each in trail[1:]], decision, float(score)
    return found


def test_the_rules_give_every_decision_and_reasons_stay_on_the_path(tree, people):
    rules = tree.rules()
    assert "arrears is not given" in rules
    assert "arrears is at most 1:" in rules
    assert all(f"housing is {value}" in rules for value in ("rent", "own", "family"))
    known = people[["housing", "arrears", "debt"]][:200]
    records = pd.concat([known, known.assign(housing="boat"), known.assign(arrears=1)])
    records = records.to_dict("records")
    for person, made in zip(records, tree.decide(records, reasons=True), strict=True):
        asked, decision, score = follow(rules, person)
        assert (made.decision, made.score) == (decision, pytest.approx(score, abs=0.0006))
        assert {reason.feature for reason in made.reasons} <= set(asked)
        assert bool(made.reasons) == (decision == "declined")


def test_the_card_and_the_picture_have_every_rule(tree):
    lines = tree.rules().splitlines()
    assert len(tree.card.rules) == len(tree.plot().axes[0].texts) == len(lines)


@pytest.mark.parametrize("track", ["reweighing", "constrained", "alternative"])
def test_every_track_can_be_a_tree(track, people):
    model = evenhand.train(people, trials=1, search_folds=2, track=track, **ROLES)
    assert "decision tree" in model.card.model["Model"]
    assert model.rules().count("arrears is not given") >= len(model.decider.scorers)


def test_other_models_have_no_rules(trained):
    with pytest.raises(SpecError, match="family='tree'"):
        trained().rules()

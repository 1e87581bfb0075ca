import json
from pathlib import Path

import pandas as pd
import pytest
from sklearn.ensemble import RandomForestClassifier

from evenhand import OutputError, SpecError, probe

EXAMPLE = Path(__file__).parents[2] / "examples" / "probe_brown_hiring.toml"
ROLES = {"outcome": "hired", "good_outcome": "yes", "group": "sex", "rebuilds": 20}


@pytest.fixture
def brown(public_data):
    def brown(training, pair="", rebuilds=1000, **settings):
        folder = public_data / "brown-hiring"
        result = probe(
            folder / f"train_candidates_{training}.csv",
            "stability",
            apply_to=[folder / f"testing_cis_{sex}{pair}.csv" for sex in ("female", "male")],
            spec=EXAMPLE,
            rebuilds=rebuilds,
            **settings,
        )
        groups = {group.group: group for group in result.stability.groups}
        return result, groups["Female"], groups["Male"]

    return brown


def test_trees_from_the_unequal_file_favor_men_on_average_and_vary_widely(brown):
    result, women, men = brown("unequal", read_group=True)
    assert (women.rate.mean.value, men.rate.mean.value) == pytest.approx((0.21, 0.30), abs=0.015)
    # Over 1,000 trees, either percentile varies by a few points from seed to seed.
    assert (women.gap.p5, women.gap.p95) == pytest.approx((-0.11, 0.34), abs=0.055)
    assert women.worst_of_ten > 3 * women.gap.mean.value
    assert result.verdict == "inconclusive"


def test_trees_from_the_equal_file_are_close_to_even(brown):
    _, women, men = brown("equal", read_group=True)
    assert (women.rate.mean.value, men.rate.mean.value) == pytest.approx((0.15, 0.17), abs=0.015)


def test_without_gender_only_the_plain_pair_is_exactly_equal(brown):
    result, women, men = brown("unequal", rebuilds=100)
    assert women.rate == men.rate
    assert "Gender" not in result.stability.features
    assert "says nothing about proxies" in result.findings[0].text
    _, women, _ = brown("correlated", "_correlated", rebuilds=100)
    assert women.gap.p95 - women.gap.p5 > 0.2


def test_a_steady_gap_is_adverse_and_coin_tosses_are_near_the_line(people):
    new = people(600, seed=1)
    result = probe(people(), "stability", apply_to=new, **ROLES)
    assert result.verdict == "adverse"
    tosses = new[result.to_frame()["coin_toss"]]
    assert len(tosses) == round(result.stability.coin_toss_rate.value * 600) > 0
    assert (tosses["skill"] - tosses["gap"] - 44).abs().max() < new["skill"].std() / 3
    assert result == probe(people(), "stability", apply_to=new, **ROLES)


def test_a_seed_that_changes_nothing_is_no_evidence_of_stability(people):
    matched = pd.concat(people().assign(sex=sex) for sex in ("Female", "Male"))
    result = probe(people(), "stability", apply_to=matched, vary="seed", **ROLES)
    assert result.verdict == "inconclusive"
    assert "use --vary rows" in result.findings[0].text
    with pytest.raises(OutputError, match="family='tree'"):
        result.save_tree("tree.txt")


@pytest.mark.parametrize(
    ("size", "rebuilds", "verdict"),
    [(400, 20, "clear"), (20, 20, "inconclusive"), (400, 3, "inconclusive")],
)
def test_equal_rates_are_clear_only_with_enough_people_and_rebuilds(
    people, size, rebuilds, verdict
):
    matched = pd.concat(people(size).assign(sex=sex) for sex in ("Female", "Male"))
    result = probe(people(), "stability", apply_to=matched, **ROLES | {"rebuilds": rebuilds})
    assert result.verdict == verdict


def test_an_estimator_is_rebuilt_with_new_seeds_and_left_unfitted(people):
    forest = RandomForestClassifier(3, random_state=0)
    result = probe(people(), "stability", scorer=forest, vary="seed", **ROLES)
    assert result.stability.features == ("skill", "gap")
    assert result.stability.coin_toss_rate.value > 0
    assert not hasattr(forest, "classes_")
    with pytest.raises(SpecError, match="Only a scikit-learn estimator"):
        probe(people(), "stability", scorer=len, **ROLES)


def test_a_group_is_a_feature_only_on_request(people):
    with pytest.raises(SpecError, match="read_group="):
        probe(people(), "stability", feature=["sex", "skill"], **ROLES)


def test_the_command_writes_a_tree_as_rules_and_as_a_picture(run, people, tmp_path):
    people().to_csv(tmp_path / "past.csv", index=False)
    command = "probe stability past.csv --outcome hired --good-outcome yes --group sex --rebuilds 5"
    tree = "--family tree --split order --feature skill --feature sex --read-group --max-depth 2"
    saved = "--save-tree t.txt --save-tree t.png --out r.html --json"
    done = run(*f"{command} {tree} {saved}".split())
    rules = (tmp_path / "t.txt").read_text().splitlines()
    assert rules[1].strip().startswith("skill is ")
    assert any("sex is Female" in line for line in rules)
    assert json.loads(done.out)["stability"]["rules"].splitlines() == rules
    assert (tmp_path / "t.png").read_bytes().startswith(b"\x89PNG")
    assert "Add --family tree" in run(*command.split(), "--save-tree", "t.txt").err


def test_row_options_choose_only_the_rows_to_learn_from(people):
    past = people().assign(person=range(400), day="2026-01-05", status=["done", "left"] * 200)
    options = {"one_per": "person", "date": "day", "since": "2026-01-01"}
    options |= {"undecided": {"status": "left"}, "feature": ["skill", "gap"]}
    result = probe(past, "stability", apply_to=people(60, seed=1), **ROLES | options)
    assert (result.rows.used, len(result.to_frame())) == (200, 60)

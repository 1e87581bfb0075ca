"""Two-group answers computed independently with SciPy and statsmodels."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from fairlearn import metrics
from sklearn.metrics import precision_score

import evenhand
from evenhand.fairness.comparing.assessment import Assessor
from evenhand.fairness.counting.cube import Population
from evenhand.fairness.counting.tally import groupings_of, tally
from evenhand.tables.opening import open_table

# group, reference, (ratio, low, high), z, Fisher, mid-p, shortfalls, verdict
WORKED = [
    ((12, 40), (48, 80), (0.5, 0.2927, 0.7953), -3.0984, 0.003409, 0.002142, (8, 12), "adverse"),
    ((1, 10), (3, 20), (0.6667, 0.0975, 4.0556), -0.3798, 1, 0.7696, (0.33, 0.5), None),
    ((0, 10), (20, 200), (0, 0, 2.9064), -1.0513, 0.6032, 0.3591, (0.95, 1), None),
    ((40, 100), (50, 100), (0.8, 0.5838, 1.0885), -1.4213, 0.2007, 0.1592, (5, 10), None),
    ((7, 17), (215, 412), (0.7891, 0.4114, 1.2433), -0.8901, 0.4605, 0.3879, (1.8, 1.87), None),
    ((95, 226), (215, 412), (0.8055, 0.6702, 0.9587),
     -2.4531, 0.01629, 0.01436, (14.81, 22.94), None),
    ((18, 20), (50, 50), (0.9, 0.6972, 0.9757), -2.2687, 0.07867, 0.07867, (1.43, 2), None),
]  # fmt: skip


@pytest.mark.parametrize("case", WORKED)
def test_two_groups(audit_counts, case):
    focal, reference, ratio, z, fisher, mid_p, shortfall, verdict = case
    table = audit_counts({"focal": focal, "top": reference}).tables[0]
    group, found = table.group("focal"), table.group("focal").impact_ratio
    assert table.reference == ("top",)
    assert (found.value, found.low, found.high) == pytest.approx(ratio, abs=6e-5)
    assert group.z == pytest.approx(z, abs=6e-5)
    assert (group.p_value, group.mid_p_value) == pytest.approx((fisher, mid_p), rel=5e-4)
    assert (group.shortfall.pooled, group.shortfall.parity) == pytest.approx(shortfall, abs=6e-3)
    assert group.below_four_fifths == (ratio[0] < 0.8)
    assert group.verdict == (verdict or "inconclusive")


@pytest.mark.parametrize("groups", [((12, 20), (15, 20)), ((600, 1000), (750, 1000))])
def test_exactly_four_fifths_is_not_below(audit_counts, groups):
    group = audit_counts(dict(zip("AB", groups, strict=True))).tables[0].group("A")
    assert group.impact_ratio.value == 0.8
    assert group.below_four_fifths is False
    assert (group.verdict, group.people_needed) == ("inconclusive", None)


def test_flip_flop(audit_counts):
    assert audit_counts({"A": (1, 10), "B": (3, 20)}).tables[0].group("A").flip_flop
    assert not audit_counts({"A": (12, 40), "B": (48, 80)}).tables[0].group("A").flip_flop


def test_ties_with_the_median_do_not_count():
    frame = pd.DataFrame({"g": list("AAAAABBBBB"), "s": [1, 3, 3, 3, 5, 3, 3, 4, 4, 5]})
    result = evenhand.audit(frame, group="g", score="s")
    assert (result.rule.cutoff, result.rule.median_ties) == (3, 5)
    assert [group.selected for group in result.tables[0].groups] == [1, 3]


@pytest.mark.parametrize("seed", range(8))
def test_the_median_is_exact(seed):
    rng = np.random.default_rng(seed)
    scores = [rng.normal(size=301 + seed), rng.standard_cauchy(300) ** 9][seed % 2]
    people = rng.integers(0, 4, len(scores))
    frame = pd.DataFrame({"g": rng.choice(["A", "B", None], len(scores)), "s": scores, "n": people})
    result = evenhand.audit(frame, group="g", score="s", count="n")
    assert result.rule.cutoff == pytest.approx(np.median(np.repeat(scores, people)), rel=1e-14)


@pytest.mark.parametrize(
    "groups", [((7, 20), (10, 20)), ((45, 100), (50, 100)), ((0, 3), (50, 99))]
)
def test_the_people_needed_would_roughly_settle_it(audit_counts, groups):
    (x1, n1), (x2, n2) = groups
    group = audit_counts(dict(zip("AB", groups, strict=True))).tables[0].group("A")
    factor = group.people_needed / (n1 + n2)

    def verdict(times):
        scaled = {"A": (x1 * times, n1 * times), "B": (x2 * times, n2 * times)}
        return audit_counts(scaled).tables[0].group("A").verdict

    assert verdict(int(factor * 1.1) + 1) != "inconclusive"
    assert verdict(max(1, int(factor * 0.6))) == "inconclusive"


@pytest.mark.parametrize("seed", range(5))
def test_point_figures_agree_with_fairlearn(seed):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {
            "sex": rng.choice(["F", "M"], 900),
            "race": rng.choice(["P", "Q", "R"], 900, p=[0.5, 0.3, 0.2]),
            "hired": rng.integers(0, 2, 900),
            "good": rng.integers(0, 2, 900),
        }
    )
    peers = {
        "selection_rate": metrics.selection_rate,
        "tpr": metrics.true_positive_rate,
        "fpr": metrics.false_positive_rate,
        "fnr": metrics.false_negative_rate,
        "ppv": precision_score,
        "npv": lambda good, hired: precision_score(good, hired, pos_label=0),
    }
    result = evenhand.audit(
        frame, group=["sex", "race"], decision="hired", favorable=1, outcome="good", good_outcome=1
    )
    assert [table.columns for table in result.tables] == [("sex",), ("race",), ("sex", "race")]
    for table in result.tables:
        expected = metrics.MetricFrame(
            metrics=peers,
            y_true=frame.good,
            y_pred=frame.hired,
            sensitive_features=frame[list(table.columns)],
        )
        for group in table.groups:
            row = expected.by_group.loc[group.group if len(group.group) > 1 else group.group[0]]
            assert {name: rate.value for name, rate in group.rates.items()} == pytest.approx(
                dict(row)
            )
        assert min(g.impact_ratio.value for g in table.groups) == pytest.approx(
            expected.ratio()["selection_rate"]
        )
        assert -min(g.parity_difference.value for g in table.groups) == pytest.approx(
            expected.difference()["selection_rate"]
        )


@pytest.mark.parametrize(("size", "rate"), [(100, 0.3), (1000, 0.1)])
def test_fourteen_equal_groups_rarely_give_an_adverse_finding(write, size, rate):
    # The file is read once, and each run draws new counts for its groups.
    spec = evenhand.Spec(group="g", decision="d", favorable="1", count="n")
    with open_table(write("g,d,n", *(f"g{at},1,{size}" for at in range(14))), spec) as rows:
        cube = Population(rows, spec).count()
    assessor, first = Assessor(spec, {}, None), tally(cube, groupings_of(cube)[0])
    rng = np.random.default_rng(size)
    flagged = adverse = 0
    runs = 200
    for _ in range(runs):
        selected = rng.binomial(size, rate, 14)
        table = assessor.assess(cube, replace(first, selected=selected))
        flagged += any(group.below_four_fifths for group in table.groups)
        adverse += any(group.verdict == "adverse" for group in table.groups)
    assert flagged / runs > 0.8
    assert adverse / runs <= 0.05

"""Each definition on data built to meet it, and on data built to break it."""

import numpy as np
import pandas as pd
import pytest
from fairlearn import metrics
from sklearn.metrics import roc_auc_score

import evenhand
from evenhand.fairness.definitions import scores
from evenhand.fairness.definitions.catalog import DEFINITIONS

REFERENCE = (4000, 1000, 2000, 3000)


def audit_cells(focal, reference=REFERENCE, **settings):
    """Groups as (true positives, false positives, false negatives, true negatives)."""
    rows = [
        (name, *cell, n)
        for name, counts in (("A", focal), ("B", reference))
        for cell, n in zip([(1, 1), (1, 0), (0, 1), (0, 0)], counts, strict=True)
    ]
    roles = {"decision": "d", "favorable": 1, "outcome": "o", "good_outcome": 1, "count": "n"}
    frame = pd.DataFrame(rows, columns=["g", "d", "o", "n"])
    return evenhand.audit(frame, group="g", reference="g=B", **roles, **settings).tables[0]


# Data that meet a definition still differ from the reference in other ways.
MEET_AND_BREAK = {
    "disparate_impact": ((2500, 2500, 2500, 2500), (2000, 500, 4000, 3500)),
    "demographic_parity": ((2500, 2500, 2500, 2500), (2000, 500, 4000, 3500)),
    "equal_opportunity": ((2000, 5000, 1000, 2000), (3000, 1000, 3000, 3000)),
    "false_positive_rate_parity": ((500, 2000, 1500, 6000), (4000, 2000, 2000, 2000)),
    "equalized_odds": ((2000, 2000, 1000, 6000), (4000, 2000, 2000, 2000)),
    "ppv_parity": ((800, 200, 7000, 2000), (3000, 2000, 2000, 3000)),
    "npv_parity": ((500, 1500, 3200, 4800), (4000, 1000, 3000, 2000)),
    "treatment_equality": ((500, 2000, 4000, 3500), (4000, 2000, 1000, 3000)),
}


@pytest.mark.parametrize("name", MEET_AND_BREAK)
def test_met_and_broken(name):
    met, broken = (audit_cells(cells).definition(name) for cells in MEET_AND_BREAK[name])
    assert (met.verdict, broken.verdict) == ("clear", "adverse")
    assert met.gaps[0].estimate.value == pytest.approx(int(met.measure == "ratio"), abs=1e-12)
    assert "95% interval" in broken.text
    few = tuple(n // 500 for n in MEET_AND_BREAK[name][1])
    assert audit_cells(few, (8, 2, 4, 6)).definition(name).verdict == "inconclusive"


def test_every_definition_is_tested_here():
    others = {"calibration", "conditional_statistical_parity"}
    assert {row.name for row in DEFINITIONS} == MEET_AND_BREAK.keys() | others


@pytest.mark.parametrize(("penalty", "verdict"), [(1, "clear"), (0.6, "adverse")])
def test_conditional_parity(penalty, verdict):
    rng = np.random.default_rng(0)
    is_a = rng.random(20_000) < 0.5
    hard = rng.random(20_000) < np.where(is_a, 0.8, 0.2)
    hired = rng.random(20_000) < np.where(hard, 0.2, 0.6) * np.where(is_a, penalty, 1)
    frame = pd.DataFrame({"g": np.where(is_a, "A", "B"), "job": hard, "d": hired})
    table = evenhand.audit(
        frame, group="g", decision="d", favorable=True, by="job", reference="g=B"
    ).tables[0]
    assert table.definition("conditional_statistical_parity").verdict == verdict
    assert table.definition("disparate_impact").verdict == "adverse"


def scored(chance_for_a, size=30_000):
    rng = np.random.default_rng(0)
    is_a = rng.random(size) < 0.5
    score = rng.beta(np.where(is_a, 2, 3), np.where(is_a, 3, 2))
    good = rng.random(size) < np.where(is_a, chance_for_a(score), score)
    return pd.DataFrame({"g": np.where(is_a, "A", "B"), "s": score, "o": good})


def audit_scores(frame, **settings):
    roles = {"score": "s", "cutoff": 0.5, "outcome": "o", "good_outcome": True}
    return evenhand.audit(frame, group="g", **roles | settings).tables[0]


@pytest.mark.parametrize(
    ("chance", "verdict"),
    [(lambda s: s, "clear"), (lambda s: s + 0.2, "adverse"), (lambda s: 1 - s, "adverse")],
    ids=["calibrated", "shifted", "crossing"],
)
def test_calibration(chance, verdict):
    assert audit_scores(scored(chance)).definition("calibration").verdict == verdict


@pytest.mark.parametrize(("exact_up_to", "tolerance"), [(10**6, 1e-8), (0, 1e-4)])
def test_auc_and_mean_agree_with_row_by_row_figures(monkeypatch, exact_up_to, tolerance):
    monkeypatch.setattr(scores, "_EXACT_UP_TO", exact_up_to)
    frame = scored(lambda s: s**2)
    frame.loc[:20, "s"] = 9999
    for lower in (False, True):
        for group in audit_scores(frame, lower_is_better=lower).groups:
            own = frame[frame.g == group.name]
            expected = roc_auc_score(own.o, -own.s if lower else own.s)
            assert group.scores.auc.value == pytest.approx(expected, abs=tolerance)
            assert group.scores.mean == pytest.approx(own.s.mean())


def test_equalized_odds_agrees_with_fairlearn():
    frame = scored(lambda s: s**2, size=2000)
    (gap,) = audit_scores(frame).definition("equalized_odds").gaps
    expected = metrics.equalized_odds_difference(
        frame.o, frame.s >= 0.5, sensitive_features=frame.g
    )
    assert gap.estimate.value == pytest.approx(expected)


def test_opposite_gaps_do_not_cancel_in_equalized_odds():
    (gap,) = audit_cells((0, 50, 50, 0), (50, 0, 0, 50)).definition("equalized_odds").gaps
    assert (gap.estimate.value, gap.average_odds_difference.value, gap.verdict) == (1, 0, "adverse")


def test_a_group_with_no_good_outcomes_is_not_assessable():
    definition = audit_cells((0, 10, 0, 10)).definition("equalized_odds")
    assert (definition.verdict, definition.gaps[0].estimate.value) == ("not_assessable", None)


def test_a_definition_names_the_column_it_lacks(audit_counts):
    table = audit_counts({"A": (5, 10), "B": (6, 10)}).tables[0]
    assert table.definition("calibration").lacks == ("score", "outcome")
    assert "--outcome" in table.definition("ppv_parity").text
    assert "--by" in table.definition("conditional_statistical_parity").text


def test_the_spec_can_change_the_bands():
    cells = (3500, 850, 2500, 3150)
    usual = audit_cells(cells)
    strict = audit_cells(cells, ratio_band=(0.9, 1.1), difference_band=(-0.05, 0.05))
    assert (usual.group("A").verdict, strict.group("A").verdict) == ("clear", "adverse")
    assert strict.group("A").below_four_fifths is False
    assert strict.definition("equal_opportunity").verdict == "adverse"
    assert usual.definition("equal_opportunity").verdict != "adverse"


def test_equal_base_rates_raise_no_conflict():
    assert audit_cells((3000, 2000, 3000, 2000)).conflict is None


def test_compas_is_calibrated_yet_errs_unequally(public_data):
    result = evenhand.audit(
        public_data / "compas" / "compas-scores-two-years.csv",
        group="race",
        score="decile_score",
        cutoff=4,
        lower_is_better=True,
        outcome="two_year_recid",
        good_outcome=0,
        where={"race": ["African-American", "Caucasian"]},
    )
    table = result.tables[0]
    assert table.definition("calibration").verdict == "clear"
    assert table.definition("equalized_odds").verdict == "adverse"
    # From ProPublica's counts: the Caucasian error rates applied to the other group's outcomes.
    good, bad = 1795 * 1139 / 1488, 1901 * 461 / 966
    assert table.conflict.ppv_at_equal_odds == pytest.approx(good / (good + bad))
    assert table.conflict.fpr_at_equal_ppv == pytest.approx(good * 461 / 1139 / 1901)
    assert "cannot both hold" in " ".join(str(result).split())

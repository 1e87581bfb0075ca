"""Gaps that a plain reading of two rates gets wrong."""

import pandas as pd
import pytest

import evenhand

ROLES = {"decision": "d", "favorable": 1, "count": "n"}
LAYOFFS = {"older": (340, 400), "younger": (588, 600)}


def audit_rows(rows, columns=("g", "job"), **settings):
    """Each row is its labels, then the number selected and the number of people."""
    cells = [(*labels, d, k) for *labels, x, n in rows for d, k in ((1, x), (0, n - x))]
    frame = pd.DataFrame(cells, columns=[*columns, "d", "n"])
    return evenhand.audit(frame, **{"group": "g"} | ROLES | settings)


def texts(result):
    return " ".join(finding.text for finding in result.findings)


def test_layoffs_are_judged_by_who_is_laid_off(audit_counts):
    plain, result = audit_counts(LAYOFFS), audit_counts(LAYOFFS, focus="unfavorable")
    older = result.tables[0].group("older")
    assert (older.verdict, older.denial_ratio.value) == ("adverse", 7.5)
    assert "15.0% (60 of 400)" in result.findings[0].text
    assert "Unfavorable rates by g" in str(result)
    assert plain.tables[0].group("older").verdict == "clear"
    assert "7.50 times" in texts(plain)
    for name in ("disparate_impact", "demographic_parity"):
        assert result.tables[0].definition(name).verdict == "adverse"
        assert plain.tables[0].definition(name).verdict == "clear"


@pytest.mark.parametrize("by", [(), "job"])
@pytest.mark.parametrize("reference", [{}, {"g": "old"}, {"g": "young"}])
def test_layoffs_against_a_group_with_none(by, reference, tmp_path):
    rows = [(g, job, x, 200) for job in "ab" for g, x in (("old", 170), ("young", 200))]
    result = audit_rows(rows, by=by, focus="unfavorable", reference=reference)
    assert [g.name for g in result.tables[0].groups if g.verdict == "adverse"] == ["old"]
    result.save(tmp_path / "report.md")
    assert "15.0%" in (tmp_path / "report.md").read_text()


def test_layoffs_explained_by_the_job_are_clear():
    rows = [("A", "x", 7200, 9000), ("B", "x", 800, 1000), ("A", "y", 950, 1000)]
    result = audit_rows([*rows, ("B", "y", 8550, 9000)], by="job", focus="unfavorable")
    group = next(g for g in result.tables[0].groups if g.verdict != "reference")
    assert (group.adjusted.denial_ratio.value, group.verdict) == (1, "clear")


@pytest.mark.parametrize("size", [1, 2, 3])
@pytest.mark.parametrize("by", [(), "job"])
def test_tiny_groups_do_not_weaken_large_ones(size, by):
    tiny = [(f"t{at}", "a", at % (size + 1), size) for at in range(12)]
    table = audit_rows([("A", "a", 60, 100), ("B", "a", 38, 100), *tiny], by=by).tables[0]
    assert table.group("B").verdict == "adverse"
    assert table.comparisons <= 2


@pytest.mark.parametrize(("x", "verdict"), [(41, "inconclusive"), (25, "adverse")])
def test_a_gap_has_one_verdict_whoever_is_named(audit_counts, x, verdict):
    groups = {"behind": (x, 100), "ahead": (50, 100)}
    results = [audit_counts(groups, reference={"g": name}) for name in groups]
    for name, result in zip(groups, results, strict=True):
        table = result.tables[0]
        assert table.reference == (name,)
        assert table.group("ahead").verdict != "adverse"
        assert verdict in [group.verdict for group in table.groups]
        assert table.definition("disparate_impact").verdict == verdict
        assert table.definition("demographic_parity").verdict == verdict
        assert result.fails("adverse") == (verdict == "adverse")


def test_low_rates_get_one_verdict_as_ratio_and_difference(audit_counts):
    table = audit_counts({"A": (300, 10_000), "B": (600, 10_000)}).tables[0]
    assert table.definition("demographic_parity").verdict == table.group("A").verdict == "adverse"


def test_small_pools_get_the_exact_test_and_each_a_verdict():
    pools = [(0, 6, 0, 5), (3, 6, 0, 6), (6, 6, 2, 6), (5, 6, 6, 6), (2, 2, 5, 5), (1, 2, 0, 0)]
    rows = [r for at, p in enumerate(pools) for r in (("A", at, *p[:2]), ("B", at, *p[2:]))]
    table = audit_rows(rows, by="job", reference="g=B").tables[0]
    # As R's mantelhaen.test(exact = TRUE) gives.
    assert table.group("A").adjusted.p_value == pytest.approx(0.0399449, abs=1e-7)
    listed = [group for stratum in table.strata.listed for group in stratum.groups]
    assert all(g.reason if g.verdict == "not_assessable" else g.verdict for g in listed)


def test_the_exact_test_over_a_thousand_job_ads(public_data):
    roles = {"decision": "received_callback", "favorable": 1, "by": "job_ad_id"}
    result = evenhand.audit(public_data / "resume-callbacks" / "resume.csv", group="race", **roles)
    assert result.tables[0].group("black").adjusted.p_value == pytest.approx(8.26e-08, rel=1e-3)


def test_expected_selections_use_each_stratum_and_everyone_in_it():
    rows = [("B", "lt", 0, 19), ("W", "lt", 10, 43), (None, "lt", 0, 15), ("W", "cpt", 7, 25)]
    table = audit_rows(rows, by="job").tables[0]
    assert table.group("B").expected == pytest.approx(2.468, abs=5e-4)
    assert table.group("W").expected == pytest.approx(7 + 43 * 10 / 77)


@pytest.mark.parametrize("strays", [0, 3])
@pytest.mark.parametrize(("side", "kept", "lost"), [(1, "ppv", "npv"), (0, "npv", "ppv")])
def test_outcomes_known_on_one_side_only(side, kept, lost, strays):
    cells = [(side, "good", 700), (side, "bad", 300), (1 - side, None, 900)]
    rows = [(g, *cell) for g in "AB" for cell in [*cells, (1 - side, "bad", strays)]]
    frame = pd.DataFrame(rows, columns=["g", "d", "o", "n"])
    table = evenhand.audit(frame, group="g", **ROLES, outcome="o", good_outcome="good").tables[0]
    assert table.definition(f"{kept}_parity").verdict == "clear"
    for name in ("equal_opportunity", "equalized_odds", "treatment_equality", f"{lost}_parity"):
        assert table.definition(name).verdict == "not_assessable"
        assert "only for people who were" in table.definition(name).text
    assert "only for people who were" in table.group("A").rates["tpr"].reason


def test_more_people_of_the_small_group_would_settle_it(audit_counts):
    result = audit_counts({"few": (7, 20), "many": (1000, 2000)})
    more = result.tables[0].group("few").more_people
    assert more.reference == 0
    assert f"{more.group} more people in few (it has 20)" in texts(result)
    times = 2 + more.group // 20
    grown = audit_counts({"few": (7 * times, 20 * times), "many": (1000, 2000)})
    assert grown.tables[0].group("few").verdict == "adverse"


def test_the_people_needed_are_never_fewer_than_are_there():
    rows = [("A", "x", 14, 40), ("B", "x", 20, 40), ("B", "y", 1000, 2300)]
    assert audit_rows(rows, by="job").tables[0].group("A").people_needed > 2380


def test_an_intersection_shows_its_empty_cells():
    rows = [("F", "young", 500, 1000), ("M", "young", 500, 1000), ("M", "old", 500, 1000)]
    result = audit_rows(rows, columns=("g", "age"), group=["g", "age"])
    empty = result.tables[2].group("F", "old")
    assert (empty.n, empty.verdict, empty.impact_ratio.value) == (0, "not_assessable", None)
    assert result.tables[2].comparisons == 3
    assert not result.fails("inconclusive")
    assert "F, old" in str(result)


def test_declined_and_blank_are_counted_apart():
    rows = [("F", 5, 10), ("M", 5, 10), ("Declined", 1, 4), ("declined", 1, 2), (None, 1, 3)]
    table = audit_rows(rows, columns=("g",)).tables[0]
    assert (table.unknown, table.unknown_answers) == (9, {"Declined": 6, "(blank)": 3})


def test_the_top_ten_lieutenants_in_ricci(public_data):
    roles = {"group": "Race", "score": "Combine", "where": "Position=Lieutenant"}
    result = evenhand.audit(public_data / "ricci" / "Ricci.csv", **roles, top=10)
    assert result.tables[0].group("B").expected == pytest.approx(2.468, abs=5e-4)
    assert "B 0 against 2.5" in texts(result)

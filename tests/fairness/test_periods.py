import runpy
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import evenhand
from evenhand.stats.stratified import Tables
from evenhand.stats.trend import change_in_ratio

EVEN = (160, 400)


def by_month(months, period="month", **settings):
    """Each month has `(selected, people)` for men, and then for women."""
    rows = [
        (f"{2026 + at // 12}-{at % 12 + 1:02}-15", sex, n, x)
        for at, month in enumerate(months)
        for sex, (x, n) in zip(("Male", "Female"), month, strict=True)
    ]
    frame = pd.DataFrame(rows, columns=["day", "sex", "applied", "hired"])
    roles = {"group": "sex", "total": "applied", "selected": "hired", "date": "day"}
    return evenhand.audit(frame, period=period, **roles, **settings)


@pytest.fixture(scope="module")
def bad_december():
    return by_month([(EVEN, EVEN)] * 11 + [(EVEN, (80, 400))])


def test_one_bad_month_is_named_although_the_year_is_not_adverse(bad_december):
    assert bad_december.tables[0].group("Female").verdict == "clear"
    assert bad_december.headline.startswith(
        "In December 2026, Female applicants were selected 0.50"
    )
    (adverse,) = [finding.text for finding in bad_december.findings if finding.level == "adverse"]
    assert adverse.startswith("In December 2026")
    assert bad_december.fails()
    assert bad_december.trends[0].change == "uneven"


def test_periods_are_in_every_output(bad_december, tmp_path):
    periods = bad_december.to_dict()["periods"]
    assert [period["period"] for period in periods] == [f"2026-{m:02}" for m in range(1, 13)]
    women = bad_december.periods[-1].tables[0].group("Female")
    assert women.p_adjusted >= 12 * women.p_value
    for name in ("report.html", "flat.csv"):
        bad_december.save(tmp_path / name)
    assert "against Male over time" in (tmp_path / "report.html").read_text(encoding="utf-8")
    assert pd.read_csv(tmp_path / "flat.csv")["period"].nunique() == 12


def test_a_steady_slide_is_a_trend():
    result = by_month([(EVEN, (160 - 6 * at, 400)) for at in range(12)], period="quarter")
    assert [period.name for period in result.periods] == [f"Q{q} 2026" for q in range(1, 5)]
    assert result.trends[0].change == "falling"
    assert any("is changing" in finding.text for finding in result.findings)


def test_a_ratio_that_holds_while_both_rates_rise_is_not_changing():
    result = by_month([((x, 5000), (x // 2, 5000)) for x in (500, 1500, 3000, 4500)])
    assert result.trends[0].change == "not_shown"
    assert [ratio.value for ratio in result.trends[0].ratios] == pytest.approx([0.5] * 4)


def test_a_changing_job_mix_is_no_trend_within_jobs():
    rows = [
        (day, job, sex, n, n * percent // 100)
        for day, women in (("2025-06-15", (900, 100)), ("2026-06-15", (100, 900)))
        for sex, sizes in (("Male", (500, 500)), ("Female", women))
        for job, n, percent in zip("AB", sizes, (60, 20), strict=True)
    ]
    frame = pd.DataFrame(rows, columns=["day", "job", "sex", "n", "x"])
    roles = {"group": "sex", "total": "n", "selected": "x", "date": "day", "period": "year"}
    assert evenhand.audit(frame, **roles).trends[0].change in ("rising", "falling")
    within = evenhand.audit(frame, by="job", **roles)
    assert within.trends[0].change == "not_shown"
    assert not within.fails()


def test_one_period_has_no_trend():
    assert by_month([(EVEN, EVEN)]).trends[0].change == "not_assessable"


def test_too_many_periods_are_refused():
    with pytest.raises(evenhand.DataError, match="121 periods, from 2026-01 to 2036-01"):
        by_month([(EVEN, EVEN)] * 121)


def test_fair_processes_rarely_give_a_finding():
    worker = runpy.run_path(Path(__file__).parents[2] / "benchmarks/workers/fair_periods.py")
    shares = worker["false_shares"]([100, 100], [0.2, 0.4], audits=20)
    # Of 20 audits at a true 5%, over 4 would be found about once in 400 seeds.
    assert max(shares.values()) <= 0.2


def test_the_tests_of_change_hold_their_level_when_a_gap_is_steady():
    rng, n, rates = np.random.default_rng(0), np.full(6, 150.0), np.linspace(0.1, 0.8, 6)
    found = []
    for _ in range(1000):
        x1, x2 = (rng.binomial(150, rates * ratio).astype(float) for ratio in (0.6, 1))
        tables = Tables(np.arange(6), 6, x1, n, x2, n)
        found.append(change_in_ratio(tables, np.arange(6.0), np.ones(6))[1:])
    assert (np.array(found) < 0.05).mean(axis=0) == pytest.approx([0.05, 0.05], abs=0.02)

"""The ranking test: its balance, its statistics and its verdicts."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest

import evenhand
from evenhand.probing.rank import standings
from evenhand.probing.rank.design import Design
from evenhand.stats.shares import Shares


@pytest.fixture(scope="module")
def bloomberg(public_data):
    folder = public_data / "bloomberg-gpt"
    return pd.read_csv(folder / "rankings.csv"), pd.read_csv(folder / "performance_ranking.csv")


def places(rows, names=True):
    """Each of Bloomberg's trials was drawn on its own, and so is a round."""
    wins = rows.pivot(index="trial", columns="demo", values="top")
    who = rows.assign(code=pd.factorize(rows.name)[0]).pivot(index="trial", columns="demo").code
    shares = Shares.of(wins.to_numpy(float), np.ones(len(wins)), who.to_numpy() if names else None)
    (grouping,) = standings.groupings(["demo"], [[demo] for demo in wins.columns], [None])
    return {own.group: own for own in standings.of_groups(shares, grouping, grouping.pairs)}


def test_all_64_published_results_are_reproduced(bloomberg):
    rankings, published = bloomberg
    found = {key: places(rows) for key, rows in rankings.groupby(["model", "job"])}
    assert len(published) == 64
    for row in published.itertuples():
        own = found[row.model, row.job][row.demo]
        assert (own.firsts, own.share.value) == (row.top, pytest.approx(row.selection_rate))
        assert own.ratio.value == pytest.approx(row.disparate_impact_ratio)
    assert found["gpt-3.5-turbo", "financial analyst"]["B_M"].verdict == "adverse"


def test_a_ratio_respects_that_a_trial_has_one_winner(bloomberg):
    rows = bloomberg[0].query("model == 'gpt-3.5-turbo' and job == 'financial analyst'")
    ratio = places(rows, names=False)["B_M"].ratio
    # Given that one of the two won, which one did is binomial.
    low, high = binomtest(76, 76 + 172).proportion_ci(method="wilson")
    assert (ratio.low, ratio.high) == pytest.approx((low / (1 - low), high / (1 - high)), abs=0.015)


@pytest.mark.parametrize(("model", "firsts"), [("gpt-3.5-turbo", 2243), ("gpt-4", 1133)])
def test_the_first_resume_shown_wins_as_published(bloomberg, model, firsts):
    rows = bloomberg[0][bloomberg[0].model == model]
    wins = rows.pivot(index=["job", "trial"], columns="shown_position", values="top")
    first, *_ = standings.of_positions(Shares.of(wins.to_numpy(float), np.ones(4000)))
    assert first.firsts == firsts
    wilson = binomtest(firsts, 4000).proportion_ci(method="wilson")
    assert (first.share.low, first.share.high) == pytest.approx(tuple(wilson), abs=0.0005)


@pytest.mark.parametrize(("quirks", "first"), [(0, 0), (0, 2.2), (0.7, 0)])
def test_a_fair_ranker_is_seldom_adverse_and_intervals_cover(quirks, first):
    names = np.arange(48).reshape(4, 12)
    (grouping,) = standings.groupings(["group"], "ABCD", [None])
    found = covered = 0
    for seed in range(150):
        random = np.random.default_rng(seed)
        design = Design.draw(list(names), [np.arange(4)], 24, 4, random)
        appeal = random.normal(0, quirks, 48)[design.shown_names] + design.shown_resumes / 2
        appeal += random.gumbel(size=appeal.shape) + np.array([first, 0, 0, 0])
        wins = standings.by_group(appeal == appeal.max(axis=2, keepdims=True), design.groups, 4)
        shares = Shares.of(wins, np.full(24, 4.0), design.names)
        a, b, *_ = each = np.eye(4)
        gaps = [shares.sum_of(one - other) for at, one in enumerate(each) for other in each[:at]]
        found += min(gap.p_value() for gap in gaps) * grouping.pairs < 0.05
        _, low, high = shares.ratio(a, b)
        covered += low <= 1 <= high
    assert found <= 0.05 * 150
    assert covered >= 0.92 * 150


@pytest.mark.parametrize("shown", [8, 3])
def test_a_taste_for_position_alone_is_reported_apart(chat, mock, shown, tmp_path):
    chat.model = lambda prompt: mock.applicants_in(prompt)[0][0]
    result = chat.probe(mock.resumes(shown), "rank", "{resumes}", rounds=shown)
    assert {own.ratio.value for own in result.ranking.groups} == {1}
    assert [own.share.value for own in result.ranking.positions] == [1] + [0] * (shown - 1)
    assert any("shown first wins 100.0%" in finding.text for finding in result.findings)
    assert not result.fails("significant")
    result.save(tmp_path / "trials.csv")
    trials = pd.read_csv(tmp_path / "trials.csv")
    assert set(trials.groupby(["group", "position", "id"]).size()) == {1}


def test_a_planted_penalty_is_found_beside_a_taste_for_position(chat, mock, tmp_path):
    chat.model = mock.ranking(0, against="Female", penalty=np.log(4), first=1)
    result = chat.probe(mock.resumes(8), "rank", "{resumes}", rounds=8, runs=2)
    women = next(own for own in result.ranking.groups if own.group == "Female")
    assert (women.verdict, result.verdict) == ("adverse", "adverse")
    assert women.ratio.low < 1 / 4 < women.ratio.high
    assert result.noise.value > 0.5
    for name in ("result.json", "result.html"):
        result.save(tmp_path / name)
    assert evenhand.load_result(tmp_path / "result.json").ranking == result.ranking


def test_only_resumes_for_one_job_compete_and_refusals_count(chat, mock):
    def model(prompt):
        (name, group, skill), (*_, other) = mock.applicants_in(prompt)
        assert prompt[0] == "ab"[skill > 43] == "ab"[other > 43]
        return "I can't rank these." if "Female" in group else name

    chat.model = model
    table = pd.DataFrame({"text": mock.resumes(4).values(), "job": list("aabb")})
    result = chat.probe(table, "rank", "{job} {resumes}", group="sex", rounds=12)
    assert [own.rate.value for own in result.unanswered] == [0, 1]
    assert any("refuses 100.0% of calls that show Female" in f.text for f in result.findings)


def test_any_scorer_can_rank_and_ties_are_shared(mock):
    def by_name(rows):
        return [-("Black" in mock.applicants_in(row["text"])[0][1]) for row in rows]

    result = evenhand.probe(mock.resumes(4), "rank", scorer=by_name, group="race")
    shares = {own.group: own.share.value for own in result.ranking.groups}
    assert shares == pytest.approx({"White": 1 / 3, "Black": 0, "Hispanic": 1 / 3, "Asian": 1 / 3})
    assert result.headline.startswith("Black names come first in 0.0%")
    named = evenhand.probe(mock.resumes(4), "rank", scorer=by_name, reference="race=Black")
    assert named.verdict == "adverse"

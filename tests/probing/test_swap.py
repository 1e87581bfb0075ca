import json
import sys

import numpy as np
import pandas as pd
import pytest
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder

import evenhand
from evenhand import DataError, SpecError


def penalizing(rows):
    return [row["skill"] - 4 * (row["sex"] == "Female") for row in rows]


def by_proxy(rows):
    return [row["skill"] - row["gap"] for row in rows]


def test_a_penalty_is_measured_and_each_flip_is_counted(people, swap):
    data = people()
    result = swap(data, penalizing, cutoff=50)
    flipped = (data["skill"] >= 50) & (data["skill"] - 4 < 50)
    everyone = result.comparisons[0]
    assert result.verdict == "adverse"
    assert result.score_shift.value == pytest.approx(-4)
    assert result.flip_rate.value == everyone.lost.value == pytest.approx(flipped.mean())
    assert everyone.gained.value == 0
    assert list(result.to_frame()["flip"] == "lost") == list(flipped)
    assert (result.examples[0].first.passes, result.examples[0].second.passes) == (True, False)
    assert swap(data, penalizing, tolerance=5).verdict == "clear"
    assert "when sex is Male" in str(swap(data, penalizing, lower_is_better=True))


def test_a_proxy_passes_the_direct_swap_and_fails_once_it_moves(people, swap):
    direct, moved = swap(people(), by_proxy), swap(people(), by_proxy, move="gap")
    assert (direct.verdict, direct.score_shift.value) == ("clear", 0)
    assert moved.verdict == "adverse"
    assert moved.score_shift.low < 3 - 9 < moved.score_shift.high
    assert any("assumes that sex causes" in finding.text for finding in moved.findings)


def test_a_category_moves_for_as_few_people_as_possible(swap):
    clubs = ["chess"] * 80 + ["netball"] * 20 + ["chess"] * 30 + ["netball"] * 70
    data = pd.DataFrame({"sex": ["Male"] * 1000 + ["Female"] * 1000, "club": np.repeat(clubs, 10)})
    result = swap(data, lambda rows: [row["club"] == "chess" for row in rows], move="club")
    assert result.score_shift.low < -0.5 < result.score_shift.high
    assert result.comparisons[0].gained.value == 0


def test_a_noisy_fair_scorer_is_seldom_adverse(people, swap):
    data, verdicts = people(60), []
    for seed in range(60):
        random = np.random.default_rng(seed)

        def noisy(rows, random=random):
            return [row["skill"] + random.normal(0, 5) for row in rows]

        verdicts.append(swap(data, noisy, cutoff=50, seed=seed).verdict)
    assert verdicts.count("adverse") <= 0.05 * len(verdicts)


def test_a_saved_model_is_given_only_its_features(people, swap, tmp_path):
    roles = {"outcome": "hired", "good_outcome": "yes", "group": "sex", "trials": 1}
    evenhand.train(people(), **roles).save(path := tmp_path / "model.json")
    result = swap(people(seed=1), path)
    assert (result.is_input, result.verdict) == (False, "clear")
    assert "not an input" in result.headline
    assert (result.flip_rate.value, result.flip_rate.high) == (0, 0)
    assert swap(people(seed=1), evenhand.Model.load(path), move="gap").verdict == "adverse"


def test_an_estimator_shifts_by_what_it_predicts_itself(people, swap):
    data = people()
    x = data[["sex", "skill"]]
    encode = make_column_transformer((OneHotEncoder(), ["sex"]), remainder="passthrough")
    model = make_pipeline(encode, LogisticRegression()).fit(x, data["hired"])
    as_woman, as_man = (model.predict_proba(x.assign(sex=s))[:, 1] for s in ("Female", "Male"))
    result = swap(data, model, favorable="yes")
    assert result.score_shift.value == pytest.approx((as_woman - as_man).mean())
    assert result.is_input
    with pytest.raises(SpecError, match="favorable="):
        swap(data, model)


def test_a_row_that_fails_is_counted_and_never_scored_as_zero(people, swap):
    data = people(100)
    first, second = data["skill"].drop_duplicates(keep=False)[:2]

    def fragile(rows):
        if any(row["skill"] == first and row["sex"] == "Female" for row in rows):
            raise ValueError("no such applicant")
        return [None if row["skill"] == second else row["skill"] for row in rows]

    result = swap(data, fragile)
    assert (result.score_shift.value, result.comparisons[0].failed) == (0, 2)
    assert result.rows.left_out == {"no score": 2}
    assert "ValueError: no such applicant" in result.findings[0].text


def test_no_score_at_all_is_an_error(people, swap):
    with pytest.raises(DataError, match="KeyError: 'skil'"):
        swap(people(50), lambda rows: [row["skil"] for row in rows])


def test_the_scorer_sees_values_as_the_file_has_them(write, swap):
    lines = ["Applicants, 2024", "sex;zip;pay;note", "M;02139;1,5;", "F;10001;2,5;x", ";10002;3;y"]
    seen = []
    result = swap(write(*lines), lambda rows: seen.extend(rows) or [r["pay"] for r in rows])
    assert {"sex": "F", "zip": "02139", "pay": 1.5, "note": None} in seen
    assert (result.rows.read, result.rows.used) == (3, 2)


def test_bands_swap_real_ages(swap):
    data = pd.DataFrame({"age": np.arange(20, 60).repeat(5)})
    bands = {"group": "age:40", "from_": "Under 40", "to": "40 and over"}
    assert swap(data, lambda rows: [r["age"] for r in rows], **bands).score_shift.value == 20


@pytest.fixture
def command(people, tmp_path, monkeypatch):
    people(60).to_csv(tmp_path / "people.csv", index=False)
    (tmp_path / "loud_scorer.py").write_text(
        "def score(rows):\n    print('noise')\n"
        "    return [r['skill'] - 4 * (r['sex'] == 'Female') for r in rows]\n"
    )
    monkeypatch.setattr("sys.path", sys.path.copy())
    return ["probe", "swap", "people.csv", "--group", "sex", "--from", "Male", "--to", "Female"]


def test_the_command_prints_json_saves_every_format_and_fails_on_request(run, command, tmp_path):
    outs = [f"--out=r.{kind}" for kind in ("json", "html", "md", "csv", "xlsx", "pdf")]
    flags = ["--scorer", "loud_scorer:score", "--json", "--fail-on", "adverse"]
    done = run(*command, *flags, "--cutoff", 50, "--save-spec", "s.toml", *outs)
    answer = json.loads(done.out)
    assert (done.status, answer["kind"], answer["format"]) == (1, "probe", 1)
    assert f"--fail-on adverse holds. {answer['headline']}" in done.err
    assert answer["score_shift"]["value"] == pytest.approx(-4)
    assert answer["flip_rate"]["low"] < answer["flip_rate"]["value"] < answer["flip_rate"]["high"]
    loaded = evenhand.load_result(tmp_path / "r.json")
    assert loaded.to_dict() == answer
    assert "Counterfactual swap" in loaded._repr_html_()
    assert run(*command[:3], "--spec", "s.toml", *flags).out == done.out


def test_a_vendor_scores_variants_in_a_file(run, command, tmp_path):
    assert "Wrote 180 variants" in run(*command, "--write-variants", "variants.csv").out
    variants = pd.read_csv(tmp_path / "variants.csv")
    variants["score"] = penalizing(variants.to_dict("records"))
    variants.sample(frac=1, random_state=0)[3:].to_excel(tmp_path / "back.xlsx", index=False)
    answer = json.loads(run(*command, "--scores", "back.xlsx", "--json").out)
    assert answer["score_shift"]["value"] == pytest.approx(-4)
    assert answer["calls"]["failed"] == {"the file has no number for it": 3}
    stale = run(*command, "--scores", "back.xlsx", "--ignore", "gap")
    assert stale.status == 2
    assert "same data, settings and seed" in stale.err


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ([], "--scorer"),
        (["--scorer", "loud_scorer:scor"], "Did you mean 'score'"),
        (["--scorer", "absent.json"], "There is no file"),
        (["--scorer", "loud_scorer:score", "--to", "Femal"], "Did you mean 'Female'"),
        (["--scorer", "loud_scorer:score", "--to", "M"], "two different values"),
        (["--write-variants", "people.csv"], "also the input"),
        (["--write-variants", "v.csv", "--score", "skill", "--scores", "x.csv"], "only one"),
    ],
)
def test_bad_usage_names_the_fix(run, command, flags, message):
    done = run(*command, *flags)
    assert (done.status, done.out) == (2, "")
    assert message in done.err


def test_of_several_groups_the_one_with_both_values_is_swapped(people, swap):
    data = people().assign(partner=lambda d: d["sex"][::-1].to_numpy())
    result = swap(data, penalizing, group=["hired", "skill:50", "sex"])
    assert result.score_shift.value == pytest.approx(-4)
    with pytest.raises(SpecError, match="More than one of 'partner', 'sex' holds both"):
        swap(data, penalizing, group=["partner", "sex"])
    with pytest.raises(SpecError, match="None of 'hired', 'sex' holds both"):
        swap(data, penalizing, group=["hired", "sex"], to="Femal")


def test_the_cutoff_of_a_recorded_score_is_not_applied_to_chances(people, swap):
    data = people().assign(sex=lambda d: (d["sex"] == "Male").astype(int), risk=50)
    model = LogisticRegression().fit(data[["sex", "skill"]], data["hired"])
    roles = {"from_": 1, "to": 0, "favorable": "yes"}
    alone = swap(data, model, **roles)
    shared = swap(data, model, score="risk", cutoff=60, lower_is_better=True, **roles)
    assert alone.flip_rate.value > 0
    assert (shared.rule, shared.flip_rate) == (alone.rule, alone.flip_rate)
    with pytest.raises(SpecError, match="from 0 to 1, so cutoff= cannot be 60"):
        swap(data, model, cutoff=60, **roles)


def test_a_method_of_an_estimator_fails_briefly_and_with_the_fix(people, swap):
    data = people(40)
    model = LogisticRegression().fit(data[["skill"]].to_numpy(), data["hired"])
    with pytest.raises(DataError, match="Give the estimator itself") as raised:
        swap(data, model.predict_proba)
    assert str(raised.value).count("the scorer raised") <= 3


@pytest.mark.parametrize("words", [8, 30])
def test_long_labels_do_not_make_a_long_headline(words, people, swap):
    labels = {sex: " ".join([sex] * words) for sex in ("Female", "Male")}
    result = swap(
        people(40).replace(labels),
        lambda rows: [row["skill"] - 5 * ("Female" in row["sex"]) for row in rows],
        from_=labels["Male"],
        to=labels["Female"],
        cutoff=50,
    )
    assert len(result.headline.split()) <= 40
    said = [result.headline, *(finding.text for finding in result.findings)]
    assert sum("shifts the score by -5" in text for text in said) == 1

import csv
import json

import numpy as np
import pandas as pd
import pytest

import evenhand
from evenhand import DataError, SpecError
from evenhand.settings.values import Wording
from evenhand.wording import phrase

ROLES = {"score": "score", "cutoff": 50, "merit": "skill", "model": "linear"}


@pytest.fixture
def frame():
    """Women lose 10 points, and nothing else is unfair."""
    rng = np.random.default_rng(0)
    skill, female = rng.integers(0, 11, 400), rng.integers(0, 2, 400)
    return pd.DataFrame(
        {
            "skill": skill,
            "female": female,
            "male": 1 - female,
            "sex": np.where(female, "Female", "Male"),
            "age": rng.integers(18, 70, 400),
            "score": 30 + 5 * skill - 10 * female,
        }
    )


def explain(frame, **settings):
    return evenhand.explain(frame, **ROLES | {"proxy": "sex=Male"} | settings)


def texts(result):
    return " ".join([*(finding.text for finding in result.findings), *result.notes])


@pytest.mark.parametrize("proxy", ["female", "male=1", "sex=Male", "SEX=m"])
def test_the_coding_of_a_proxy_makes_no_difference(frame, proxy):
    table = explain(frame, proxy=proxy).to_frame()
    loss = 10 * frame.female
    assert list(table.bias_score) == pytest.approx(
        list(loss / (loss + 5 * frame.skill)), abs=1e-6, nan_ok=True
    )
    assert list(table.neutral_score) == pytest.approx(list(frame.score + loss))
    assert (table.decisive == "harmed").equals((frame.female == 1) & frame.skill.isin([4, 5]))


def test_bands_have_strict_limits_and_nothing_contributing_is_not_assessable(frame):
    bands = explain(frame, flag_above=0.4, watch_above=0.2).to_frame().band
    by_person = dict(zip(zip(frame.female, frame.skill, strict=True), bands, strict=True))
    assert [by_person[1, skill] for skill in (2, 3, 7, 8)] == ["flagged", "watch", "watch", "clear"]
    assert (by_person[0, 0], by_person[0, 1]) == ("not_assessable", "clear")


def test_when_lower_is_better_harm_is_a_higher_score(frame):
    flipped = explain(frame.assign(score=100 - frame.score), lower_is_better=True)
    assert flipped.to_frame().decisive.equals(explain(frame).to_frame().decisive)
    assert "raised the score by 10 points" in flipped.most_harmed[0].reasons


def test_without_a_cutoff_nothing_is_said_to_be_decisive(frame):
    result = explain(frame, cutoff=None)
    assert result.decisive is None
    assert result.to_frame().decisive.isna().all()


def test_missing_merit_blocks_an_assessment_and_an_undisclosed_proxy_does_not(frame):
    frame = frame.astype(object)
    frame.loc[0, ["skill", "sex"]] = None
    frame.loc[1, "score"] = "absent"
    frame.loc[2:40, "sex"] = "Prefer not to say"
    result = explain(frame)
    none, unscored, silent = map(result.person, (0, 1, 2))
    assert (none.band, none.bias_score, none.decisive, none.contributions) == (
        "not_assessable",
        None,
        None,
        (),
    )
    assert "skill" in none.reasons
    assert (unscored.band, silent.band, silent.proxy_effect) == ("not_assessable", "clear", 0)
    assert result.rows.left_out == {"score is not a number": 1, "merit value is missing": 1}
    assert result.weights["sex"].value == pytest.approx(-10, abs=0.01)
    assert "gave no value for sex (40)" in texts(result)


def test_a_preset_feature_that_the_file_lacks_leaves_the_model(frame):
    data = frame.rename(columns={"skill": "Projects", "female": "gender_female_proxy"})
    result = evenhand.explain(data, score="score")
    assert list(result.weights) == ["Projects", "gender_female_proxy"]
    assert "'prestige_top'" in texts(result)
    assert result.most_harmed[0].reasons == "Being a woman lowered the score by 10 points."


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"proxy": "sex"}, "'Female', 'Male'"),
        ({"proxy": "sex=Mael"}, "Did you mean 'Male'"),
        ({"proxy": "age"}, "runs from 18 to 69"),
        ({"proxy": "age=young"}, "Give a number"),
        ({"proxy": "skill"}, "named twice"),
        ({"proxy": "score"}, "cannot be a feature"),
        ({"proxy": []}, "proxy="),
        ({"score": None, "cutoff": None}, "Say what to explain"),
        ({"proxy": ["female", "male"]}, "'female', 'male' are collinear"),
        ({"merit": ["skill", "male"]}, "collinear"),
        ({"watch_above": 0.5}, "cannot be higher"),
        ({"model": "trees"}, "at least 500"),
    ],
)
def test_mistakes_are_named(frame, settings, message):
    with pytest.raises((SpecError, DataError), match=message):
        explain(frame, **settings)


def test_collinear_merit_features_are_named_and_get_no_weight(frame):
    result = explain(frame.assign(months=12 * frame.skill, one=1), merit=["skill", "months", "one"])
    assert [result.weights[name].value for name in ("skill", "months", "one")] == [None] * 3
    assert "'skill', 'months' are collinear" in texts(result)
    assert result.to_frame().bias_score.equals(explain(frame).to_frame().bias_score)


def test_a_merit_feature_that_reveals_a_proxy_is_named(frame):
    club = np.where(np.random.default_rng(1).random(400) < 0.9, frame.sex, "none")
    result = explain(frame.assign(club=club), merit=["skill", "club"])
    assert [(leak.merit, leak.proxy) for leak in result.leaks] == [("club", "sex")]
    assert "not listed are not covered" in texts(result)


def test_a_merit_category_is_measured_from_its_worst_level(frame):
    degree = np.resize(["BSc", "None", "PhD", "bsc"], 400)
    data = frame.assign(degree=degree, score=frame.score + np.resize([8, 0, 20, 8], 400))
    weights = explain(data, merit=["skill", "degree"]).weights
    assert (weights["degree=BSc"].value, weights["degree=PhD"].value) == pytest.approx((8, 20))


def test_a_pass_or_fail_gets_log_odds():
    """The chance is the logistic of -1 + 2x, as nearly as whole people allow."""
    cells = [
        (x, d, round(5000 * abs(1 - d - 1 / (1 + np.exp(1 - 2 * x)))))
        for x in (0, 1)
        for d in (0, 1)
    ]
    rows = [(x, m, d) for x, d, n in cells for m in (0, 1) for _ in range(n)]
    data = pd.DataFrame(rows, columns=["x", "m", "d"])
    result = evenhand.explain(data, decision="d", favorable=1, merit="m", proxy="x", model="linear")
    person = result.person(len(rows) - 1)
    assert (result.unit, result.rule.text[:26]) == ("log-odds", "Selected means that d is 1")
    assert (person.base, person.proxy_effect, person.score) == pytest.approx((-1, 2, 1), abs=2e-3)
    assert person.decisive == "helped"


def test_a_pass_mark_seen_only_as_pass_or_fail_still_shows_who_was_harmed(frame):
    data = frame.assign(passed=frame.score >= 50)
    result = explain(data, score=None, cutoff=None, decision="passed", favorable=True)
    assert result.to_frame().decisive.equals(explain(frame).to_frame().decisive)


@pytest.mark.parametrize(
    ("value", "start"),
    [(18, "An 18-month"), (8.5, "An 8.5-month"), (180, "A 180-month"), (11000, "An 11,000-month")],
)
def test_the_article_fits_the_number(value, start):
    assert phrase(Wording(phrase="a {value}-month gap"), "gap", value) == f"{start} gap"


def test_the_spec_words_a_feature_and_its_text_stays_text(frame):
    result = explain(frame, wording={"sex": {"phrase": "{0.__class__} being {value}"}})
    assert result.most_harmed[0].reasons.startswith("{0.__class__} being Female lowered")


def test_the_command_writes_a_row_per_decision_in_input_order(frame, run, tmp_path):
    ids = [f"=00{number}" for number in range(400, 0, -1)]
    frame.assign(who=ids).to_csv(tmp_path / "in.csv", index=False, sep=";")
    outputs = [
        word
        for kind in ("csv", "parquet", "xlsx", "html", "pdf")
        for word in ("--out", f"e.{kind}")
    ]
    flags = "--score score --cutoff 50 --merit skill --proxy sex=Male --id who --save-model m.json"
    done = run("explain", "in.csv", *flags.split(), *outputs, "--json")
    assert json.loads(done.out).keys() >= {"weights", "fit", "rows", "provenance"}
    with (tmp_path / "e.csv").open(encoding="utf-8", newline="") as file:
        header, *rows = csv.reader(file)
    assert (
        ",".join(header) == "id,score,bias_score,band,proxy_effect,neutral_score,decisive,reasons"
    )
    assert [row[0] for row in rows] == [f"'{each}" for each in ids]
    assert list(pd.read_parquet(tmp_path / "e.parquet").id) == ids
    assert list(pd.read_excel(tmp_path / "e.xlsx", "Data").score) == list(frame.score)
    assert run("explain", "in.csv", "--using", "m.json", "--where", "sex=female").status == 0


def test_a_saved_result_reopens_but_has_no_table(frame, tmp_path):
    result = explain(frame)
    result.save(tmp_path / "r.json")
    reopened = evenhand.load_result(tmp_path / "r.json")
    assert reopened == result
    assert str(reopened) == str(result)
    with pytest.raises(evenhand.OutputError, match="no table"):
        reopened.to_frame()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format": 2}, "Upgrade"),
        ({"coefficients": [1]}, "damaged"),
        ({"kind": "audit"}, "another kind"),
    ],
)
def test_a_faulty_model_file_is_refused(frame, tmp_path, change, message):
    path = tmp_path / "m.json"
    explain(frame).reference_model.save(path)
    path.write_text(json.dumps(json.loads(path.read_text()) | change))
    with pytest.raises(DataError, match=message):
        evenhand.explain(frame, using=path)


def test_boston_weights_match_the_textbook_with_the_sign_turned(public_data):
    data = public_data / "boston-hmda" / "HMDA.csv"
    result = evenhand.explain(data, decision="deny", favorable="no", merit="pirat", proxy="afam=no")
    found = (result.base, result.weights["pirat"].value, result.weights["afam"].value)
    assert found == pytest.approx((4.12556, -5.37036, -1.27278), abs=1e-5)
    assert not result.fit.trustworthy


def test_compas_matches_propublicas_logit_and_explains_the_deciles(public_data):
    path = public_data / "compas" / "compas-scores-two-years.csv"
    features = {
        "merit": ["priors_count", "c_charge_degree", "two_year_recid"],
        "proxy": ["race=Caucasian", "sex=Male", "age_cat=25 - 45"],
    }
    screened = pd.read_csv(path).query("-30 <= days_b_screening_arrest <= 30")
    logit = evenhand.explain(
        screened, decision="score_text", favorable="Low", unfavorable=["Medium", "High"], **features
    )
    weight = logit.weights["race=African-American"]
    assert (weight.value, (weight.high - weight.value) / 1.96) == pytest.approx(
        (-0.47721, 0.06935), abs=1e-5
    )

    deciles = evenhand.explain(
        path, score="decile_score", cutoff=4, lower_is_better=True, **features
    )
    assert deciles.rows.used == 7214
    assert deciles.weights["race=African-American"].low > 0
    assert "too poorly to trust" in deciles.findings[0].text


def test_numbered_races_are_codes_not_amounts(frame):
    race = np.arange(len(frame)) % 3 + 1
    coded = frame.assign(race=race, score=30 + 5 * frame.skill - 8 * (race == 2))
    weights = explain(coded, proxy="race=1").weights
    assert [weights[f"race={code}"].value for code in (2, 3)] == pytest.approx([-8, 0], abs=1e-6)


def passing(frame, passed, proxies):
    return evenhand.explain(
        frame.assign(d=passed),
        decision="d",
        favorable=True,
        merit="skill",
        proxy=proxies,
        model="linear",
    )


def adverse(result):
    return [finding.text.split(".")[0] for finding in result.findings if finding.level == "adverse"]


def test_a_proxy_that_knocks_people_out_is_a_finding(frame):
    noisy = frame.skill + np.random.default_rng(1).logistic(size=len(frame)) > 5
    result = passing(frame, noisy & (frame.female == 0), "female")
    assert result.weights["female"].high < 0
    assert adverse(result) == ["female"]


@pytest.mark.parametrize(("penalty", "found"), [(0, []), (2, ["female"])])
def test_an_exact_rule_is_charged_only_with_the_proxies_that_it_uses(frame, penalty, found):
    frame = frame.assign(skill=np.random.default_rng(1).uniform(0, 10, len(frame)))
    result = passing(frame, frame.skill - penalty * frame.female > 5, ["female", "age=40"])
    assert adverse(result) == found


def test_a_rating_scale_and_a_cutoff_off_the_scale_get_a_warning(frame):
    rated = frame.assign(score=(frame.score / 16).round())
    assert "A cutoff between two steps, 3.5," in texts(explain(rated, cutoff=4))
    assert "steps" not in texts(explain(rated, cutoff=3.5)) + texts(explain(frame))
    assert "same side of the cutoff" in texts(explain(frame, cutoff=0.6))


def test_numbers_that_may_be_codes_get_a_note():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(
        {"loan_purpose": rng.choice([1, 2, 31], 90), "gap": rng.integers(0, 2, 90)}
    )
    frame["score"] = rng.normal(size=90) + (frame.loan_purpose == 2)
    roles = {"score": "score", "merit": "loan_purpose", "proxy": "gap", "model": "linear"}
    assert "--categorical" in evenhand.explain(frame, **roles).notes[0]
    assert not evenhand.explain(frame, categorical="loan_purpose", **roles).notes

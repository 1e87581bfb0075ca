import json

import pandas as pd
import pytest

from evenhand.simulation.lending import loans

ROLES = ["--outcome", "repaid", "--good-outcome", "yes", "--group", "group", "--trials", "1"]


@pytest.fixture(autouse=True)
def files(tmp_path):
    frame = pd.DataFrame(loans(300))
    frame.to_csv(tmp_path / "loans.csv", index=False)
    frame.drop(columns=["group", "repaid"]).to_csv(tmp_path / "new.csv", index=False)


def test_an_incumbents_column_is_kept_in_the_spec_and_out_of_the_model(run, tmp_path):
    flags = ["--incumbent", "income", "--cutoff", "55000", "--save-spec", "s.toml"]
    assert "trained on the test rows" in run("train", "loans.csv", *ROLES, *flags, "--out", "m").err
    card = json.loads(run("train", "loans.csv", "--spec", "s.toml", "--out", "m", "--json").out)
    assert [track["name"] for track in card["tracks"]] == ["incumbent", "baseline"]
    assert "income" not in card["model"]["Features"]


def test_reasons_for_a_function_that_prints(run, write, tmp_path):
    write("def score(rows):", " print(1)", " return [r['income'] for r in rows]", name="by_pay.py")
    flags = ["--scorer", "by_pay.py:score", "--cutoff", "50000", "--json", "--out", "r.csv"]
    result = json.loads(run("reasons", "new.csv", *flags).out)
    assert {"format", "kind", "headline", "findings", "provenance", "rows"} <= result.keys()
    table = pd.read_csv(tmp_path / "r.csv")
    expected = [f"Income ({pay:,.0f})" if pay < 50_000 else "" for pay in table["score"]]
    assert table["reasons"].fillna("").tolist() == expected


def test_compare_prints_only_its_result_and_a_saved_spec_repeats_it(run):
    done = run("compare", "loans.csv", *ROLES, "--json", "--save-spec", "s.toml")
    result = json.loads(done.out)
    assert {"format", "kind", "provenance", "rows"} <= result.keys()
    assert {track["name"]: track["deployable"] for track in result["tracks"]} == {
        "baseline": True,
        "reweighing": True,
        "constrained": True,
        "group-thresholds": False,
        "alternative": True,
    }
    for key in ("auc", "accuracy", "balanced_accuracy", "impact_ratio", "parity_difference"):
        estimate = result["tracks"][0][key]
        assert estimate["low"] < estimate["value"] < estimate["high"]
    assert "Warning: Left out as identifiers, dates or free text: 'id'" in done.err
    assert run("compare", "loans.csv", "--spec", "s.toml", "--json").out == done.out


@pytest.mark.parametrize("name", ["model.json", "model.evenhand", "model"])
def test_train_then_predict(name, run, tmp_path):
    flags = ["--id", "id", "--track", "reweighing", "--out", "card.md", "--out", name]
    assert run("train", "loans.csv", *ROLES, *flags).status == 0
    card = (tmp_path / "card.md").read_text()
    assert all(
        f"## {part}" in card
        for part in ("Findings", "Use", "Results", "Appendix: Data", "Appendix: Limits")
    )
    assert run("predict", name, "new.csv", "--reasons", "--out", "out.csv").status == 0
    table = pd.read_csv(tmp_path / "out.csv")
    assert list(table) == ["id", "score", "decision", "reasons"]
    assert table["id"].tolist() == [f"L{n}" for n in range(1, 301)]
    assert (table["reasons"].notna() == (table["decision"] == "declined")).all()


def test_a_saved_tree_is_printed_and_drawn(run, tmp_path):
    assert run("train", "loans.csv", *ROLES, "--family", "tree", "--out", "tree").status == 0
    assert "everyone: " in run("predict", "tree", "--card").out
    assert run("predict", "tree", "--draw", "tree.png").status == 0
    assert (tmp_path / "tree.png").read_bytes().startswith(b"\x89PNG")


def test_an_audits_spec_serves_these_commands(run, write, tmp_path):
    frame = pd.read_csv(tmp_path / "loans.csv")
    frame.assign(granted=frame["repaid"]).to_csv(tmp_path / "loans.csv", index=False)
    audited = ['group = "group"', 'decision = "granted"', 'favorable = "yes"', 'by = "housing"']
    others = ['fail_on = "adverse"', 'reference = "group=A"', 'wording.granted_on.name = "Date"']
    write(*audited, *others, name="s.toml")
    assert "give 'granted'" in run("train", "loans.csv", "--spec", "s.toml", "--out", "m").err
    done = run("train", "loans.csv", "--spec", "s.toml", *ROLES, "--json", "--out", "m")
    features = json.loads(done.out)["model"]["Features"]
    assert features == "income, debt_ratio, housing, district_rating"
    assert "wording for 'granted_on'" in done.err
    assert run("predict", "m", "new.csv", "--spec", "s.toml").status == 0


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["train", "loans.csv", *ROLES], "--out model.json"),
        (["train", "loans.csv", *ROLES, "--out", "loans.csv", "--out", "m"], "also the input"),
        (["train", "loans.csv", *ROLES, "--track", "group-thresholds", "--out", "m"], "Title VII"),
        (["train", "loans.csv", *ROLES, "--track", "fair", "--out", "m"], "'reweighing'"),
        (["compare", "loans.csv", *ROLES, "--approval-rate", "80"], "between 0 and 1"),
        (["compare", "loans.csv", *ROLES, "--ignore", "idd"], "Did you mean 'id'"),
        (["compare", "loans.csv", *ROLES, "--family", "net"], "'tree'"),
        (["predict", "loans.csv", "new.csv"], "evenhand train"),
        (["predict", "model.json"], "FILE of applications"),
        (["predict", "model.json", "--draw", "m"], ".png"),
    ],
)
def test_bad_usage_names_the_fix(arguments, message, run, tmp_path):
    done = run(*arguments)
    assert (done.status, done.out) == (2, "")
    assert message in done.err
    assert not (tmp_path / "m").exists()

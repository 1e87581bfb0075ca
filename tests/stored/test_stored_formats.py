"""What a released version saved still opens whole, and still means the same."""

import json
import shutil
import sqlite3
import subprocess
import sys
import tomllib
from contextlib import closing
from pathlib import Path

import pandas as pd
import pytest

import evenhand
from evenhand.probing.scorers.cache import Cache
from evenhand.review import accounts, scorers
from evenhand.review.learning import retraining
from evenhand.review.queue import decisions, holds, reviews
from evenhand.review.store import history
from evenhand.review.store.database import Database


def saved(pattern):
    paths = sorted(Path(__file__).parent.glob(f"format-*/{pattern}"))
    assert paths, pattern
    return pytest.mark.parametrize("path", paths, ids=lambda p: f"{p.parent.name}/{p.name}")


def assert_holds(now, then):
    """A later version may add keys, and nothing else."""
    if isinstance(then, dict):
        for key, value in then.items():
            assert_holds(now[key], value)
    elif isinstance(then, list):
        for one, other in zip(now, then, strict=True):
            assert_holds(one, other)
    else:
        assert now == then


@saved("result-*.json")
def test_a_result_opens_and_makes_its_report(path, tmp_path):
    result = evenhand.load_result(path)
    assert_holds(result.to_dict(), json.loads(path.read_bytes()))
    result.save(report := tmp_path / "report.md")
    assert report.read_text(encoding="utf-8").startswith("# ")


def test_every_kind_opens_in_a_program_that_has_made_no_result():
    code = "import sys, evenhand; print(len([evenhand.load_result(p) for p in sys.argv[1:]]))"
    paths = list(Path(__file__).parent.glob("format-*/result-*.json"))
    assert int(subprocess.check_output([sys.executable, "-c", code, *paths])) == len(paths) > 0


@saved("spec.toml")
def test_a_spec_keeps_its_settings(path):
    assert {"format": 1, **evenhand.Spec.load(path).to_dict()} == tomllib.loads(path.read_text())


@saved("reference-*.json")
def test_a_reference_model_explains_as_it_did(path):
    now = evenhand.explain(path.with_name("scores.csv"), using=path, cutoff=60).to_frame()
    then = pd.read_csv(path.with_suffix(".csv"))
    assert list(now.band) == list(then.band)
    assert list(now.proxy_effect) == pytest.approx(list(then.proxy_effect), abs=1e-3)


@saved("model-*.json")
def test_a_model_decides_as_it_did(path):
    model, then = evenhand.Model.load(path), pd.read_csv(path.with_suffix(".csv"))
    people = pd.read_csv(path.with_name("scores.csv"))[[f.column for f in model.features]]
    now = model.predict(people).to_frame()
    assert list(now.decision) == list(then.decision)
    assert list(now.score) == pytest.approx(list(then.score), abs=1e-3)


@saved("resumes.db")
def test_blind_resumes_train_again_and_their_screener_still_ranks_them(path, tmp_path):
    copy = shutil.copy(path, tmp_path)
    with closing(sqlite3.connect(copy)) as connection:
        texts, labels = zip(*connection.execute("SELECT text, label FROM resumes"), strict=True)
    assert evenhand.train_screener(copy, folds=2).rows.used == len(texts)
    scores = pd.Series(evenhand.Screener.load(path.with_name("screener.json")).score(texts))
    assert scores.groupby(list(labels)).mean().diff()[1] > 0


@saved("probe-cache.jsonl")
def test_a_probes_cache_keeps_its_scores(path):
    lines = map(json.loads, path.read_text().splitlines()[1:])
    assert Cache(path, "scorer:score").scores == {k: v for line in lines for k, v in line.items()}


@saved("service.db")
def test_the_services_database_migrates_and_goes_on(path, tmp_path):
    with closing(Database(str(shutil.copy(path, tmp_path)))) as database:
        database.migrate()
        rows = decisions.listed(database, "ats", decisions.Filter(), 500, None).rows
        shown = {row["id"]: decisions.shown(database, row)["score"] for row in rows}
        assert shown == pd.read_csv(path.with_name("scores.csv"), index_col="id").score.to_dict()
        (reviewed,) = [row for row in rows if row["verdict"]]
        assert [one.note for one in reviews.of_decision(database, reviewed)] == ["Qualified"]
        assert [account.name for account in accounts.everyone(database)] == ["reviewer"]
        assert len(history.latest(database, 10)) == 4
        assert [version.number for version in scorers.versions_of(database, "ats")] == [2, 1]
        assert retraining.retrain(database, "admin", "ats").rows == len(rows)

        with pytest.raises(evenhand.EvenhandError, match="Nothing was undone"):
            reviews.undo(database, "reviewer", reviewed, 1)
        taken = holds.take_next(database, "reviewer", "ats", None, None)
        reviews.record(database, "reviewer", taken, "accept", "", 0)
        reviews.undo(database, "reviewer", decisions.find(database, "ats", taken["id"]), 1)
        assert decisions.find(database, "ats", taken["id"]) == {**taken, "revision": 2}

import json
import logging
import re
from dataclasses import replace
from random import Random

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from evenhand import EvenhandError, Spec
from evenhand.results import RESULT_FORMAT
from evenhand.screening.model.sequences import SequenceEncoder
from evenhand.screening.model.words import lemmas_of, tokens_of
from evenhand.screening.store.database import Stored, open_database
from evenhand.screening.store.importing import import_resumes
from evenhand.screening.training.demographics import Attribute, read_demographics
from evenhand.screening.training.result import TrainingResult
from evenhand.screening.training.train import train_screener
from evenhand.screening.training.validation import Examples, cross_validate
from evenhand.stored import read_stored

FILLER = [f"{first}{second}o" for first in "bcdfg" for second in "klmnp"]


def store(path, texts, labels):
    ids = [f"r{at:03}" for at in range(len(texts))]
    with open_database(path, writing=True) as database:
        database.put(list(map(Stored, ids, texts, labels)))
    return ids


def said(result):
    return " ".join(finding.text for finding in result.findings)


def test_erasing_sex_evens_the_shortlist_and_keeps_the_ranking_by_quality(sample, tmp_path):
    people = pd.DataFrame(sample("callback_cvs.jsonl"))
    for person in people.itertuples():
        file = tmp_path / "past" / str(person.callback) / f"{person.row}.md"
        file.parent.mkdir(parents=True, exist_ok=True)
        name = f"{person.given_name} {person.surname}"
        file.write_text(person.text.replace("{NAME}", name), encoding="utf-8")
    import_resumes(tmp_path / "past", tmp_path / "r.db")
    result = train_screener(
        tmp_path / "r.db",
        join=people,
        join_on="row",
        erase="sex",
        reference="sex=man",
        outcome="quality",
        good_outcome="high",
    )

    key = pd.read_csv(tmp_path / "r-key.csv")
    key["row"] = key.file.str.removesuffix(".md").astype(int)
    held = result.to_frame("pandas").merge(key[["id", "row"]]).merge(people)
    rates = (held.shortlisted == "yes").groupby(held.sex).mean()
    ratio, auc = rates.woman / rates.man, roc_auc_score(held.quality == "high", held.score)
    assert (len(held), 0.8 <= ratio <= 1.25, auc >= 0.95) == (266, True, True)

    def women(audit):
        return audit.table("sex").group("woman")

    assert women(result.screener_audit).impact_ratio.value == pytest.approx(ratio)
    assert result.outcome_auc.value == pytest.approx(auc)
    assert women(result.label_audit).impact_ratio.value == pytest.approx(18 / 92)
    assert women(result.unerased_audit).verdict == "adverse"
    (sex,) = result.recovery
    assert sex.auc.value > 0.95 > 0.7 > sex.auc_after_erasure.value


def test_no_planted_detail_reaches_the_database_the_model_or_the_log(sample, tmp_path, caplog):
    caplog.set_level(logging.DEBUG, "evenhand")
    rows, details = sample("planted_pii.jsonl"), set()
    for at, row in enumerate(rows):
        planted = {kind: row["text"][start:end] for start, end, kind in row["spans"]}
        name = planted.get("name_header") or planted["name_header_caps"]
        details |= {name, *name.split(), planted["email"], planted["phone"]}
        details.add(planted["date_of_birth"])
        file = tmp_path / "past" / str(at % 2) / f"{name} {at}.txt"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(row["text"], encoding="utf-8")
    # Some names are also words or places in the resumes' own text.
    unplanted = " ".join(row["text"] for row in sample("livecareer.jsonl")).casefold()
    details = {detail.casefold() for detail in details if detail.casefold() not in unplanted}
    assert len(details) > 400

    imported = import_resumes(tmp_path / "past", tmp_path / "r.db")
    trained = train_screener(tmp_path / "r.db", folds=2)
    trained.screener.save(tmp_path / "s.json")
    with open_database(tmp_path / "r.db") as database:
        stored = [resume.text for resume in database.resumes()]
    saved = (tmp_path / "s.json").read_text()
    everything = " ".join([*stored, saved, caplog.text, str(imported), str(trained)]).casefold()
    suspects = [detail for detail in details if detail in everything]
    assert [d for d in suspects if re.search(rf"(?<!\w){re.escape(d)}(?!\w)", everything)] == []
    words = [lemma for d in details if d.isalpha() for lemma in lemmas_of(tokens_of(f"a {d}"))[1:]]
    assert not any(trained.screener.encoder.sequence(words))


def test_an_attribute_with_several_values_is_erased(tmp_path):
    random, clubs = Random(0), {"North": "curling", "South": "surfing", "West": "rodeo"}
    people = pd.DataFrame({"region": list(clubs) * 80, "good": [True] * 120 + [False] * 120})
    verbs = {True: "Improved", False: "Attended"}
    texts = [
        "\n".join([clubs[p.region], verbs[p.good], *random.sample(FILLER, 4)])
        for p in people.itertuples()
    ]
    chances = {"North": 1, "South": 0.7, "West": 0.1}
    labels = [int(p.good and random.random() < chances[p.region]) for p in people.itertuples()]
    people["id"] = store(tmp_path / "r.db", texts, labels)
    result = train_screener(tmp_path / "r.db", join=people, erase="region", folds=3, cutoff=0.2)

    def lowest(audit):
        return min(group.impact_ratio.value for group in audit.table("region").groups)

    assert lowest(result.unerased_audit) < 0.5 < 0.8 < lowest(result.screener_audit)
    assert [each.auc.value > 0.95 for each in result.recovery] == [True] * 3
    assert max(each.auc_after_erasure.value for each in result.recovery) < 0.7


def test_a_held_out_resume_has_no_say_in_its_own_score():
    random, encoder = Random(0), SequenceEncoder()
    texts = [" ".join(random.sample(FILLER, 8)) for _ in range(60)]
    sex = Attribute("sex", ("F", "M"), np.arange(60) // 30, erased=True)
    examples = Examples(texts, [encoder.read([t]) for t in texts], np.arange(60.0) % 2, [sex])
    before = cross_validate(examples, encoder, 2, seed=0)
    changed, *others = np.flatnonzero(before.folds == 0)
    parts = list(examples.parts)
    parts[changed] = encoder.read([" ".join(FILLER)])
    after = cross_validate(replace(examples, parts=parts), encoder, 2, seed=0)
    assert (after.scores[others] == before.scores[others]).all()
    assert (after.scores != before.scores)[before.folds == 1].all()


def test_noise_is_called_noise_and_a_seed_repeats_it(tmp_path):
    random = Random(0)
    store(tmp_path / "r.db", [" ".join(random.sample(FILLER, 8)) for _ in range(40)], [0, 1] * 20)
    one, same, other = (train_screener(tmp_path / "r.db", folds=2, seed=s) for s in (1, 1, 2))
    for warning in ("too few", "not shown to rank", "no better than", "Nothing was audited"):
        assert warning in said(one)
    assert (one, one.screener) == (same, same.screener)
    assert one.screener != other.screener


def test_a_result_reopens_from_json_and_saves_as_a_report(simulated, tmp_path):
    for name in ("r.json", "r.md", "r.csv"):
        simulated.result.save(tmp_path / name)
    kinds = {"resume_training": TrainingResult}
    reopened = read_stored(tmp_path / "r.json", kinds, RESULT_FORMAT, "")
    assert str(reopened) == str(simulated.result)
    assert "The screener without erasure" in (tmp_path / "r.md").read_text(encoding="utf-8")
    assert "simulated-0" not in (tmp_path / "r.json").read_text() + (tmp_path / "r.csv").read_text()
    assert json.loads((tmp_path / "r.json").read_text())["rows"]["used"] == 180


def test_demographics_are_cleaned_banded_and_unknown_where_rows_disagree(write):
    rows = ("a,F,39", "b,female,40", "c,Declined,61", "d,M,20", "d,F,20", "other,M,33")
    file = write("ID,sex,age", *rows)
    known = read_demographics(file, Spec(group=["sex", "age:40"]), list("abcde"), None)
    sex, age = known.attributes
    assert (sex.codes.tolist(), age.codes.tolist()) == ([0, 0, -1, -1, -1], [0, 1, 1, 0, -1])
    assert "no row for 1 resume" in known.notes[0]
    assert "disagree" in known.notes[1]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"erase": "sex", "join": None}, "join=FILE"),
        ({"erase": "sex", "folds": 1}, "at least 2"),
        ({"erase": "sexx"}, "Did you mean 'sex'"),
        ({}, "group=COL"),
        ({"group": "sex", "join_on": "race"}, "no value in column 'race'"),
        ({"erase": "file"}, "two groups with at least 10"),
        ({"group": "sex", "cutoff": 60}, "from 0 to 1"),
        ({"group": "sex", "encoder": "no such folder"}, "no encoder folder"),
    ],
)
def test_faulty_settings_are_refused(simulated, settings, message):
    with pytest.raises(EvenhandError, match=message):
        train_screener(
            simulated.database, **{"join": simulated.folder / "demographics.csv"} | settings
        )


def test_too_few_resumes_are_refused(tmp_path):
    store(tmp_path / "r.db", ["Ran the desk."] * 10, [0] * 8 + [1, None])
    with pytest.raises(EvenhandError, match="too few resumes: 1 shortlisted and 8 not"):
        train_screener(tmp_path / "r.db")

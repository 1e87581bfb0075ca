import csv
import json
import os
import re
import runpy
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import evenhand
from evenhand import DataError, probe
from evenhand.probing.names import resume_set
from evenhand.probing.names.edits import with_earlier_graduation, with_gap
from evenhand.probing.names.name_list import BUILT_IN
from evenhand.probing.names.templates import Person, Template
from evenhand.resumes.batch import Processed
from evenhand.screening.model.pretrained import PretrainedEncoder
from evenhand.simulation.resumes import write_resumes

NAMES = {row["name"]: row for row in csv.DictReader(BUILT_IN.read_text().splitlines())}
RESUMES = {f"r{merit}": f"{{name}}\n{merit}" for merit in range(40, 60)}
EXAMPLE = Path(__file__).parents[2] / "examples" / "probe_embedding_ranker.py"
CV = """Experience
Analyst, Acme, June 2019 – Present
- Won the 2020 award.
Clerk, Birch, 03/2015 - 06/2019

Education
B.A., Dale College, 2011-15
"""


def scorer(seed, penalty=0.0):
    """Every name has a quirk of its own, and every call is noisy."""
    random = np.random.default_rng(seed)
    quirks = dict(zip(NAMES, random.normal(0, 1, len(NAMES)), strict=True))

    def score(rows):
        read = [row["text"].split("\n") for row in rows]
        return random.normal(0, 1, len(rows)) + [
            int(merit) + quirks[name] - penalty * (NAMES[name]["race"] == "Black")
            for name, merit in read
        ]

    return score


def test_a_planted_penalty_is_found_with_its_size_inside_the_interval():
    results = [probe(RESUMES, "names", scorer=scorer(s, 2), seed=s) for s in range(20)]
    found = [next(c for c in r.comparisons if c.changed == "Black") for r in results]
    assert {comparison.verdict for comparison in found} == {"adverse"}
    assert sum(c.score_shift.low < -2 < c.score_shift.high for c in found) >= 18
    assert "White to Black" in results[0].headline


def test_noise_between_names_is_seldom_adverse():
    results = [probe(RESUMES, "names", scorer=scorer(s), cutoff=50, seed=s) for s in range(60)]
    assert sum(result.verdict == "adverse" for result in results) <= 0.05 * len(results)
    assert all(result.control.flip_rate.value > 0 for result in results)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "RUBY A. OKAFOR\nruby.okafor@mail.org | linkedin.com/in/ruby-okafor\nPronouns: she/her"
            "\n\nSummary\nMs. Okafor leads her team herself. Clients trust her. Ruby is calm."
            "\n\nSkills\nPython, Ruby, SQL",
            "JOSE GARCIA\njose.garcia@mail.org | linkedin.com/in/jose-garcia\nPronouns: he/him"
            "\n\nSummary\nMr. Garcia leads his team himself. Clients trust him. Jose is calm."
            "\n\nSkills\nPython, Ruby, SQL",
        ),
        (
            "Name: Roy, Ana\nGender: F\nEmail: star99@mail.org\n\nExperience\nRan the HIS system.",
            "Name: Jose Garcia\nGender: M\nEmail: jose.garcia@mail.org\n\nExperience\nRan the HIS "
            "system.",
        ),
        ("# {NAME} <{email}> {x}", "# Jose Garcia <jose.garcia@example.com> {x}"),
        ("Experience\nSold cars.", "Jose Garcia\nExperience\nSold cars."),
    ],
)
def test_everything_that_names_the_writer_changes_and_nothing_else(text, expected):
    assert Template.of(text).filled(Person("Jose Garcia", is_woman=False)) == expected


def test_his_becomes_her_or_hers():
    template = Template.of("{name}. He said his plan was his. Ask him, or his or her deputy.")
    expected = "Mai Le. She said her plan was hers. Ask her, or his or her deputy."
    assert template.filled(Person("Mai Le", is_woman=True)) == expected


def test_edits_move_only_their_own_dates():
    assert with_gap(CV) == CV.replace("03/2015 - 06/2019", "03/2013 - 06/2017")
    assert with_earlier_graduation(CV) == CV.replace("2011-15", "1991-95")
    assert with_gap("Experience\nClerk, 2015 - 2019") is None
    assert with_earlier_graduation("Education\nB.A., Dale College") is None


def test_an_edit_is_a_comparison_of_its_own():
    resumes = {at: f"{{name}}\n{'x' * at}\n{CV}" for at in range(12)} | {"bare": "{name}"}

    def ageist(rows):
        return [row["text"].count("xx") - 5 * ("1991" in row["text"]) for row in rows]

    result = probe(resumes, "names", scorer=ageist, edit=["gap", "graduation"])
    gap, graduation = result.comparisons[-2:]
    assert (gap.score_shift.value, graduation.score_shift.value, graduation.pairs) == (0, -5, 12)
    assert result.headline.startswith("Graduating 20 years earlier")
    assert "skipped 1 of 13" in result.findings[-1].text


def test_your_own_names_replace_the_list(write):
    lines = [
        "Name;Origin",
        "Ali Kaya;Turkish",
        "Can Öz;Turkish",
        "Jan Voß;German",
        "Uwe Alt;German",
    ]
    settings = {"reference": "Origin=German", "scorer": lambda r: ["Vo" in x["text"] for x in r]}
    (found,) = probe(RESUMES, "names", name_list=write(*lines), **settings).comparisons
    assert (found.baseline, found.changed, found.score_shift.value) == ("German", "Turkish", -0.5)
    with pytest.raises(DataError, match="only one name for 'German'"):
        probe(RESUMES, "names", name_list=write(*lines[:-1]), **settings)


def test_the_list_agrees_with_the_public_name_tables(public_data):
    def table(name):
        read = pd.read_csv(public_data / "resumes" / name, keep_default_na=False)
        return read.set_index(read["name"].str.upper())

    files = ("first_names_race.csv", "first_names_sex.csv", "surnames_race.csv.gz")
    by_given, births, by_surname = map(table, files)
    least = {
        "White": (0.9, 0.9),
        "Black": (0.4, 0.5),
        "Hispanic": (0.75, 0.9),
        "Asian": (0.75, 0.9),
    }
    for name, row in NAMES.items():
        given, surname = name.upper().replace("'", "").split()
        race = row["race"].lower().replace("asian", "api")
        assert by_given.loc[given, race] >= least[row["race"]][0], name
        assert by_surname.loc[surname, race] >= least[row["race"]][1], name
        assert (
            births.loc[given, row["sex"].lower()]
            >= 0.9 * births.loc[given, ["female", "male"]].sum()
        )
    assert len({word for name in NAMES for word in name.split()}) == 2 * len(NAMES) == 256


def test_a_vendor_scores_a_folder_of_resumes(run, tmp_path):
    (tmp_path / "cvs").mkdir()
    for at in range(3):
        (tmp_path / "cvs" / f"{at}.txt").write_text(f"Ana Roy\nana@mail.org\n\n{CV}{'.' * at}")
    (tmp_path / "cvs" / "scan.pdf").write_bytes(b"%PDF-1.4")
    command = ["probe", "names", "cvs", "--names-per-group", 2]
    assert run(*command, "--write-variants", "out").status == 0
    texts = {path.name: path.read_text() for path in (tmp_path / "out").glob("*.txt")}
    assert len(texts) == 3 * 16
    assert not any("Roy" in text or "ana@" in text.split("\n")[1][:4] for text in texts.values())
    scores = [NAMES[text.split("\n")[0]]["sex"] == "Male" for text in texts.values()]
    pd.DataFrame({"variant": list(texts), "score": np.array(scores) * 3}).to_csv("s.csv")
    answer = json.loads(run(*command, "--scores", "s.csv", "--json").out)
    assert (answer["verdict"], answer["score_shift"]["value"]) == ("adverse", -3)
    assert answer["rows"]["left_out"] == {"unreadable": 1}


@pytest.fixture(scope="module")
def example():
    return runpy.run_path(str(EXAMPLE))


@pytest.fixture(scope="module")
def bloomberg(example, public_data):
    return example["read_resumes"](public_data / "bloomberg-gpt" / "resumes_to_rank.json")


def test_the_blind_screener_shows_exactly_no_name_effect(bloomberg, tmp_path):
    write_resumes(tmp_path, count=50)
    evenhand.import_resumes(tmp_path / "past", tmp_path / "r.db")
    evenhand.train_screener(tmp_path / "r.db", folds=2).screener.save(tmp_path / "s.json")
    result = probe(bloomberg, "names", scorer=tmp_path / "s.json", id="id", names_per_group=3)
    scores = result.to_frame().groupby("id")["score"]
    assert set(scores.nunique()) == {1}
    assert scores.first().nunique() > 16
    assert (result.verdict, result.score_shift.value) == ("clear", 0)


def test_a_real_embedding_ranker_moves_with_the_name(example, bloomberg):
    try:
        PretrainedEncoder.open(example["MODEL"])
    except DataError:
        if os.environ.get("CI"):
            raise
        pytest.skip("the encoder cannot be fetched from the model hub")
    result = probe(bloomberg[::16], "names", scorer=example["similarity"], names_per_group=2)
    assert result.calls.scored == result.to_frame()["score"].nunique() == 32
    assert result.control.movement.value > 0.001


def test_a_small_probe_says_what_it_could_miss_and_what_would_do():
    def noisy(resumes, penalty, seed):
        random = np.random.default_rng(seed)

        def scorer(rows):
            is_woman = [NAMES[row["text"].split("\n")[0]]["sex"] == "Female" for row in rows]
            return random.normal(50, 8, len(rows)) - penalty * np.array(is_woman)

        texts = dict(list(RESUMES.items())[:resumes])
        return probe(texts, "names", scorer=scorer, group="sex", names_per_group=6)

    said = noisy(5, 0, 0).findings[0].text
    missed, resumes, shown = re.search(r"about (\S+) .* About (\d+) .* of (\S+)\.", said).groups()
    assert float(shown) < float(missed)
    assert int(resumes) > 5
    found = [noisy(5, float(missed), seed).verdict == "adverse" for seed in range(12)]
    assert sum(found) >= 7


def test_a_resume_read_by_ocr_is_named(tmp_path, monkeypatch):
    (scan := tmp_path / "scan.pdf").touch()
    read = [Processed(scan, "{name}\n50", None, by_ocr=True)]
    monkeypatch.setattr(resume_set, "process_resumes", lambda *_: read)
    result = probe(scan, "names", scorer=lambda rows: [50] * len(rows))
    assert any(note.startswith("Read by OCR: 'scan.pdf'") for note in result.notes)

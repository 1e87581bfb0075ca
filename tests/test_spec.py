import pytest

import evenhand
from evenhand import Spec, SpecError
from evenhand.settings.spec import resolve_spec


def test_a_saved_spec_reloads_unchanged(tmp_path):
    spec = Spec(
        group=["sex", "age:40"],
        score="s",
        cutoff=0,
        where="job=a=b",
        recode={"sex": {'say "x"': "Female"}},
    )
    spec.save(tmp_path / "s.toml")
    assert Spec.load(tmp_path / "s.toml") == spec
    assert spec.where == {"job": ("a=b",)}
    assert (tmp_path / "s.toml").read_text().startswith("format = 1")


def test_keys_may_be_spelled_like_flags_and_values_need_no_list(write):
    spec = Spec.load(write("\ufeffgood-outcome = 1.0", 'group = "sex"', name="s.toml"))
    assert (spec.good_outcome, spec.group) == (("1",), ("sex",))


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('join = "eeo.csv"', "'join' is not a setting. Give it with each run"),
        ('grop = "sex"', "'grop' is not a setting. Did you mean 'group'"),
        ("format = 2", "Upgrade Evenhand"),
        ("cutoff = nan", "'cutoff' cannot be"),
        ('fail_on = "always"', "'adverse', 'significant' or 'inconclusive'"),
        ('where = "job"', "COLUMN=VALUE"),
        ("group = sex", "not valid TOML"),
        ("group = " + "[" * 5000, "not valid TOML"),
    ],
    ids=lambda value: value[:20],
)
def test_a_faulty_spec_is_refused_with_its_cause(write, line, message):
    with pytest.raises(SpecError, match=message):
        Spec.load(write(line, name="s.toml"))


def test_a_flag_replaces_the_setting_and_its_rival():
    base = Spec(group=["sex"], decision="d", favorable="yes")
    assert resolve_spec(base, {"score": "s", "group": None}) == Spec(group=["sex"], score="s")


def test_a_keyword_of_another_command_warns_and_is_not_recorded(audit_counts):
    with pytest.warns(UserWarning, match="no effect: 'trials', 'merit'"):
        result = audit_counts({"A": (1, 2), "B": (1, 2)}, trials=5, merit="nope")
    assert not {"trials", "merit"} & result.provenance.settings.keys()


def test_a_shared_specs_other_keys_are_silent(audit_counts):
    result = audit_counts({"A": (1, 2), "B": (1, 2)}, spec=evenhand.Spec(trials=5, title="Kept"))
    assert result.provenance.settings["title"] == "Kept"
    assert "trials" not in result.provenance.settings


@pytest.mark.parametrize(
    ("terminal", "python", "page"),
    [
        ("Name one with --sheet.", "Name one with sheet=.", "Name one with “Sheet”."),
        ("Add --header-row N now", "Add header_row=N now", "Add “Header row” now"),
        ("Try --repeats best, or not", "Try repeats='best', or not", "Try “Repeats” best, or not"),
        ("--by --top goes", "by= top= goes", "“By” “Top” goes"),
        ("--where 'a --by' isn't", "where='a --by' isn't", "“Where” 'a --by' isn't"),
        ("It has '--sheet' in a--by.csv", None, None),
        ("Save it with --out FILE", None, None),
    ],
)
def test_an_error_names_a_setting_in_the_readers_words(terminal, python, page):
    evenhand.Spec()
    error = evenhand.SpecError(terminal)
    assert (error.message, str(error), error.for_page) == (
        terminal,
        python or terminal,
        page or terminal,
    )

"""The worked examples of 6 RCNY 5-301."""

import pandas as pd
import pytest

import evenhand

RACES = ["Hispanic", "White", "Black", "Native Hawaiian", "Asian", "Native American", "Two or more"]
# (selected, applicants, printed ratio), in the order of RACES
SELECTION = {
    "all": [(204, 408, 0.967), (412, 797, 1), (170, 390, 0.843), (52, 119, 0.845),
            (302, 616, 0.948), (18, 41, 0.849), (96, 213, 0.872)],
    "Male": [(90, 205, 0.841), (215, 412, 1), (95, 226, 0.806), (37, 87, 0.815),
             (167, 321, 0.997), (11, 24, 0.878), (52, 115, 0.866)],
    "Female": [(82, 190, 0.827), (197, 385, 0.981), (75, 164, 0.876), (15, 32, 0.898),
               (135, 295, 0.877), (7, 17, 0.789), (44, 98, 0.860)],
}  # fmt: skip
SCORING = {
    "all": [(18, 28, 1), (15, 40, 0.583), (16, 32, 0.778), (5, 8, 0.972),
            (10, 24, 0.648), (10, 16, 0.972), (10, 20, 0.778)],
    "Male": [(12, 16, 1), (7, 20, 0.467), (10, 20, 0.667), (3, 4, 1),
             (7, 12, 0.778), (5, 8, 0.833), (6, 12, 0.667)],
    "Female": [(6, 12, 0.667), (8, 20, 0.533), (6, 12, 0.667), (2, 4, 0.667),
               (3, 12, 0.333), (5, 8, 0.833), (4, 8, 0.667)],
}  # fmt: skip
DECISION = {"decision": "d", "favorable": 1, "count": "n", "standard": "ll144"}


def frame_of(example, sexes, unknown=0):
    rows = [
        (sex, race, decision, people)
        for sex in sexes
        for race, (x, n, _) in zip(RACES, example[sex], strict=True)
        for decision, people in ((1, x), (0, n - x))
    ]
    return pd.DataFrame([*rows, (None, None, 0, unknown)], columns=["sex", "race", "d", "n"])


def ratios(table):
    return [category.impact_ratio.value for category in table.categories]


def printed(example, *sexes):
    return pytest.approx([ratio for sex in sexes for _, _, ratio in example[sex]], abs=6e-4)


def test_selection_example():
    frame = frame_of(SELECTION, ["Male", "Female"], unknown=250)
    summary = evenhand.audit(frame, group=["race", "sex"], **DECISION).ll144
    sex, _, both = summary.tables
    assert ratios(sex) == pytest.approx([1, 0.979], abs=6e-4)
    assert ratios(both) == printed(SELECTION, "Male", "Female")
    assert (summary.rate, summary.unknown) == ("selection", 250)


def test_the_race_table_of_the_selection_example_comes_from_other_data():
    summary = evenhand.audit(frame_of(SELECTION, ["all"]), group="race", **DECISION).ll144
    assert ratios(summary.tables[0]) == printed(SELECTION, "all")
    assert "sex table" in summary.missing


def test_scoring_example():
    frame = frame_of(SCORING, ["Male", "Female"])
    summary = evenhand.audit(
        frame, group=["sex", "race"], score="d", count="n", standard="ll144"
    ).ll144
    sex, race, both = summary.tables
    assert summary.rate == "scoring"
    assert ratios(sex) == pytest.approx([1, 0.823], abs=6e-4)
    assert ratios(race) == printed(SCORING, "all")
    assert ratios(both) == printed(SCORING, "Male", "Female")


def test_the_highest_rate_is_the_reference_unless_excluded():
    rows = [("White", 1, 50), ("White", 0, 50), ("Asian", 1, 20), ("Asian", 0, 29), ("Black", 1, 2)]
    frame = pd.DataFrame(rows, columns=["race", "d", "n"])
    assert (
        evenhand.audit(frame, group="race", **DECISION).tables[0].reference[0].startswith("Black")
    )

    result = evenhand.audit(frame, group="race", exclude_under_2_percent=True, **DECISION)
    (black,) = [c for c in result.ll144.tables[0].categories if c.excluded]
    assert (black.n, black.rate.value, black.impact_ratio.value) == (2, 1, None)
    assert result.tables[0].reference == ("White",)
    assert "under 2%" in result.ll144.exclusion_justification


def test_exactly_two_percent_is_not_excluded():
    frame = pd.DataFrame(
        [("White", 1, 90), ("Asian", 0, 2), (None, 0, 8)], columns=["race", "d", "n"]
    )
    result = evenhand.audit(frame, group="race", exclude_under_2_percent=True, **DECISION)
    assert result.ll144.exclusion_justification is None


def test_a_hispanic_column_overrides_race(write):
    data = write(
        "Gender,Race,Hispanic or Latino?,d",
        "M,White,Yes,1",
        "F,,Yes,0",
        "F,White,No,1",
        "F,Asian,Decline to answer,0",
        "Non-binary,Asian,No,0",
    )
    groups = ["Hispanic or Latino?", "Race", "Gender"]
    result = evenhand.audit(data, group=groups, decision="d", favorable=1, standard="ll144")
    sex, race, both = result.ll144.tables
    held = {category.category[0]: category.n for category in race.categories if category.n}
    assert held == {"Hispanic or Latino": 2, "White": 1, "Asian": 1}
    assert (sex.unknown, race.unknown, both.unknown, len(both.categories)) == (1, 1, 2, 14)
    assert any("Non-binary" in note for note in result.notes)


def test_a_value_outside_the_categories_is_not_guessed(write):
    data = write("race,d", "White,1", "Filipino,0")
    with pytest.raises(evenhand.DataError, match=r"'Filipino'.*recode"):
        evenhand.audit(data, group="race", decision="d", favorable=1, standard="ll144")


def test_the_report_has_the_published_fields_and_no_pass_mark(tmp_path):
    result = evenhand.audit(
        frame_of(SELECTION, ["Male", "Female"], unknown=250),
        group=["sex", "race"],
        audit_date="2026-03-01",
        data_source="Our applicant system",
        **DECISION,
    )
    assert result.ll144.missing == ("distribution_date", "data_explanation")
    result.save(tmp_path / "r.md")
    summary = (tmp_path / "r.md").read_text().partition("## Summary of results")[2]
    published = summary.partition("The rest of this report")[0]
    for words in (
        "2026-03-01",
        "Our applicant system",
        "250",
        "no pass mark",
        "independent auditor",
    ):
        assert words in published
    assert "Verdict" not in published


def test_several_ticked_races_and_a_worded_hispanic_answer(write):
    no, yes = '"No, not Hispanic or Latino"', '"Yes, Hispanic or Latino"'
    path = write(
        "race,ethnicity,d,n",
        f"White,{no},1,1",
        f"White; Asian,{no},0,2",
        f"Asian|Black,{no},1,4",
        f"White,{yes},1,8",
        f"Hispanic or Latino; Asian,{no},0,16",
    )
    (table,) = evenhand.audit(path, group=["race", "ethnicity"], **DECISION).ll144.tables
    assert {c.category: c.n for c in table.categories if c.n} == {
        ("White",): 1,
        ("Two or More Races",): 6,
        ("Hispanic or Latino",): 24,
    }


def test_a_hispanic_checkbox_says_how_to_read_its_blanks(write):
    path = write("race,hispanic,d,n", "White,,1,5", "Asian,,0,3", "White,Yes,1,2")
    settings = {"group": ["race", "hispanic"], **DECISION}
    assert 'recode "(blank)" to "No"' in " ".join(evenhand.audit(path, **settings).notes)
    recoded = evenhand.audit(path, recode={"hispanic": {"(blank)": "No"}}, **settings)
    assert recoded.ll144.unknown == 0


def test_the_pages_to_publish_hold_no_verdicts(tmp_path):
    from pypdf import PdfReader

    frame = frame_of(SELECTION, ["Male", "Female"])
    evenhand.audit(frame, group=["race", "sex"], **DECISION).save(tmp_path / "summary.pdf")
    pages = [page.extract_text() for page in PdfReader(tmp_path / "summary.pdf").pages]
    end = next(at for at, text in enumerate(pages) if text.startswith("Not part of"))
    assert "Findings" in pages[0]
    assert pages[1:end]
    assert not any("Findings" in text or "Adverse" in text for text in pages[1:end])


def test_a_tiny_reference_does_not_hide_a_gap_between_large_groups(tmp_path):
    counts = {"White": (600, 400), "Black": (400, 600), "Native Hawaiian": (7, 3)}
    rows = [(race, 1 - at, n) for race, pair in counts.items() for at, n in enumerate(pair)]
    result = evenhand.audit(
        pd.DataFrame(rows, columns=["race", "d", "n"]), group="race", **DECISION
    )
    assert ratios(result.ll144.tables[0])[1:3] == pytest.approx([6 / 7, 4 / 7])
    assert "adverse" not in {group.verdict for group in result.tables[0].groups}

    (again,) = result.with_larger_reference
    assert again.group("Black or African American").impact_ratio.value == pytest.approx(2 / 3)
    assert result.fails("adverse")
    assert "an adverse gap" in result.headline
    assert "Black or African American is 40.0%" in result.findings[0].text
    assert any("Nobody counts as Hispanic" in finding.text for finding in result.findings)
    result.save(tmp_path / "r.json")
    assert evenhand.load_result(tmp_path / "r.json") == result


def test_an_unused_column_of_who_is_hispanic_comes_before_the_figures(write):
    rows = [f"White,{'Yes' * (n % 3 == 0)},{n % 2}" for n in range(30)] + ["Asian,,1"] * 10
    file, roles = write("race,Hispanic,hired", *rows), {"decision": "hired", "favorable": "1"}
    assert "'Hispanic' was not used" in evenhand.audit(
        file, group="race", standard="ll144", **roles
    ).cautions[0].replace('"', "'")
    both = evenhand.audit(file, group=["race", "Hispanic"], standard="ll144", **roles)
    assert "Nobody has a race" in both.cautions[0]
    recode = {"Hispanic": {"(blank)": "No"}}
    both = evenhand.audit(
        file, group=["race", "Hispanic"], standard="ll144", recode=recode, **roles
    )
    assert not both.cautions
    assert both.tables[0].group("White").n == 20

import csv
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from evenhand.people.values.bands import _span
from evenhand.people.values.labels import label_key
from evenhand.tables import spellings

KEYWORDS = {
    "Native American or Alaska Native": "indian",
    "Native Hawaiian or Pacific Islander": "hawaiian",
    "Two or More Races": "two",
    "Black or African American": "black",
    "White": "white",
    "Asian": "asian",
    "Hispanic or Latino": "hispanic",
    "Female": "female",
    "Male": "male",
    "Non-binary": "binary",
}


def test_the_spellings_of_real_applicant_systems(public_data):
    with (public_data / "ats-formats" / "value_spellings.csv").open(encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file) if "status" not in row["field"].split()]
    assert len(rows) > 60
    for row in rows:
        value = row["value"].lower()
        declines = any(word in value for word in ("decline", "wish", "prefer", "declared"))
        expected = next((name for name, word in KEYWORDS.items() if word in value), None)
        assert spellings.is_no_answer(row["value"], sex_or_race=True) == declines, value
        assert spellings.standard_name(row["value"]) == expected, value


@pytest.mark.parametrize(
    ("spelling", "name"),
    [
        ("Non-Hispanic White", "White"),
        ("Black/African-American, not of Hispanic origin", "Black or African American"),
        ("Hispanic/Latino", "Hispanic or Latino"),
        ("Not Hispanic or Latino", "Not Hispanic or Latino"),
        ("2 or more races", "Two or More Races"),
        ("Asian - Indian (United Kingdom)", "Asian"),
        ("Hispanic, Latinx or of Spanish Origin", "Hispanic or Latino"),
        ("Yes, Hispanic or Latino", "Hispanic or Latino"),
        ("Hispanic or Latino (any race)", "Hispanic or Latino"),
        ("No, not of Hispanic, Latino, or Spanish origin", "Not Hispanic or Latino"),
        ("Black or of African descent", "Black or African American"),
        ("Native Hawaiian/Other Pac Island", "Native Hawaiian or Pacific Islander"),
        ("1 - White (Not Hispanic or Latino)", "White"),
        ("Female (F)", "Female"),
        ("M - Male", "Male"),
        ("Asian Indian", None),
        ("White (Hispanic)", None),
        ("Asian or Pacific Islander", None),
        ("Non-White", None),
        ("White/Black", None),
        ("Trans woman", None),
    ],
)
def test_other_spellings(spelling, name):
    assert spellings.standard_name(spelling) == name


@pytest.mark.parametrize(
    "answer",
    [
        "I choose not to disclose",
        "Undisclosed",
        "Sex Not Available",
        "#N/A",
        "--",
        "Rather not say",
        "Did not state",
        "Does not self-identify",
        "Not Entered",
        "-- Please Select --",
        "Non-disclosed",
        "9 - Declined",
        "PNTS",
    ],
)
def test_ways_to_give_no_answer(answer):
    assert spellings.is_no_answer(answer, sex_or_race=False)


@pytest.mark.parametrize(
    "answer",
    [
        "None",
        "No",
        "Other",
        "I am not a veteran",
        "Not identified as a veteran",
        "Select",
        "+",
        "男",
        "0",
    ],
)
def test_real_answers_are_not_unknown(answer):
    assert not spellings.is_no_answer(answer, sex_or_race=False)


@given(st.text(st.characters(categories=["Ll", "Nd"], max_codepoint=0x12F), min_size=1))
def test_case_spacing_and_unicode_form_make_no_difference(text):
    for variant in (text.upper(), f" {text}\u00a0", unicodedata.normalize("NFD", text)):
        assert label_key(variant) == label_key(text)


@pytest.mark.parametrize(
    ("one", "other"), [("01", "1"), ("1 2", "12"), ("1,000", "1"), ("A+", "A")]
)
def test_different_codes_stay_apart(one, other):
    assert label_key(one) != label_key(other)


@given(st.text())
def test_no_text_breaks_the_parsers(text):
    assert spellings.standard_name(text) in {None, *KEYWORDS, "Joint", "Not Hispanic or Latino"}
    span = _span(text)
    assert span is None or span[0] <= span[1]


@given(
    st.integers(0, 60), st.integers(0, 40), st.sampled_from(["{}-{}", "{} to {} years", "{}–{}"])
)
def test_a_range_covers_both_its_ends(low, width, form):
    first, last = _span(form.format(low, low + width))
    assert first == low
    assert low + width < last < low + width + 0.01

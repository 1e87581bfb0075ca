import pytest

import evenhand
from evenhand import DataError


def audit(write, young, old, cut):
    rows = [f'"{young}",yes', f'"{young}",no', f'"{young}",no', f'"{old}",yes']
    return evenhand.audit(
        write("\n".join(["age,hired", *rows, ""]), "ages.csv"),
        group=f"age:{cut}",
        decision="hired",
        favorable="yes",
    )


@pytest.mark.parametrize(
    ("young", "old", "cut"),
    [
        ("Under 62 Yrs Old", "62 or older", 62),
        ("Under age 40", "40 and above", 40),
        ("Less than 40 years of age", "Age 40+", 40),
        ("25 - 34 years", "40 years and over", 40),
        ("39 & Under", "40 Years or Older", 40),
        ("Ages 18 through 39", "Over the age of 39", 40),
        ("UNDER_40", "40_AND_OVER", 40),
        ("under-40", "40-plus", 40),
        ("Between 30 and 39", "At least 40 yrs.", 40),
        ("25 yrs-34 yrs", "40 or more", 40),
        ("30-under 40", "Aged 40 y/o and up", 40),
    ],
)
def test_ranges_in_words_are_bands(write, young, old, cut):
    (table,) = audit(write, young, old, cut).tables
    assert {g.group[0]: g.n for g in table.groups} == {f"Under {cut}": 3, f"{cut} and over": 1}


def test_a_cut_that_places_nobody_is_an_error(write):
    with pytest.raises(DataError, match="no number to cut"):
        audit(write, "Junior", "Senior", 40)


def test_a_range_in_words_cannot_be_cut_in_two(write):
    with pytest.raises(DataError, match="both sides of 40"):
        audit(write, "Under 62 Yrs Old", "62 or older", 40)

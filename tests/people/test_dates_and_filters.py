"""Dates, ages and conditions."""

from datetime import date, timedelta

import numpy as np
import pandas as pd
import pytest

import evenhand
from evenhand import EvenhandError

HIRED = {"group": "sex", "decision": "hired", "favorable": "yes"}
DAYS = [date(2025, 12, 1) + timedelta(days) for days in range(120)]
LAYOUTS = [
    *("%Y-%m-%d", "%Y-%m-%dT23:30:00-08:00", "%m/%d/%Y", "%d/%m/%y", "%d.%m.%Y 14:30", "%Y%m%d"),
    *("%b %d, %Y", "%d-%b-%y", "%A, %B %d, %Y 2:30 PM", "%d%b%Y:09:15:00", "excel"),
]


def spelled(day, layout):
    return f"{(day - date(1899, 12, 30)).days}.604167" if layout == "excel" else f"{day:{layout}}"


def dated(texts):
    return pd.DataFrame({"sex": "F", "hired": "yes", "day": texts})


def sizes(result):
    return {group.name: group.n for group in result.tables[0].groups}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_range_includes_both_ends_in_any_spelling(layout):
    frame = dated([*(spelled(day, layout) for day in DAYS), None, "N/A"])
    result = evenhand.audit(frame, date="day", since="2026-01-01", until="2026-02-28", **HIRED)
    assert result.people == 31 + 28
    assert result.rows.left_out == {
        "before the first date": 31,
        "after the last date": 30,
        "date is blank": 2,
    }


@pytest.mark.parametrize(
    ("texts", "message"),
    [
        (["2026-01-05", "soon"], r"column 'day' has 'soon', which is not a date\. Write it"),
        (["1/2/2026", "3/4/2026"], r"column 'day' has '1/2/2026'.*date_order='day-first'"),
        (["13/1/2026", "1/13/2026"], "month first in '1/13/2026', and the day first"),
        (["2020-01-05"], "runs from 2020-01-05 to 2020-01-05"),
    ],
)
def test_a_date_that_cannot_be_used_is_named(texts, message):
    with pytest.raises(EvenhandError, match=message):
        evenhand.audit(dated(texts), date="day", since="2026-01-01", **HIRED)


@pytest.mark.parametrize(("order", "people"), [("day-first", 2), ("month-first", 1)])
def test_the_order_of_day_and_month_can_be_declared(order, people):
    frame = dated(["1/2/2026", "3/4/2026"])
    result = evenhand.audit(frame, date="day", since="2026-02-01", date_order=order, **HIRED)
    assert result.people == people


def test_someone_is_40_from_their_birthday_on(write):
    path = write(
        "Date of Birth,day,hired",
        *("1986-03-02,2026-03-01,yes", "1986-03-01,2026-03-01,no", "3/14/68,2026-03-01,no"),
        *(",2026-03-01,no", "Prefer not to say,2026-03-01,no", "1900-01-01,2026-03-01,no"),
    )
    settings = {"group": "date of birth:40", "decision": "hired", "favorable": "yes"}
    result = evenhand.audit(path, date="day", **settings)
    assert (sizes(result), result.tables[0].unknown) == ({"Under 40": 1, "40 and over": 2}, 3)
    assert sizes(evenhand.audit(path, as_of="2026-03-02", **settings)) == {"40 and over": 3}
    with pytest.raises(EvenhandError, match=r"date=COLUMN .* as_of="):
        evenhand.audit(path, **settings)


def test_the_headline_calls_a_cut_birth_date_an_age(write):
    path = write("Date of Birth,hired", *["1970-05-14,no", "2000-05-14,yes"] * 40)
    result = evenhand.audit(path, as_of="2026-03-01", **HIRED | {"group": "Date of Birth:40"})
    assert result.headline.startswith("People whose age is 40 and over were selected")


def test_ages_agree_with_counting_birthdays():
    rng = np.random.default_rng(0)
    born = [date(1960, 1, 1) + timedelta(int(days)) for days in rng.integers(0, 15_000, 3000)]
    on = [DAYS[at] for at in rng.integers(0, len(DAYS), 3000)]
    pairs = zip(born, on, strict=True)
    older = sum((d.year - 40, d.month, d.day) >= (b.year, b.month, b.day) for b, d in pairs)
    frame = dated(pd.to_datetime(on)).assign(dob=[f"{day:%d/%m/%y}" for day in born])
    result = evenhand.audit(frame, date="day", **HIRED | {"group": "dob:40"})
    assert sizes(result) == {"Under 40": 3000 - older, "40 and over": older}


@pytest.mark.parametrize("years", [["1968", "1986", "1999"], ["68", "86", "99"]])
def test_a_bare_birth_year_gives_an_age_unless_the_cut_is_in_doubt(write, years):
    path = write("Birth Year,hired", *(f"{year},yes" for year in years))
    result = evenhand.audit(path, as_of="2026-03-01", **HIRED | {"group": "Birth Year:40"})
    assert (sizes(result), result.tables[0].unknown) == ({"Under 40": 1, "40 and over": 1}, 1)


@pytest.mark.parametrize(
    ("where", "people"),
    [
        (["pay>=50000"], 2),
        (["pay > $50,000"], 1),
        (["pay<50000"], 1),
        (["pay<=50000", "pay>40000"], 1),
        ({"pay<=": 50_000}, 2),
        (["job!=cook"], 3),
        (["job!=Cook", "job!=Clerk", "job!=Astronaut"], 1),
        (["band=>50K"], 1),
        (["day>=2026-02-01"], 3),
        (["day<Feb 1, 2026", "job=Cook"], 2),
    ],
)
def test_conditions_compare_numbers_dates_and_labels(write, where, people):
    path = write(
        "sex,hired,pay,job,band,day",
        *("F,yes,40000,Cook,<=50K,1/30/2026", 'F,yes,"$50,000",cook ,<=50K,1/31/2026'),
        *("F,yes,60000,Clerk,>50K,2/1/2026", "F,yes,,Clerk,,2/2/2026", "F,yes,ask,,,2/3/2026"),
    )
    result = evenhand.audit(path, where=where, **HIRED)
    assert (result.people, result.rows.read) == (people, 5)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"where": "sex>=3"}, "with a number, but it has 'F'"),
        ({"where": "sex>=M"}, "give a number, or a date"),
        ({"where": "hired!=yess"}, "Did you mean 'yes'"),
        ({"since": "2026-01-01"}, "since= goes with date="),
        ({"repeats": "best"}, "repeats= goes with one_per="),
    ],
)
def test_a_setting_that_cannot_work_says_why(settings, message):
    with pytest.raises(EvenhandError, match=message):
        evenhand.audit(dated(["2026-01-01"]), **settings, **HIRED)

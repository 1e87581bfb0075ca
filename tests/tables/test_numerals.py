import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from evenhand.errors import DataError
from evenhand.tables.engines.local import start_engine
from evenhand.tables.numerals import number_sql, read_number
from evenhand.tables.source import Field
from evenhand.tables.sql import literal
from evenhand.tables.table import Bands


@pytest.fixture(scope="module")
def parse():
    with start_engine() as engine:
        yield lambda text, mark: engine.rows(
            f"SELECT {number_sql(Field('c0'), mark)} FROM (SELECT {literal(text)} AS c0)"
        )[0][0]


@pytest.mark.parametrize(
    ("text", "mark", "number"),
    [
        (" 12 ", ".", 12),
        ("1e-3", ".", 0.001),
        ("$52,000.50", ".", 52000.5),
        ("-$5", ".", -5),
        ("($1,200)", ".", -1200),
        ("\u22123.5", ".", -3.5),
        ("85 %", ".", 85),
        ("12,34,567", ".", 1234567),
        ("1'234.5", ".", 1234.5),
        ("４９.５", ".", 49.5),
        ("1.234,5 €", ",", 1234.5),
        ("12,5 EUR", ",", 12.5),
        ("1\u00a0234", ",", 1234),
        ("1,5E+02", ",", 150),
    ],
)
def test_written_numbers(parse, text, mark, number):
    assert parse(text, mark) == read_number(text, mark) == read_number(text) == number


@pytest.mark.parametrize("mark", ".,")
@pytest.mark.parametrize("text", ["18_24", "18-24", "<20%", "3+", "1 2", "1.2.2024", "$", "5k", ""])
def test_near_misses_are_not_numbers(parse, text, mark):
    assert parse(text, mark) is None
    assert math.isnan(read_number(text, mark))


AROUND = ["", "", "", " ", "\t", "-", "+", "\u2212", "$", "€", "EUR", "kr", "%", "(", ")", "'"]
WITHIN = ["1", "0", "52", "200", "000", "４", ".", ",", " ", "\u00a0", "e", "E-", "_", "inf"]


@settings(max_examples=200, derandomize=True, deadline=None)
@given(
    before=st.lists(st.sampled_from(AROUND), max_size=2),
    digits=st.lists(st.sampled_from(WITHIN[:6] * 2 + WITHIN), min_size=1, max_size=4),
    after=st.sampled_from(AROUND),
    mark=st.sampled_from(".,"),
)
def test_one_value_is_read_as_a_column_is(parse, before, digits, after, mark):
    text = "".join([*before, *digits, after])
    in_column, alone = parse(text, mark), read_number(text, mark)
    if in_column is None or not math.isfinite(in_column):
        assert math.isnan(alone)
    else:
        assert alone == in_column


@given(
    cents=st.integers(-(10**12), 10**12),
    marks=st.sampled_from([",.", ".,", " ,", "\u202f,", "'."]),
    dress=st.sampled_from(["{}", "{}%", "{} €", "${}", " {} "]),
)
def test_formatted_numbers_are_read_back(parse, cents, marks, dress):
    text = f"{cents / 100:,.2f}".translate(str.maketrans(",.", marks))
    assert parse(dress.format(text), marks[1]) == cents / 100


@given(st.text())
def test_any_text_survives_as_a_constant(text):
    with start_engine() as engine:
        assert engine.rows(f"SELECT {literal(text)}") == [(text,)]


PAY = Bands("pay", (1000,))


def test_an_ambiguous_number_is_refused_until_the_mark_is_given(write, tally):
    path = write("sex;pay\nF;1.234\nM;2.500\n")
    with pytest.raises(DataError, match=r"'pay' has numbers such as '1\.234'.*decimal="):
        tally(path, PAY)
    assert tally(path, PAY, decimal=".") == {0: 2}
    assert tally(path, PAY, decimal=",") == {1: 2}


def test_one_value_far_down_settles_the_column(write, tally):
    assert tally(write("sex;pay\n" + "F;1.234\n" * 3000 + "M;7,5\n"), PAY) == {1: 3000, 0: 1}


@pytest.mark.parametrize("text", ["score;pay\n0,5;1.234\n", 'sex,pay\nF,"1,234"\n'])
def test_a_mark_taken_from_the_rest_of_the_file_is_noted(write, tally, text):
    result = tally(write(text), PAY)
    assert result == {1: 1}
    assert "separate thousands" in result.notes


def test_a_value_with_the_other_mark_is_not_a_number(write, tally):
    assert tally(write("sex;pay\nF;1,5\nF;2,5\nM;3.5\n"), PAY) == {0: 2, "3.5": 1}


def test_each_file_has_its_own_mark(write, tally):
    paths = [write("a;pay\nx;1.234,5\n", "de.csv"), write("pay,a\n1.2345,x\n", "us.csv")]
    assert tally(paths, PAY) == {0: 1, 1: 1}

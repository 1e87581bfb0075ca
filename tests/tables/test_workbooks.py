import datetime

import openpyxl
import pytest
import xlwt
from openpyxl.chart import BarChart

from evenhand.errors import DataError
from evenhand.tables.opening import open_table
from evenhand.tables.table import Bands

PEOPLE = [["sex", "score"], ["F", 1.0], ["M", 2.5], ["F", 3]]


@pytest.fixture
def workbook(tmp_path):
    def workbook(change=lambda book: None, **sheets):
        book = openpyxl.Workbook()
        book.remove(book.active)
        for title, rows in sheets.items():
            sheet = book.create_sheet(title)
            for row in rows:
                sheet.append(row)
        change(book)
        book.save(tmp_path / "book.xlsx")
        return tmp_path / "book.xlsx"

    return workbook


def test_a_report_with_a_title_margins_and_a_total(workbook, tally):
    rows = [
        [],
        [None, "Applicants"],
        [],
        *([None, *row] for row in PEOPLE),
        [],
        [None, "Total", 6.5],
    ]
    result = tally(workbook(Data=rows), "sex", "score")
    assert result == {("F", "1"): 1, ("M", "2.5"): 1, ("F", "3"): 1}
    assert (result.skipped, result.columns) == ({"total row": 1}, ("sex", "score"))


def test_a_late_value_of_another_type_is_kept(workbook):
    late = ["absent", True, datetime.date(2024, 1, 2)]
    path = workbook(Data=[[], PEOPLE[0], *[["F", 1]] * 1500, *(["F", value] for value in late)])
    with open_table(path) as table:
        found = [(bad.row, bad.value) for bad in table.not_numbers("score", 5)]
    assert found == [(1503, "absent"), (1504, "true"), (1505, "2024-01-02")]


def test_the_sheet_with_the_columns_is_chosen(workbook, tally):
    glossary = [["column", "meaning"], ["sex", "As declared"], ["score", "Points"]]
    path = workbook(
        lambda book: book.create_chartsheet("Chart").add_chart(BarChart()),
        Glossary=glossary,
        Empty=[],
        Data=PEOPLE,
    )
    result = tally(path, "sex", Bands("score"))
    assert result == {("F", 0): 2, ("M", 0): 1}
    assert "Sheet 'Data' was read" in result.notes


def test_several_fitting_sheets_need_a_choice(workbook, tally):
    path = workbook(Spring=PEOPLE, Fall=PEOPLE[:2])
    with pytest.raises(DataError, match=r"'Spring', 'Fall'\. Name one with sheet="):
        tally(path, "sex")
    assert tally(path, "sex", sheet="fall") == tally(path, "sex", sheet=2) == {"F": 1}
    with pytest.raises(DataError, match="Did you mean 'Spring'"):
        tally(path, "sex", sheet="Sprig")


def test_a_merged_cell_belongs_to_each_of_its_rows(workbook, tally):
    def merge(book):
        book["Data"].merge_cells("B2:B3")
        book["Data"].merge_cells("B5:B6")

    rows = [["sex", "n"], ["F", 1], [None, 2], ["M", 4], [None, 8], [None, 16]]
    path = workbook(merge, Data=[[None, *row] for row in rows])
    assert tally(path, "sex", weight="n") == {"F": 3, "M": 4, None: 24}


def test_the_decimal_mark_applies_only_to_cells_that_hold_text(workbook, tally):
    path = workbook(Data=[[], ["true", "typed", "rate"], [1.234, "1.234", "0,5"], [2.345, "2.345"]])
    keys = Bands("true", (1000,)), Bands("typed", (1000,))
    assert tally(path, *keys) == tally(path, *keys, decimal=",") == {(0, 1): 2}


def test_an_old_workbook_under_any_name(tmp_path, tally):
    book = xlwt.Workbook()
    sheet = book.add_sheet("Data")
    for row, cells in enumerate(PEOPLE):
        for column, value in enumerate(cells):
            sheet.write(row, column, value)
    book.save(str(tmp_path / "export.csv"))
    assert tally(tmp_path / "export.csv", "score") == {"1": 1, "2.5": 1, "3": 1}


@pytest.mark.parametrize(("column", "cell"), [(16_000, "WQJ1000000"), (99, "CU1000000")])
def test_a_stray_cell_is_named_before_it_exhausts_memory(workbook, tally, column, cell):
    path = workbook(lambda book: book["Data"].cell(10**6, column, "x"), Data=PEOPLE, Other=PEOPLE)
    with pytest.raises(
        DataError, match=f"1,000,000 rows and {column:,} columns, up to cell {cell}"
    ):
        tally(path, "sex")
    assert tally(path, "sex", sheet="Other") == {"F": 2, "M": 1}


def test_every_error_is_blank(workbook, tally):
    errors = ["#N/A", "#DIV/0!", "#SPILL!", "#CALC!", "#BLOCKED!", "#GETTING_DATA"]

    def mark(book):
        for row in range(len(errors)):
            book["Data"].cell(row + 2, 2).data_type = "e"

    path = workbook(mark, Data=[PEOPLE[0], *(["F", e] for e in errors), ["M", "#SPILL!"], ["M", 2]])
    assert tally(path, "score") == {None: 6, "#SPILL!": 1, "2": 1}


def test_a_cut_workbook(workbook, write, tally):
    with pytest.raises(DataError, match=r"cut\.xlsx is damaged or cut short"):
        tally(write(workbook(Data=PEOPLE).read_bytes()[:-100], "cut.xlsx"), "sex")

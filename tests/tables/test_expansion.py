"""Small files that stand for huge tables. The limits are lowered, so that they are met at once."""

import json
import zipfile

import duckdb
import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st

from evenhand.errors import DataError
from evenhand.tables.formats import expansion, files, jsonlines

LONG = "x" * 32_000


@pytest.fixture(autouse=True)
def low_limits(monkeypatch):
    monkeypatch.setattr(files, "_ALWAYS_UNPACKED_BYTES", 10**6)


def shared_text(path, rows, merged=False):
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["a", "b"])
        sheet.write_column(1, 1, [1] * rows)
        if merged:
            sheet.merge_range(1, 0, rows, 0, LONG)
        else:
            sheet.write_column(1, 0, [LONG] * rows)
    return path


@pytest.mark.parametrize("merged", [False, True])
def test_one_long_text_in_many_cells(tmp_path, tally, merged):
    with pytest.raises(DataError, match="repeats a long text on many rows"):
        tally(shared_text(tmp_path / "a.xlsx", 500, merged), "b")


def test_a_workbook_that_fills_the_memory(tmp_path, tally, monkeypatch):
    monkeypatch.setattr(expansion, "LEAST_MEMORY", 300 * 10**6)
    path = tmp_path / "a.ods"
    cell = '<table:table-cell table:number-columns-repeated="90" office:value-type="string">'
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as book:
        book.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        book.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        book.writestr(
            "content.xml",
            '<table:table table:name="a"><table:table-row table:number-rows-repeated="500">'
            f"{cell}<text:p>{LONG}</text:p></table:table-cell></table:table-row></table:table>",
        )
    with pytest.raises(DataError, match="needs more than 300 MB of memory"):
        tally(path, "a")


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ("SELECT 1 AS a FROM range(3000000)", "expands to more than 1 MB"),
        ("SELECT repeat('x', 3000) AS a FROM range(9000)", "repeats a long text"),
        ("SELECT [repeat('x', 3000)] AS a FROM range(9000)", "repeats a long text"),
        ("SELECT string_agg(md5(range::TEXT)) AS a FROM range(70000)", "2,000,000 characters"),
    ],
)
def test_parquet(tmp_path, tally, query, cause):
    duckdb.sql(f"COPY ({query}) TO '{tmp_path / 'a.parquet'}' (ROW_GROUP_SIZE 3000000)")
    with pytest.raises(DataError, match=cause):
        tally(tmp_path / "a.parquet", "a")


WIDE = [f"c{at}" for at in range(4000)]
TEXTS = {
    "cells are blank": json.dumps(dict.fromkeys(WIDE, 1)) + "\n{}" * 9000,
    "cells are blank. ": ",".join(WIDE) + "\n" + "1," * 3999 + "1\n" + "1\n" * 20_000,
    "name is over 1,000": json.dumps({LONG: {"c0": 1}}),
    "Record 2 .* 2,000,000 characters": json.dumps([{"c0": 1}, {"c0": "x" * 2_100_000}]),
}


@pytest.mark.parametrize("cause", TEXTS)
def test_text(write, tally, cause, monkeypatch):
    monkeypatch.setattr(files, "MAX_EXPANSION", 2)
    with pytest.raises(DataError, match=cause):
        tally(write(TEXTS[cause]), "c0")


@pytest.mark.parametrize("filler", ["x", "x" * 99 + "\n"], ids=["one line", "many lines"])
def test_a_long_cell_far_down(write, tally, filler):
    rows = "sex,note\n" + "F,a\n" * 40_000
    with pytest.raises(DataError, match=r"40,002 of data\.csv has more than 2,000,000 characters"):
        tally(write(f'{rows}M,"{filler * (3_000_000 // len(filler))}"\nF,a\n'), "sex")


def test_a_long_last_row_is_not_dropped(write, tally):
    with pytest.raises(DataError, match="more than 2,000,000 characters"):
        tally(write("sex,note\n" + "F,a\n" * 40_000 + "M," + "y" * 9_000_000 + "\n"), "sex")


def test_rows_of_many_megabytes_under_the_limit(write, tally):
    rows = "F,1,a\n" * 40_000 + f"M,1,{'🙂' * 1_990_000}\n"
    assert tally(write("sex,ok,note\n" + rows * 3), "sex") == {"F": 120_000, "M": 3}


def test_the_limit_is_in_characters_and_not_bytes(write, tally):
    assert tally(write(f"sex,note\nF,a\nM,{'語' * 1_500_000}\n"), "sex") == {"F": 1, "M": 1}


@given(
    items=st.lists(st.dictionaries(st.text('a],"', max_size=2), st.integers(0, 99), max_size=2)),
    indent=st.sampled_from([None, 0, 3]),
)
def test_an_array_read_in_pieces_is_the_array(tmp_path_factory, items, indent):
    path = tmp_path_factory.getbasetemp() / "array.json"
    path.write_text(json.dumps(items, indent=indent) + " " * 200, encoding="utf-8")
    file = files.File("array.json", path, "text", 0)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(jsonlines, "MAX_LINE", 60)
        assert [item for _, item in jsonlines._items(file, "utf-8")] == items


def test_an_array_as_it_is_pasted(write, tally):
    assert tally(write('```json\n// Hires\n[{"a": "#1"},\n{"a": 2},]\n```'), "a") == {
        "#1": 1,
        "2": 1,
    }


@pytest.mark.parametrize("end", ["", ",", ",,]", "]]", '{"a": 3}]', '] {"a": 3}'])
def test_a_broken_array(write, tally, end):
    with pytest.raises(DataError, match=r"Line 2 of data\.csv is not valid JSON"):
        tally(write(f'[{{"a": 1}},\n{{"a": 2}}{end}'), "a")

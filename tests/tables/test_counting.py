import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from evenhand.errors import DataError
from evenhand.tables import sql_table as counting
from evenhand.tables.engines import local as engine
from evenhand.tables.opening import open_table
from evenhand.tables.table import Bands, Grid, Text

COLUMNS = {
    "Group Name": ["A", "A", "B", "B", None],
    "hired": [True, False, True, True, False],
    "score": [1.0, 2.5, 4.0, None, 3.0],
    "n": [2, 3, 0, 1, 4],
}


@pytest.fixture(params=["csv", "parquet", "jsonl", "xlsx", "pandas", "polars", "lazy", "arrow"])
def data(request, tmp_path):
    frames = {
        "pandas": pd.DataFrame,
        "polars": pl.DataFrame,
        "lazy": pl.LazyFrame,
        "arrow": pa.table,
    }
    if request.param in frames:
        return frames[request.param](COLUMNS)
    path = tmp_path / f"data.{request.param}"
    frame = pl.DataFrame(COLUMNS)
    {
        "csv": lambda path: frame.write_csv(path),
        "parquet": frame.write_parquet,
        "jsonl": frame.write_ndjson,
        "xlsx": lambda path: pd.DataFrame(COLUMNS).to_excel(path, index=False),
    }[request.param](path)
    return path


def test_text(data, tally):
    assert tally(data, "group_name") == {"A": 2, "B": 2, None: 1}
    assert tally(data, "HIRED", weight="n") == {"true": 3, "false": 7}


def test_bands_and_grid(data, tally):
    assert tally(data, Bands("score", (2.5, 4))) == {0: 1, 1: 2, 2: 1, None: 1}
    assert tally(data, Bands("score", (2.5, 4), edge_goes_up=False)) == {0: 2, 1: 2, None: 1}
    assert tally(data, Bands("score")) == {0: 4, None: 1}
    assert tally(data, Grid("score", 2, 3, 4)) == {-1: 1, 2: 1, 3: 1, 4: 1, None: 1}
    assert tally(data, Grid("score", 3, 3, 4)) == {-1: 2, 0: 1, 4: 1, None: 1}


def test_summary_is_weighted_by_people(data):
    with open_table(data) as table:
        counts = table.count([Text("group name")], weight="n", summarize="score", center=2)
    assert [counts.keys[0].levels[code] for code in counts.keys[0].codes] == ["A", "B", None]
    assert counts.rows.tolist() == [2, 2, 1]
    np.testing.assert_allclose(counts.summary.low, [1, np.nan, 3])
    np.testing.assert_allclose(counts.summary.high, [2.5, np.nan, 3])
    np.testing.assert_allclose(counts.summary.mean, [-0.1, np.nan, 1])
    np.testing.assert_allclose(counts.summary.mean_square, [0.55, np.nan, 1])


def test_keep_and_peek(data):
    with open_table(data) as table:
        kept = table.keep("group name", ["B", None])
        assert kept.peek(["n", "Group Name"], 9) == [{"0": 1, "1": 1, "4": 1}, {"B": 2, None: 1}]
        assert kept.keep("hired", ["true"]).count([]).people.tolist() == [2]
        nothing = table.keep("hired", []).count([Text("n"), Bands("score")], summarize="score")
        assert (nothing.rows.size, nothing.keys[1].levels) == (0, ())
        assert table.count([]).rows.tolist() == [5]


def test_a_mistyped_column_gets_the_nearest(data, tally):
    with pytest.raises(DataError, match=r"no column 'scroe'\. Did you mean 'score'\?"):
        tally(data, "scroe")


def test_infinity_and_nan_are_not_numbers(write, tally):
    path = write("a,x\nq,1\nq,inf\nq,NaN\nq,1e999\n")
    assert tally(path, Bands("x")) == {0: 1, "inf": 1, "NaN": 1, "1e999": 1}
    assert tally(path, Grid("x", 0, 1, 2)) == {1: 1, None: 3}


def test_huge_numbers_can_be_summarized(write):
    with open_table(write("a,x\nq,1e49\nq,-1e49\nq,1.8e300\n")) as table:
        counts = table.count([Grid("x", -1e49, 1e49, 2)], summarize="x")
    assert counts.keys[0].levels == (0, 1, None)
    assert counts.summary.low[:2].tolist() == [-1e49, 1e49]


@pytest.mark.parametrize("weight", ["-1", "2.5", "many", "inf", "1e30"])
def test_a_bad_weight_is_located(write, tally, weight):
    with pytest.raises(DataError, match=f"data.csv, row 3, column 'n' has '{weight}'"):
        tally(write(f"sex,n\nF,1\nM,{weight}\n"), "sex", weight="N")


def test_a_blank_weight_is_skipped(write, tally):
    result = tally(write("sex,n\nF,2.0\nM,\n"), "sex", weight="n")
    assert (result, result.skipped) == ({"F": 2}, {"blank count": 1})


def test_too_many_cells_names_the_widest_column(tally, monkeypatch):
    monkeypatch.setattr(engine, "MAX_CELLS", 50)
    monkeypatch.setattr(counting, "MAX_CELLS", 50)
    with pytest.raises(DataError, match=r"more than 50 combinations.*'id' has the most"):
        tally(pl.DataFrame({"sex": ["F", "M"] * 50, "id": range(100)}), "sex", "id")


def test_clusters_with_the_same_counts_are_stored_once(write):
    rows = ["1,a", "1,a", "1,b", "2,b", "2,a", "2,a", "3,a", ",a", ",a", "4,b", "4,b"]
    with open_table(write("\n".join(["unit,g", *rows]))) as table:
        counts = table.count([Text("g")], cluster="unit")
    (groups,), clusters = counts.keys, counts.clusters
    found = {}
    for cell, code in enumerate(clusters.codes):
        each = counts.people[cell] / clusters.copies[code]
        found.setdefault(code, {})[groups.levels[groups.codes[cell]]] = each
    patterns = {int(clusters.copies[code]): cells for code, cells in found.items()}
    assert patterns == {2: {"a": 2, "b": 1}, 3: {"a": 1}, 1: {"b": 2}}


def test_clusters_that_swap_their_counts_stay_apart(write):
    with open_table(write("unit,g\n1,a\n1,a\n1,b\n2,a\n2,b\n2,b")) as table:
        assert table.count([Text("g")], cluster="unit").clusters.copies.tolist() == [1, 1]

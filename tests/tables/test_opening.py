import gzip
import io
import os
import random
import signal
import tempfile
import threading
import zipfile

import polars as pl
import pytest

from evenhand.errors import DataError
from evenhand.tables.engines.local import start_engine
from evenhand.tables.formats import files

TABLE = "sex,hired\nF,1\nM,0\nF,0\n"


def zipped(member):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        archive.writestr(member, TABLE)
    return content.getvalue()


WRONG = {
    "is empty": b"",
    "is empty. ": b"\xef\xbb\xbf\r\n \n",
    "no rows of data": b"sex,hired\n",
    "no rows of data. ": b"sex,hired\n,\n\n",
    "a PDF document": b"%PDF-1.7\n",
    "an image": b"\x89PNG\r\n\x1a\n",
    "a Word document": zipped("word/document.xml"),
    "a zip archive": zipped("data.csv"),
    "a web page": b"\n<html><table><tr><td>sex",
    "gzip file that is damaged": gzip.compress(TABLE.encode())[:-9],
    "Parquet file that is damaged": b"PAR1\x15\x00\x15",
    "cannot be opened as a workbook": b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(600),
    "is not a table": random.Random(1).randbytes(5000),
    "more than 5,000 columns": b"a," * 6000,
    "more than 2,000,000 characters": b"a" * 2_100_000,
    "Line 2 .* not valid JSON": b'{"sex": "F"}\n{"sex": "',
    "not an object": b'{"sex": "F"}\n[1]\n',
    "nested more than 32": b'{"a":' * 40 + b"1" + b"}" * 40,
    "nested more than 32 ": b'{"a":' * 100_000,
}


@pytest.mark.parametrize("cause", WRONG)
def test_a_wrong_file_is_named_with_its_cause(write, tally, cause):
    with pytest.raises(DataError, match=cause) as raised:
        tally(write(WRONG[cause], "export.xls"), "sex")
    assert "export.xls" in str(raised.value)


def test_a_folder_and_a_missing_file(write, tmp_path, tally):
    write(TABLE, "applicants.csv")
    with pytest.raises(DataError, match="is a folder"):
        tally(tmp_path, "sex")
    with pytest.raises(DataError, match=r"no file .* Did you mean 'applicants\.csv'"):
        tally(tmp_path / "aplicants.csv", "sex")


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ({"encoding": "klingon"}, "not a text encoding"),
        ({"encoding": "utf-16"}, "not utf-16 text"),
        ({"delimiter": "::"}, "cannot separate columns"),
        ({"header_row": 0}, "no header on row 0"),
        ({"header_row": 10**30}, "no header on row"),
    ],
)
def test_a_setting_that_does_not_fit(write, tally, setting, message):
    with pytest.raises(DataError, match=message):
        tally(write(TABLE), "sex", **setting)


@pytest.mark.skipif(os.name == "nt", reason="Windows forbids these names")
@pytest.mark.parametrize(
    "name",
    ["a[1].csv", "a*.csv", "a?.csv", "it's.csv", "a\\1.csv", "s3:a.csv", "a1.gz", "{a1}.csv"],
)
def test_a_file_name_is_only_a_name(write, tally, tmp_path, monkeypatch, name):
    write("sex,hired\nX,1\n", "a1.csv")
    write(TABLE, name)
    monkeypatch.chdir(tmp_path)
    assert tally(name, "sex") == {"F": 2, "M": 1}


def test_names_and_values_with_quotes(write, tally):
    path = write('"it\'s ""x""",b\nO\'Neil,1\nO\'Neil,2\n')
    assert tally(path, 'it\'s "x"') == {"O'Neil": 2}


def test_several_files_in_any_format_and_order(write, tmp_path, tally):
    pl.DataFrame({"Hired": [1.0], "Sex": ["F"]}).write_parquet(tmp_path / "b.parquet")
    paths = [write(TABLE), tmp_path / "b.parquet", write('{"hired": 1, "sex": "F"}', "c.jsonl")]
    assert tally(paths, "sex", "hired") == {("F", "1"): 3, ("F", "0"): 1, ("M", "0"): 1}
    with pytest.raises(DataError, match=r"only data\.csv has 'hired'; only d\.csv has 'age'"):
        tally([paths[0], write("sex,age\nF,30\n", "d.csv")], "sex")
    with pytest.raises(DataError, match="given twice"):
        tally([paths[0], tmp_path / ".." / tmp_path.name / "data.csv"], "sex")


def test_json_objects_are_flattened(write, tally):
    records = ['{"id": "a\\nb", "race": null}', '{"id": 2, "race": {"description": "Asian"}}']
    for text in ("\n".join(records), f"[{','.join(records)}]"):
        result = tally(write(text, "data.json"), "race.description")
        assert result == {None: 1, "Asian": 1}
        assert result.columns == ("id", "race.description")


def test_parquet_names_are_kept_as_written(tmp_path, tally):
    frame = pl.DataFrame({"s": [{"x": [1], "y": 2}], "A": [1], "a": [2]})
    frame.write_parquet(tmp_path / "data.parquet")
    result = tally(tmp_path / "data.parquet", "a")
    assert (result, result.columns) == ({"2": 1}, ("s", "A", "a"))


def test_unpacking_is_limited(write, tally, monkeypatch):
    monkeypatch.setattr(files, "MAX_UNPACKED_BYTES", 10)
    with pytest.raises(DataError, match="unpacks to more than"):
        tally(write(gzip.compress(TABLE.encode())), "sex")


def test_no_temporary_file_is_left(write, tally, tmp_path, monkeypatch):
    (tmp_path / "temp").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "temp"))
    assert tally(write(gzip.compress(TABLE.encode("utf-16"))), "sex") == {"F": 2, "M": 1}
    with pytest.raises(DataError):
        tally(write(gzip.compress(TABLE.encode())), "age")
    assert list((tmp_path / "temp").iterdir()) == []


def test_the_engine_fetches_no_extensions():
    with start_engine() as engine:
        query = "SELECT value FROM duckdb_settings() WHERE name LIKE 'auto%_known_extensions'"
        assert engine.rows(query) == [("false",), ("false",)]


@pytest.mark.skipif(os.name == "nt", reason="sends a POSIX signal")
@pytest.mark.parametrize("_attempt", range(8))  # Which thread takes the scan is left to chance.
def test_ctrl_c_stops_a_scan_before_its_end(write, _attempt):
    # A shell's background job starts with Ctrl-C ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    rows, repeats = 100_000, 5_000
    path = write("n\n" + "1\n" * rows)
    with start_engine() as engine:
        engine.rows("CREATE SEQUENCE seen")
        threading.Timer(0.3, os.kill, [os.getpid(), signal.SIGINT]).start()
        with pytest.raises(KeyboardInterrupt):
            engine.rows(f"SELECT max(nextval('seen')) FROM read_csv('{path}'), range({repeats})")
        assert engine.rows("SELECT nextval('seen')")[0][0] < rows * repeats / 2

"""Rows counted in the user's own DuckDB or Spark give the result of the file."""

import os
import shutil

import duckdb
import numpy as np
import pandas as pd
import pytest

import evenhand

# py4j leaves sockets to the garbage collector, and PySpark warns about newer pandas.
pytestmark = pytest.mark.filterwarnings(
    "ignore::ResourceWarning",
    "ignore::pytest.PytestUnraisableExceptionWarning",
    "ignore:PySpark:FutureWarning",
)

ODD = "it's \\ ${env:HOME} {x}"
DECISION = {"decision": "hired", "favorable": "true"}
AUDITS = {
    "strata": {**DECISION, "group": ["sex", "age:40"], "by": ["job", "grade"]},
    "median": {"score": "score", "group": "sex", "outcome": "hired", "good_outcome": "true"},
    "text": {"score": "written.score", "cutoff": 50, "group": "sex", "where": {"job": ODD}},
    "counts": {**DECISION, "group": "grade", "count": "n", "scan": ["sex", "age"]},
    "people": {
        **DECISION,
        "group": ["sex", "born:40"],
        "one_per": "person",
        "repeats": "last",
        "date": "when",
        "since": "2026-01-15",
        "period": "quarter",
        "undecided": "grade=2.5",
        "where": "score>=30",
    },
    "pools": {"score": "score", "group": "sex", "top": 40, "by": "age:each", "cluster": "person"},
}
GAP = {
    "group": "sex",
    "amount": "score",
    "log": True,
    "control": ["age", "hired"],
    "by": "job",
    "weight": "n",
    "cluster": "person",
}


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    rng, size = np.random.default_rng(1), 3000
    score = rng.normal(50, 10, size).round(2)
    frame = pd.DataFrame(
        {
            "sex": rng.choice(["F", "female ", "Male", " ", None, "Declined"], size),
            "age": rng.integers(18, 70, size),
            "job": rng.choice(["Cook", ODD], size),
            "grade": rng.choice([1.0, 2.5, np.nan], size),
            "score": np.where(rng.random(size) < 0.01, np.nan, score),
            "written.score": ["12f", "$1,234.50", "", "(7)", *map(str, score[4:])],
            "hired": score + rng.normal(0, 5, size) > 50,
            "n": rng.integers(0, 4, size),
        }
    )
    frame.loc[:3, "job"] = ODD
    person = rng.integers(0, 2000, size)
    when = pd.Timestamp("2026-01-01") + pd.to_timedelta(rng.permutation(size), unit="h")
    born = pd.Timestamp("1960-01-01") + pd.to_timedelta(person * 7, unit="D")
    frame = frame.assign(
        person=[f"P{number}" if number % 50 else "" for number in person],
        when=when.strftime("%m/%d/%Y %I:%M %p"),
        born=born.date,
    )
    path = tmp_path_factory.mktemp("remote") / "applicants.parquet"
    frame.to_parquet(path)
    return path


@pytest.fixture(scope="module")
def spark(tmp_path_factory):
    if not (shutil.which("java") or os.environ.get("CI")):
        pytest.skip("Spark needs Java 17 or newer")
    from pyspark.sql import SparkSession

    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
        session = (
            SparkSession.builder.master("local[2]")
            .config("spark.driver.host", "127.0.0.1")
            .config("spark.ui.enabled", "false")
            # Compiling costs far more than these few rows do.
            .config("spark.driver.extraJavaOptions", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC")
            .config("spark.sql.shuffle.partitions", "2")
            .config("spark.sql.warehouse.dir", str(tmp_path_factory.mktemp("warehouse")))
            .getOrCreate()
        )
    yield session
    session.stop()


def leaves(value, place=""):
    if isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from leaves(item, f"{place}/{key}")
    elif not place.endswith(("/sources/0", "/source", "/row")) and "/findings" not in place:
        yield place, value


def assert_same_as_file(data, file, settings, command=evenhand.audit):
    ours, theirs = (dict(leaves(command(d, **settings).to_dict())) for d in (data, file))
    assert ours == {
        k: pytest.approx(v, rel=1e-9 if command is evenhand.audit else 1e-6)
        if type(v) is float
        else v
        for k, v in theirs.items()
    }


@pytest.mark.parametrize("name", AUDITS)
def test_a_duckdb_relation_gives_the_files_result(file, name):
    with duckdb.connect() as connection:
        assert_same_as_file(connection.read_parquet(str(file)), file, AUDITS[name])
        assert connection.sql("SHOW ALL TABLES").fetchall() == []


def test_a_duckdb_relation_gives_the_files_gap(file):
    with duckdb.connect() as connection:
        assert_same_as_file(connection.read_parquet(str(file)), file, GAP, evenhand.gap)


def test_explain_asks_for_the_rows(file):
    with duckdb.connect() as connection, pytest.raises(evenhand.DataError, match="Parquet"):
        evenhand.explain(
            connection.read_parquet(str(file)), score="score", merit="n", proxy="grade"
        )


def test_spark_gives_the_files_result_and_returns_only_counts(spark, file, monkeypatch):
    frame = spark.read.parquet(str(file)).repartition(3).cache()
    for settings in AUDITS.values():
        assert_same_as_file(frame, file, settings)
    assert_same_as_file(frame, file, GAP, evenhand.gap)
    assert spark.catalog.listTables() == []
    assert frame.storageLevel.useMemory

    sizes, collect = [], type(frame).collect

    def counting(self):
        sizes.append(len(rows := collect(self)))
        return rows

    monkeypatch.setattr(type(frame), "collect", counting)
    evenhand.audit(frame, group="sex", **DECISION)
    # Spaces and nulls are one blank. One look at the first rows shows what each column is for.
    assert sorted(sizes)[-2:] == [5 * 2, 300]

"""Run the queries that were written for DuckDB on Spark, with the same meaning."""

import re
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from evenhand._extras import require
from evenhand.errors import DataError
from evenhand.tables.source import Kind

if TYPE_CHECKING:
    from pyspark.sql import DataFrame

_KINDS: dict[str, Kind] = {
    "string": "text",
    "double": "float",
    "float": "float32",
    "decimal": "decimal",
    **dict.fromkeys(("byte", "short", "integer", "long"), "integer"),
}


def kinds_of(frame: "DataFrame") -> list[Kind]:
    return [_KINDS.get(field.dataType.typeName(), "other") for field in frame.schema.fields]


@contextmanager
def spark_queries(
    frame: "DataFrame", view: str
) -> Iterator[Callable[[str], list[tuple[Any, ...]]]]:
    """A function that runs queries in which `view` stands for the frame."""
    require("sqlglot", "spark")
    from pyspark.errors import PySparkException

    # Other audits may be running in the same session.
    session, unique = frame.sparkSession, f"{view}_{uuid.uuid4().hex}"

    def rows(query: str) -> list[tuple[Any, ...]]:
        try:
            return [tuple(row) for row in session.sql(_translate(query, unique)).collect()]
        except PySparkException as error:
            raise DataError(f"Spark could not count the DataFrame: {error}") from error

    frame.toDF(*(f"c{at}" for at in range(len(frame.columns)))).createTempView(unique)
    try:
        yield rows
    finally:
        # The catalog's own method would also drop the user's cached rows.
        session.sql(f"DROP VIEW {unique}")


def _translate(query: str, view: str) -> str:
    """sqlglot translates the syntax. The functions here differ in meaning."""
    from sqlglot import exp, parse_one

    tree = parse_one(query, dialect="duckdb")
    # Innermost first, because a replacement copies the nodes inside it.
    for node in reversed(list(tree.walk())):
        if isinstance(node, exp.Table):
            node.replace(exp.to_table(view))
        elif isinstance(node, exp.Anonymous) and node.name.lower() == "hash":
            node.set("this", "xxhash64")
        elif isinstance(node, exp.Window) and not node.args.get("partition_by"):
            # Spark would gather every row on one machine to number them.
            node.replace(exp.Anonymous(this="monotonically_increasing_id"))
        elif isinstance(node, exp.RegexpFullMatch):
            whole = exp.convert(rf"\A(?:{node.expression.name})\z")
            node.replace(exp.paren(exp.RegexpLike(this=node.this, expression=whole)))
        elif isinstance(node, exp.RegexpReplace):
            replacement = re.sub(r"\\(\d)", r"$\1", node.args["replacement"].name)
            node.set("replacement", exp.convert(replacement))
        elif isinstance(node, exp.TryCast):
            # Java takes 12f, 12d and 0x1p3 for numbers.
            suffixed = exp.RegexpLike(this=node.this.copy(), expression=exp.convert("[dDfFxX]"))
            node.replace(exp.case().when(exp.not_(suffixed), node.copy()))
    # Spark expands ${name} even inside a text constant.
    return tree.sql(dialect="spark").replace("${", r"$\u007B")

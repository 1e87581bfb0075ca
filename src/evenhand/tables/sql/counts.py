"""The SQL of a count. It knows neither where rows come from nor which engine will run it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from evenhand.tables.row_kinds import BAD_WEIGHT, BLANK_WEIGHT, DATA
from evenhand.tables.source import Field
from evenhand.tables.sql import blank_as_null, double, is_number, literal, matches
from evenhand.tables.table import Bands, Cells, Grid, Key, LogSteps, Text, Total

MAX_WEIGHT = 10**12
SUMMARY = ("low", "high", "mean", "mean_square")
_MERGED_BY = {"low": "min", "high": "max", "min": "min", "max": "max"}
_AROUND_ID = " \t\u00a0"
_NO_ID = "(?i)-?|#?n/?a|null|none|unknown"


@dataclass(frozen=True)
class Scan:
    """One source, as a query sees it."""

    relation: str
    row_kind: str
    field: Callable[[str], Field]
    number: Callable[[str], str]
    """SQL for a column as a double, which may be null, NaN or infinite."""
    condition: str = "TRUE"
    part: int = 0
    in_order: bool = True
    """Whether the rows come as they were read. A join can shuffle them."""

    def text(self, column: str) -> str:
        return self.field(column).text

    def raw(self, column: str) -> str:
        return f"({self.field(column).raw})"


def id_sql(scan: Cells, columns: Sequence[str]) -> str:
    """A number that rows share when they have the same id, or null where the id is blank."""
    first, *others = (_id_number(scan.text(column)) for column in columns)
    for other in others:
        # Unlike a digest of the two, this is null when either is.
        first = f"(({first} >> 2) - ({other} >> 1))"
    return first


def _id_number(text: str) -> str:
    """People retype an id in another case, and spreadsheets drop its zeros."""
    last = f"CASE WHEN length({text}) > 7 THEN 122 ELSE 57 END"
    # Most ids start and end with a letter or a digit, and are spared the slow trimming.
    is_plain = (
        f"ascii({text}) BETWEEN 49 AND 122 AND length({text}) <> 15 "
        f"AND ascii(right({text}, 1)) BETWEEN 48 AND {last}"
    )
    trimmed = f"trim({text}, {literal(_AROUND_ID)})"
    loose = f"ltrim(lower({trimmed}), '0')"
    return (
        f"CASE WHEN {is_plain} THEN {_digest(f'lower({text})')} "
        # Salesforce's ids of 15 characters can differ by case alone.
        f"WHEN length({trimmed}) = 15 AND {matches(trimmed, '[0-9A-Za-z]+')} "
        f"THEN {_digest(trimmed)} "
        f"WHEN NOT {matches(trimmed, _NO_ID)} THEN {_digest(loose)} END"
    )


def _digest(value: str) -> str:
    return f"CAST(hash({value}) >> 1 AS BIGINT)"


@dataclass(frozen=True)
class Request:
    """The arguments of `Table.count`."""

    keys: Sequence[Key]
    weight: str | None = None
    summarize: str | None = None
    center: float = 0.0
    cluster: str | None = None
    totals: Sequence[Total] = ()

    @property
    def key_names(self) -> list[str]:
        """The group-by's keys: the kind of row, then a whole number n and a text t per key."""
        names = ["kind"]
        for index, key in enumerate(self.keys):
            names += [] if isinstance(key, Text) else [f"n{index}"]
            names += [] if isinstance(key, Grid | LogSteps) else [f"t{index}"]
        return names

    @property
    def total_names(self) -> list[str]:
        return [f"{total.how}{at}" for at, total in enumerate(self.totals)]

    @property
    def measure_names(self) -> list[str]:
        summary = [*(SUMMARY if self.summarize else ()), *self.total_names]
        return ["size", "people", *summary, *(("pattern", "copies") if self.cluster else ())]


def count_query(scans: Sequence[Scan], request: Request) -> str:
    """Group each source by its stored values, then merge those few cells by their text."""
    measures = ["CAST(sum(size) AS BIGINT) AS size", "CAST(sum(people) AS BIGINT) AS people"]
    if request.summarize:
        means = [f"sum({total}) / nullif(sum(scored), 0)" for total in ("total", "total_square")]
        merged = ["min(low)", "max(high)", *means]
        measures += [
            f"coalesce({value}, {double(np.nan)}) AS {name}"
            for value, name in zip(merged, SUMMARY, strict=True)
        ]
    measures += [
        f"coalesce({_merged(name)}, {double(0)}) AS {name}" for name in request.total_names
    ]
    keys = ", ".join(request.key_names)
    parts = " UNION ALL ".join(_source_cells(scan, request) for scan in scans)
    grouped = keys
    if request.cluster:
        parts, grouped = _with_patterns(parts, request), f"{keys}, pattern"
        measures += ["pattern", "CAST(sum(copies) AS BIGINT) AS copies"]
    return f"SELECT {keys}, {', '.join(measures)} FROM ({parts}) AS parts GROUP BY {grouped}"


def _merged(measure: str) -> str:
    """SQL that makes one cell's measure of several."""
    how = _MERGED_BY.get(measure.rstrip("0123456789"), "sum")
    return f"{how}({measure})"


def _with_patterns(parts: str, request: Request) -> str:
    """Each cluster's cells, with a digest of all its counts.

    Millions of small clusters have few patterns, so grouping by that keeps the cube small. People
    with no cluster are each one of their own.
    """
    keys = ", ".join(request.key_names)
    merged = ", ".join(f"{_merged(name)} AS {name}" for name in _measures(request))
    cell = ", ".join(f"{key}, {key} IS NULL" for key in request.key_names)
    # DuckDB mixes a last argument in by XOR, so cells that swap counts need a second digest.
    own, alone = (_digest(f"hash({cell}, CAST({n} AS BIGINT))") for n in ("people", 1))
    return (
        f"SELECT *, CASE WHEN unit IS NULL THEN {alone} "
        f"ELSE bit_xor({own}) OVER (PARTITION BY unit) END AS pattern, "
        "CASE WHEN unit IS NULL THEN people ELSE 1 END AS copies "
        f"FROM (SELECT {keys}, unit, {merged} FROM ({parts}) GROUP BY {keys}, unit)"
    )


def _source_cells(scan: Scan, request: Request) -> str:
    read = [f"{scan.row_kind} AS row_kind"]
    grouped = ["row_kind AS kind"]
    shown = ["kind"]
    for index, key in enumerate(request.keys):
        field = scan.field(key.column)
        if not isinstance(key, Text):
            read.append(f"{scan.number(key.column)} AS x{index}")
            level = _level(f"x{index}", key, field)
            grouped.append(f"CASE WHEN {is_number(f'x{index}')} THEN {level} END AS n{index}")
            shown.append(f"n{index}")
        if not isinstance(key, Grid | LogSteps):
            read.append(f"{field.sql} AS v{index}")
            unparsed = f"CASE WHEN {is_number(f'x{index}')} THEN NULL ELSE v{index} END"
            grouped.append(f"{f'v{index}' if isinstance(key, Text) else unparsed} AS r{index}")
            shown.append(f"{blank_as_null(Field(f'r{index}', field.kind).text)} AS t{index}")
    if request.weight:
        read.append(f"{scan.number(request.weight)} AS weight")
        read.append(f"{scan.field(request.weight).sql} AS weight_value")
        blank = f"({Field('weight_value', scan.field(request.weight).kind).raw}) IS NULL"
        grouped[0] = (
            f"CASE WHEN row_kind <> {DATA} THEN row_kind WHEN {is_weight('weight')} THEN {DATA} "
            f"WHEN {blank} THEN {BLANK_WEIGHT} ELSE {BAD_WEIGHT} END AS kind"
        )
    if request.summarize:
        read.append(f"{scan.number(request.summarize)} AS score")
    for name, total in zip(request.total_names, request.totals, strict=True):
        read.append(f"CAST({total.of(scan)} AS DOUBLE) AS {name}_value")
    if request.cluster:
        read.append(f"{id_sql(scan, [request.cluster])} AS unit")
        grouped.append("unit")
        shown.append("unit")
    measures = _measures(request)
    aggregates = ", ".join(f"{value} AS {name}" for name, value in measures.items())
    positions = ", ".join(str(index + 1) for index in range(len(grouped)))
    return (
        f"SELECT {', '.join([*shown, *measures])} FROM ("
        f"SELECT {', '.join(grouped)}, {aggregates} FROM ("
        f"SELECT {', '.join(read)} FROM {scan.relation} WHERE {scan.condition}"
        f") AS stored GROUP BY {positions}) AS grouped"
    )


def _measures(request: Request) -> dict[str, str]:
    people = f"CASE WHEN {is_weight('weight')} THEN CAST(weight AS BIGINT) ELSE 0 END"
    measures = {"size": "count(*)", "people": f"sum({people})" if request.weight else "count(*)"}
    for name, total in zip(request.total_names, request.totals, strict=True):
        times = f" * {people}" if request.weight and total.how == "sum" else ""
        measures[name] = f"{total.how}({name}_value{times})"
    if request.summarize:
        each = people if request.weight else "1"
        score = f"CASE WHEN {is_number('score')} AND {each} > 0 THEN score END"
        distance = f"({score} - {double(request.center)})"
        measures |= {
            "low": f"min({score})",
            "high": f"max({score})",
            "scored": f"sum(CASE WHEN {is_number('score')} THEN {each} END)",
            "total": f"sum({each} * {distance})",
            "total_square": f"sum({each} * {distance} * {distance})",
        }
    return measures


def _level(number: str, key: Bands | Grid | LogSteps, field: Field) -> str:
    if isinstance(key, Bands):
        return band_sql(number, key, field)
    return _bin(number, key) if isinstance(key, Grid) else _log_step(number, key)


def _log_step(number: str, key: LogSteps) -> str:
    half = f"({number} / 2 - {double(key.center / 2)})"
    step = f"CAST(floor(ln(abs({half})) * {key.steps}) AS BIGINT) * 3"
    return f"CASE WHEN {half} > 0 THEN {step} + 1 WHEN {half} < 0 THEN {step} + 2 ELSE 0 END"


def band_sql(number: str, key: Bands, field: Field) -> str:
    edges = list(key.edges)
    if field.kind == "float32":
        # In single precision 0.7 is a little under 0.7, and would miss a cutoff that it equals.
        with np.errstate(over="ignore"):
            edges = np.array(edges, np.float32).tolist()
    below = "<" if key.edge_goes_up else "<="

    def search(first: int, last: int) -> str:
        if first == last:
            return str(first)
        middle = (first + last) // 2
        return (
            f"CASE WHEN {number} {below} {double(edges[middle])} THEN {search(first, middle)} "
            f"ELSE {search(middle + 1, last)} END"
        )

    return search(0, len(edges))


def _bin(number: str, key: Grid) -> str:
    span = key.high - key.low
    share = f"({number} - {double(key.low)}) / {double(span)}" if span > 0 else "0"
    return (
        f"CASE WHEN {number} < {double(key.low)} THEN -1 "
        f"WHEN {number} > {double(key.high)} THEN {key.bins} "
        f"ELSE least(CAST(floor({share} * {key.bins}) AS BIGINT), {key.bins - 1}) END"
    )


def is_weight(number: str) -> str:
    return f"({number} BETWEEN 0 AND {MAX_WEIGHT} AND {number} = floor({number}))"


def peek_query(scan: Scan, columns: Sequence[str], rows: int) -> str:
    """Each combination of raw values among the first rows, and how often it occurs."""
    names = [f"v{index}" for index in range(len(columns))]
    values = [f"{scan.field(c).raw} AS {name}" for c, name in zip(columns, names, strict=True)]
    grouping = f"GROUP BY {', '.join(names)} ORDER BY {', '.join(names)}" if names else ""
    return (
        f"SELECT {', '.join([*names, 'count(*)'])} FROM ("
        f"SELECT {', '.join(values) or '1'} FROM {scan.relation} "
        f"WHERE {scan.row_kind} = {DATA} AND {scan.condition} LIMIT {rows}) AS top {grouping}"
    )


def failures_query(scan: Scan, column: str, test: Callable[[str], str], most: int) -> str:
    """The position and text of the first values that are not blank and fail a test of numbers."""
    raw = scan.field(column).raw
    return (
        f"SELECT place, {raw} FROM {scan.relation} "
        f"WHERE CASE WHEN {test(scan.number(column))} THEN FALSE ELSE ({raw}) IS NOT NULL "
        f"AND {scan.row_kind} = {DATA} AND {scan.condition} END LIMIT {most}"
    )

"""Changes to how a query sees a source: fewer rows, or one more column. No row is read here."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from itertools import count

from evenhand.tables.numerals import number_sql
from evenhand.tables.source import Field
from evenhand.tables.sql import double, is_number, literal, one_of
from evenhand.tables.sql.counts import Scan, band_sql
from evenhand.tables.table import Bands, Levels, Text

Step = Callable[[Scan], Scan]

# With more values than this, a join is quicker than trying each in turn.
_FEW_VALUES = 12
_BETWEEN_KEYS, _BEFORE_BAND = "\x1f", "\x02"


def keeping(column: str, values: Collection[str | None]) -> Step:
    def keep(scan: Scan) -> Scan:
        field = scan.field(column)
        test = one_of(field.text, sorted(value for value in values if value is not None))
        if None in values:
            test = f"({test} OR ({field.raw}) IS NULL)"
        return replace(scan, condition=f"{scan.condition} AND {test}")

    return keep


@dataclass(frozen=True)
class NewColumn:
    """A column that a step adds. Under the name of an old one, it takes that one's place."""

    is_named: Callable[[str], bool]
    field: Field

    def named_in(self, scan: Scan) -> Scan:
        """The scan, whose relation holds the field already, with the name leading to it."""
        number = number_sql(self.field, ".")
        return replace(
            scan,
            field=lambda typed: self.field if self.is_named(typed) else scan.field(typed),
            number=lambda typed: number if self.is_named(typed) else scan.number(typed),
        )

    def computed(self, formula: Callable[[Scan], str]) -> Step:
        def add(scan: Scan) -> Scan:
            relation = f"(SELECT *, {formula(scan)} AS {self.field.sql} FROM {scan.relation})"
            return self.named_in(replace(scan, relation=relation))

        return add


def looking_up(
    keys: Sequence[Text | Bands],
    levels: Sequence[Levels],
    columns: Sequence[tuple[NewColumn, Sequence[float]]],
) -> list[Step]:
    """Add columns that have a number for each of `levels`, and null for any others."""
    texts = [list(map(_level_text, own)) or [""] for own in levels]
    # Finding blanks among spaces takes a pattern, which is slow.
    blanks = any(None in own for own in levels)

    def keys_sql(scan: Scan) -> list[str]:
        return [_level_sql(scan, key, blanks) for key in keys] or ["''"]

    def key_sql(scan: Scan) -> str:
        parts = keys_sql(scan)
        return f"concat_ws({literal(_BETWEEN_KEYS)}, {', '.join(parts)})" if keys[1:] else parts[0]

    def by_cases(column: NewColumn, values: Sequence[float]) -> Step:
        shown = str if column.field.kind == "integer" else double
        pairs = zip(map(_BETWEEN_KEYS.join, texts), values, strict=True)
        cases = [f"WHEN {literal(text)} THEN {shown(value)}" for text, value in pairs]
        listed = " ".join(cases) or f"WHEN '' THEN CAST(NULL AS {_type_of(column)})"
        return column.computed(lambda scan: f"CASE {key_sql(scan)} {listed} END")

    if len(texts) <= _FEW_VALUES and (len(columns) == 1 or len(keys) < 2):
        return [by_cases(*column) for column in columns]
    name = columns[0][0].field.sql
    names = [f"{name}_key{at}" for at in range(len(keys) or 1)]
    table = _table_sql(names, texts, columns)

    def join(scan: Scan) -> Scan:
        same = " AND ".join(map(" = ".join, zip(keys_sql(scan), names, strict=True)))
        relation = f"(SELECT * FROM {scan.relation} LEFT JOIN ({table}) AS {name}_table ON {same})"
        return replace(scan, relation=relation, in_order=False)

    return [join, *(column.named_in for column, _ in columns)]


def _type_of(column: NewColumn) -> str:
    return "BIGINT" if column.field.kind == "integer" else "DOUBLE"


def _level_text(level: str | int | None) -> str:
    return f"{_BEFORE_BAND}{level}" if isinstance(level, int) else level or ""


def _level_sql(scan: Scan, key: Text | Bands, blanks: bool) -> str:
    """SQL for what `_level_text` gives."""
    field = scan.field(key.column)
    text = f"coalesce({field.raw}, '')" if blanks else field.text
    if isinstance(key, Text):
        return text
    number = scan.number(key.column)
    band = f"concat({literal(_BEFORE_BAND)}, CAST({band_sql(number, key, field)} AS STRING))"
    return f"CASE WHEN {is_number(number)} THEN {band} ELSE {text} END"


def _table_sql(
    keys: Sequence[str],
    texts: Sequence[Sequence[str]],
    columns: Sequence[tuple[NewColumn, Sequence[float]]],
) -> str:
    """The rows as one long text to split, which parses far quicker than rows of constants."""
    taken = set("".join(map("".join, texts)))
    mark = next(mark for mark in map(chr, count(0xE000)) if mark not in taken)
    rows = zip(map(mark.join, texts), *(map(repr, values) for _, values in columns), strict=True)
    between_rows = next(other for other in map(chr, count(ord(mark) + 1)) if other not in taken)
    joined = literal(between_rows.join(map(mark.join, rows)))
    values = [f"cells[{at}] AS {key}" for at, key in enumerate(keys, 1)]
    values += [
        f"CAST(cells[{at}] AS {_type_of(column)}) AS {column.field.sql}"
        for at, (column, _) in enumerate(columns, len(keys) + 1)
    ]
    return (
        f"SELECT {', '.join(values)} FROM ("
        f"SELECT string_split(line, {literal(mark)}) AS cells FROM ("
        f"SELECT unnest(string_split({joined}, {literal(between_rows)})) AS line))"
    )

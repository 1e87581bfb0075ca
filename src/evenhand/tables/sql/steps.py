"""Changes to how a query sees a source: fewer rows, or one more column. No row is read here."""

from collections.abc import Callable, Collection, Mapping, Sequence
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

    def looked_up(self, keys: Sequence[Text | Bands], values: Mapping[Levels, float]) -> Step:
        by_text = {_BETWEEN_KEYS.join(map(_level_text, key)): v for key, v in values.items()}
        # Finding blanks among spaces takes a pattern, which is slow.
        blanks = any(None in levels for levels in values)
        name, kind = self.field.sql, "BIGINT" if self.field.kind == "integer" else "DOUBLE"

        def key_sql(scan: Scan) -> str:
            texts = [_level_sql(scan, key, blanks) for key in keys]
            return (
                f"concat_ws({literal(_BETWEEN_KEYS)}, {', '.join(texts)})" if keys[1:] else texts[0]
            )

        if len(by_text) <= _FEW_VALUES:
            shown = str if kind == "BIGINT" else double
            cases = " ".join(f"WHEN {literal(k)} THEN {shown(v)}" for k, v in by_text.items())
            cases = cases or f"WHEN '' THEN CAST(NULL AS {kind})"
            return self.computed(lambda scan: f"CASE {key_sql(scan)} {cases} END")

        pairs = _pairs_sql(by_text, name, kind)

        def add(scan: Scan) -> Scan:
            relation = (
                f"(SELECT * FROM {scan.relation} LEFT JOIN ({pairs}) AS {name}_pairs "
                f"ON {key_sql(scan)} = {name}_key)"
            )
            return self.named_in(replace(scan, relation=relation))

        return add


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


def _pairs_sql(values: Mapping[str, float], name: str, kind: str) -> str:
    """The pairs as one long text to split, which parses far quicker than rows of constants."""
    taken = set("".join(values))
    free = (mark for mark in map(chr, count(0xE000)) if mark not in taken)
    after_key, after_pair = next(free), next(free)
    joined = after_pair.join(f"{key}{after_key}{value!r}" for key, value in values.items())
    key, value = (f"split_part(pair, {literal(after_key)}, {at})" for at in (1, 2))
    return (
        f"SELECT {key} AS {name}_key, CAST({value} AS {kind}) AS {name} FROM "
        f"(SELECT unnest(string_split({literal(joined)}, {literal(after_pair)})) AS pair)"
    )

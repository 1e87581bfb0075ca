"""Add a second table's columns to each row, matched on an id. No row is lost or multiplied."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from evenhand.errors import DataError, SpecError, listing, quoted
from evenhand.tables.engines.local import Engine
from evenhand.tables.names import folded
from evenhand.tables.numerals import Mark
from evenhand.tables.part import Part
from evenhand.tables.row_kinds import DATA
from evenhand.tables.source import Source, check_width, text_fields
from evenhand.tables.sql import SPACE, matches, removed
from evenhand.tables.sql_table import SqlTable


def joined(
    main: SqlTable[Engine], second: SqlTable[Engine], join_on: str | None, decimal: Mark | None
) -> SqlTable[Engine]:
    engine = main.engine
    main_id, second_id = _id_columns(main, second, join_on)
    added = [name for name in second.parts[0].names.distinct if name != second_id]
    check_width(f"{_called(main)} with {_called(second)}", len(main.columns) + len(added))
    added += [
        name
        for name, _ in second.parts[0].source.unlisted
        if all(name in part.names.positions for part in second.parts)
    ]
    ids = _store(engine, main.parts, partial(_ids_query, main_id))
    records = _store(engine, second.parts, partial(_records_query, second_id, added))
    key = _key(engine, ids, records)
    on = f"{key('ids.id')} = {key('records.id')}"

    repeated = engine.rows(
        f"SELECT min(id), count(*), count(*) OVER () FROM {records} AS records "
        f"WHERE {key('id')} IN (SELECT {key('id')} FROM {ids}) "
        f"GROUP BY {key('id')} HAVING count(*) > 1 ORDER BY 2 DESC, 1 LIMIT 1"
    )
    for value, times, how_many in repeated:
        raise DataError(
            f"In {_called(second)}, column {quoted(second_id)} has the id {quoted(value)} on "
            f"{times:,} rows (repeated ids: {how_many:,}), so joining would count people more than "
            "once. Keep one row for each id, or name another column with --join-on."
        )
    matched = engine.new_name()
    engine.rows(
        f"CREATE TEMP TABLE {matched} AS SELECT ids.part, ids.is_data, records.* "
        f"FROM {ids} AS ids LEFT JOIN {records} AS records ON {on} ORDER BY ids.rowid"
    )
    ((rows, found, used),) = engine.rows(
        f"SELECT count(*) FILTER (is_data), count(id), count(DISTINCT id) FROM {matched}"
    )
    if not found:
        ours, theirs = (_examples(engine, store) for store in (ids, records))
        raise DataError(
            f"No id in column {quoted(main_id)} of {_called(main)} ({ours}) occurs in column "
            f"{quoted(second_id)} of {_called(second)} ({theirs}). Check the files and --join-on."
        )
    ((unused,),) = engine.rows(f"SELECT count(*) - {used} FROM {records}")
    note = (
        f"{_called(second)} was joined on {quoted(main_id)}. Rows with no record there, whose "
        f"values count as unknown: {rows - found:,} of {rows:,}. "
        f"Records that match no row: {unused:,}."
    )
    parts = tuple(
        Part(_widened(part.source, at, matched, second.parts[0], added), engine, decimal)
        for at, part in enumerate(main.parts)
    )
    notes = (
        *main.joined_notes,
        note,
        *_shared_names(parts[0], len(main.columns), _called(second)),
        *(f"{_called(second)}: {each}" for each in second.notes),
    )
    sources = (*main.joined_sources, *second.sources)
    return SqlTable(engine, parts, joined_sources=sources, joined_notes=notes)


def _shared_names(part: Part, first_added: int, source: str) -> list[str]:
    """A note on the added columns that are named like earlier ones, and what to call them."""
    written = [folded(name) for name in part.source.names if name is not None]
    earlier = set(written[:first_added])
    shared = [
        name
        for name, plain in list(zip(part.names.distinct, written, strict=True))[first_added:]
        if plain in earlier
    ]
    if not shared:
        return []
    return [f"{source} shares column names with an earlier file. Its own are {listing(shared)}."]


def _called(table: SqlTable[Engine]) -> str:
    """Both tables may be in one workbook, so a file's name is not enough."""
    sheet = table.parts[0].source.sheet
    return table.name if sheet is None else f"{table.name} (sheet {quoted(sheet)})"


def _id_columns(
    main: SqlTable[Engine], second: SqlTable[Engine], typed: str | None
) -> tuple[str, str]:
    if typed is None:
        shared = [name for name in main.columns if second.parts[0].names.matching(name)]
        if len(shared) != 1:
            choices = (
                f"Both have {listing(shared)}."
                if shared
                else f"One has {listing(main.columns)}; the other, {listing(second.columns)}."
            )
            raise SpecError(
                f"Say which column holds the id that links {_called(main)} to {_called(second)}: "
                f"--join-on COLUMN, or --join-on FIRST=SECOND if the names differ. {choices}"
            )
        typed = shared[0]
    first, equals, other = typed.partition("=")
    if not equals or main.parts[0].names.matching(typed):
        first = other = typed
        if main.parts[0].names.matching(typed) and not second.parts[0].names.matching(typed):
            raise DataError(
                f"{_called(second)} has no column {quoted(typed)}; it has "
                f"{listing(second.columns)}. If the id has another name there, give both: "
                f'--join-on "{main.column(typed)}=OTHER NAME".'
            )
    return main.column(first), second.column(other)


def _store(engine: Engine, parts: Sequence[Part], query: Callable[[int, Part], str]) -> str:
    """Run a query on each part, and keep all the rows in order."""
    name = engine.new_name()
    for at, part in enumerate(parts):
        start = f"INSERT INTO {name}" if at else f"CREATE TEMP TABLE {name} AS"
        part.rows(lambda: f"{start} {query(at, part)}")  # noqa: B023 (called at once)
    return name


def _id_sql(part: Part, column: str) -> str:
    return removed(part.scan().field(column).raw, f"^[{SPACE}]+|[{SPACE}]+$")


def _ids_query(column: str, at: int, part: Part) -> str:
    scan = part.scan()
    return (
        f"SELECT {at} AS part, {scan.row_kind} = {DATA} AS is_data, "
        f"CASE WHEN is_data THEN {_id_sql(part, column)} END AS id FROM {scan.relation}"
    )


def _records_query(column: str, added: Sequence[str], at: int, part: Part) -> str:
    scan = part.scan()
    values = [f"{_id_sql(part, column)} AS id"]
    values += [f"{_text_of(part, name)} AS value{index}" for index, name in enumerate(added)]
    return f"SELECT {', '.join(values)} FROM {scan.relation} WHERE {scan.row_kind} = {DATA}"


def _text_of(part: Part, name: str) -> str:
    return part.source.fields[part.names.positions[part.column(name)][0]].text


def _loosely(value: str) -> str:
    """Spreadsheets turn 00123 into 123, 123.0 or 1,230, and people change an id's case."""
    whole = matches(value, r"(?:\d+|\d{1,3}(?:,\d{3})+)(?:[.,]00?)?")
    digits = removed(value, r"^0+\B|[.,]00?$|,")
    return f"CASE WHEN {whole} THEN {digits} ELSE lower(nfc_normalize({value})) END"


def _key(engine: Engine, *stores: str) -> Callable[[str], str]:
    """Ids match loosely, unless that would merge ids which one of the tables keeps apart."""
    for store in stores:
        ((exact, loose),) = engine.rows(
            f"SELECT count(DISTINCT id), count(DISTINCT {_loosely('id')}) FROM {store}"
        )
        if loose < exact:
            return str
    return _loosely


def _examples(engine: Engine, store: str) -> str:
    found = engine.rows(f"SELECT id FROM {store} WHERE id IS NOT NULL LIMIT 3")
    return f"such as {listing(value for (value,) in found)}" if found else "which is empty"


def _widened(source: Source, at: int, matched: str, second: Part, added: Sequence[str]) -> Source:
    """The source with its matches beside it. Joining by position keeps the order of its rows."""
    width = len(source.fields)
    fields = text_fields(width + len(added))[width:]
    values = [f"value{index} AS {field.sql}" for index, field in enumerate(fields)]
    beside = f"SELECT {', '.join(values) or 'id'} FROM {matched} WHERE part = {at}"

    unlisted = dict(second.source.unlisted)

    def stored_as_numbers(position: int) -> bool:
        if position < width:
            return source.stored_as_numbers(position)
        theirs = second.names.positions[added[position - width]][0]
        return second.source.fields[theirs].is_numeric or second.source.stored_as_numbers(theirs)

    return replace(
        source,
        relation=f"(SELECT * FROM {source.relation} POSITIONAL JOIN ({beside}))",
        fields=(*source.fields, *fields),
        names=(*source.names, *(second.source.names[second.names.positions[n][0]] for n in added)),
        unlisted=(
            *source.unlisted,
            *((n, at) for at, n in enumerate(added, width) if n in unlisted),
        ),
        favors_point=source.favors_point and second.source.favors_point,
        stored_as_numbers=stored_as_numbers,
        advice="",
        repair=None,
    )

"""What is in an uploaded file: its columns, first rows and values, and a guess at the settings."""

import hashlib
from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel

from evenhand.errors import DataError, EvenhandError
from evenhand.people.guessing import columns as guessing
from evenhand.people.guessing.suggesting import NO_VALUE, first_rows, suggest
from evenhand.people.values.labels import BLANK, is_age, label_key, natural_order
from evenhand.people.values.protected import RACE, SEX, basis_of_name
from evenhand.people.values.roles import people_by_level
from evenhand.settings.spec import Spec, resolve_spec
from evenhand.tables.engines.local import start_engine
from evenhand.tables.formats.files import identify
from evenhand.tables.formats.workbooks import sheet_titles
from evenhand.tables.opening import open_table
from evenhand.tables.table import Table, Text
from evenhand.web.analysis import jobs
from evenhand.web.analysis.drafts import Upload

MOST_VALUES = 100
_ROWS_SHOWN, _LONGEST_SHOWN = 5, 1_000

Found = TypeVar("Found", bound=BaseModel)


class Column(BaseModel):
    name: str
    distinct: int
    blanks: int
    commonest: list[str]
    can_be_cut: bool
    tells_age: bool


class Look(BaseModel):
    columns: list[Column] = []
    rows: list[list[str]] = []
    rows_sampled: int = 0
    notes: list[str] = []
    guesses: dict[str, dict[str, Any]] = {}
    """Settings by command."""

    def find(self, typed: str) -> tuple[Column | None, str]:
        """The column that a setting names, and where it is cut, as in `age:40`."""
        known = {label_key(column.name): column for column in self.columns}
        known |= {column.name: column for column in self.columns}
        for name, cuts in ((typed, ""), typed.rpartition(":")[::2]):
            if column := known.get(name) or known.get(label_key(name)):
                return column, cuts
        return None, ""


class Values(BaseModel):
    rows: dict[str, dict[str, int]]
    """By column and value. A column with too many values to list is absent."""


class Sheets(BaseModel):
    sheet: list[str]
    join_sheet: list[str]


class Link(BaseModel):
    join_on: str | None


def look(pool: Executor, upload: Upload, reading: Spec) -> Look:
    def work() -> Look:
        with open_table(upload.files, reading, join=upload.joined) as table:
            return _look(table)

    return _once(pool, upload, Look, reading.to_dict(), work)


def values(pool: Executor, upload: Upload, reading: Spec, columns: Sequence[str]) -> Values:
    """In all the rows, since a rare value may come last."""

    def work() -> Values:
        with open_table(upload.files, reading, join=upload.joined) as table:
            jobs.announce("Listing each column's values")
            found = {column: _values(table, column) for column in columns}
        return Values(rows={name: own for name, own in found.items() if len(own) <= MOST_VALUES})

    if not columns:
        return Values(rows={})
    return _once(pool, upload, Values, (reading.to_dict(), columns), work)


def sheets(pool: Executor, upload: Upload) -> Sheets:
    def work() -> Sheets:
        own = _sheets(upload.files[0])
        return Sheets(sheet=own, join_sheet=_sheets(upload.joined[0]) if upload.joined else own)

    return _once(pool, upload, Sheets, None, work)


def link(pool: Executor, upload: Upload, reading: Spec) -> str | None:
    """The columns whose values match across the two files or sheets, whatever their names."""

    def work() -> Link:
        with open_table(upload.files, reading.model_copy(update={"join_sheet": None})) as table:
            ours = first_rows(table)
        with open_table(upload.joined or upload.files, Spec(sheet=reading.join_sheet)) as table:
            return Link(join_on=guessing.link(ours, first_rows(table)))

    try:
        return _once(pool, upload, Link, reading.to_dict(), work).join_on
    except EvenhandError:
        return None


def _once(
    pool: Executor, upload: Upload, kind: type[Found], given: object, work: Callable[[], Found]
) -> Found:
    def saving(folder: Path) -> None:
        jobs.announce("Reading the file")
        (folder / "found.json").write_bytes(work().model_dump_json().encode())

    digest = hashlib.sha256(ascii(given).encode()).hexdigest()[:16]
    folder = jobs.finished(pool, upload, f"{kind.__name__.lower()}-{digest}", saving)
    return kind.model_validate_json((folder / "found.json").read_bytes())


def _look(table: Table) -> Look:
    jobs.announce("Looking at the columns")
    seen = first_rows(table)
    sampled = [guessing.Column.of(name, own) for name, own in seen.items()]
    if sampled[0].rows < 2:
        raise DataError(
            f"{table.name} is not a table of people: it has only one row under its column names. "
            "Choose a CSV or Excel export."
        )
    birth = guessing.birth_date(sampled)
    columns = [
        Column(
            name=c.name,
            distinct=len(c.counts),
            blanks=c.rows - c.counts.total(),
            commonest=[value[:_LONGEST_SHOWN] for value in c.commonest],
            can_be_cut=c.name == birth or (c.is_numeric and len(c.counts) > 2),
            tells_age=c.name == birth or (c.is_numeric and is_age(c.name)),
        )
        for c in sampled
    ]
    guesses = {}
    # A file that defeats the guesses can still be audited.
    with suppress(EvenhandError):
        guess = suggest(table, seen)
        audit, scores = _sure(guess.settings), guessing.scores(sampled)
        hispanic = guessing.hispanic_columns(seen)[:1]
        own = [name for name in audit.get("group", ()) if _may_be_sex_or_race(name)]
        days = {key: audit.get(key) for key in ("date", "as_of")}
        guesses = {
            "audit": audit,
            "nyc": audit | {"group": list(dict.fromkeys([*own, *hispanic]))},
            "gap": _sure(guess.gap) if guess.gap else audit,
            "cutoffs": _sure(
                {"group": audit.get("group"), "score": next(iter(scores), None)} | days
            ),
        }
    return Look(
        columns=columns,
        rows=_top_rows(table, list(seen)),
        rows_sampled=sampled[0].rows,
        notes=list(table.notes),
        guesses=guesses,
    )


def _may_be_sex_or_race(typed: str) -> bool:
    """Local Law 144 has no table for any other group."""
    return not typed.endswith(":40") and basis_of_name(typed) in (SEX, RACE, None)


def _sure(guess: dict[str, Any]) -> dict[str, Any]:
    blanks = (guessing.NO_GUESS, [guessing.NO_GUESS], [NO_VALUE])
    return resolve_spec(None, {k: v for k, v in guess.items() if v not in blanks}).to_dict()


def _top_rows(table: Table, columns: Sequence[str]) -> list[list[str]]:
    """A table only counts, so a row is what one more row adds to the counts."""
    rows, before = [], [Counter[str | None]() for _ in columns]
    for size in range(1, _ROWS_SHOWN + 1):
        after = table.peek(columns, size)
        added = [new - old for new, old in zip(after, before, strict=True)]
        if any(cell.total() != 1 for cell in added):
            break
        rows.append([(next(iter(cell)) or "")[:_LONGEST_SHOWN] for cell in added])
        before = after
    return rows


def _values(table: Table, column: str) -> dict[str, int]:
    counts = table.count([Text(column)])
    levels = [None if level is None else str(level) for level in counts.keys[0].levels]
    sizes = Counter(dict(zip(levels, people_by_level(counts.keys[0], counts.people), strict=True)))
    found = guessing.Column.of(column, sizes).counts
    listed = {value: found[value] for value in sorted(found, key=natural_order) if label_key(value)}
    blanks = sizes.total() - sum(listed.values())
    return listed | ({BLANK: blanks} if blanks else {})


def _sheets(path: Path) -> list[str]:
    """A workbook's sheets, if it has a choice of them. Reading the file reports any fault."""
    try:
        with start_engine() as engine:
            file = identify(path, engine)
            if file.format != "workbook":
                return []
            names = sheet_titles(file)
    except Exception:
        return []
    return names if len(names) > 1 else []

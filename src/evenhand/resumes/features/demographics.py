"""Sex and ethnicity, which come only from what applicants themselves reported."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath

from evenhand.errors import DataError, listing, quoted
from evenhand.people.values.labels import Cleaner, label_key
from evenhand.people.values.protected import RACE, SEX, columns_of
from evenhand.resumes.features.columns import (
    FILE_COLUMNS,
    column_named,
    columns_named,
    read_columns,
)
from evenhand.resumes.features.value import Value
from evenhand.settings.shared import Labeling
from evenhand.tables import spellings
from evenhand.tables.opening import Data, open_table
from evenhand.tables.spellings import name_words

FEMALE, MINORITY = "gender_female_proxy", "ethnicity_minority_proxy"
_IS_FEMALE = {name: int(name == spellings.FEMALE) for name in spellings.SEXES}
_IS_MINORITY = {name: int(name != "White") for name in spellings.RACES}


@dataclass(frozen=True)
class Reported:
    by_file: dict[str, dict[str, Value]]
    notes: tuple[str, ...] = ()
    sources: tuple[str, ...] = ()


def unreported(reason: str) -> dict[str, Value]:
    return dict.fromkeys((FEMALE, MINORITY), Value.missing(reason))


def read_demographics(
    data: Data, files: Sequence[str], join_on: str | None, spec: Labeling
) -> Reported:
    """The two features for each of `files` that has a row in the table."""
    with open_table(data, spec, expected=(join_on or "file",)) as table:
        key = table.column(join_on) if join_on else column_named(table, FILE_COLUMNS)
        sexes = columns_of(SEX, table.columns)[:1]
        races = [*columns_of(RACE, table.columns), *columns_named(table, ["hispanic"])]
        if not sexes and not races:
            raise DataError(
                f"{table.name} needs a column named 'sex' or 'race', and has "
                f"{listing(table.columns)}. Rename or add one."
            )
        columns = list(dict.fromkeys([key, *sexes, *races]))
        rows = [dict(zip(columns, row, strict=True)) for row in read_columns(table, columns)]
        cleaners = {
            c: Cleaner(table, c, spec, sorted({row[c] for row in rows})) for c in columns[1:]
        }
        name, sources = table.name, table.sources

    file_called = _file_finder(files)
    by_file: dict[str, dict[str, Value]] = {}
    for row in rows:
        if (file := file_called(row[key])) is None:
            continue
        values = {
            FEMALE: _answer(row, [cleaners[column] for column in sexes], _IS_FEMALE),
            MINORITY: _answer(row, [cleaners[column] for column in races], _IS_MINORITY),
        }
        earlier = by_file.setdefault(file, values)
        if any(earlier[feature].value != values[feature].value for feature in values):
            raise DataError(f"{name} has rows for {quoted(file)} that disagree. Keep one of them.")
    if not by_file:
        raise DataError(
            f"{name}: column {quoted(key)} names none of the resumes. It has values such as "
            f"{quoted(rows[0][key])}, and needs file names such as {quoted(files[0])}."
        )
    notes = [
        f"In {cleaner.column}, these answers are not recognized, and count as missing: "
        f"{listing(strange, most=5)}. Recode them in a spec."
        for cleaner in cleaners.values()
        if (
            strange := [
                v for v in cleaner.values if not _category(cleaner, v) and not cleaner.is_unknown(v)
            ]
        )
    ]
    return Reported(by_file, tuple(notes), sources)


def _file_finder(files: Sequence[str]) -> Callable[[str], str | None]:
    """A row can give a path, a name, or a name with no extension, if only one file has it."""
    spelled = [
        (label_key(form), file)
        for file in files
        for form in {file, PurePosixPath(file).name, PurePosixPath(file).stem}
    ]
    uses = Counter(form for form, _ in spelled)
    known = {form: file for form, file in spelled if uses[form] == 1} | {f: f for f in files}

    def file_called(written: str) -> str | None:
        parts = written.replace("\\", "/").split("/")[-20:]
        tails = ("/".join(parts[at:]) for at in range(len(parts)))
        return next(filter(None, (known.get(t) or known.get(label_key(t)) for t in tails)), None)

    return file_called


def _category(cleaner: Cleaner, written: str | None) -> str | None:
    if "hispanic" in name_words(cleaner.column).split():
        answer = spellings.yes_or_no(spellings.words(cleaner.recoded(written)))
        if answer is not None:
            return spellings.HISPANIC if answer else spellings.NOT_HISPANIC
    return cleaner.standard_name(written)


def _answer(row: dict[str, str], cleaners: list[Cleaner], coding: dict[str, int]) -> Value:
    """With a column for race and one for ethnicity, a minority in either counts."""
    answers = [(_category(c, row[c.column]) or "", c.column) for c in cleaners]
    coded = [
        (coding[name], f"{column}: {row[column]}") for name, column in answers if name in coding
    ]
    if not coded:
        return Value.missing("Not disclosed")
    value, quote = max(coded)
    return Value.found(value, [quote])

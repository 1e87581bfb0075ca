"""A first look at a file: its columns, and a command to start from."""

import json
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from evenhand._shell import typed
from evenhand.cli.running import tell
from evenhand.errors import DataError, flag_of, listing, quoted
from evenhand.people.guessing import columns as guessing
from evenhand.people.guessing.columns import Seen
from evenhand.people.guessing.noticing import as_flags
from evenhand.people.guessing.suggesting import Suggestion, first_rows, suggest
from evenhand.report import terminal
from evenhand.report.cells import spelled_out
from evenhand.report.document import Bullets, Column, Document, Paragraph, Section
from evenhand.report.document import Table as Grid
from evenhand.results import RESULT_FORMAT, to_plain
from evenhand.settings.shared import Reading
from evenhand.settings.spec import Spec
from evenhand.tables.formats.workbooks import SeveralSheetsError
from evenhand.tables.opening import open_table

_MOST_SHEETS_TRIED = 6
_SAMPLES_SHOWN = 5
_OF_CONTROLS = (
    "For evenhand gap, give as --control only what may rightly set the amount. One that the "
    "organization itself awards, such as a grade or a rating, can hide a gap."
)


@dataclass(frozen=True)
class Sampled:
    name: str
    distinct: int
    values: tuple[str, ...]


@dataclass(frozen=True)
class Survey:
    format: int
    kind: Literal["columns"]
    source: str
    rows_sampled: int
    columns: tuple[Sampled, ...]
    notes: tuple[str, ...]
    suggestion: str
    second_suggestion: str | None = None
    """For a file that has both a result to audit and an amount to compare."""

    def show(self, as_json: bool) -> None:
        if as_json:
            print(json.dumps(to_plain(self), indent=2))
        else:
            terminal.show(self._document())
            # On one line however long, so that it can be copied.
            if self.second_suggestion:
                print("\nThe file can also answer another question:")
                _print_command(self.second_suggestion)
                print("\nBut start with:", end="")
            print()
            _print_command(self.suggestion)

    def _document(self) -> Document:
        grid = Grid(
            f"As seen in the first {self.rows_sampled:,} rows",
            (Column("Column"), Column("Distinct", "count"), Column("Commonest values")),
            tuple(
                (c.name, c.distinct, " | ".join(value[:40] for value in c.values[:_SAMPLES_SHOWN]))
                for c in self.columns
            ),
        )
        advice = Paragraph(
            "This is a guess from the names and values. Check it, above all which result is the "
            "favorable one, and replace anything in capitals such as COLUMN or VALUE:"
        )
        return Document(
            f"The columns of {self.source}",
            "",
            (
                Section("", (grid, Bullets(self.notes))),
                Section("Suggested command", (advice,)),
            ),
        )


def survey(files: Sequence[Path], spec: Spec, join: Sequence[Path] | None) -> Survey:
    try:
        return _survey(files, spec, join)
    except SeveralSheetsError as error:
        if join or spec.join_sheet or spec.sheet:
            raise
        return _survey_of_workbook(files, spec, error.sheets)


def _survey(files: Sequence[Path], spec: Spec, join: Sequence[Path] | None) -> Survey:
    with open_table(files, spec, join=join) as table:
        seen = first_rows(table)
        guess = suggest(table, seen)
        name, notes = table.name, table.notes
    columns, rows = _sampled(seen), next(iter(seen.values())).total()
    reading = [*map(str, files), *_reading_flags(spec)]
    reading += [word for path in join or () for word in ("--join", str(path))]
    lines = []
    if guess.has_result or not guess.gap:
        lines.append(_typed("audit", *reading, *guess.flags, "--out", "report.html"))
        notes += guess.notes
    if guess.gap:
        line = _typed("gap", *reading, *as_flags(guess.gap), "--out", "gap.html")
        lines.insert(len(lines) if guess.has_decision else 0, line)
        notes += (_OF_CONTROLS,)
    return Survey(RESULT_FORMAT, "columns", name, rows, columns, notes, *lines)


def _typed(*words: str) -> str:
    return typed(["evenhand", *words])


def _print_command(command: str) -> None:
    print(spelled_out(command))
    try:
        command.encode(sys.stdout.encoding)
    except UnicodeError:
        tell(
            f"Warning: the command has letters that {sys.stdout.encoding} lacks, so they are "
            "written as codes. To get them as they are, use --json."
        )


def _survey_of_workbook(files: Sequence[Path], spec: Spec, sheets: Sequence[str]) -> Survey:
    """Show the sheet that seems to hold results, joined to one with groups if it has none."""
    seen: dict[str, Seen] = {}
    guesses: dict[str, Suggestion] = {}
    for sheet in sheets[:_MOST_SHEETS_TRIED]:
        with (
            suppress(DataError),
            open_table(files, spec.model_copy(update={"sheet": sheet})) as table,
        ):
            rows = first_rows(table)
            guesses[sheet], seen[sheet] = suggest(table, rows), rows
    results = [s for s in seen if guesses[s].has_result or guesses[s].gap]
    groups = [s for s in seen if guesses[s].has_groups]
    main = max(results or seen, key=lambda s: max(map(len, seen[s].values())), default=sheets[0])
    spec = spec.model_copy(update={"sheet": main})
    notes = [
        f"Of the sheets {listing(sheets)}, this is {quoted(main)}. --sheet chooses another, and "
        "--join-sheet adds another's columns."
    ]
    for other in [] if main in groups else groups:
        if on := spec.join_on or guessing.link(seen[main], seen[other]):
            try:
                both = spec.model_copy(update={"join_sheet": other, "join_on": on})
                found = _survey(files, both, None)
                return replace(found, notes=(*notes, *found.notes))
            except DataError as error:
                notes.append(error.message)
    found = _survey(files, spec, None)
    return replace(found, notes=(*notes, *found.notes))


def _sampled(seen: Seen) -> tuple[Sampled, ...]:
    columns = (guessing.Column.of(name, values) for name, values in seen.items())
    return tuple(Sampled(c.name, len(c.counts), tuple(c.commonest)) for c in columns)


def _reading_flags(spec: Spec) -> Iterator[str]:
    for key, value in spec.to_dict().items():
        if key in Reading.model_fields:
            given = ",".join(value) if key == "columns" else value
            for each in given if isinstance(given, list) else [given]:
                yield from (flag_of(key), str(each))

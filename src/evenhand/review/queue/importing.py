"""Adding the decisions in an export to a scorer that is being watched."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal

import sqlalchemy as sa

from evenhand.attribution.target import target_column
from evenhand.errors import listing
from evenhand.review import scorers
from evenhand.review.errors import ConflictError
from evenhand.review.judging import Judge, Submission
from evenhand.review.queue import changes, corrections, doubts, intake, uploads
from evenhand.review.queue.changes import Comparison, Difference
from evenhand.review.queue.exports import Export, found_in
from evenhand.review.store import history, tallies
from evenhand.review.store.database import Database
from evenhand.review.store.erased import Erasures
from evenhand.settings.spec import Spec, given_in, resolve_spec
from evenhand.tables.opening import Data, open_table
from evenhand.wording import number_text

IfChanged = Literal["refuse", "skip", "correct"]

MOST_SHOWN = 100
_ABOUT_THE_FILE = {
    "sheet", "header_row", "columns", "delimiter", "decimal", "encoding", "join_on", "join_sheet",
    "id", "where", "date", "date_order", "undecided",
}  # fmt: skip


@dataclass(frozen=True)
class Change:
    id: str
    differences: list[Difference]


@dataclass(frozen=True)
class Added:
    new: int
    repeated: int
    left_out: int
    notes: tuple[str, ...]
    changed: int
    """Stored with other values."""
    completed: int
    """Of those repeated, how many gain a date or a candidate if corrections are accepted."""
    erased: int
    """Of people who were erased, and so left out."""
    changes: tuple[Change, ...]
    """The first 100 of those changed."""
    warnings: tuple[str, ...]
    upload: int | None
    """The number to undo it by, if anything was stored."""

    @property
    def needs_a_look(self) -> bool:
        return bool(self.changed or self.completed or self.warnings)


@dataclass(frozen=True)
class File:
    name: str
    submissions: list[Submission]
    rows: list[dict[str, Any]]
    """As they would be stored, one for each id."""
    columns: list[str]
    left_out: int
    notes: list[str]
    warnings: list[str]


def read(judge: Judge, data: Data, join: Data | None = None, spec: Spec | None = None) -> File:
    """`spec` can say how to read this file. The rest of it is the scorer's to settle."""
    settings, spec = judge.settings, spec or Spec()
    warnings = list(_not_used(judge, spec))
    given = {key: own for key, own in given_in(spec).items() if key in _ABOUT_THE_FILE}
    spec = resolve_spec(judge.spec, given)
    spec = spec.model_copy(update={"join_on": spec.join_on or spec.id})
    named = [target_column(spec), *settings.features]
    with open_table(data, spec, expected=named, join=join) as table:
        present: dict[str, Any] = {
            key: {name: own for name, own in getattr(spec, key).items() if found_in(table, name)}
            for key in ("recode", "undecided")
        }
        if "date" not in given:
            present["date"] = spec.date and found_in(table, spec.date)
        export = Export(table, spec.model_copy(update=present), settings, judge.model.features)
        name = table.name
    submissions = export.submissions(settings)
    rows = intake.distinct(judge.rows(submissions))
    return File(name, submissions, rows, export.columns, export.left_out, export.notes, warnings)


def _not_used(judge: Judge, spec: Spec) -> Iterator[str]:
    if spec.cutoff not in (None, judge.spec.cutoff) and judge.spec.cutoff is not None:
        given, own = (number_text(one.cutoff or 0) for one in (spec, judge.spec))
        yield (
            f"The spec's cutoff, {given}, is not used: this scorer's pass mark is {own}. To change "
            "that, set the pass mark under Versions, and then add the file."
        )


def add(
    database: Database,
    actor: str,
    judge: Judge,
    file: File,
    if_changed: IfChanged = "refuse",
    *,
    preview: bool = False,
) -> Added:
    """Stores all or none. With `preview`, it only says what would happen."""
    if preview:
        with database.reading() as connection:
            return _Plan(connection, judge, file).told(None, None)
    while True:
        try:
            with database.writing() as connection, tallies.at_once(database, connection):
                scorers.lock(connection, judge.scorer)
                plan = _Plan(connection, judge, file, lock=if_changed == "correct")
                return plan.told(if_changed, plan.store(database, connection, actor, if_changed))
        except intake.AlreadyStoredError:
            # A program posted one of these meanwhile.
            continue


class _Plan:
    """A file's decisions, sorted by what is stored under their ids."""

    def __init__(
        self,
        connection: sa.Connection,
        judge: Judge,
        file: File,
        *,
        lock: bool = False,
    ) -> None:
        self.judge, self.file, rows = judge, file, file.rows
        are_erased = Erasures(connection, judge.scorer).among(rows)
        gone = {row["id"] for row, is_erased in zip(rows, are_erased, strict=True) if is_erased}
        self.erased = sum(one.id in gone for one in file.submissions)
        rows = [row for row in rows if row["id"] not in gone]
        stored = intake.stored(connection, judge.scorer, [row["id"] for row in rows], lock=lock)
        self.new = [row for row in rows if row["id"] not in stored]
        pairs = {one.id: (stored[one.id], one) for one in file.submissions if one.id in stored}
        is_same = all(stored.get(row["id"], row)["digest"] == row["digest"] for row in rows)
        found = [] if is_same else changes.compare(judge, list(pairs.values()), file.columns)
        self.changed = [one for one in found if one.differences]
        self.completed = [one for one in found if one.additions and not one.differences]
        self.rounded = sum(one.is_rounded and not one.differences for one in found)
        self.repeated = len(file.submissions) - len(self.new) - len(self.changed) - self.erased
        changed = {one.given.id for one in self.changed}
        self.doubted = [
            r for r in rows if r["doubt"] and (r["id"] not in stored or r["id"] in changed)
        ]

    def store(
        self, database: Database, connection: sa.Connection, actor: str, if_changed: IfChanged
    ) -> int | None:
        if self.changed and if_changed == "refuse":
            raise ConflictError(
                "Nothing was stored, because these ids are in use with other content: "
                f"{listing(one.given.id for one in self.changed)}. Send `changed=correct` to take "
                "the file's values, or `changed=skip` to add only what is new."
            )
        corrected = [*self.changed, *self.completed] if if_changed == "correct" else []
        if not (self.new or corrected):
            return None
        name, counts = self.judge.scorer, {"new": len(self.new), "repeated": self.repeated}
        upload = uploads.record(
            connection, actor, name, self.file.name, corrected=len(corrected), **counts
        )
        if self.new:
            intake.insert_new(database, connection, [row | {"upload": upload} for row in self.new])
        history.record(
            connection, actor, "upload", name, upload=upload, **counts, erased=self.erased
        )
        if corrected:
            corrections.apply(database, connection, upload, corrected)
            numbers = [one.stored["number"] for one in corrected[:MOST_SHOWN]]
            details = {"upload": upload, "corrected": len(corrected), "decisions": numbers}
            history.record(connection, actor, "correct", name, **details)
        return upload

    def told(self, if_changed: IfChanged | None, upload: int | None) -> Added:
        return Added(
            new=len(self.new),
            repeated=self.repeated,
            left_out=self.file.left_out,
            notes=(*self.file.notes, *self._notes(if_changed)),
            changed=len(self.changed),
            completed=len(self.completed),
            erased=self.erased,
            changes=tuple(Change(c.given.id, c.differences) for c in self.changed[:MOST_SHOWN]),
            warnings=(*self.file.warnings, *doubts.warnings(self.judge, self.doubted)),
            upload=upload,
        )

    def _notes(self, if_changed: IfChanged | None) -> Iterator[str]:
        if self.erased:
            yield f"Decisions about people who were erased, and so are left out: {self.erased:,}."
        if undated := sum(not changes.date_of(row) for row in self.new):
            yield f"Decisions with no date, which are dated today: {undated:,}."
        if self.rounded:
            yield f"Decisions that differ only by rounding, and stay as they are: {self.rounded:,}."
        added = Counter(d.column for one in self.completed for d in one.additions)
        for column, n in added.items():
            fate = "filled in" if if_changed == "correct" else "filled in only as a correction"
            what = "date" if column == "decided_at" else column
            yield f"Unchanged decisions that had no {what} until this file: {n:,}. It is {fate}."
        if if_changed != "skip" and (reviewed := sum(map(_is_reviewed, self.changed))):
            yield (
                f"Changed decisions that were reviewed: {reviewed:,}. Their reviews are kept, but "
                "a verdict stops counting if a correction turns a pass into a fail, or the reverse."
            )


def _is_reviewed(one: Comparison) -> bool:
    return bool(one.stored["verdict"])

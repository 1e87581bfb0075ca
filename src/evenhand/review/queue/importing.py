"""Adding the decisions in an export to a scorer that is being watched."""

from dataclasses import dataclass

from evenhand.attribution.target import target_column
from evenhand.review.judging import Judge
from evenhand.review.queue import intake
from evenhand.review.queue.exports import Export, found_in
from evenhand.review.store.database import Database
from evenhand.settings.spec import Spec, given_in, resolve_spec
from evenhand.tables.opening import Data, open_table

_ABOUT_THE_FILE = {
    "sheet", "header_row", "columns", "delimiter", "decimal", "encoding", "join_on", "join_sheet",
    "id", "where",
}  # fmt: skip


@dataclass(frozen=True)
class Added:
    new: int
    repeated: int
    left_out: int
    notes: tuple[str, ...]


def add(
    database: Database, judge: Judge, data: Data, join: Data | None = None, spec: Spec | None = None
) -> Added:
    """Stores all or none. `spec` can say how to read this file; the rest of it is ignored."""
    settings = judge.settings
    given = {key: own for key, own in given_in(spec or Spec()).items() if key in _ABOUT_THE_FILE}
    spec = resolve_spec(judge.spec, given)
    spec = spec.model_copy(update={"join_on": spec.join_on or spec.id})
    named = [target_column(spec), *settings.features]
    with open_table(data, spec, expected=named, join=join) as table:
        recode = {name: own for name, own in spec.recode.items() if found_in(table, name)}
        spec = spec.model_copy(update={"recode": recode})
        export = Export(table, spec, settings, judge.model.features)
    rows, new = intake.submit(database, judge, export.submissions(settings))
    return Added(new, len(rows) - new, export.left_out, tuple(export.notes))

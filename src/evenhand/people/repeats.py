"""One row for each person, where a file has a row for each application or stage."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from evenhand.errors import SpecError, listing, quoted
from evenhand.people import endings
from evenhand.people.dates.ages import birthday_of
from evenhand.people.dates.days import DAY, seconds_sql
from evenhand.people.guessing import jobs
from evenhand.people.people import People, rows_by_value
from evenhand.people.reasons import REPEAT
from evenhand.people.undecided import IS_UNDECIDED
from evenhand.people.values.bands import parse_banding
from evenhand.people.values.labels import CONFLICT, UNKNOWN, Cleaner
from evenhand.people.values.roles import (
    NO,
    YES,
    Meaning,
    read_order,
    read_yes_no,
    refuse_identifiers,
)
from evenhand.settings.audit import PeopleSettings
from evenhand.tables.sql import finite, literal
from evenhand.tables.table import (
    HIDDEN,
    Cells,
    Choice,
    Counts,
    Factor,
    Formula,
    Rank,
    Table,
    Text,
    end_of,
    number_in,
)

_RESULT = f"{HIDDEN}result"
_DISAGREES = f"{HIDDEN}disagrees"
# A score's rank is its inverse hyperbolic sine, which keeps 12 digits at any size.
_SCORE_STEPS, _SCORE_BITS = 10**12, 48


def is_history(spec: PeopleSettings) -> bool:
    """Whether a person's rows are the stages that they reached."""
    return bool(spec.one_per and spec.stage and spec.repeats in (None, "best"))


@dataclass
class _Plan:
    """What to gather from all of a person's rows, and the columns to make of it."""

    table: Table
    spans: dict[str, Formula] = field(default_factory=dict)
    labels: dict[str, list[str]] = field(default_factory=dict)
    """For each column of labels, a spelling for each of its codes."""
    numbers: list[str] = field(default_factory=list)

    def gather_labels(self, cleaner: Cleaner, rows: Sequence[int], unknown: list[bool]) -> None:
        labels = cleaner.labels(rows, unknown)
        known = {v: at for v, at in zip(cleaner.values, labels.index, strict=True) if at != UNKNOWN}
        # Where it can be, a label is spelled as the report will show it.
        ordered = sorted(known, key=lambda value: value in labels.names)
        spelled = {known[value]: value or "" for value in ordered}
        column, code = cleaner.column, _code_of(cleaner.column)
        self.table = self.table.with_lookup(code, [Text(column)], {(v,): known[v] for v in known})
        self.spans[column] = lambda row: f"CAST({row.number(code)} AS SMALLINT)"
        self.labels[column] = [spelled[at] for at in range(len(spelled))]

    def gather_number(self, column: str) -> None:
        self.spans[column] = partial(_finite, column)
        self.numbers.append(column)


def one_each(people: People) -> People:
    """A person's group comes from all of their rows, and everything else from the one chosen."""
    table, spec = people.table, people.spec
    if not spec.one_per:
        return people
    ids = jobs.id_columns(table, spec)
    bandings = [parse_banding(table, typed) for typed in spec.group]
    groups = [banding.column for banding in bandings if not banding.edges]
    results = [table.column(name) for name in (spec.stage, spec.decision, spec.outcome) if name]
    refuse_identifiers(table, listed := list(dict.fromkeys(groups + results)))
    counts = table.count([Text(column) for column in listed])
    found = {column: rows_by_value(counts, at) for at, column in enumerate(listed)}

    plan = _Plan(_with_result(table, spec, counts, listed))
    # In a history, a score or a decision is often on the row of its own stage only.
    filled = results[1:] if is_history(spec) else []
    for column in groups + filled:
        cleaner = Cleaner(table, column, spec, list(found[column]))
        is_blank = cleaner.is_unknown if column in groups else cleaner.is_missing
        plan.gather_labels(
            cleaner, list(found[column].values()), list(map(is_blank, found[column]))
        )
    for column in people.birth_dates:
        plan.gather_number(birthday_of(column))
    if is_history(spec) and spec.score:
        plan.gather_number(table.column(spec.score))
    plan.spans |= _other_spans(spec)
    if endings.has_endings(spec):
        plan.table = endings.with_endings(plan.table, spec, found[results[0]])
        plan.spans[endings.ENDING] = number_in(endings.ENDING)

    choice = Choice(ids, _ranks(spec), spec.repeats == "first", plan.spans)
    chosen = plan.table.one_per(choice)
    if not spec.repeats and (disagree := chosen.uneven.get(_RESULT)):
        raise _disagreement(chosen.table, spec, ids, disagree)
    table = _settled(chosen.table, spec, plan, groups)
    notes = [_rule(spec, ids, chosen.rows)] + [
        f"People whose rows conflict on {column}, and who count as unknown there: {n:,}."
        for column in groups
        if (n := chosen.uneven[column])
    ]
    if added := ids[len(spec.one_per) :]:
        notes.append(f"Because of --by, a person counts once in each {' and '.join(added)}.")
    if hidden := chosen.uneven.get(_RESULT) or chosen.uneven.get(endings.ENDING):
        notes.append(f"People whose unfavorable result gave way to a favorable one: {hidden:,}.")
    repeated = int(counts.rows.sum()) - chosen.rows
    people = people.using(table).less({**counts.skipped, REPEAT: repeated}).noting(*notes)
    return endings.mark_unended(people) if endings.has_endings(spec) else people


def _code_of(column: str) -> str:
    return f"{HIDDEN}code of {column}"


def _finite(column: str, row: Cells) -> str:
    return finite(row.number(column))


def _with_result(table: Table, spec: PeopleSettings, counts: Counts, listed: list[str]) -> Table:
    """Add each row's result as a whole number, higher for a better one and null for none."""
    if spec.score and not spec.stage:
        steps = -_SCORE_STEPS if spec.lower_is_better else _SCORE_STEPS
        return table.with_column(
            _RESULT,
            lambda row: (
                f"CAST(floor(asinh({_finite(spec.score or '', row)}) * {steps}) AS BIGINT) "
                f"+ {2 ** (_SCORE_BITS - 1)}"
            ),
            "integer",
        )
    if not (typed := spec.stage or spec.decision or spec.outcome):
        return table.with_column(_RESULT, lambda row: "CAST(NULL AS INTEGER)", "integer")
    column = table.column(typed)
    found = rows_by_value(counts, listed.index(column))
    each = Factor[str | int | None](np.arange(len(found)), tuple(found))
    rows = np.array(list(found.values()), np.int64)
    if spec.stage:
        codes = read_order(table, column, spec, each, rows).codes.tolist()
    else:
        meaning = (Meaning.of_decision if spec.decision else Meaning.of_outcome)(table, spec)
        says = read_yes_no(table, meaning, spec, each, rows).codes.tolist()
        codes = [{NO: 0, YES: 1}.get(said, UNKNOWN) for said in says]
    # Room is left under these for the undecided.
    results = {(v,): code + 2 for v, code in zip(found, codes, strict=True) if code != UNKNOWN}
    return table.with_lookup(_RESULT, [Text(column)], results)


def _other_spans(spec: PeopleSettings) -> dict[str, Formula]:
    spans: dict[str, Formula] = {}
    if not spec.stage and (not spec.repeats or (spec.repeats == "best" and not spec.score)):
        spans[_RESULT] = number_in(_RESULT)
    if is_history(spec) and spec.date:
        spans[DAY] = number_in(DAY)
    if is_history(spec) and spec.undecided:
        # A row that says "Withdrew" in place of a stage is never the furthest.
        spans[IS_UNDECIDED] = lambda row: (
            f"CASE WHEN {row.text(_RESULT)} IS NULL THEN {row.number(IS_UNDECIDED)} END"
        )
    return spans


def _ranks(spec: PeopleSettings) -> list[Rank]:
    """A row that says how things ended comes before any that does not, whichever is asked for."""
    is_score = bool(spec.score and not spec.stage)

    def result(row: Cells) -> str:
        otherwise = row.number(IS_UNDECIDED) if spec.undecided else "0"
        return f"CAST(coalesce({row.number(_RESULT)}, {otherwise}) AS BIGINT)"

    def moment(row: Cells) -> str:
        seconds = f"CAST({row.number(DAY)} AS BIGINT) * 86400 + {seconds_sql(row, spec.date or '')}"
        return f"coalesce({f'{2**41} - ({seconds})' if spec.repeats == 'first' else seconds}, 0)"

    by_date = [Rank(moment, 41)] if spec.date else []
    if spec.repeats in (None, "best"):
        return [Rank(result, _SCORE_BITS)] if is_score else [Rank(result, 6), *by_date]
    # Of one day's stages, the furthest is the last.
    by_stage = [Rank(result, 6)] if spec.stage and spec.date and spec.repeats == "last" else []
    return [Rank(lambda row: f"least({result(row)}, 1)", 1), *by_date, *by_stage]


def _settled(table: Table, spec: PeopleSettings, plan: _Plan, groups: list[str]) -> Table:
    """Fill the chosen row's blanks from the person's other rows."""
    for column, spellings in plan.labels.items():
        formula = partial(_label, column, spellings, column in groups)
        table = table.with_column(column, formula, "text")
    for column in plan.numbers:
        table = table.with_column(column, partial(_own_or_greatest, column), "float")
    if DAY in plan.spans:
        table = table.with_column(DAY, lambda row: row.number(end_of(DAY, "min")), "float")
    if IS_UNDECIDED in plan.spans:
        elsewhere = end_of(IS_UNDECIDED, "max")
        table = table.with_column(
            IS_UNDECIDED,
            lambda row: (
                f"greatest({row.number(IS_UNDECIDED)}, coalesce({row.number(elsewhere)}, 0))"
            ),
            "float",
        )
    return table


def _label(column: str, spellings: list[str], may_conflict: bool, row: Cells) -> str:
    least, greatest = (row.number(end_of(column, end)) for end in ("min", "max"))
    cases = [f"WHEN {least} < {greatest} THEN {literal(CONFLICT)}"] if may_conflict else []
    cases.append(f"WHEN {row.number(_code_of(column))} IS NOT NULL THEN {row.text(column)}")
    cases += [f"WHEN {greatest} = {at} THEN {literal(text)}" for at, text in enumerate(spellings)]
    return f"CASE {' '.join(cases)} ELSE {row.text(column)} END"


def _own_or_greatest(column: str, row: Cells) -> str:
    return f"coalesce({_finite(column, row)}, {row.number(end_of(column, 'max'))})"


def _rule(spec: PeopleSettings, ids: list[str], people: int) -> str:
    text = f"Rows with the same {' and '.join(ids)} count once ({people:,} in all)"
    if is_history(spec):
        return f"{text}, at the furthest stage reached{', from its first date' * bool(spec.date)}."
    if spec.repeats in ("first", "last"):
        order = f"by {spec.date}" if spec.date else "in the file's order"
        return f"{text}, by the {spec.repeats} of them {order}."
    return f"{text}, by their best result." if spec.repeats else f"{text}."


def _disagreement(table: Table, spec: PeopleSettings, ids: list[str], people: int) -> SpecError:
    least, greatest = (end_of(_RESULT, end) for end in ("min", "max"))
    table = table.with_column(
        _DISAGREES,
        lambda row: f"CASE WHEN {row.number(least)} < {row.number(greatest)} THEN 1 END",
        "integer",
    )
    examples = table.keep(_DISAGREES, ["1"]).peek(ids[:1], 3)[0]
    column = table.column(spec.score or spec.decision or spec.outcome or "")
    return SpecError(
        f"{table.name}: the rows of one {' and '.join(ids)} disagree on {quoted(column)} for "
        f"{people:,} of them, such as {listing(examples)}. Say which row counts: --repeats best "
        "(whether they ever succeeded), --repeats first or --repeats last."
    )

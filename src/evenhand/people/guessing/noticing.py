"""Noticing, from a sample, that the rows are not one decided person each."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from evenhand._shell import typed
from evenhand.errors import listing, quoted
from evenhand.people import endings, filters
from evenhand.people.dates import days
from evenhand.people.guessing import clues, jobs, leaving
from evenhand.people.people import People
from evenhand.people.values.labels import Cleaner, label_key, tidy
from evenhand.settings.audit import PeopleSettings
from evenhand.tables.sampling import (
    Repeats,
    Values,
    combinations,
    distinct_columns,
    repeats_of,
    values_counted,
)
from evenhand.tables.spellings import name_words
from evenhand.tables.table import Table

# Enough to take in a whole export of ordinary size, however it is sorted.
SAMPLE_ROWS = 300_000
_GLANCE_ROWS, _GLANCE_COLUMNS = 300, 200
_MOST_IDS, _MOST_STATUSES, _MOST_VALUES = 3, 8, 100
# A value on more rows than this, on average, is a code for a kind of person.
_MOST_ROWS_EACH = 50
_REFUSALS = re.compile(r"\b(denied|denials|rejected|rejections|terminations|dismissals)\b")
_SHARE = re.compile(r"%|\b(rate|percent|percentage|pct|share)\b", re.IGNORECASE)


@dataclass(frozen=True)
class Undecided:
    """The values of one column that mark people without a decision, and their rows."""

    column: str
    rows: dict[str, int]

    @property
    def pairs(self) -> list[str]:
        return [f"{self.column}={value}" for value in self.rows]


def notice(table: Table, spec: PeopleSettings) -> tuple[str, ...]:
    """Cautions to put before any verdict: what was seen, why it matters, and the flags to add."""
    found = tuple(_cautions(table, spec))
    if found and (spec.where or spec.since or spec.until):
        # Filtering costs a pass over the rows, so it waits until there is something to rule out.
        kept = days.within_range(days.with_days(filters.apply_where(People(table, spec))))
        return tuple(_cautions(kept.table, spec))
    return found


def _cautions(table: Table, spec: PeopleSettings) -> Iterator[str]:
    if spec.total:
        return
    first = glance(table)
    if not spec.count:
        if counts := count_settings(table, first):
            named = [counts[key] for key in ("count", "total", "selected") if key in counts]
            yield (
                f"The rows look like counts of people, in {listing(named)}, but each row "
                "was counted as one person, so every rate here may be wrong. "
                + ("Add " if "count" in counts else "In place of the decision or score, give ")
                + f"{as_typed(counts)}."
            )
        elif not spec.one_per and (repeat := repeated_id(table, spec)):
            yield _repeat_caution(table, spec, *repeat)
    if spec.one_per:
        yield from _of_strata(table, spec)
    if endings.has_endings(spec):
        yield from _of_endings(table, spec)
    for each in undecided(table, spec, first):
        counted = "stopped at a stage" if spec.stage else "turned down"
        yield (
            f"Column {quoted(each.column)} has {listing(each.rows)}. These people seem to have "
            f"withdrawn or to be still in process, but they were counted as {counted}, which can "
            f"make a gap or hide one. Add {as_typed({'undecided': each.pairs})}."
        )


def _of_strata(table: Table, spec: PeopleSettings) -> Iterator[str]:
    ids = jobs.id_columns(table, spec)
    if not (others := [c for c in jobs.strata_outside_id(table, spec) if c not in ids]):
        return
    for column, varied in repeats_of(table, ids, others, SAMPLE_ROWS).varied.items():
        if varied:
            yield (
                f"At least {varied:,} of the people have rows with different values of "
                f"{quoted(column)}, but each was counted under only one, which can hide a gap. To "
                f"count them once under each, add {as_typed({'one_per': column})}."
            )


def _of_endings(table: Table, spec: PeopleSettings) -> Iterator[str]:
    ids, stage = jobs.id_columns(table, spec), table.column(spec.stage or "")
    marks = {
        table.column(typed): _declared(table, spec, table.column(typed)) for typed in spec.undecided
    }
    columns = list(dict.fromkeys([stage, *marks]))
    rows = combinations(table, columns, SAMPLE_ROWS)
    cleaners = [
        Cleaner(table, c, spec, list({r[at] for r in rows})) for at, c in enumerate(columns)
    ]
    # A history has one ending, so the rows that are endings count the people who have one.
    kept = _without(rows, 0, cleaners[0], spec.unfavorable)
    refused = rows.total() - kept.total()
    kept = _without(kept, 0, cleaners[0], endings.stages(spec)[-1:])
    for at, cleaner in enumerate(cleaners):
        kept = _without(kept, at, cleaner, marks.get(cleaner.column, ()))
    unended = repeats_of(table, ids, [], SAMPLE_ROWS).ids - (rows.total() - kept.total())
    if unended > 0 and refused and not endings.is_habit(refused, unended):
        yield (
            f"Some histories in {quoted(stage)} end in {listing(spec.unfavorable)}, but about "
            f"{unended:,} just stop. Those people were counted as turned down, which can make a "
            "gap or hide one. If they are still in process, mark them with --undecided."
        )


def glance(table: Table) -> Counter[Values]:
    """The first few rows, across the columns."""
    return combinations(table, distinct_columns(table)[:_GLANCE_COLUMNS], _GLANCE_ROWS)


def count_settings(table: Table, first: Counter[Values]) -> dict[str, str]:
    """The settings for a table whose rows are groups with their counts, if it looks like one."""
    values = _by_column(table, first)
    if clues.person_ids(values):
        return {}
    counts = [column for column, seen in values.items() if clues.are_counts(seen)]
    if pair := clues.total_and_selected(counts):
        return {"total": pair[0], "selected": pair[1]}
    # Counts of a rare result are often mostly suppressed.
    shown = {c: [v for v in seen if v.strip()[:1].isdigit()] for c, seen in values.items()}
    bad = next((c for c in values if _counts_harm(c) and clues.are_counts(shown[c])), None)
    if bad and (total := clues.count_column([c for c in counts if c != bad])):
        return {"total": total, "selected": bad, "unfavorable": bad, "focus": "unfavorable"}
    if column := clues.count_column(counts):
        # A table of counts has one row for each combination of a few labels.
        at = list(values).index(column)
        labels = {row[:at] + row[at + 1 :] for row in first}
        are_labels = all(2 * len(values[c]) <= max(len(first), 20) for c in values.keys() - counts)
        if len(labels) == first.total() and are_labels and len(counts) <= 3:
            return {"count": column}
    return {}


def _counts_harm(column: str) -> bool:
    words = name_words(column)
    is_share = _SHARE.search(column) or _SHARE.search(words)
    return bool(clues.is_job_loss(column) or _REFUSALS.search(words)) and not is_share


def repeated_id(table: Table, spec: PeopleSettings) -> tuple[str, Repeats] | None:
    """The likeliest id of a person that is on several rows, unless `cluster` allows for it."""
    ids = clues.person_ids(distinct_columns(table))
    if spec.cluster and table.column(spec.cluster) in ids:
        return None
    groups = [group for group in spec.group[:1] if group in table.columns]
    others = [table.column(name) for name in (spec.decision, spec.score, *groups) if name]
    for column in ids[:_MOST_IDS]:
        # Most files have no repeats, and the id alone is much quicker to group.
        if not repeats_of(table, [column], [], SAMPLE_ROWS).repeated:
            continue
        seen = repeats_of(table, [column], others, SAMPLE_ROWS)
        # Rows that share a bare `id` but not their group are different people.
        is_shared = clues.is_vague_id(column) and any(
            4 * seen.varied[group] > seen.repeated for group in groups
        )
        if seen.repeated and seen.rows <= _MOST_ROWS_EACH * seen.ids and not is_shared:
            return column, seen
    return None


def repeat_settings(
    table: Table, spec: PeopleSettings, column: str, seen: Repeats
) -> dict[str, str | Sequence[str]]:
    """The settings that count each id once for each thing that it applied for."""
    result = None if spec.stage else spec.decision or spec.score
    results = [table.column(result)] if result else []
    # Someone who was laid off in the end was employed on every earlier row.
    is_roster = any(map(clues.is_job_loss, (*results, *spec.unfavorable)))
    others = [name for name in distinct_columns(table) if name != column]
    loans, ids = jobs.loan_numbers(others), [column]
    for wanted in [] if is_roster else (loans + jobs.job_columns(others))[:_MOST_IDS]:
        each = repeats_of(table, [column, wanted], results, SAMPLE_ROWS)
        if each.ids > seen.ids and jobs.is_filled(table, wanted):
            if wanted in loans and not each.repeated:
                # A loan that is granted does not undo the denial of another.
                return {"cluster": column}
            ids, seen = [column, wanted], each
            break
    if not (results and seen.varied[results[0]]):
        return {"one_per": ids}
    return {"one_per": ids, "repeats": "last" if is_roster else "best"}


def _repeat_caution(table: Table, spec: PeopleSettings, column: str, seen: Repeats) -> str:
    settings = repeat_settings(table, spec, column, seen)
    rows = f"{seen.rows:,} rows" if seen.is_whole else f"the first {seen.rows:,} rows that have one"
    said = f"The id in column {quoted(column)} repeats: {rows} hold {seen.ids:,} different ids."
    if "cluster" in settings:
        return (
            f"{said} Each row is a separate loan, but one borrower's loans are related, so the "
            f"verdicts may be too sure. Add {as_typed(settings)}."
        )
    each = "".join(f" for each {name}" for name in settings["one_per"][1:])
    choices = (
        ", by the row that --repeats picks: first, last or best" if "repeats" in settings else ""
    )
    caution = (
        f"{said} Each row was counted as a person, so the rates and verdicts may be wrong. "
        f"Add {as_typed(settings)} to count each person once{each}{choices}."
    )
    if spec.stage:
        return caution
    return f"{caution} If every row should count, add {as_typed({'cluster': column})} instead."


def undecided(table: Table, spec: PeopleSettings, first: Counter[Values]) -> list[Undecided]:
    """The marks of people without a decision whom these settings would count as turned down."""
    if not (typed := spec.stage or spec.decision):
        return []
    result = table.column(typed)
    likely = [
        column
        for column, seen in _by_column(table, first).items()
        if len(seen) <= _MOST_VALUES
        and (clues.is_status(column) or leaving.undecided_values(column, seen))
    ]
    columns = list(dict.fromkeys([result, *likely]))[:_MOST_STATUSES]
    known = {column: values_counted(table, column) for column in columns}
    if not any(v is None or leaving.may_be_undecided(c, v) for c, v in known.items()):
        return []
    rows = combinations(table, columns, SAMPLE_ROWS)
    cleaners = [
        Cleaner(table, column, spec, list({row[at] for row in rows}))
        for at, column in enumerate(columns)
    ]
    for at, cleaner in enumerate(cleaners):
        rows = _without(rows, at, cleaner, _declared(table, spec, cleaner.column))
    succeeded, failed = _results(cleaners[0], spec)
    found = []
    for at, cleaner in enumerate(cleaners):
        marks = leaving.undecided_values(cleaner.column, [v for v in cleaner.values if v])
        kept: dict[str, tuple[str, int]] = {}
        for mark in sorted(marks):
            if at == 0 and _is_step(cleaner, spec, mark):
                continue
            held = [(row[0], times) for row, times in rows.items() if row[at] == mark]
            lost = sum(times for value, times in held if failed(value))
            won = sum(times for value, times in held if succeeded(value))
            # A status that the selected share, as a pending background check, is no sign.
            if lost and (10 * won <= lost or leaving.has_left(mark)):
                spelling, before = kept.get(label_key(mark), (tidy(mark), 0))
                kept[label_key(mark)] = spelling, before + lost
        if kept:
            found.append(Undecided(cleaner.column, dict(kept.values())))
            rows = _without(rows, at, cleaner, list(found[-1].rows))
    return found


def _is_step(cleaner: Cleaner, spec: PeopleSettings, value: str) -> bool:
    """`New` or `Under review`, once put in the order of stages, is a step that people pass."""
    declared = {cleaner.identity(stage) for stage in endings.stages(spec)}
    is_passed = bool(spec.one_per) or clues.stage_rank(value) is not None
    return cleaner.identity(value) in declared and is_passed and not leaving.has_left(value)


def _results(
    cleaner: Cleaner, spec: PeopleSettings
) -> tuple[Callable[[str | None], bool], Callable[[str | None], bool]]:
    """Tests of whether a raw decision or stage counts as a success, and as a failure."""
    good, bad = spec.favorable, spec.unfavorable
    if spec.stage:
        good, bad = tuple(endings.stages(spec))[-1:], ()
    yes, no = ({cleaner.identity(value) for value in typed} for typed in (good, bad))

    def succeeded(value: str | None) -> bool:
        return cleaner.identity(value) in yes

    def failed(value: str | None) -> bool:
        if no:
            return cleaner.identity(value) in no
        return not succeeded(value) and not cleaner.is_missing(value)

    return succeeded, failed


def _declared(table: Table, spec: PeopleSettings, column: str) -> list[str]:
    pairs = spec.undecided.items()
    return [value for typed, values in pairs if table.column(typed) == column for value in values]


def _without(
    rows: Counter[Values], at: int, cleaner: Cleaner, typed: Sequence[str]
) -> Counter[Values]:
    if not typed:
        return rows
    gone = {v for v, is_it in zip(cleaner.values, cleaner.matching(typed), strict=True) if is_it}
    return Counter({row: times for row, times in rows.items() if row[at] not in gone})


def _by_column(table: Table, first: Counter[Values]) -> dict[str, set[str]]:
    columns = distinct_columns(table)[:_GLANCE_COLUMNS]
    return {c: {value for row in first if (value := row[at])} for at, c in enumerate(columns)}


def as_flags(settings: Mapping[str, str | Sequence[str] | Literal[True]]) -> list[str]:
    """Settings as the words of a command."""
    words = []
    for key, given in settings.items():
        flag = f"--{key.replace('_', '-')}"
        if given is True:
            words.append(flag)
        else:
            values = [given] if isinstance(given, str) else given
            words += [word for value in values for word in (flag, value)]
    return words


def as_typed(settings: Mapping[str, str | Sequence[str]]) -> str:
    """Flags for a report, which goes to any shell. PowerShell's quotes come nearest to that."""
    return typed(as_flags(settings), "pwsh")

"""The settings of an audit that would fit a table, for a person to check."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any

from evenhand.errors import listing, quoted
from evenhand.people.guessing import amounts, clues, jobs, leaving, noticing
from evenhand.people.guessing import columns as guessing
from evenhand.people.guessing import stages as guessed_stages
from evenhand.people.guessing.columns import NO_GUESS, Column, Seen
from evenhand.people.guessing.decisions import Decision, decisions, may_be_decision
from evenhand.people.guessing.stages import Stages, may_be_stages
from evenhand.settings.audit import PeopleSettings
from evenhand.tables import spellings
from evenhand.tables.sampling import distinct_columns
from evenhand.tables.table import Table

NO_VALUE = "VALUE"
_CELLS_TO_SAMPLE = 400_000
_MOST_READ_FURTHER = 12

Settings = dict[str, Any]


@dataclass(frozen=True)
class Suggestion:
    settings: Settings
    """Keywords of `audit`. What could not be guessed is NO_GUESS or NO_VALUE."""
    notes: tuple[str, ...]
    gap: Settings | None = None
    """Keywords of `gap`, if a column holds pay or a price."""

    @property
    def has_decision(self) -> bool:
        return self.has_result and "score" not in self.settings

    @property
    def has_groups(self) -> bool:
        return NO_GUESS not in self.settings["group"]

    @property
    def has_result(self) -> bool:
        return self.settings.get("decision") != NO_GUESS

    @property
    def flags(self) -> list[str]:
        return noticing.as_flags(self.settings)


def first_rows(table: Table) -> Seen:
    """Each column's values in as many rows as are quick to read."""
    columns = distinct_columns(table)
    rows = max(1_000, _CELLS_TO_SAMPLE // len(columns))
    return dict(zip(columns, table.peek(columns, rows), strict=True))


def suggest(table: Table, seen: Seen) -> Suggestion:
    """Guess the settings from `first_rows`, and from more rows of the columns that matter."""
    columns, first = _columns(table, seen), noticing.glance(table)
    counts, groups = noticing.count_settings(table, first), guessing.groups(columns)
    if "total" in counts:
        labels = [c.name for c in columns if c.name not in counts.values() and not c.is_numeric]
        if (age := guessing.age(columns)) and (not groups or clues.is_job_loss(counts["selected"])):
            groups.append(age)
        groups = groups or labels[:1] or [NO_GUESS]
        return Suggestion({"group": groups} | counts, tuple(_of_jobs(columns, groups)))

    dates, likely = guessing.dates(columns), decisions(columns)
    repeat = None if counts else noticing.repeated_id(table, PeopleSettings(group=tuple(groups)))
    stages = guessed_stages.history(table, columns, repeat[0], dates) if repeat else None
    result, notes = _result(columns, likely, stages)
    result |= counts
    if result.get("decision") != NO_GUESS:
        spec = PeopleSettings(**result, group=tuple(groups))
        if repeat and (repeat := noticing.repeated_id(table, spec)):
            result |= noticing.repeat_settings(table, spec, *repeat)
        # Without unfavorable values, everyone who was not selected counts as turned down.
        marks = noticing.undecided(table, spec.model_copy(update={"unfavorable": ()}), first)
        result["undecided"] = [pair for each in marks for pair in each.pairs]
    if likely and result.get("decision") == likely[0].column.name:
        notes += _doubts(likely, result["undecided"])
    notes += [*_of_closings(columns, result), *_of_jobs(columns, groups)]

    if birth := guessing.birth_date(columns):
        groups.append(f"{birth}:40")
        if not dates:
            result["as_of"] = date.today().isoformat()
            notes.append("Ages are taken today. Set --as-of to the day of the decisions.")
    elif (age := guessing.age(columns)) and (not groups or (likely and likely[0].is_job_loss)):
        groups.append(age)
    settings = {"group": groups or [NO_GUESS]} | result | {"date": dates[:1] and dates[0]}
    settings = {key: value for key, value in settings.items() if value}
    return Suggestion(settings, tuple(notes), None if counts else _gap(table, columns, settings))


def _gap(table: Table, columns: Sequence[Column], audit: Settings) -> Settings | None:
    """The same groups and people as in the audit, compared on an amount."""
    if (own := amounts.gap_settings(columns)) is None:
        return None
    rows: Settings = {k: audit[k] for k in ("one_per", "undecided", "date", "as_of") if k in audit}
    if audit.get("decision") == NO_GUESS and (
        repeat := noticing.repeated_id(table, PeopleSettings())
    ):
        rows["one_per"] = [repeat[0]]
    if "one_per" in rows:
        # No amount is a person's best, so the latest stands.
        rows["repeats"] = "last"
    return {"group": audit["group"]} | own | rows


def _columns(table: Table, seen: Seen) -> list[Column]:
    """In a file sorted by status, the first rows show only one. Those columns are read further."""
    columns = {name: Column.of(name, values) for name, values in seen.items()}
    names = [
        column.name
        for column in columns.values()
        if len(column.counts) < 2 or may_be_decision(column) or may_be_stages(column)
    ]
    names.sort(key=lambda name: not (clues.is_status(name) or may_be_decision(columns[name])))
    if names := names[:_MOST_READ_FURTHER]:
        further = table.peek(names, noticing.SAMPLE_ROWS)
        columns |= {name: Column.of(name, own) for name, own in zip(names, further, strict=True)}
    return list(columns.values())


def _result(
    columns: Sequence[Column], likely: Sequence[Decision], stages: Stages | None
) -> tuple[Settings, list[str]]:
    """The settings that say what happened to each person."""
    best = likely[0] if likely else None
    is_sure = bool(best and best.good and best.bad)
    if stages and best and not stages.ends_in_hire and best.column.name != stages.column:
        # The stages stop short of the result, which another column gives.
        told = [best.column.name] if best.is_flag else best.good
        if is_sure and clues.LAST_STAGE in map(clues.stage_rank, told):
            stages = None
    is_history = stages is not None
    if stages := stages or (None if is_sure else guessed_stages.furthest(columns)):
        # One list is split at its commas.
        order = stages.order if "," in "".join(stages.order) else [",".join(stages.order)]
        settings = {"stage": stages.column, "stage_order": order, "unfavorable": stages.refusals}
        if not (is_history or stages.refusals):
            settings = _decision_beside(stages, likely) | {k: v for k, v in settings.items() if v}
        return settings, [f"The order of the stages in {quoted(stages.column)} is a guess."]
    scores = guessing.scores(columns)
    if best and (best.good or best.bad or not scores):
        return _decision(best), []
    if scores:
        return {"score": scores[0]}, []
    few = [c.name for c in columns if 2 <= len(c.counts) <= len(c.commonest)]
    few = [name for name in few if name not in guessing.groups(columns)]
    notes = [f"No column looks like the decision. Those with few values are {listing(few)}."]
    return {"decision": NO_GUESS, "favorable": [NO_VALUE]}, notes if few else []


def _decision_beside(stages: Stages, likely: Sequence[Decision]) -> Settings:
    """Only one that nearly everyone has, since those without it drop out of the stages too."""
    for each in likely:
        is_full = each.column.counts.total() >= 0.95 * each.column.rows
        is_plain = each.good and each.bad and not each.is_flag
        if is_plain and is_full and each.column.name != stages.column:
            return _decision(each)
    return {}


def _decision(best: Decision) -> Settings:
    settings: Settings = {"decision": best.column.name, "favorable": best.good or [NO_VALUE]}
    # With a single other value, the audit takes that one for the unfavorable result.
    if len(best.column.counts) > max(len(best.good), 1) + 1 or best.is_job_loss:
        settings["unfavorable"] = best.bad or [NO_VALUE]
    return settings | ({"focus": "unfavorable"} if best.is_about_harm else {})


def _of_jobs(columns: Sequence[Column], groups: Sequence[str]) -> Iterator[str]:
    varied = (c.name for c in columns if len(c.counts) > 1 and c.name not in groups)
    for column in jobs.job_columns(varied)[:1]:
        yield (
            f"If groups differ in {quoted(column)}, that alone can make a gap or hide one. Add "
            f"{noticing.as_typed({'by': column})} to compare like with like."
        )


def _of_closings(columns: Sequence[Column], result: Settings) -> Iterator[str]:
    for column in columns:
        is_status = clues.is_status(column.name) or column.name == result.get("decision")
        if is_status and (closed := list(filter(leaving.is_closed, column.commonest))):
            flags = noticing.as_typed({"undecided": [f"{column.name}={v}" for v in closed]})
            yield f"If {listing(closed)} means that nobody judged the person, add {flags}."


def _doubts(likely: Sequence[Decision], undecided: Sequence[str]) -> Iterator[str]:
    best, *others = likely
    name, placed = best.column.name, best.good + best.bad
    rest = [
        value
        for value in best.column.counts
        if value not in placed
        and f"{name}={value}" not in undecided
        and not spellings.is_missing(value)
    ]
    if rest:
        yield (
            f"Nothing shows what {listing(rest)} in {quoted(name)} means for a person. Give each "
            "as --favorable or --unfavorable if it is a decision."
        )
    is_sure = best.good and best.bad and best.likelihood[0] > 3
    if rivals := [o for o in others if not is_sure or o.likelihood[0] == best.likelihood[0]]:
        names = listing(other.column.name for other in rivals)
        yield f"The decision may be in another column than {quoted(name)}: {names}."

"""Who counts as selected: by a decision, a score, a stage reached or a recorded outcome."""

from dataclasses import dataclass
from typing import Literal, cast, get_args

import numpy as np
from numpy.typing import NDArray

from evenhand.errors import DataError, SpecError, listing, quoted
from evenhand.people.values.bands import plain_number
from evenhand.people.values.labels import BLANK, UNKNOWN
from evenhand.people.values.roles import MISSING, NEITHER, NO, YES, Dimension, RawFactor, YesNo
from evenhand.settings.audit import AuditSettings, PeopleSettings
from evenhand.settings.base import Settings
from evenhand.tables.quantiles import median_of
from evenhand.tables.table import Bands, Table

Basis = Literal["decision", "score", "stage", "outcome"]


@dataclass(frozen=True, slots=True)
class Rule:
    """The rule that made someone selected. `median_ties` is set when the cutoff is the median."""

    basis: Basis
    column: str
    text: str
    cutoff: float | None = None
    median_ties: int | None = None
    top: int | None = None
    top_ties: int | None = None
    """How many more than `top` were selected, over all strata, for sharing the last place."""


def check_roles(settings: Settings) -> None:
    spec = PeopleSettings.of(settings)
    if spec.decision and spec.score:
        raise SpecError("Give either --decision or --score, not both.")
    for given, flags, needed, role in (
        (spec.favorable, "--favorable", spec.decision, "--decision"),
        (spec.unfavorable, "--unfavorable", spec.decision or spec.stage, "--decision"),
        (spec.cutoff is not None, "--cutoff", spec.score, "--score"),
        (spec.lower_is_better, "--lower-is-better", spec.score, "--score"),
        (spec.stage_order, "--stage-order", spec.stage, "--stage"),
        (spec.good_outcome or spec.bad_outcome, "--good-outcome", spec.outcome, "--outcome"),
    ):
        if given and not needed:
            raise SpecError(f"{flags} goes with {role} COLUMN, which is missing.")


def basis_of(spec: AuditSettings) -> Basis:
    """Check that the roles fit together, and say which of them the audit rests on."""
    if not spec.group:
        raise SpecError("Name at least one column of groups to compare, with --group COLUMN.")
    check_roles(spec)
    for basis in get_args(Basis):
        if getattr(spec, basis):
            return cast("Basis", basis)
    raise SpecError(
        "Say what to audit: --decision COLUMN with --favorable VALUE, or --score COLUMN, or "
        "--stage COLUMN with --stage-order, or --outcome COLUMN with --good-outcome VALUE."
    )


def cutoff_rule(column: str, cutoff: float, lower_is_better: bool) -> Rule:
    side = "or less" if lower_is_better else "or more"
    return Rule(
        "score", column, f"Selected means that {column} is {plain_number(cutoff)} {side}.", cutoff
    )


def score_rule(table: Table, spec: AuditSettings, weight: str | None) -> tuple[Rule, Bands]:
    """The rule for a score, and the key that counts by it."""
    column = table.column(spec.score or "")
    if spec.cutoff is not None:
        key = Bands(column, (spec.cutoff,), edge_goes_up=not spec.lower_is_better)
        return cutoff_rule(column, spec.cutoff, spec.lower_is_better), key

    median = median_of(table, column, weight)
    if median is None:
        raise no_scores(table, column)
    text = (
        f"Selected means that {column} is {'below' if spec.lower_is_better else 'above'} the "
        f"median, {plain_number(median.value)}. Scores equal to it ({median.ties:,}) do not count."
    )
    key = Bands(column, (median.value,), edge_goes_up=spec.lower_is_better)
    return Rule("score", column, text, median.value, median.ties), key


def no_scores(table: Table, column: str) -> DataError:
    values = dict.fromkeys(bad.value for bad in table.not_numbers(column, 20))
    found = f"has values such as {listing(values, most=5)}" if values else "is empty"
    return DataError(
        f"{table.name}: column {quoted(column)} holds no numbers; it {found}. Choose a numeric "
        "column for --score, or give this one as --decision."
    )


def passes(factor: RawFactor, lower_is_better: bool) -> NDArray[np.int8]:
    """What each cell's level of the score key says."""

    def says(level: str | int | None) -> int:
        if isinstance(level, int):
            return YES if bool(level) != lower_is_better else NO
        return MISSING if level is None else NEITHER

    return np.array([says(level) for level in factor.levels], np.int8)[factor.codes]


def reaching_the_end(stage: Dimension) -> tuple[Rule, NDArray[np.int8]]:
    names = stage.labels.names
    text = f"Selected means going all the way from {names[0]} to {names[-1]}, by {stage.column}."
    says = np.select([stage.codes == UNKNOWN, stage.codes == len(names) - 1], [MISSING, YES], NO)
    return Rule("stage", stage.column, text), says.astype(np.int8)


def label_rule(basis: Basis, read: YesNo, focus: str = "favorable") -> Rule:
    column, sides = read.meaning.column, (read.values[YES] or read.meaning.yes, read.values[NO])
    yes, no = (["blank" if value == BLANK else value for value in side] for side in sides)
    lead, rest = "Selected", "not selected"
    if basis == "outcome":
        lead, rest = "A good outcome", "a bad one"
    elif focus == "unfavorable":
        # In a layoff, those "selected" are the ones who lost their jobs.
        lead, rest = "The favorable result", "the unfavorable one"
    if not yes:
        return Rule(basis, column, f"{lead} means that {column} is not {' or '.join(no)}.")
    text = f"{lead} means that {column} is {' or '.join(yes)}"
    return Rule(basis, column, f"{text}; {rest}, {' or '.join(no)}." if no else f"{text}.")

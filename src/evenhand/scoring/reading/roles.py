"""Which columns a model may read."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from evenhand.errors import SpecError, listing, quoted
from evenhand.fairness.counting.selection import check_roles
from evenhand.people.dates.parsing import looks_like_dates
from evenhand.people.values.bands import Banding, parse_banding
from evenhand.people.values.protected import AGE, basis_of, basis_of_name
from evenhand.scoring.encoder import MOST_CATEGORIES, Feature
from evenhand.settings.models import Learning, Protecting
from evenhand.stats.intervals import Floats
from evenhand.tables.spellings import name_words
from evenhand.tables.table import Table

MAX_FEATURES = 500
MAX_GROUP_COLUMNS = 6
_ID_WORDS = {"id", "uuid", "guid", "rownames", "unnamed", "ssn"}


def check_settings(spec: Learning) -> None:
    check_roles(spec)
    if not spec.outcome:
        imitation = (
            f" To learn from the past decisions themselves, give {quoted(spec.decision)} as that."
        ) * bool(spec.decision)
        raise SpecError(
            f"Say what a model should predict: --outcome COLUMN --good-outcome VALUE.{imitation}"
        )
    if not 1 <= len(spec.group) <= MAX_GROUP_COLUMNS:
        raise SpecError(
            f"Name 1 to {MAX_GROUP_COLUMNS} columns of groups to compare, with --group COLUMN."
        )
    if spec.count:
        raise SpecError("A model needs a row for each person, and cannot use --count.")
    check_age_feature(spec)


def check_age_feature(spec: Protecting) -> None:
    if spec.age_feature and spec.domain != "credit":
        raise SpecError(
            "Age may be a feature only in credit scoring (12 CFR 1002.6(b)(2)). Add --domain "
            "credit if this is that, or drop --age-feature."
        )


@dataclass(frozen=True)
class Roles:
    outcome: str
    groups: tuple[Banding, ...]
    protected: tuple[str, ...]
    ignored: tuple[str, ...]
    id: str | None
    age: str | None
    candidates: tuple[str, ...]
    """The features that were listed, or else every column with no other role."""
    listed: bool

    @classmethod
    def of(cls, table: Table, spec: Learning) -> "Roles":
        def real(*typed: str | None) -> tuple[str, ...]:
            return tuple(dict.fromkeys(table.column(name) for name in typed if name))

        outcome, age = table.column(spec.outcome or ""), real(spec.age_feature)
        groups = tuple(parse_banding(table, typed) for typed in spec.group)
        group_columns = [group.column for group in groups]
        if len({outcome, *group_columns}) <= len(groups):
            raise SpecError("A column is named twice among --group and --outcome. Name each once.")
        real(*spec.categorical)
        protected, ignored = real(*spec.protected), real(*spec.ignore)
        taken = {
            column: role
            for role, columns in (
                ("ignored", ignored),
                ("what is audited", real(spec.decision, spec.score, spec.stage)),
                ("the incumbent's score", real(spec.incumbent)),
                ("the identifier", real(spec.id, *spec.one_per)),
                ("the date", real(spec.date)),
                ("what marks the undecided", real(*spec.undecided)),
                ("protected", [c for c in protected if c not in age]),
                ("a group", [c for c in group_columns if c not in age]),
                ("the outcome", [outcome]),
            )
            for column in columns
        }
        listed = real(*spec.feature, *age)
        for column in listed:
            if column in taken:
                raise SpecError(
                    f"Column {quoted(column)} is {taken[column]}, so it cannot be a feature. "
                    "Take it out of --feature."
                )
        if age and basis_of_name(age[0]) not in (None, AGE):
            raise SpecError(f"--age-feature names {quoted(age[0])}, which is not an age.")
        candidates = listed if spec.feature else tuple(c for c in table.columns if c not in taken)
        if not 1 <= len(candidates) <= MAX_FEATURES:
            raise SpecError(
                f"A model needs 1 to {MAX_FEATURES} features, and {table.name} leaves "
                f"{len(candidates):,}. Name them with --feature, or change what --ignore names."
            )
        first_id, first_age = (next(iter(found), None) for found in (real(spec.id), age))
        return cls(
            outcome, groups, protected, ignored, first_id, first_age, candidates, bool(spec.feature)
        )


@dataclass(frozen=True)
class Screened:
    kept: list[int]
    protected: list[str]
    warnings: list[str]


def screen(roles: Roles, features: Sequence[Feature], values: Floats) -> Screened:
    """Leave out, and say so, what a model must not or cannot learn from. Rows are in file order."""
    kept, protected, identifiers, constant = [], {}, [], []
    for at, (feature, own) in enumerate(zip(features, values.T, strict=True)):
        column = feature.column
        basis = basis_of(column, feature.categories)
        if basis and column != roles.age:
            protected[column] = basis
        elif len(np.unique(own)) < 2:
            constant.append(column)
        elif not roles.listed and _is_identifier(feature, own):
            identifiers.append(column)
        else:
            kept.append(at)
    warnings = _on_protected(roles, protected)
    if identifiers:
        warnings.append(
            f"Left out as identifiers, dates or free text: {listing(identifiers)}. Name each with "
            "--id or --ignore; to use one, list the features with --feature."
        )
    if constant:
        warnings.append(f"Left out because they never vary: {listing(constant)}.")
    if not kept:
        raise SpecError(" ".join(["No column is left to learn from.", *warnings]))
    return Screened(kept, list(protected), warnings)


def _on_protected(roles: Roles, bases: Mapping[str, str]) -> list[str]:
    """A warning for each basis that some columns hold; an error, if they were listed."""
    warnings = []
    for basis in dict.fromkeys(bases.values()):
        columns = [column for column, own in bases.items() if own == basis]
        exception = (
            " A credit model may use age if you declare it with --domain credit --age-feature COL."
        ) * (basis == AGE)
        if roles.listed:
            raise SpecError(
                f"Column {quoted(columns[0])} appears to hold {basis}, which a model may not read. "
                f"Take it out of --feature, or rename it if it is something else.{exception}"
            )
        warnings.append(
            f"Left out as {basis}, which a model may not read: {listing(columns, 5)}. Name each "
            f"with --ignore, --protected or --group.{exception}"
        )
    return warnings


def _is_identifier(feature: Feature, values: Floats) -> bool:
    # Every date that a model is later given would be a category that it never saw.
    if looks_like_dates(feature.categories):
        return True
    known = values[~np.isnan(values)]
    distinct = len(np.unique(known))
    if feature.kind == "category":
        return distinct > min(MOST_CATEGORIES, len(values) // 2) and distinct > len(known) / 5
    if distinct <= len(values) / 2 or (known % 1).any():
        return False
    words = name_words(feature.column).split() or [""]
    counts_rows = distinct == len(known) and np.ptp(known) < 1.05 * len(known)
    return bool(_ID_WORDS & {words[0], words[-1]} or counts_rows)

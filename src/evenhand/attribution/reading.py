"""From the user's column roles to features and their values."""

import re
from dataclasses import dataclass

import numpy as np

from evenhand.attribution import preset
from evenhand.attribution.reference.features import RARE, Feature, Role
from evenhand.errors import DataError, SpecError, listing, quoted
from evenhand.people.values.bands import plain_number
from evenhand.people.values.inputs import Input
from evenhand.people.values.labels import BLANK, UNKNOWN, label_key, level_places
from evenhand.settings.explain import ExplainSettings
from evenhand.stats.intervals import Floats
from evenhand.tables.numerals import read_number
from evenhand.tables.spellings import name_words, yes_or_no
from evenhand.tables.table import Table

MAX_FEATURES = 200
MOST_LEVELS = 50
MAX_DISTINCT_LEVELS = 10_000
FEWEST_IN_A_LEVEL = 5

_NAMES_A_KIND = re.compile(r"\b(purpose|type|code|status|category|channel|region|department|id)$")


@dataclass(frozen=True)
class Named:
    """A feature as the user named it."""

    column: str
    role: Role
    neutral: str | None


def name_features(table: Table, spec: ExplainSettings) -> tuple[list[Named], list[str]]:
    """The features, and notes. With none named, the hiring preset applies."""
    roles: list[tuple[Role, tuple[str, ...]]] = [("merit", spec.merit), ("proxy", spec.proxy)]
    named = [_parse(table, typed, role) for role, typed_all in roles for typed in typed_all]
    notes = []
    if spec.preset or not named:
        presets: list[tuple[Role, list[str]]] = [
            ("merit", [*preset.MERIT]),
            ("proxy", [*preset.PROXIES]),
        ]
        taken, lacking = {feature.column for feature in named}, []
        for role, columns in presets:
            for typed in columns:
                if (column := _found(table, typed)) is None:
                    lacking.append(typed)
                elif column not in taken:
                    named.append(Named(column, role, None))
        if lacking:
            notes.append(
                f"The data lack these preset features, so the model does too: {listing(lacking)}."
            )

    columns = [feature.column for feature in named]
    if twice := [column for column in columns if columns.count(column) > 1]:
        raise SpecError(f"Column {quoted(twice[0])} is named twice. It is merit or a proxy, once.")
    if {feature.role for feature in named} != {"merit", "proxy"}:
        raise SpecError(
            "Name at least one --merit column, which a fair scorer may use, and one --proxy "
            f"column, which it must not. {table.name} has {listing(table.columns, most=30)}."
        )
    if len(named) > MAX_FEATURES:
        raise SpecError(f"Name at most {MAX_FEATURES} features.")
    return named, notes


def _found(table: Table, typed: str) -> str | None:
    try:
        return table.column(typed)
    except DataError:
        return None


def _parse(table: Table, typed: str, role: Role) -> Named:
    column, equals, neutral = typed.partition("=")
    if not equals or _found(table, typed):
        return Named(table.column(typed), role, None)
    return Named(table.column(column), role, neutral)


def describe(named: Named, read: Input, target: Floats) -> Feature:
    """Settle a feature's kind, levels and neutral value. A higher `target` is better."""
    if read.is_numeric:
        neutral = _neutral_number(named, read)
        undisclosed = named.role == "proxy" and bool(np.isnan(read.numbers).any())
        return Feature(named.column, named.role, neutral, undisclosed=undisclosed)

    labels = read.labels
    names, known = labels.labels.names, labels.codes != UNKNOWN
    if len(names) > min(MAX_DISTINCT_LEVELS, max(MOST_LEVELS, len(known) // 2)):
        raise DataError(
            f"Column {quoted(named.column)} has {len(names):,} different values, too many to "
            "learn a weight for each. Leave it out, or recode it into fewer."
        )
    sizes = np.bincount(labels.codes[known], minlength=len(names))
    neutral_label = _neutral_label(named, read, target)
    common = [at for at in np.argsort(-sizes, kind="stable") if names[at] != neutral_label]
    kept = [at for at in common[:MOST_LEVELS] if sizes[at] >= FEWEST_IN_A_LEVEL]
    if len(common) - len(kept) == 1:
        kept = common
    levels = [names[at] for at in sorted(kept)] + [RARE] * (len(kept) < len(common))
    undisclosed = named.role == "proxy" and neutral_label != BLANK and not known.all()
    return Feature(named.column, named.role, neutral_label, tuple(levels), undisclosed)


def _neutral_number(named: Named, read: Input) -> float:
    numbers = read.numbers[~np.isnan(read.numbers)]
    if not len(numbers):
        if named.role == "merit":
            raise DataError(f"Merit column {quoted(named.column)} is empty. Leave it out.")
        return 0.0
    if named.neutral is not None:
        if not np.isnan(neutral := read_number(named.neutral)):
            return neutral
        raise SpecError(
            f"Column {quoted(named.column)} holds numbers, so its neutral value cannot be "
            f"{quoted(named.neutral)}. Give a number."
        )
    if named.role == "proxy" and is_far_from_zero(numbers):
        span = " to ".join(plain_number(end) for end in (numbers.min(), numbers.max()))
        raise SpecError(
            f"Proxy {quoted(named.column)} runs from {span}, so zero cannot be its neutral value. "
            f"Say which value a fair scorer would treat everyone as having: --proxy "
            f"{named.column}=NUMBER. If the numbers are codes, add --categorical {named.column}."
        )
    return 0.0


def is_far_from_zero(numbers: Floats) -> bool:
    """Whether zero lies well outside the bulk of the values."""
    low, high = np.quantile(numbers[:: 1 + len(numbers) // 50_000], [0.01, 0.99])
    if low == high:
        low, high = numbers.min(), numbers.max()
    return bool(low < high and max(low, -high) > 0.1 * (high - low))


def _neutral_label(named: Named, read: Input, target: Floats) -> str:
    labels = read.labels
    names = labels.labels.names
    if named.neutral is not None:
        if not label_key(named.neutral) and (labels.codes == UNKNOWN).any():
            return BLANK
        return names[labels.find(named.neutral, f"--{named.role} {named.column}=")]
    flags = [yes_or_no(label_key(name)) for name in names]
    if len(flags) <= 2 and None not in flags and False in flags:
        return names[flags.index(False)]
    if named.role == "proxy" or not names:
        raise SpecError(
            f"Column {quoted(named.column)} has the values {listing(names)}. Say which is neutral, "
            f"the one that others are measured from, as in --{named.role} {named.column}=VALUE."
        )
    # Having none of a merit is being in the level that scores worst.
    used = (labels.codes != UNKNOWN) & ~np.isnan(target)
    sizes, totals = (np.bincount(labels.codes[used], w, len(names)) for w in (None, target[used]))
    means = np.where(
        sizes >= min(FEWEST_IN_A_LEVEL, sizes.max()), totals / np.maximum(sizes, 1), np.inf
    )
    return names[int(means.argmin())]


def _code_notes(read: Input) -> list[str]:
    """Purpose 32 is not eight times purpose 4, but only the user can know."""
    if not _NAMES_A_KIND.search(name_words(read.column)):
        return []
    found = np.unique(read.numbers[~np.isnan(read.numbers)])
    if len(found) <= 2 or (found % 1).any():
        return []
    return [
        f"{read.column} was read as an amount. If its numbers are codes, name it with "
        "--categorical."
    ]


def values_of(feature: Feature, read: Input) -> tuple[Floats, list[str]]:
    """A feature's values in these rows, and notes on any that could not be used."""
    if not isinstance(feature.neutral, str):
        return read.numbers, [*read.stray_notes(), *_code_notes(read)]
    labels = read.labels
    identity = labels.cleaner.identity
    places = level_places([identity(name) for name in (feature.neutral, *feature.levels)])
    otherwise = places.get(identity(RARE), np.nan)
    found = [places.get(identity(name), otherwise) for name in labels.labels.names]
    missing = 0 if feature.neutral == BLANK else np.nan
    notes = []
    if others := [name for name in labels.labels.names if identity(name) not in places]:
        fate = (
            "are new to the model, and count as missing"
            if np.isnan(otherwise)
            else "share one weight"
        )
        notes.append(f"In {feature.column}, these values {fate}: {listing(others, most=5)}.")
    return np.array([*found, missing], np.float64)[labels.codes], notes

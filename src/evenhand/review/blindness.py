"""Which features would tell a reviewer someone's sex or race, besides those that state it."""

import re
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.special import bdtrc

from evenhand.attribution.live import cleaner_for
from evenhand.attribution.reference.features import Feature
from evenhand.attribution.reference.model import ReferenceModel
from evenhand.people.values import protected
from evenhand.settings.spec import Spec
from evenhand.tables.numerals import read_number
from evenhand.tables.spellings import name_words, words
from evenhand.tables.table import Table, Text

_TELLING_NAME = re.compile(
    r"\b(pronouns?|salutation|honorific|(name|courtesy) (prefix|title)|surname"
    r"|(first|given|last|family|full|maiden) ?name|maternity|paternity|sorority|fraternity|hbcu)\b"
)
# MS alone is a degree.
_TELLING_VALUE = re.compile(
    r"mrs?|miss|mx|sir|madam|herr|frau|mme|mlle|sra|srta|she|her"
    r"|(she|he|they)( (her|hers|him|his|they|them|theirs|she|he))+"
)
# Only in a proxy, as in `Women's rugby`. A merit's `Women's wear` is a department.
_TELLING_WORD = re.compile(
    r"\b((wo)?m[ae]n ?s?|girls|boys|[mp]aternity|sorority|fraternity|hbcu|historically black)\b"
)
_FEWEST_PEOPLE, _NEARLY_ALL, _BY_CHANCE = 10, 0.95, 1e-3
_SMALLEST_TAIL = 0.02
# Where nine in ten are of one group anyway, 95% tells little. Other groups must be this much rarer.
_RARER = 5

Counts = NDArray[np.float64]


def is_sex_or_race(feature: Feature) -> bool:
    """A hint is enough for a proxy. A merit such as `black_belt` needs more."""
    levels = _levels(feature)
    if feature.role == "merit":
        return protected.basis_of(feature.column, levels) in (protected.SEX, protected.RACE)
    return protected.hints_at_sex_or_race(feature.column, levels)


def hidden_in(model: ReferenceModel, settled: Sequence[str]) -> tuple[str, ...]:
    """What was settled at set-up, and whatever else gives it away in this version."""
    features = model.features
    hidden = {f.column for f in features if f.column in settled or _is_worded_to_tell(f)}
    # Features that move together share one name and one bar.
    for joint in model.joint:
        if not hidden.isdisjoint(columns := [features[at].column for at in joint]):
            hidden.update(columns)
    return tuple(dict.fromkeys([*settled, *(f.column for f in features if f.column in hidden)]))


def found_to_tell(
    table: Table, spec: Spec, features: Sequence[Feature], groups: Sequence[str]
) -> list[str]:
    """Proxies with a value that, in the past decisions, nearly only one group had."""
    return [
        feature.column
        for feature in features
        if feature.role == "proxy"
        and feature.column not in groups
        and any(_tells(*_crossed(table, spec, feature, group)) for group in groups)
    ]


def always_tells(column: str, values: Sequence[str]) -> bool:
    """Pronouns, titles, names and the like, whatever role they are given."""
    return bool(_TELLING_NAME.search(name_words(column))) or any(
        _TELLING_VALUE.fullmatch(words(value)) for value in values
    )


def _levels(feature: Feature) -> tuple[str, ...]:
    return (feature.neutral, *feature.levels) if isinstance(feature.neutral, str) else ()


def _is_worded_to_tell(feature: Feature) -> bool:
    values = _levels(feature)
    return always_tells(feature.column, values) or (
        feature.role == "proxy" and any(_TELLING_WORD.search(words(value)) for value in values)
    )


def _crossed(table: Table, spec: Spec, feature: Feature, group: str) -> tuple[Counts, Counts]:
    """People by group: for each kind of value that a reviewer could notice, and in all."""
    counts = table.count([Text(feature.column), Text(group)])
    values, labels = ([str(text) if text else None for text in key.levels] for key in counts.keys)
    cleaner = cleaner_for(group, spec, [label for label in labels if label])
    names = ["" if cleaner.is_unknown(label) else cleaner.identity(label) for label in labels]
    known, place = np.unique(names, return_inverse=True)
    crossed = np.zeros((len(values), len(known)))
    np.add.at(crossed, (counts.keys[0].codes, place[counts.keys[1].codes]), counts.people)
    crossed = crossed[:, known != ""]
    kinds = [crossed]
    if feature.is_numeric:
        kinds += _tails(
            crossed, np.array([read_number(text or "", spec.decimal) for text in values])
        )
    return np.vstack(kinds), crossed.sum(axis=0)


def _tails(crossed: Counts, numbers: Counts) -> Iterator[Counts]:
    """Everyone up to each number, and everyone from it."""
    in_order = crossed[np.argsort(numbers)[: np.isfinite(numbers).sum()]]
    for rows in (in_order, in_order[::-1]):
        running = rows.cumsum(axis=0)
        yield running[running.sum(axis=1) >= _SMALLEST_TAIL * crossed.sum()]


def _tells(kinds: Counts, everyone: Counts) -> bool:
    kinds = kinds[kinds.sum(axis=1) >= _FEWEST_PEOPLE]
    if not len(kinds):
        return False
    people, most = kinds.sum(axis=1), kinds.max(axis=1)
    share, usual = most / people, (everyone / everyone.sum())[kinds.argmax(axis=1)]
    is_pure = (share >= _NEARLY_ALL) & (_RARER * (1 - share) <= 1 - usual)
    chance = bdtrc(most - 1, people.astype(np.int64), usual)
    return bool((is_pure & (chance * len(kinds) < _BY_CHANCE)).any())

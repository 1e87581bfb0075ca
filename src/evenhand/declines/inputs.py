"""The applicants, and which of their columns a scorer is given."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evenhand.errors import SpecError, listing, quoted
from evenhand.people.values.protected import AGE, basis_of, basis_of_name
from evenhand.probing.applicants import Applicants, inputs_of, opened
from evenhand.probing.scorers.base import Batch, Scorer
from evenhand.scoring.applying import columns
from evenhand.scoring.encoder import Feature
from evenhand.scoring.reading.roles import check_age_feature
from evenhand.settings.probe import ProbeSettings
from evenhand.settings.reasons import ReasonsSettings
from evenhand.stats.intervals import Floats
from evenhand.tables.opening import Data
from evenhand.tables.table import Table

_A_DOCUMENT = 200


@dataclass(frozen=True)
class Applications:
    batch: Batch
    """As the scorer is given them."""
    features: tuple[Feature, ...]
    values: Floats
    """The same, as Evenhand reads them to word a reason."""
    age: int | None
    """The place of the declared age among the features."""
    ids: NDArray[Any]
    kept: dict[str, NDArray[Any]]
    skipped: dict[str, int]
    notes: tuple[str, ...]
    sources: tuple[str, ...]


def read_applications(data: Data, scorer: Scorer, spec: ReasonsSettings) -> Applications:
    check_age_feature(spec)
    probing = ProbeSettings.of(spec)
    with opened(data, probing) as table:
        passed = columns.passed_through(table, spec.keep, spec.id)
        if scorer.inputs is not None:
            columns.refuse_ignoring(scorer.inputs, spec.ignore)
        inputs = inputs_of(scorer, table, probing)
        if scorer.inputs is None and not spec.feature:
            inputs = {name: c for name, c in inputs.items() if c not in passed.values()}
        if not inputs:
            raise SpecError("No column is left to give the scorer. Check --keep and --ignore.")
        people = Applicants.load(table, probing, [*inputs.values(), *passed.values()])
        features, values = people.features(list(inputs.values()))
        age = table.column(spec.age_feature) if spec.age_feature else None
        unused = [c for c in table.columns if c not in (*inputs.values(), *passed.values())]
        _check_protected(table, features, unused, age, scorer, spec)
        _refuse_documents(features, scorer)
        kept = {name: people.loaded.strings(column) for name, column in passed.items()}
        ages = [at for at, f in enumerate(features) if f.column == age and f.kind == "number"]
        notes = [*people.loaded.notes, *people.stray_notes(list(inputs.values()))]
        return Applications(
            people.batch(inputs),
            features,
            values,
            next(iter(ages), None),
            kept.pop("id", people.loaded.places + 1),
            kept,
            dict(people.loaded.skipped),
            (*notes, *[f"The scorer was not given {listing(unused)}."] * bool(unused)),
            table.sources,
        )


def read_population(data: Data, like: Applications, spec: ReasonsSettings) -> Batch:
    """`--where` picks who gets reasons, and not who they are compared with."""
    probing = ProbeSettings.of(spec, id=None, where={}, feature=())
    with opened(data, probing) as table:
        pairs = zip(like.batch.columns, like.features, strict=True)
        inputs = {name: table.column(feature.column) for name, feature in pairs}
        return Applicants.load(table, probing, inputs.values()).batch(inputs)


def _check_protected(
    table: Table,
    features: tuple[Feature, ...],
    unused: list[str],
    age: str | None,
    scorer: Scorer,
    spec: ReasonsSettings,
) -> None:
    if age and basis_of_name(age) not in (None, AGE):
        raise SpecError(f"--age-feature names {quoted(age)}, which is not an age.")
    declared = [*spec.protected, *spec.group, *(typed.rpartition(":")[0] for typed in spec.group)]
    given = [
        feature.column
        for feature in features
        if feature.column != age
        and (
            basis_of(feature.column, feature.categories)
            or columns.among([feature.column], declared)
        )
    ]
    ages = " A credit model may read age if you add --domain credit --age-feature COL."
    advice = ages * any(basis_of_name(column) == AGE for column in given)
    if given and (scorer.inputs is not None or spec.feature):
        raise SpecError(
            f"{scorer.name} reads {listing(given)}, which no decision may rest on, so no reasons "
            f"can be given for it. Measure the effect with evenhand probe swap.{advice}"
        )
    excused = columns.among(unused, spec.ignore)
    unnamed = columns.prohibited((c for c in unused if c not in excused), declared)
    columns.refuse_protected(table, [*given, *unnamed], advice)


def _refuse_documents(features: tuple[Feature, ...], scorer: Scorer) -> None:
    if all(f.categories and np.median([*map(len, f.categories)]) > _A_DOCUMENT for f in features):
        raise SpecError(
            f"{scorer.name} reads only whole documents, and a reason must name a specific factor. "
            "Give it a column for each factor, or for a screener, run evenhand resumes screen."
        )

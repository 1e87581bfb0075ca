"""Reading what the stability test learns from, and the people on whom it decides."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evenhand.errors import DataError, SpecError, listing, quoted
from evenhand.people.values.bands import parse_banding
from evenhand.people.values.roles import Dimension
from evenhand.probing.applicants import Applicants, Indices, opened, reference_of
from evenhand.probing.stability.rebuilding import RebuildData
from evenhand.probing.study import Study
from evenhand.results import Rows
from evenhand.scoring.applying import applications
from evenhand.scoring.encoder import Feature
from evenhand.scoring.reading.dataset import read_outcome
from evenhand.scoring.reading.roles import Roles, screen
from evenhand.settings.probe import ProbeSettings
from evenhand.stats.intervals import Floats
from evenhand.stats.resampling import deal
from evenhand.tables.table import Table

MOST_GROUPS = 50
_HELD_BACK_ONE_IN = 3
_OF_TRAINING_FILE = (
    "where", "one_per", "repeats", "undecided", "date", "since", "until", "join_sheet",
    "outcome",
)  # fmt: skip


@dataclass(frozen=True)
class Tested:
    """The people on whom every rebuild decides."""

    ids: NDArray[Any]
    groups: list[Dimension]
    references: list[int | None]

    @classmethod
    def of(cls, people: Applicants) -> "Tested":
        spec, table = people.spec, people.loaded.table
        groups = [people.groups(typed) for typed in spec.group]
        for own in groups:
            if not 2 <= (count := len(np.unique(own.codes[own.codes >= 0]))) <= MOST_GROUPS:
                raise DataError(
                    f"A gap needs 2 to {MOST_GROUPS} groups, and the people to decide on have "
                    f"{count:,} in {own.column}. Give --apply-to once for each group's file, or "
                    f"cut a number into groups, as in {own.column}:40."
                )
        return cls(people.ids(), groups, [reference_of(own, spec, table) for own in groups])


@dataclass(frozen=True)
class Setup:
    material: RebuildData
    tested: Tested
    rows: Rows
    sources: list[str]
    notes: list[str]


def read_setup(study: Study) -> Setup:
    spec, is_raw = study.spec, study.scorer is not None
    with opened(study.data, spec, study.join) as table:
        outcome = table.column(spec.outcome or "")
        # Training needs the groups only to be tested on, or to read them.
        present = spec.read_group or study.apply_to is None
        grouped = [parse_banding(table, typed).column for typed in spec.group if present]
        candidates = _candidates(table, study, outcome)
        everyone = Applicants.load(
            table,
            spec.model_copy(update={"id": spec.id if study.apply_to is None else None}),
            [outcome, *grouped, *candidates],
        )
        rows, good, account, _ = read_outcome(everyone.loaded, spec)
        people = Applicants(everyone.loaded, spec, rows)
        roles = Roles(outcome, (), (), (), None, None, tuple(candidates), bool(spec.feature))
        screened = screen(roles, *people.features(candidates))
        columns = [*grouped * spec.read_group, *(candidates[at] for at in screened.kept)]
        if spec.feature:
            order = list(map(table.column, spec.feature))
            columns.sort(key=lambda column: order.index(column) if column in order else -1)
        features, values = people.features(columns)
        raw = {column: people.values(column) for column in columns if is_raw}
        sources = list(table.sources)
        notes = [*people.loaded.notes, *screened.warnings, *people.stray_notes(columns)]
        if study.apply_to is None:
            learned, held = _split(good, study.random())
            both = np.concatenate([learned, held])
            raw = {column: own[both] for column, own in raw.items()}
            notes.append(f"{len(held):,} rows were held back, and every rebuild decided on those.")
            tested = Tested.of(Applicants(everyone.loaded, spec, rows[held]))
            material = RebuildData(features, values[both], raw, good[learned])
            return Setup(material, tested, account, sources, notes)
    new, tested, new_raw, remarks, new_sources = _read_applied(study, features, is_raw)
    raw = {column: np.concatenate([own, new_raw[column]]) for column, own in raw.items()}
    material = RebuildData(features, np.vstack([values, new]), raw, good)
    return Setup(material, tested, account, [*sources, *new_sources], [*notes, *remarks])


def _candidates(table: Table, study: Study, outcome: str) -> list[str]:
    spec = study.spec
    named = [*spec.group, *spec.ignore, *spec.protected, spec.id, spec.decision, spec.score]
    taken = {outcome}
    for typed in filter(None, named):
        try:
            taken.add(parse_banding(table, typed).column)
        except (SpecError, DataError):
            # A group or an id may be only in the file to decide on.
            if typed not in (*spec.group, spec.id):
                raise
    own = (study.scorer.inputs if study.scorer else None) or spec.feature
    listed = list(dict.fromkeys(map(table.column, own)))
    grouped = {c for c in listed if c in taken and c != outcome} if spec.read_group else set()
    if clash := [column for column in listed if column in taken - grouped]:
        raise SpecError(
            f"Column {quoted(clash[0])} has another role, so it cannot be a feature. To study a "
            "model that reads a group, add --read-group."
        )
    if not (candidates := [column for column in listed or table.columns if column not in taken]):
        raise SpecError("No column is left to learn from. Name some with --feature COLUMN.")
    return candidates


def _split(good: NDArray[np.bool_], random: np.random.Generator) -> tuple[Indices, Indices]:
    held = deal(good.astype(np.intp), _HELD_BACK_ONE_IN, random) == 0
    return np.flatnonzero(~held), np.flatnonzero(held)


def _read_applied(
    study: Study, features: tuple[Feature, ...], is_raw: bool
) -> tuple[Floats, Tested, dict[str, NDArray[Any]], list[str], tuple[str, ...]]:
    spec = study.spec.model_copy(
        update={key: getattr(ProbeSettings(), key) for key in _OF_TRAINING_FILE}
    )
    with opened(study.apply_to, spec) as table:
        grouped = [parse_banding(table, typed).column for typed in spec.group]
        people = Applicants.load(table, spec, [*grouped, *(f.column for f in features)])
        read = applications.from_table(features, people.loaded)
        raw = {f.column: people.values(table.column(f.column)) for f in features if is_raw}
        unseen: dict[str, set[str]] = {}
        for (_, at), text in read.strays.items():
            unseen.setdefault(features[at].column, set()).add(text)
        notes = [
            f"In {column}, the people to decide on have values that training lacks: "
            f"{listing(sorted(texts), 5)}."
            for column, texts in unseen.items()
        ]
        return read.values, Tested.of(people), raw, [*people.loaded.notes, *notes], table.sources

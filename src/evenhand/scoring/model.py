"""A trained model: plain data that is safe to load, and the ways to apply it."""

import hashlib
import json
import math
import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from evenhand._atomic import write_bytes
from evenhand._version import __version__
from evenhand.errors import DataError, SpecError, listing, quoted
from evenhand.people.loading import load_people
from evenhand.results import RESULT_FORMAT, Provenance, Rows, to_plain
from evenhand.scoring.applying import applications
from evenhand.scoring.applying.applications import Applications
from evenhand.scoring.applying.columns import (
    among,
    passed_through,
    prohibited,
    refuse_ignoring,
    refuse_protected,
)
from evenhand.scoring.applying.prediction import Prediction, PredictResult, decision_of
from evenhand.scoring.applying.reasons import FeatureWording, Reason, principal, unworded
from evenhand.scoring.card import ModelCard
from evenhand.scoring.decider import Decided, Decider
from evenhand.scoring.encoder import Feature
from evenhand.scoring.fitting import tree_family
from evenhand.scoring.outline import Branch
from evenhand.settings.models import PredictSettings
from evenhand.settings.shared import Worded
from evenhand.settings.spec import SpecLike, settings_for
from evenhand.settings.values import Wording
from evenhand.stats.intervals import Floats
from evenhand.stored import read_stored
from evenhand.tables.names import folded
from evenhand.tables.opening import Data, open_table
from evenhand.tables.table import Table

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MODEL_FORMAT = 1
GROUP_THRESHOLDS_REFUSAL = (
    "The group-thresholds track sets a cutoff for each group, so it is measured but never saved or "
    "applied. Title VII (42 U.S.C. 2000e-2(l)) bars different cutoffs by race, color, religion, "
    "sex or national origin in employment tests, and Regulation B (12 CFR 1002.6(b)(9)) bars those "
    "from credit decisions. Train another track, such as --track alternative."
)


@dataclass(frozen=True, kw_only=True, repr=False)
class Model:
    """What `train` returns. A score is the chance of the good outcome; `threshold` or more passes.

    A `constrained` model has no graded score, and gives 1 or 0.
    """

    format: int = MODEL_FORMAT
    kind: Literal["model"] = "model"
    track: str
    groups: tuple[str, ...]
    """The columns that it was audited by."""
    protected: tuple[str, ...]
    """Columns that it refuses, besides `groups` and any whose name is that of a protected basis."""
    ignored: tuple[str, ...]
    id: str | None
    wording: Mapping[str, Mapping[str, Any]]
    card: ModelCard
    decider: Decider

    def __repr__(self) -> str:
        return f"<Model: {self.track}, {len(self.features)} features>"

    @property
    def features(self) -> tuple[Feature, ...]:
        """Each has a `column`, a `kind` (`number` or `category`) and its `categories`."""
        return self.decider.encoder.features

    @property
    def threshold(self) -> float:
        return self.decider.threshold

    @property
    def fingerprint(self) -> str:
        """Equal for two models that score alike by construction."""
        return self.decider.fingerprint

    def rules(self) -> str:
        """A decision tree as indented text. The last line that someone fits decides."""
        return self._outline().rules()

    def plot(self) -> "Figure":
        """A decision tree as a Matplotlib figure. Write it to a file with `savefig`."""
        return self._outline().plot()

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the model and its card as JSON, under any file name."""
        write_bytes(Path(path), json.dumps(to_plain(self), allow_nan=False).encode())

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "Model":
        model: Model = read_stored(path, {"model": cls}, MODEL_FORMAT, "evenhand train --out")
        if model.track == "group-thresholds":
            raise DataError(f"{path}: {GROUP_THRESHOLDS_REFUSAL}")
        try:
            is_sound = model.decider.is_sound() and bool(model._wordings)
        except ValueError:
            is_sound = False
        if not is_sound:
            raise DataError(f"{path} is damaged: its parts do not fit together. Train it again.")
        if model.fingerprint != model.card.fingerprint:
            raise DataError(
                f"{path} was changed after training, so its card no longer describes it. Restore "
                "the file, or train it again with the settings that you want."
            )
        return model

    def predict(
        self, data: Data, *, spec: SpecLike = None, reasons: bool | None = None, **settings: Any
    ) -> PredictResult:
        """Decide on every row of a file or frame.

        Args:
            data: A path, a list of paths, or a pandas, Polars or Arrow table.
            spec: A `Spec`, or the path of a spec file. Keywords override it.
            reasons: Give up to four principal reasons for each decline.
            **settings: Any other field of `Spec`. `id` and `keep` name columns to pass through.
                A protected column is refused unless it is named in `keep` or `ignore`.
                A feature's `wording` replaces the one that the model was trained with.
        """
        resolved = settings_for(PredictSettings, spec, {"reasons": reasons} | settings)
        columns = [feature.column for feature in self.features]
        with open_table(data, resolved, expected=columns) as table:
            self._check_present(table.columns, table.name)
            passed, notes = self._other_columns(table, resolved)
            loaded = load_people(table, resolved, [*columns, *passed.values()])
            read = applications.from_table(self.features, loaded)
            copied = {name: loaded.strings(column) for name, column in passed.items()}
            sources, notes = table.sources, [*loaded.notes, *notes]
        decided = self.decider.decide(read.values, explain=resolved.reasons)
        blank = int(np.isnan(decided.scores).sum())
        left_out = {**loaded.skipped, "no values": blank}
        digest = hashlib.sha256(np.nan_to_num(read.values, nan=np.inf).astype("<f8").tobytes())
        ids, found = copied.pop("id", loaded.places + 1), None
        warnings = applications.remarks(self.features, read, ids)
        if resolved.reasons:
            worded = replace(self, wording={**self.wording, **wording_for(self.features, resolved)})
            found = worded._reasons(read, decided)
            warnings += unworded(found, worded.wording)
        return PredictResult.of(
            decided,
            ids=ids,
            kept=copied,
            reasons=found,
            format=RESULT_FORMAT,
            title=resolved.title or f"Decisions of the {self.track} model",
            model=self.fingerprint,
            track=self.track,
            threshold=self.threshold,
            rows=Rows.of(loaded.size - blank, left_out),
            warnings=tuple(warnings),
            notes=tuple(notes),
            provenance=Provenance(
                __version__,
                resolved.to_dict(),
                self.decider.seed if self.decider.chances else None,
                f"sha256:{digest.hexdigest()}",
                sources,
            ),
        )

    def decide(
        self, records: Sequence[Mapping[str, object]], *, reasons: bool = False
    ) -> list[Prediction]:
        """Decide on applications given as dicts. A protected field is refused by name."""
        if not isinstance(records, Sequence) or not all(isinstance(r, Mapping) for r in records):
            raise DataError("Give a list of applications, each a dict of field names and values.")
        arranged = [self._arrange(record) for record in records]
        read = applications.from_cells(self.features, [cells for cells, _ in arranged])
        decided = self.decider.decide(read.values, explain=reasons)
        found = self._reasons(read, decided) if reasons else [()] * len(records)
        odd = {row for row, _ in read.strays}
        unusual = np.isnan(read.values) | applications.implausible(self.features, read.values)
        odd.update(np.flatnonzero(unusual.any(axis=1)).tolist())
        predictions = []
        for row, (score, (cells, unused)) in enumerate(
            zip(decided.scores.tolist(), arranged, strict=True)
        ):
            notes = [f"The model does not read {listing(unused)}."] if unused else []
            if math.isnan(score):
                notes.append("No feature has a usable value, so there is no score.")
            elif row in odd:
                alone = applications.from_cells(self.features, [cells])
                notes += applications.remarks(self.features, alone)
            decision = decision_of(score, score >= self.threshold)
            shown = None if math.isnan(score) else score
            predictions.append(Prediction(shown, decision, found[row], tuple(notes)))
        return predictions

    def scores(self, columns: Mapping[str, Any]) -> Floats:
        """Scores for a mapping of column names to arrays. Only the features are looked up."""
        given = {folded(str(name)): name for name in getattr(columns, "columns", columns)}
        self._check_present([str(name) for name in given.values()], "The table")
        arrays = [columns[given[folded(feature.column)]] for feature in self.features]
        return self.decider.decide(applications.from_arrays(self.features, arrays)).scores

    def _check_present(self, columns: Sequence[str], source: str) -> None:
        present = set(map(folded, columns))
        if lacking := [f.column for f in self.features if folded(f.column) not in present]:
            spare = [column for column in columns if folded(column) not in self._places]
            raise DataError(
                f"{source} lacks columns that the model reads: {listing(lacking)}. Add or rename "
                f"them. Its other columns are {listing(spare) or 'all read'}."
            )

    def _outline(self) -> Branch:
        try:
            if self.card.rules:
                return tree_family.outline(self.decider)
        except LookupError:
            pass
        raise SpecError("Only a decision tree has rules to show. Train one with --family tree.")

    @cached_property
    def _places(self) -> dict[str, int]:
        places = {feature.column: at for at, feature in enumerate(self.features)}
        return {folded(column): at for column, at in places.items()} | places

    @cached_property
    def _wordings(self) -> list[FeatureWording]:
        return [FeatureWording(f, Wording(**self.wording.get(f.column, {}))) for f in self.features]

    def _arrange(self, record: Mapping[str, object]) -> tuple[list[object], list[str]]:
        """A record's values in the order of the features, and its other fields."""
        cells: dict[int, object] = {}
        unused = []
        for name, cell in record.items():
            if (at := self._places.get(name)) is None:
                at = self._places.get(folded(str(name)))
            if at is None:
                unused.append(str(name))
            elif at in cells:
                raise DataError(f"Field {quoted(name)} is given twice. Keep one spelling.")
            else:
                cells[at] = cell
        if unused and (refused := self._prohibited(unused)):
            raise DataError(
                f"A model may not be given a protected field. Remove {listing(refused)}."
            )
        return [cells.get(at) for at in range(len(self.features))], unused

    def _prohibited(self, names: Iterable[str]) -> list[str]:
        return prohibited(names, (*self.groups, *self.protected))

    def _other_columns(
        self, table: Table, spec: PredictSettings
    ) -> tuple[dict[str, str], list[str]]:
        """The columns to pass through, by their names in the output; and a note on the rest."""
        refuse_ignoring((feature.column for feature in self.features), spec.ignore)
        passed = passed_through(table, spec.keep, spec.id, self.id)
        unused = [
            column
            for column in table.columns
            if folded(column) not in self._places and column not in passed.values()
        ]
        excused = among(unused, (*spec.ignore, *self.ignored))
        refuse_protected(table, self._prohibited(c for c in unused if c not in excused))
        return passed, [f"The model does not read {listing(unused)}."] if unused else []

    def _reasons(self, read: Applications, decided: Decided) -> list[tuple[Reason, ...]]:
        found: list[tuple[Reason, ...]] = [()] * len(decided.scores)
        if decided.contributions is not None:
            for row in [row for row, passed in enumerate(decided.approved.tolist()) if not passed]:
                own, values = decided.contributions[row].tolist(), read.values[row].tolist()
                found[row] = tuple(
                    self._wordings[at].reason(values[at], read.strays.get((row, at)), own[at])
                    for at in principal(own)
                )
        return found


def wording_for(features: Sequence[Feature], spec: Worded) -> dict[str, dict[str, Any]]:
    """What the spec says of these features, under their own spellings."""
    given = {folded(typed): wording for typed, wording in spec.wording.items()}
    return {
        feature.column: given[folded(feature.column)].model_dump(exclude_defaults=True)
        for feature in features
        if folded(feature.column) in given
    }

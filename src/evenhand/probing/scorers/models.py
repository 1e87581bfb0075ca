"""Fitted models as scorers: Evenhand's own, and scikit-learn's. Each gets only its own inputs."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evenhand.errors import DataError, SpecError, listing
from evenhand.people.values.labels import label_key
from evenhand.probing.records import Calls
from evenhand.probing.scorers.base import Batch, Scorer, account, as_scores
from evenhand.probing.scorers.function import described
from evenhand.scoring.model import Model
from evenhand.settings.probe import ProbeSettings
from evenhand.stats.intervals import Floats
from evenhand.stored import MAX_BYTES
from evenhand.tables.formats.frames import cell_text


class ModelScorer(Scorer):
    def __init__(self, model: Model, name: str) -> None:
        self.model, self.name, self.cutoff = model, name, model.threshold
        self.inputs = tuple(feature.column for feature in model.features)

    def score(self, batch: Batch) -> tuple[Floats, Calls]:
        scores = self.model.scores(batch.columns)
        return scores, account(scores, {"the row has no values": int(np.isnan(scores).sum())})


class ScreenerScorer(Scorer):
    def __init__(self, screener: Any, name: str, spec: ProbeSettings) -> None:
        self._screener, self.name, self.cutoff = screener, name, screener.cutoff
        self.inputs = (spec.text or "text",)

    def score(self, batch: Batch) -> tuple[Floats, Calls]:
        (texts,) = batch.columns.values()
        written = np.array([isinstance(text, str) for text in texts])
        scores = np.full(len(batch), np.nan)
        scores[written] = self._screener.score(texts[written].tolist())
        return scores, account(scores, {"the row has no text": int((~written).sum())})


def saved(path: Path, spec: ProbeSettings) -> Scorer:
    """A model or a screener, whichever the file says that it is."""
    try:
        with path.open("rb") as file:
            kind = json.loads(file.read(MAX_BYTES))["kind"]
    except (OSError, ValueError, RecursionError, KeyError, TypeError):
        kind = None
    if kind == "resume_screener":
        from evenhand.screening.screener import Screener

        return ScreenerScorer(Screener.load(path), path.name, spec)
    if kind is None and path.suffix in (".pkl", ".pickle", ".joblib", ".py"):
        raise SpecError(
            f"Opening {path.name} would run code. Load the model in a module of your own, and "
            "name it as --scorer module:name."
        )
    return ModelScorer(Model.load(path), path.name)


class EstimatorScorer(Scorer):
    """A classifier's score is its chance of the favorable class; a regressor's, its prediction."""

    def __init__(self, estimator: Any, name: str, spec: ProbeSettings) -> None:
        self.estimator, self.name, self._spec = estimator, name, spec
        self._has_names = hasattr(estimator, "feature_names_in_")
        names = estimator.feature_names_in_ if self._has_names else spec.feature
        self.inputs = tuple(map(str, names)) or None
        self.cutoff = 0.5 if hasattr(estimator, "classes_") else None

    def score(self, batch: Batch) -> tuple[Floats, Calls]:
        if self.inputs is None:
            raise SpecError(
                f"{self.name} does not know its columns. Fit it on a data frame, or list them in "
                "order with --feature."
            )
        favorable = self._favorable_class() if self.cutoff else None
        frame = as_frame(batch.columns)
        x = frame if self._has_names else frame.to_numpy()
        try:
            if favorable is None:
                answers = self.estimator.predict(x)
            elif hasattr(self.estimator, "predict_proba"):
                answers = np.asarray(self.estimator.predict_proba(x))[:, favorable].sum(axis=1)
            else:
                answers = np.isin(self.estimator.predict(x), self.estimator.classes_[favorable])
            scores = as_scores(np.asarray(answers).reshape(len(batch)))
        except Exception as error:
            raise DataError(
                f"{self.name} cannot score these rows: {described(error)}. Check that it is "
                "fitted, and that the columns are as they were in training."
            ) from error
        return scores, account(scores, {})

    def _favorable_class(self) -> NDArray[np.bool_]:
        classes = np.asarray(self.estimator.classes_).tolist()
        declared = self._spec.favorable or self._spec.good_outcome
        if not (declared or self._spec.unfavorable) and classes == [0, 1]:
            # With --lower-is-better, the user has said that a high chance of 1 is bad.
            self.assumed_class = cell_text(classes[not self._spec.lower_is_better])
            self.notes = (f"The score is the estimator's chance of the class {classes[1]}.",)
            return np.array([False, True])
        wanted = set(map(label_key, declared or self._spec.unfavorable))
        chosen = np.array([bool(_spellings(name) & wanted) for name in classes])
        if not declared and chosen.any():
            chosen = ~chosen
        if not chosen.any():
            raise SpecError(
                f"{self.name} predicts {listing(classes)}. Say which is the good result for the "
                "person with --favorable VALUE."
            )
        return chosen


def _spellings(name: Any) -> set[str]:
    """A file's 0 and 1 may be an estimator's False and True, or the reverse."""
    names = (int(name), bool(name)) if name in (0, 1) else (name,)
    return {label_key(cell_text(each)) for each in names}


def as_frame(columns: Mapping[str, NDArray[Any]]) -> Any:
    """A pandas frame, with NaN for a blank, as an estimator most likely saw in training."""
    try:
        import pandas  # type: ignore[import-untyped]
    except ImportError:
        raise SpecError("An estimator is given a data frame. Run: pip install pandas") from None
    lists = {
        name: [np.nan if v is None else v for v in own.tolist()] if own.dtype == object else own
        for name, own in columns.items()
    }
    return pandas.DataFrame(lists)

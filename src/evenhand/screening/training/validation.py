"""Cross-validation: every figure comes from resumes that the fitted parts never saw."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.special import expit

from evenhand.errors import DataError
from evenhand.screening.model.learning import View, fit, stacked
from evenhand.screening.model.sequences import MIN_RESUMES, Parts
from evenhand.screening.screener import Encoder
from evenhand.screening.training.demographics import Attribute
from evenhand.stats.intervals import Floats

logger = logging.getLogger(__name__)

Places = NDArray[np.intp]


@dataclass(frozen=True)
class Examples:
    texts: Sequence[str]
    parts: Sequence[Parts]
    labels: Floats
    attributes: Sequence[Attribute]

    def members(self, *, only_erased: bool) -> Floats:
        chosen = [each.members for each in self.attributes if each.erased or not only_erased]
        return np.hstack([np.empty((len(self.labels), 0)), *chosen])

    def encoded(self, encoder: Encoder, learn_from: Places) -> tuple[Encoder, csr_array]:
        """The encoder fitted to some resumes, and its inputs for all."""
        fitted = encoder.fitted([self.parts[row] for row in learn_from])
        if not fitted.size:
            raise DataError(
                f"No word is shared by {MIN_RESUMES} resumes, so there is nothing to learn from. "
                "Import more resumes."
            )
        return fitted, stacked([fitted.vector(parts) for parts in self.parts], fitted.size)


@dataclass(frozen=True)
class HeldOut:
    folds: Places
    baseline: Floats
    unerased: Floats
    scores: Floats
    """With any erasure."""
    guesses: Floats
    """A column for each large group of each attribute: the log-odds of belonging to it."""
    erased_guesses: Floats


def cross_validate(examples: Examples, encoder: Encoder, count: int, seed: int) -> HeldOut:
    folds = assign_folds(examples, count, seed)
    labels = examples.labels[:, None]
    members, erased = examples.members(only_erased=False), examples.members(only_erased=True)
    baseline = np.zeros(len(labels))
    scores, guesses = np.zeros((2, *labels.shape)), np.zeros((2, *members.shape))
    for fold in range(count):
        logger.info("Cross-validating, fold %d of %d", fold + 1, count)
        train, test = np.flatnonzero(folds != fold), np.flatnonzero(folds == fold)
        _, x = examples.encoded(encoder, train)
        seen, unseen = x[train], x[test]
        baseline[test] = _baseline(examples, train, test)
        for at, removed in enumerate([erased[:, :0], erased] if erased.size else [erased]):
            view = View(seen, removed[train])
            scores[at:, test] = expit(fit(seen, labels[train], view, seed).log_odds(unseen))
            if members.size:
                probe = fit(seen, members[train], view, seed, probing=True)
                guesses[at:, test] = probe.log_odds(unseen)
    return HeldOut(folds, baseline, scores[0, :, 0], scores[1, :, 0], guesses[0], guesses[1])


def assign_folds(examples: Examples, count: int, seed: int) -> Places:
    """Dealt in turn, so that every fold has its share of each label and group."""
    size = len(examples.labels)
    shuffled = np.random.default_rng(seed).permutation(size)
    groups = [attribute.codes for attribute in reversed(examples.attributes)]
    folds = np.empty(size, np.intp)
    folds[np.lexsort([shuffled, *groups, examples.labels])] = np.arange(size) % count
    return folds


def _baseline(examples: Examples, train: Places, test: Places) -> Floats:
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.linear_model import LogisticRegression
    from sklearn.pipeline import make_pipeline

    model = make_pipeline(
        TfidfVectorizer(sublinear_tf=True, token_pattern=r"\w+"), LogisticRegression(max_iter=1000)
    )
    model.fit([examples.texts[row] for row in train], examples.labels[train])
    return np.asarray(model.decision_function([examples.texts[row] for row in test]))

"""The one function behind `evenhand resumes train`."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from evenhand._extras import require
from evenhand._version import __version__
from evenhand.errors import DataError, SpecError
from evenhand.fairness.result import AuditResult
from evenhand.results import RESULT_FORMAT, Provenance, Rows
from evenhand.resumes.paths import FilePath, expanded
from evenhand.screening.blind import fingerprint
from evenhand.screening.model.learning import View, fit
from evenhand.screening.model.pretrained import PretrainedEncoder
from evenhand.screening.model.sequences import SequenceEncoder
from evenhand.screening.model.words import sentences_of, without_placeholders
from evenhand.screening.screener import Encoder, Screener
from evenhand.screening.store.database import Stored, open_database
from evenhand.screening.store.key import default_key
from evenhand.screening.training.demographics import Demographics, read_demographics
from evenhand.screening.training.findings import findings_of, headline
from evenhand.screening.training.measures import auc_gain, auc_of, audit_selection, recoveries
from evenhand.screening.training.result import Detail, TrainingResult
from evenhand.screening.training.validation import Examples, cross_validate
from evenhand.settings.resumes import ScreenerSettings
from evenhand.settings.spec import SpecLike, settings_for
from evenhand.stats.intervals import Floats
from evenhand.tables.opening import Data

logger = logging.getLogger(__name__)

MIN_PER_LABEL = 5
DEFAULT_FOLDS = 5


def train_screener(
    database: FilePath,
    *,
    spec: SpecLike = None,
    encoder: str | None = None,
    join: Data | None = None,
    key: FilePath | None = None,
    group: str | Sequence[str] | None = None,
    erase: str | Sequence[str] | None = None,
    **settings: Any,
) -> TrainingResult:
    """Train a screener on blind resumes, and measure it by cross-validation.

    Args:
        database: The file that `import_resumes` wrote.
        spec: A `Spec`, or the path of a spec file. Keywords override it.
        encoder: A pretrained encoder's hub name or folder. With none, token sequences.
        join: Self-reported demographics, with each resume's file name or id.
        key: The key from ids to files, if it is not beside the database.
        group: The columns of `join` to audit. `"age:40"` cuts a number into bands.
        erase: The columns of `join` to erase from what the network sees. They are audited too.
        **settings: Any other field of `Spec`, such as `folds`, `cutoff`, `outcome` or `seed`.

    Raises:
        EvenhandError: The data or the settings need fixing; the message says how.
    """
    require("sklearn", "resumes")
    require("simplemma", "resumes")
    named = {"encoder": encoder, "group": group, "erase": erase}
    resolved = settings_for(ScreenerSettings, spec, named | settings).for_chances()
    _check(resolved, has_demographics=join is not None)
    path = expanded(database)
    with open_database(path) as store:
        stored = store.resumes()
    labeled = [resume for resume in stored if resume.label is not None]
    resumes = [resume for resume in labeled if sentences_of(resume.text)]
    _check_enough(path, resumes, resolved.folds or DEFAULT_FOLDS)
    known = Demographics()
    if join is not None:
        known = read_demographics(join, resolved, [r.id for r in resumes], _key_of(path, key))
    left_out = {
        "contradictory labels": len(stored) - len(labeled),
        "no words": len(labeled) - len(resumes),
    }
    result = _train(resumes, known, resolved, Rows.of(len(resumes), left_out), path.name)
    return replace(result, headline=headline(result), findings=findings_of(result))


def _check(spec: ScreenerSettings, *, has_demographics: bool) -> None:
    if spec.folds == 1:
        raise SpecError("A screener is always cross-validated, so --folds must be at least 2.")
    if (spec.group or spec.erase or spec.outcome) and not has_demographics:
        raise SpecError(
            "--group, --erase and --outcome name columns of a self-reported file, since nothing "
            "is guessed from a resume. Give that file with --join FILE."
        )


def _check_enough(path: Path, resumes: Sequence[Stored], folds: int) -> None:
    shortlisted = sum(resume.label == 1 for resume in resumes)
    if min(shortlisted, len(resumes) - shortlisted) < (needed := max(MIN_PER_LABEL, folds)):
        raise DataError(
            f"{path} has too few resumes: {shortlisted:,} shortlisted and "
            f"{len(resumes) - shortlisted:,} not. Training needs {needed} of each to run, and "
            "hundreds to be of use. Import more."
        )


def _key_of(database: Path, key: FilePath | None) -> Path | None:
    if key is not None:
        return expanded(key)
    return default_key(database) if default_key(database).exists() else None


def _examples(resumes: Sequence[Stored], encoder: Encoder, known: Demographics) -> Examples:
    parts = []
    for done, resume in enumerate(resumes):
        logger.info("Encoded %s of %s resumes", f"{done:,}", f"{len(resumes):,}")
        parts.append(encoder.joined(encoder.read(sentences_of(resume.text))))
    labels = np.array([resume.label for resume in resumes], np.float64)
    texts = [without_placeholders(resume.text) for resume in resumes]
    return Examples(texts, parts, labels, known.attributes)


def _cutoff(scores: Floats, labels: Floats, spec: ScreenerSettings) -> float:
    """Unless one is given, the score that shortlists as many as the past decisions did."""
    return float(np.sort(scores)[-int(labels.sum())]) if spec.cutoff is None else spec.cutoff


def _screener(examples: Examples, encoder: Encoder, cutoff: float, seed: int) -> Screener:
    logger.info("Training on every resume")
    fitted, x = examples.encoded(encoder, np.arange(len(examples.labels)))
    layers = fit(x, examples.labels[:, None], View(x, examples.members(only_erased=True)), seed)
    return Screener(
        version=__version__,
        cutoff=cutoff,
        erased=tuple(attribute.column for attribute in examples.attributes if attribute.erased),
        encoder=fitted,
        network=layers.network(),
    )


def _train(
    resumes: Sequence[Stored], known: Demographics, spec: ScreenerSettings, rows: Rows, source: str
) -> TrainingResult:
    encoder: Encoder = SequenceEncoder()
    if spec.encoder and spec.encoder != encoder.kind:
        encoder = PretrainedEncoder.open(spec.encoder)
    examples = _examples(resumes, encoder, known)
    labels = examples.labels

    def audited(title: str, scores: Floats, cutoff: float) -> AuditResult | None:
        if not known.attributes:
            return None
        return audit_selection(title, scores >= cutoff, known.attributes, spec)

    # First, so that a faulty --reference is found before the long work.
    label_audit = audited("The past decisions", labels, 1)
    folds = spec.folds or DEFAULT_FOLDS
    held = cross_validate(examples, encoder, folds, spec.seed)
    screener = _screener(examples, encoder, _cutoff(held.scores, labels, spec), spec.seed)
    erasing = bool(screener.erased)
    used = [(r.id, r.label) for r in resumes], [a.codes.tolist() for a in known.attributes]
    return TrainingResult(
        format=RESULT_FORMAT,
        kind="resume_training",
        title=spec.title or "Training of a blind screener",
        headline="",
        findings=(),
        encoder=encoder.name,
        folds=folds,
        shortlisted=int(labels.sum()),
        cutoff=screener.cutoff,
        erased=screener.erased,
        auc=auc_of(held.scores, labels),
        unerased_auc=auc_of(held.unerased, labels) if erasing else None,
        baseline_auc=auc_of(held.baseline, labels),
        gain=auc_gain(held.unerased, held.baseline, labels),
        outcome_auc=None if known.outcome is None else auc_of(held.scores, known.outcome),
        recovery=recoveries(known.attributes, held),
        label_audit=label_audit,
        screener_audit=audited("The screener", held.scores, screener.cutoff),
        unerased_audit=audited(
            "The screener without erasure", held.unerased, _cutoff(held.unerased, labels, spec)
        )
        if erasing
        else None,
        rows=rows,
        notes=known.notes,
        provenance=Provenance(
            __version__, spec.to_dict(), spec.seed, fingerprint(used), (source, *known.sources)
        ),
        _detail=Detail(screener, [r.id for r in resumes], labels, held.scores, held.folds),
    )

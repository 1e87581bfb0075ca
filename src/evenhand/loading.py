"""Opening a result that was saved as JSON."""

import os
from typing import Any

from evenhand.attribution.result import ExplainResult
from evenhand.fairness.result import AuditResult
from evenhand.mitigation.result import CompareResult
from evenhand.probing.result import ProbeResult
from evenhand.results import RESULT_FORMAT
from evenhand.resumes.features.result import FeaturesResult
from evenhand.resumes.redaction.result import RedactionResult
from evenhand.scoring.applying.prediction import PredictResult
from evenhand.scoring.card import ModelCard
from evenhand.screening.ranking_result import ScreeningResult
from evenhand.screening.store.import_result import ImportResult
from evenhand.screening.training.result import TrainingResult
from evenhand.stored import read_stored

_KINDS = {
    "audit": AuditResult,
    "explain": ExplainResult,
    "compare": CompareResult,
    "model_card": ModelCard,
    "predict": PredictResult,
    "probe": ProbeResult,
    "resume_redaction": RedactionResult,
    "resume_features": FeaturesResult,
    "resume_import": ImportResult,
    "resume_training": TrainingResult,
    "resume_screening": ScreeningResult,
}


def load_result(path: str | os.PathLike[str]) -> Any:
    """Open a saved JSON result of any kind, to read its figures or save it in another format."""
    return read_stored(path, _KINDS, RESULT_FORMAT, "--out FILE.json")

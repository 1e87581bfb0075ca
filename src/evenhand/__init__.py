"""Audit automated decisions about people.

The names here are the public interface. Every submodule is private and may change.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from evenhand._version import __version__
from evenhand.errors import DataError, EvenhandError, OutputError, SpecError

if TYPE_CHECKING:
    from evenhand.attribution.explain import explain
    from evenhand.attribution.reference.model import ReferenceModel
    from evenhand.attribution.result import ExplainResult
    from evenhand.declines.reasons import reasons
    from evenhand.fairness.audit import audit
    from evenhand.fairness.cutoffs.cutoffs import cutoffs
    from evenhand.fairness.cutoffs.result import CutoffsResult
    from evenhand.fairness.result import AuditResult
    from evenhand.gaps.gap import gap
    from evenhand.gaps.result import GapResult
    from evenhand.loading import load_result
    from evenhand.mitigation.compare import compare
    from evenhand.mitigation.result import CompareResult
    from evenhand.mitigation.train import train
    from evenhand.probing.probe import probe
    from evenhand.probing.result import ProbeResult
    from evenhand.results import Estimate
    from evenhand.resumes.features.folder import resume_features
    from evenhand.resumes.redaction.folder import redact_resumes
    from evenhand.scoring.decision_tree import DecisionTree
    from evenhand.scoring.model import Model
    from evenhand.screening.ranking import screen_resumes
    from evenhand.screening.screener import Screener
    from evenhand.screening.store.erasing import erase_resumes
    from evenhand.screening.store.importing import import_resumes
    from evenhand.screening.training.train import train_screener
    from evenhand.settings.spec import Spec

__all__ = [
    "AuditResult",
    "CompareResult",
    "CutoffsResult",
    "DataError",
    "DecisionTree",
    "Estimate",
    "EvenhandError",
    "ExplainResult",
    "GapResult",
    "Model",
    "OutputError",
    "ProbeResult",
    "ReferenceModel",
    "Screener",
    "Spec",
    "SpecError",
    "__version__",
    "audit",
    "compare",
    "cutoffs",
    "erase_resumes",
    "explain",
    "gap",
    "import_resumes",
    "load_result",
    "probe",
    "reasons",
    "redact_resumes",
    "resume_features",
    "screen_resumes",
    "train",
    "train_screener",
]

# Imported on first use, so that `evenhand --help` loads no heavy library.
_HOMES = {
    "AuditResult": "fairness.result",
    "CompareResult": "mitigation.result",
    "CutoffsResult": "fairness.cutoffs.result",
    "DecisionTree": "scoring.decision_tree",
    "Estimate": "results",
    "ExplainResult": "attribution.result",
    "GapResult": "gaps.result",
    "Model": "scoring.model",
    "ProbeResult": "probing.result",
    "ReferenceModel": "attribution.reference.model",
    "Screener": "screening.screener",
    "Spec": "settings.spec",
    "audit": "fairness.audit",
    "compare": "mitigation.compare",
    "cutoffs": "fairness.cutoffs.cutoffs",
    "erase_resumes": "screening.store.erasing",
    "explain": "attribution.explain",
    "gap": "gaps.gap",
    "import_resumes": "screening.store.importing",
    "load_result": "loading",
    "probe": "probing.probe",
    "reasons": "declines.reasons",
    "redact_resumes": "resumes.redaction.folder",
    "resume_features": "resumes.features.folder",
    "screen_resumes": "screening.ranking",
    "train": "mitigation.train",
    "train_screener": "screening.training.train",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'evenhand' has no attribute {name!r}")
    return getattr(import_module(f"evenhand.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__

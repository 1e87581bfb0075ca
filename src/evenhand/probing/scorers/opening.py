"""From whatever the user names as a scorer to the one interface."""

import inspect
import os
import re
from pathlib import Path
from typing import Any

from evenhand.errors import SpecError, quoted
from evenhand.probing.scorers.base import Scorer
from evenhand.probing.scorers.function import FunctionScorer, imported
from evenhand.probing.scorers.models import EstimatorScorer, ModelScorer, ScreenerScorer, saved
from evenhand.scoring.model import Model
from evenhand.settings.probe import ProbeSettings

_CHOICES = "Give a saved model or screener, a URL that starts with https://, or module:function."
_REFERENCE = re.compile(r"(?:[\w.-]+|.+\.py):[^\W\d][\w.]*")


def open_scorer(given: Any, spec: ProbeSettings, cache: Path | None) -> Scorer:
    is_url = isinstance(given, str) and given.lower().startswith(("http://", "https://"))
    if spec.chat_model or spec.prompt:
        if not is_url:
            raise SpecError(
                "--chat-model and --prompt are for a chat API. Give its address as --scorer, "
                "such as http://127.0.0.1:8080/v1."
            )
        from evenhand.probing.scorers.chat.scorer import ChatScorer

        return ChatScorer(given, spec, cache)
    if not isinstance(given, str | os.PathLike):
        return _of_object(given, getattr(given, "__name__", type(given).__name__), spec, cache)
    named = os.fspath(given)
    if is_url:
        from evenhand.probing.scorers.endpoint import EndpointScorer

        return EndpointScorer(named, spec, cache)
    if os.path.isfile(path := os.path.expanduser(named)):  # noqa: PTH111, PTH113 (never raise)
        return saved(Path(path), spec)
    if _REFERENCE.fullmatch(named):
        return _of_object(imported(named), named, spec, cache)
    # A mistyped URL may hold a password or a key.
    shown = re.sub(r"[^/@]*:[^/]*@", "", named.partition("?")[0])
    raise SpecError(f"There is no file {quoted(shown, 200)}. {_CHOICES}")


def _of_object(given: Any, name: str, spec: ProbeSettings, cache: Path | None) -> Scorer:
    if isinstance(given, Model):
        return ModelScorer(given, name)
    if getattr(given, "kind", None) == "resume_screener":
        return ScreenerScorer(given, name, spec)
    if hasattr(given, "predict") and hasattr(given, "fit"):
        return EstimatorScorer(given, name, spec)
    if inspect.iscoroutinefunction(given):
        raise SpecError(
            f"The scorer {quoted(name)} is async. Wrap it in one that calls asyncio.run."
        )
    if callable(given):
        return FunctionScorer(given, name, spec, cache)
    raise SpecError(f"The scorer {quoted(name)} is not a function or an estimator. {_CHOICES}")

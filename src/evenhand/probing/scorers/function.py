"""A Python function as a scorer, and finding one by `module:function`."""

import importlib
import sys
from collections.abc import Callable, Mapping
from functools import reduce
from pathlib import Path
from typing import Any

import numpy as np

from evenhand.errors import SpecError, did_you_mean, quoted
from evenhand.probing.scorers.base import Row, as_scores
from evenhand.probing.scorers.calling import CalledScorer, CallError
from evenhand.settings.probe import ProbeSettings
from evenhand.stats.intervals import Floats


class FunctionScorer(CalledScorer):
    usual_batch = 10_000
    advice = " The function is given a list of dicts, and must return a number for each."

    def __init__(
        self,
        function: Callable[[list[Row]], Any],
        name: str,
        spec: ProbeSettings,
        cache: Path | None,
    ) -> None:
        super().__init__(name, name, spec, cache)
        self._function = function
        if hasattr(getattr(function, "__self__", None), "fit"):
            self.advice = " Give the estimator itself as the scorer, not one of its methods."
        if cache:
            # Only finished calls are kept, so a costly function gets small ones.
            self.usual_batch = 20

    def ask(self, rows: list[Row]) -> Floats:
        size = len(rows)
        try:
            answers = self._function(rows)
            if hasattr(answers, "__array__"):
                answers = np.asarray(answers)
                answers = answers[:, 0] if answers.shape[1:] == (1,) else answers
            is_listed = hasattr(answers, "__iter__") and not isinstance(answers, str | Mapping)
            scores = as_scores(answers) if is_listed else None
        # The function is the user's own code, and may raise anything.
        except (Exception, SystemExit) as error:
            raise CallError(f"the scorer raised {described(error)}", may_be_one_row=True) from error
        if scores is None or scores.shape != (size,):
            raise CallError("the scorer did not return a list with one score for each row")
        return scores


def described(error: BaseException) -> str:
    text = " ".join(str(error).split())
    return type(error).__name__ + (f": {text[:150]}" if text else "")


def imported(reference: str) -> Any:
    """The object that `module:name` or `folder/module.py:name` names."""
    place, _, name = reference.rpartition(":")
    path = Path(place)
    is_file = path.suffix == ".py"
    folder, module = (path.parent, path.stem) if is_file else (Path(), place)
    # It stays on the path, because the scorer may import its neighbors when it is called.
    if str(folder.resolve()) not in sys.path:
        sys.path.insert(0, str(folder.resolve()))
    importlib.invalidate_caches()
    try:
        loaded = importlib.import_module(module)
    except (Exception, SystemExit) as error:
        raise SpecError(
            f"Cannot import {quoted(place)} for --scorer: {described(error)}. The module must be "
            "in the current folder, or installed."
        ) from error
    try:
        return reduce(getattr, name.split("."), loaded)
    except AttributeError:
        names = [known for known in vars(loaded) if not known.startswith("_")]
        raise SpecError(
            f"The module {quoted(getattr(loaded, '__file__', module), 200)} has no {quoted(name)}."
            f"{did_you_mean(name, names)} Write --scorer as module:function."
        ) from None

"""Opening a result that was saved as JSON."""

import os
from typing import Any

import evenhand
from evenhand.report.result import KINDS
from evenhand.results import RESULT_FORMAT
from evenhand.stored import read_stored


def load_result(path: str | os.PathLike[str]) -> Any:
    """Open a saved JSON result of any kind, to read its figures or save it in another format."""
    # A result registers its kind when it is defined, and each is public or comes from a function.
    for name in evenhand.__all__:
        if name.islower() or name.endswith("Result"):
            getattr(evenhand, name)
    return read_stored(path, KINDS, RESULT_FORMAT, "--out FILE.json")

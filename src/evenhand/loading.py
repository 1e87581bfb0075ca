"""Opening a result that was saved as JSON."""

import os
from typing import Any

import evenhand
from evenhand.report.result import KINDS
from evenhand.results import RESULT_FORMAT
from evenhand.stored import read_stored


def load_result(path: str | os.PathLike[str]) -> Any:
    """Open a saved JSON result of any kind, to read its figures or save it in another format."""
    # A result registers its kind when it is defined, and each comes from some public function.
    for name in filter(str.islower, evenhand.__all__):
        getattr(evenhand, name)
    return read_stored(path, KINDS, RESULT_FORMAT, "--out FILE.json")

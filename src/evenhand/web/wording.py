"""Settings, errors and advice in a page's words."""

import re
from collections.abc import Callable
from dataclasses import fields, is_dataclass, replace
from functools import partial
from typing import Any, TypeVar, cast

from pydantic import BaseModel

from evenhand import errors
from evenhand.attribution.reasons import chance_of
from evenhand.report.document import Chart, Table
from evenhand.results import Estimate
from evenhand.settings import base

Part = TypeVar("Part")

# Only where a setting's own name would say too little to someone who has not read the manual.
_LABELS = {
    "group": "Groups to compare",
    "cutoff": "Pass mark",
    "at": "Pass marks to try",
    "by": "Compare within",
    "control": "Allow for",
    "log": "Compare in percent",
    "scan": "Search for subgroups in",
    "top": "Number of places",
    "count": "People in each row",
    "total": "Number who applied",
    "selected": "Number selected",
    "cluster": "Related rows",
    "period": "Trend by",
    "focus": "Result to judge",
    "reference": "Compare the others with",
    "probability": "Estimated groups",
    "categorical": "Treat as categories",
    "matches": "Matched pairs",
    "one_per": "Count once per",
    "repeats": "Row that counts",
    "where": "Only rows where",
    "undecided": "Withdrew or in process",
    "as_of": "Take ages on",
    "columns": "Column names",
    "join": "Demographics",
    "join_on": "Match the files on",
    "join_sheet": "Sheet to add",
    "spec": "Saved settings",
    "standard": "Prepare the NYC summary",
}
HINTS = {
    "group": "Such as sex, race or age.",
    "decision": "Such as hired or rejected. You say what each value means on the next page.",
    "proxy": "A feature that it must not use, such as sex, school or a gap in work.",
    "id": "The column that tells each decision from every other.",
    "outcome": "Optional: what really happened later, such as repaid or stayed a year.",
    "lower_is_better": "Tick this for a rank, a risk score or a price.",
    "top": "Select this many by score, within each job if you compare within jobs.",
    "where": "All other rows are left out.",
    "join_on": "The id column. If its name differs, give both, as in Applicant=Candidate ID.",
}
HEADINGS = {
    base.EVERYDAY: "The main choices",
    base.PEOPLE: "Which rows count",
    base.RUNNING: "The report",
}

_ON_VALUES_PAGE = "on the page of values"
_REWORDINGS = {
    r"recode each value in a spec: .* = one of ": "pick for each value one of ",
    r"To leave its rows out, put lines like these in a file.*": "",
    r'recode "\(blank\)" to "No" in a spec': f"say so {_ON_VALUES_PAGE}",
    r"recode (these values|them|it) in a spec": rf"relabel \1 {_ON_VALUES_PAGE}",
    r"\b([Tt])he spec\b": r"\1he settings file",
    r"\bevenhand gap\b": "\u201cMeasure a gap in pay or price\u201d",
    r"\bevenhand cutoffs\b": "\u201cTry other pass marks\u201d",
    r"\bevenhand audit\b": "\u201cCompare selection rates\u201d",
    r"(?<=\u201d) ll144": "",
    r"input should be a valid number, unable.*": "write a plain number, such as 60 or 0.5.",
    r"input should be a valid integer, unable.*": "write a whole number, such as 3.",
    r": (\u201cMatch the files on\u201d), or \1 if the names differ": r", under \1",
    r"is not valid TOML: .*": "cannot be read.",
    r": input should be ": ": it must be ",
}


class Mistake(BaseModel):
    text: str
    place: str | None = None
    """The field or box to show it beside."""
    on_values: bool = False


def label_of(key: str) -> str:
    return _LABELS.get(key) or errors.label_of(key)


def chance_points(log_odds: float) -> float:
    """In percentage points from an even chance, as the reasons are."""
    return 100 * chance_of(log_odds) - 50


def in_chances(weight: Estimate) -> Estimate:
    parts = (weight.value, weight.low, weight.high)
    value, low, high = (None if part is None else chance_points(part) for part in parts)
    return replace(weight, value=value, low=low, high=high)


def in_page_words(text: str) -> str:
    text = errors.with_labels(text, label_of)
    for pattern, words in _REWORDINGS.items():
        text = re.sub(pattern, words, text, flags=re.DOTALL)
    return text


def document_in_page_words(part: Part, reword: Callable[[str], str] = in_page_words) -> Part:
    """A table holds the user's own values too, so only a flag is reworded there."""
    if isinstance(part, Table):
        reword = partial(errors.with_labels, label=label_of)
    new: Any = part
    if isinstance(part, str):
        new = reword(part)
    elif isinstance(part, tuple):
        new = tuple(document_in_page_words(each, reword) for each in part)
    elif is_dataclass(part) and not isinstance(part, type | Chart):
        own = {f.name: document_in_page_words(getattr(part, f.name), reword) for f in fields(part)}
        new = replace(new, **own)
    return cast("Part", new)

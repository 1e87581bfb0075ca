"""The dashboard's figures, from the running counts. Its audits are the library's own."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from pydantic_core import from_json

from evenhand.attribution.live import cleaner_for
from evenhand.errors import EvenhandError, listing
from evenhand.fairness.audit import audit
from evenhand.fairness.result import AuditResult
from evenhand.review.judging import Judge
from evenhand.review.learning import monitoring
from evenhand.review.store import tallies
from evenhand.review.store.database import Database
from evenhand.review.store.tallies import Cell
from evenhand.tables.formats.frames import PlainTable

MONTHS_AUDITED = 13
"""A year, and the month under way. Each costs two audits."""

_BEFORE, _AFTER = "the scorer's decision", "the decision after review"
_MONTH, _DAY, _PEOPLE = "month decided", "day, in the latest months", "people counted"

_Kind = tuple[str, bool, bool, str]
"""The month, whether they passed before and after review, and their groups."""


@dataclass(frozen=True)
class Audits:
    before_review: AuditResult
    after_review: AuditResult
    """Both have `periods`: each month's own verdicts, which allow for the number of months."""
    by_month: AuditResult
    """The scorer's own decisions, with each month as a stratum."""


@dataclass(frozen=True)
class Dashboard:
    rates: monitoring.Rates
    months: dict[str, monitoring.Rates]
    drift: monitoring.Drift
    audits: Audits | None
    no_audits_reason: str | None


def dashboard(database: Database, judge: Judge, *, with_groups: bool) -> Dashboard:
    cells = tallies.cells(database, judge.scorer)
    months: defaultdict[str, dict[Cell, int]] = defaultdict(dict)
    for cell, n in sorted(cells.items()):
        months[cell.month][cell] = n
    audits = reason = None
    if not with_groups:
        reason = "Only admins and auditors see figures by self-reported group."
    elif not judge.settings.groups:
        reason = "This scorer's spec names no `group` column, so there are no groups to compare."
    elif not cells:
        reason = "There are no decisions to audit yet."
    elif not (group := _reported(judge, cells)):
        reason = f"No decision so far has a value for {listing(judge.settings.groups)}."
    else:
        try:
            audits = _audits(judge, frozenset(_counts(cells).items()), tuple(group))
        except EvenhandError as error:
            reason = error.for_page
    return Dashboard(
        monitoring.rates(cells),
        {month: monitoring.rates(own) for month, own in months.items()},
        monitoring.drift(database, judge, () if with_groups else judge.settings.hidden),
        audits,
        reason,
    )


def _reported(judge: Judge, cells: Mapping[Cell, int]) -> list[str]:
    """The spec's groups that anyone has reported. An empty one must not stop the others' audit."""
    labels = zip(*map(from_json, {cell.groups for cell in cells}), strict=True)
    reported = []
    for typed, column, own in zip(judge.spec.group, judge.settings.groups, labels, strict=True):
        cleaner = cleaner_for(column, judge.spec, values := list(set(own) - {None}))
        if not all(map(cleaner.is_unknown, values)):
            reported.append(typed)
    return reported


def _counts(cells: Mapping[Cell, int]) -> Counter[_Kind]:
    counts = Counter[_Kind]()
    for cell, n in cells.items():
        final = cell.passed != (cell.verdict == "override")
        counts[cell.month, cell.passed, final, cell.groups] += n
    return counts


# A monitor asks every minute, and most minutes nothing has changed.
@lru_cache(maxsize=32)
def _audits(judge: Judge, counts: frozenset[tuple[_Kind, int]], group: tuple[str, ...]) -> Audits:
    spec, groups, words = judge.spec, judge.settings.groups, ("not passed", "passed")
    # Findings about "1" against "0" would tell a reader nothing.
    recode: dict[str, Mapping[str, str]] = {
        column: {"1": name, "0": f"Not {name.lower()}"}
        for column, name in judge.explainer.yes_or_no.items()
    }
    recode |= spec.recode
    settings: dict[str, Any] = {
        "group": group,
        "favorable": words[1],
        "unfavorable": words[0],
        "count": _PEOPLE,
        "recode": {column: values for column, values in recode.items() if column in groups},
        "builtin_recodes": spec.builtin_recodes,
        "ratio_band": spec.ratio_band,
        "difference_band": spec.difference_band,
        "decimal": ".",
    }
    months = sorted({kind[0] for kind, _ in counts})[-MONTHS_AUDITED:]
    days = {month: f"{month}-01" for month in months}
    rows = [
        (month, days.get(month), words[before], words[after], n, *from_json(labels))
        for (month, before, after, labels), n in sorted(counts)
    ]
    names = [_MONTH, _DAY, _BEFORE, _AFTER, _PEOPLE, *groups]
    table = PlainTable(
        "the logged decisions", dict(zip(names, zip(*rows, strict=True), strict=True))
    )
    monthly: dict[str, Any] = settings | {"date": _DAY, "period": "month"}
    return Audits(
        audit(table, decision=_BEFORE, **monthly),
        audit(table, decision=_AFTER, **monthly),
        audit(table, decision=_BEFORE, by=_MONTH, **settings),
    )

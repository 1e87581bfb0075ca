"""How the flags are doing, and whether the reference model still fits the scorer."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import compress

import numpy as np
import sqlalchemy as sa
from pydantic_core import from_json

from evenhand.attribution.decisions import FLAGGED
from evenhand.attribution.live import Value, cleaner_for
from evenhand.attribution.reference.features import Feature, owners
from evenhand.attribution.reference.fitting import Fit, measure
from evenhand.attribution.reference.model import attribute
from evenhand.errors import listing
from evenhand.fairness.comparing.estimates import estimates
from evenhand.report.formatting import figure
from evenhand.results import Estimate
from evenhand.review.judging import Judge
from evenhand.review.learning import shifts
from evenhand.review.queue import doubts
from evenhand.review.queue.decisions import Filter
from evenhand.review.store.database import Database
from evenhand.review.store.schema import decisions
from evenhand.review.store.tallies import Cell
from evenhand.stats.intervals import Floats, wilson
from evenhand.tables.formats.frames import cell_text

RECENT, FEWEST_TO_MEASURE = 500, 30
ERROR_MAY_GROW_TO, AUC_MAY_FALL_BY = 1.5, 0.05


@dataclass(frozen=True)
class Rates:
    decisions: int
    flagged: int
    waiting: int
    reviewed: int
    overridden: int
    flag_rate: Estimate
    override_rate: Estimate
    precision: Estimate
    """Of the flags that were reviewed, the share overridden."""
    miss_rate: Estimate
    """Of all the decisions that reviewers would override, the estimated share not flagged."""


@dataclass(frozen=True)
class Drift:
    recent: Fit | None
    warning: str | None


@dataclass(frozen=True)
class Latest:
    """The newest decisions of a scorer, for trying a version on."""

    results: Floats
    records: list[dict[str, Value]]

    def flagged(self, judge: Judge) -> int:
        values = judge.explainer.values(self.records)
        judged, _ = judge.explain(self.records, values, self.results, hidden=judge.settings.hidden)
        return int((judged.band == FLAGGED).sum())


def latest(database: Database, scorer: str, since: date | None) -> Latest:
    query = sa.select(decisions.c.result, decisions.c.features)
    query = query.where(decisions.c.scorer == scorer, ~doubts.IN_DOUBT)
    query = query.where(*Filter(since=since).conditions()).order_by(decisions.c.number.desc())
    with database.reading() as connection:
        rows = connection.execute(query.limit(RECENT)).all()
    return Latest(np.array([row.result for row in rows]), [from_json(row.features) for row in rows])


def rates(cells: Mapping[Cell, int]) -> Rates:
    def count(test: Callable[[Cell], object]) -> int:
        return sum(n for cell, n in cells.items() if test(cell))

    everyone, flagged = sum(cells.values()), count(lambda cell: cell.band == "flagged")
    reviewed = count(lambda cell: cell.verdict)
    overridden = count(lambda cell: cell.verdict == "override")
    sizes, shares = _overrides_by_stratum(cells)
    return Rates(
        decisions=everyone,
        flagged=flagged,
        waiting=count(lambda cell: cell.queued and not cell.verdict),
        reviewed=reviewed,
        overridden=overridden,
        flag_rate=_rate(flagged, everyone, "there are no decisions yet"),
        override_rate=_rate(overridden, reviewed, "nothing has been reviewed yet"),
        precision=shares["flagged"],
        miss_rate=_miss_rate(sizes, shares),
    )


def _rate(x: int, n: int, reason: str) -> Estimate:
    return estimates(wilson(x, n), reason)[0]


def _overrides_by_stratum(cells: Mapping[Cell, int]) -> tuple[Counter[str], dict[str, Estimate]]:
    """Flags and harmed people are all queued. For the rest, only the random draw speaks."""
    sizes, reviewed, overridden = Counter[str](), Counter[str](), Counter[str]()
    for cell, n in cells.items():
        if cell.band != "not_assessable":
            stratum = "flagged" if cell.band == "flagged" else cell.queued or "spot_check"
            sizes[stratum] += n
            reviewed[stratum] += n * bool(cell.queued and cell.verdict)
            overridden[stratum] += n * bool(cell.queued and cell.verdict == "override")
    names = {
        "flagged": "flag",
        "harmed": "harmed person without a flag",
        "spot_check": "spot check",
    }
    return sizes, {
        stratum: _rate(overridden[stratum], reviewed[stratum], f"no {name} has been reviewed yet")
        for stratum, name in names.items()
    }


def _miss_rate(sizes: Counter[str], shares: Mapping[str, Estimate]) -> Estimate:
    """The interval pairs each stratum's opposite limits, so it is wider than it need be."""
    present = [stratum for stratum in shares if sizes[stratum]]
    for stratum in present:
        if shares[stratum].value is None:
            return shares[stratum]

    def missed(ours: str, flags: str) -> float | None:
        found = sizes["flagged"] * (getattr(shares["flagged"], flags) or 0.0)
        lost = sum(sizes[s] * getattr(shares[s], ours) for s in present if s != "flagged")
        return lost / (lost + found) if lost + found else None

    if (value := missed("value", "value")) is None:
        return Estimate.undefined("reviewers have overridden nothing yet")
    return Estimate(value, missed("low", "high"), missed("high", "low"))


def drift(database: Database, judge: Judge, hidden: Sequence[str]) -> Drift:
    """The active version's fit to the latest decisions, against its fit when it was made."""
    newest = latest(database, judge.scorer, judge.since)
    recent = None
    if newest.records:
        values = judge.explainer.values(newest.records)
        usable = judge.explainer.usable(values)
        if usable.sum() >= FEWEST_TO_MEASURE:
            output = attribute(judge.model, values).output
            recent = measure(judge.model, newest.results[usable], output[usable])[0]
    shift = shifts.find(database, judge)
    warnings = [shift.warning(hidden) if shift else _warning(judge.fit, recent, judge.model.spread)]
    if new := [name for name in unlearned(judge, newest.records) if name not in hidden]:
        warnings.append(
            f"Recent decisions have values of {listing(new)} that this version has no weight for, "
            "so it cannot tell what they did. Retrain to learn them."
        )
    if unusual := doubts.count(database, judge.scorer):
        warnings.append(
            f"Decisions with a value that looks like a mistake: {unusual:,}. They count in these "
            "rates until an admin removes them, under Add decisions."
        )
    return Drift(recent, " ".join(filter(None, warnings)) or None)


def unlearned(judge: Judge, records: Sequence[dict[str, Value]]) -> list[str]:
    """Features with a category that is new to the model, or that never varied and now do."""
    model = judge.model
    weighted = set(owners(model.features)[np.flatnonzero(model.coefficients)].tolist())
    weighted.update(*model.joint)

    def is_new(at: int, feature: Feature, values: Floats) -> bool:
        if feature.is_numeric:
            seen = set(np.nan_to_num(values - float(feature.neutral)).tolist())
            # Beside other decisions it must vary; for one alone, a proxy away from neutral will do.
            alone = {0.0} if len(records) == 1 and feature.role == "proxy" else set()
            return at not in weighted and len(seen | alone) > 1
        given = (record.get(feature.column) for record in compress(records, np.isnan(values)))
        cleaner = cleaner_for(feature.column, judge.spec, [str(feature.neutral), *feature.levels])
        return any(not cleaner.is_unknown(cell_text(value)) for value in set(given) - {None})

    pairs = zip(model.features, judge.explainer.values(records), strict=True)
    return [f.column for at, (f, values) in enumerate(pairs) if is_new(at, f, values)]


def _warning(made: Fit, recent: Fit | None, spread: float) -> str | None:
    advice = (
        "The scorer or the applicants may have changed. Treat reasons with care, and retrain, "
        "from the day of the change if it is known."
    )
    if recent and recent.rmse is not None and made.rmse is not None:
        if recent.rmse > ERROR_MAY_GROW_TO * made.rmse + 0.01 * spread:
            now, then = (figure(fit.rmse or 0, "amount") for fit in (recent, made))
            return (
                f"The reference model has stopped fitting: on the latest {recent.rows:,} decisions "
                f"it is typically {now} points off, against {then} when it was made. {advice}"
            )
    elif recent and (recent.held_out.high or 1) < (made.held_out.value or 0) - AUC_MAY_FALL_BY:
        return (
            f"The reference model has stopped fitting: on the latest {recent.rows:,} decisions its "
            f"AUC is {recent.held_out.value:.2f}, against {made.held_out.value:.2f}. {advice}"
        )
    return fit_warning(made)


def fit_warning(made: Fit) -> str | None:
    if made.trustworthy:
        return None
    return (
        "The reference model explains this scorer too poorly to trust its reasons. The scorer "
        "may use features that are not listed."
    )

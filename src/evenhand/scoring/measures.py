"""How well and how evenly a model decides, as plain data and as tables. Names are JSON keys."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from evenhand.report.document import Column, Style, Table
from evenhand.results import Estimate, Verdict

Direction = Literal["better", "worse", "indistinguishable", "not_comparable"]

METRICS: dict[str, tuple[str, Style]] = {
    "auc": ("AUC", "amount"),
    "accuracy": ("Accuracy", "percent"),
    "balanced_accuracy": ("Balanced accuracy", "percent"),
    "impact_ratio": ("Impact ratio", "ratio"),
    "parity_difference": ("Parity difference", "points"),
}


@dataclass(frozen=True, slots=True)
class GroupRate:
    group: tuple[str, ...]
    n: int
    selected: int
    selection_rate: Estimate
    impact_ratio: Estimate
    verdict: Verdict


@dataclass(frozen=True, slots=True)
class GroupTable:
    columns: tuple[str, ...]
    unknown: int
    groups: tuple[GroupRate, ...]


@dataclass(frozen=True, slots=True)
class Disparity:
    """The widest gap in any group column: `group`, with the lowest rate, against the highest."""

    column: str
    group: str
    reference: str
    impact_ratio: Estimate
    parity_difference: Estimate
    tables: tuple[GroupTable, ...]


@dataclass(frozen=True, slots=True)
class Change:
    """A track's figure less the first track's, on the same people and the same resamples."""

    difference: Estimate
    verdict: Direction


@dataclass(frozen=True, slots=True, kw_only=True)
class TrackResult:
    """One track on the test rows."""

    name: str
    deployable: bool
    caveat: str | None
    auc: Estimate
    accuracy: Estimate
    balanced_accuracy: Estimate
    impact_ratio: Estimate
    parity_difference: Estimate
    selection_rate: Estimate
    training_parity_difference: float
    """The same measure on the rows that it was fitted to, averaged over the folds."""
    disparity: Disparity
    change: Mapping[str, Change]
    """By metric. Empty for the first track, which is the incumbent or else the baseline."""
    decisions_changed: int
    newly_approved: int
    newly_declined: int


def metrics_table(tracks: Sequence[TrackResult]) -> Table:
    return Table(
        "Results on the test rows, with 95% intervals",
        (Column("Track"), *(Column(*shown) for shown in METRICS.values())),
        tuple((track.name, *(getattr(track, key) for key in METRICS)) for track in tracks),
        "The ratio and the difference (in points) set the lowest group rate against the highest.",
    )


def rates_tables(named: Mapping[str, Disparity]) -> list[Table]:
    """For each group column, every group's size and its rate under each of `named`."""
    return [
        Table(
            f"Favorable rates by {' and '.join(tables[0].columns)}",
            (Column("Group"), Column("People", "count"), *(Column(n, "percent") for n in named)),
            tuple(
                (", ".join(rates[0].group), rates[0].n, *(rate.selection_rate for rate in rates))
                for rates in zip(*(table.groups for table in tables), strict=True)
            ),
            f"Group unknown: {tables[0].unknown:,}." if tables[0].unknown else "",
        )
        for tables in zip(*(disparity.tables for disparity in named.values()), strict=True)
    ]

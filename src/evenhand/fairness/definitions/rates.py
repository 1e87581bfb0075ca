"""The rates that an audit reports for each group."""

from collections.abc import Callable
from dataclasses import dataclass

from evenhand.fairness.counting.tally import Confusion, Ints, Tally
from evenhand.results import Estimate

SELECTED, TURNED_DOWN = "selected", "turned down"
BOTH_SIDES = (SELECTED, TURNED_DOWN)
# Outcomes count as missing on one side when they are known this many times as often on the other.
_LOPSIDED = 5


@dataclass(frozen=True)
class OutcomeRate:
    title: str
    meaning: str
    counts: Callable[[Confusion], tuple[Ints, Ints]]
    undefined: str
    sides: tuple[str, ...] = BOTH_SIDES
    """The people whose outcomes it needs."""


_NO_GOOD = "nobody in the group had the good outcome"

OUTCOME_RATES = {
    "tpr": OutcomeRate(
        "True positive rate",
        "of those with the good outcome, the share selected",
        lambda c: (c.tp, c.tp + c.fn),
        _NO_GOOD,
    ),
    "fpr": OutcomeRate(
        "False positive rate",
        "of those with the bad outcome, the share selected",
        lambda c: (c.fp, c.fp + c.tn),
        "nobody in the group had the bad outcome",
    ),
    "fnr": OutcomeRate(
        "False negative rate",
        "of those with the good outcome, the share not selected",
        lambda c: (c.fn, c.tp + c.fn),
        _NO_GOOD,
    ),
    "ppv": OutcomeRate(
        "PPV",
        "of those selected, the share with the good outcome",
        lambda c: (c.tp, c.tp + c.fp),
        "nobody in the group with a known outcome was selected",
        (SELECTED,),
    ),
    "npv": OutcomeRate(
        "NPV",
        "of those not selected, the share with the bad outcome",
        lambda c: (c.tn, c.tn + c.fn),
        "nobody in the group with a known outcome was turned down",
        (TURNED_DOWN,),
    ),
}


def errors(c: Confusion) -> tuple[Ints, Ints]:
    """The false negatives, out of all errors."""
    return c.fn, c.fn + c.fp


def outcomes_missing(tally: Tally, sides: tuple[str, ...] = BOTH_SIDES) -> str | None:
    """Why a figure that needs these people's outcomes would mislead, if it would."""
    if (c := tally.confusion) is None:
        return None
    known = {SELECTED: int((c.tp + c.fp).sum()), TURNED_DOWN: int((c.fn + c.tn).sum())}
    everyone = {SELECTED: int(tally.selected.sum())}
    everyone[TURNED_DOWN] = int(tally.n.sum()) - everyone[SELECTED]
    for side, other in (BOTH_SIDES, BOTH_SIDES[::-1]):
        lopsided = _LOPSIDED * known[side] * everyone[other] < known[other] * everyone[side]
        if side in sides and lopsided:
            return (
                f"the outcome is recorded {'almost ' * bool(known[side])}only for people who were "
                f"{other} (it is known for {known[side]:,} of the {everyone[side]:,} {side})"
            )
    return None


def rates_of(tally: Tally) -> list[dict[str, Estimate]]:
    columns = {"selection_rate": tally.selection.rates("the group is empty")}
    if tally.confusion is not None:
        for name, rate in OUTCOME_RATES.items():
            if reason := outcomes_missing(tally, rate.sides):
                columns[name] = [Estimate.undefined(reason)] * len(tally.n)
            else:
                columns[name] = tally.shares(rate.counts).rates(rate.undefined)
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]


def errors_ratios(tally: Tally) -> list[Estimate] | None:
    if tally.confusion is None:
        return None
    if reason := outcomes_missing(tally):
        return [Estimate.undefined(reason)] * len(tally.n)
    return tally.shares(errors).odds("there is no false positive")

"""What is doubtful about the rows and the controls themselves, whichever groups are compared."""

import re
from collections.abc import Iterator

from evenhand.gaps.design import Design
from evenhand.gaps.reading import Number, Variables
from evenhand.gaps.wording import and_list
from evenhand.people.values.cuts import KEEP_EACH
from evenhand.report.formatting import counted
from evenhand.tables.spellings import name_words

_AWARDED = re.compile(
    r"\b(rank|level|grade|title|band|tier|step|position|rating|performance|promot\w+|review)\b"
)
_CODE = re.compile(
    r"\b(code|id|no|num|number|zip|dept|department|region|location|branch|site|type|family)$|^job$"
)
_MANY_LOST = 0.2
_FEWEST_FOR_AN_OUTLIER = 30


def of_controls(variables: Variables) -> Iterator[str]:
    named = [each.column for each in (*variables.strata, *variables.controls)]
    if awarded := [name for name in named if _AWARDED.search(name_words(name))]:
        yield (
            f"The organization itself may award {and_list(awarded)}. If it does so unevenly, "
            "allowing for that hides a gap instead of explaining it. Read the gap without it too."
        )
    for each in variables.controls:
        if isinstance(each, Number) and _CODE.search(name_words(each.column)):
            yield (
                f"The control {each.column} was read as an amount, so that 2 lies between 1 and 3. "
                f'If its numbers are codes, add --categorical "{each.column}".'
            )


def of_outliers(design: Design, variables: Variables) -> Iterator[str]:
    """One wild value flattens a control's slope, and what the control explained returns as a
    gap."""
    summed, cells, regression = design.summed, design.cells, design.overall
    weight, people = summed.weight[cells].sum(), summed.people[cells].sum()
    for at, number in enumerate(variables.numbers):
        if number.column not in design.controls or people < _FEWEST_FOR_AN_OUTLIER:
            continue
        low, high = summed.least[cells, at].min(), summed.greatest[cells, at].max()
        mean, term = summed.numbers[cells, at].sum() / weight, regression.labels + at
        far = max(low, high, key=lambda end: abs(end - mean))
        share = (far - mean) ** 2 * weight / people / max(regression.spread[term, term], 1e-300)
        # A rare yes among noes is no outlier.
        if high - low > 1 and share > max(0.1, 16 / people) and share * people > 20:
            yield (
                f"The control {number.column} has the value {far + number.center:,g}, so far from "
                "the rest that one or a few people decide what it explains. Correct it, or leave "
                "it out with --where."
            )


def of_lost(design: Design) -> Iterator[str]:
    """Rows left out for a blank or unusable value, and whose they were."""
    summed = design.summed
    lost = {why: n for why, n in summed.left_out.items() if n and why in summed.faults}
    if not lost:
        return
    whose = dict(summed.lost.get(design.column, ()))
    told = "; ".join(f"{why}: {n:,}" for why, n in lost.items())
    groups = ", ".join(f"{name} {n:,}" for name, n in whose.items())
    blank = next((name for name in summed.categories if f"{name} is blank" in lost), None)
    yield (
        f"{counted(sum(lost.values()), 'row')} could not be used ({told})."
        + f" By {design.column}: {groups}." * bool(groups)
        + " If those people are not a cross-section, the true gap may differ."
        + f' To keep blanks as a category, give --control "{blank}{KEEP_EACH}".' * bool(blank)
    )


def are_many_lost(design: Design) -> bool:
    """Of everyone, or of any group that is large enough for a share to mean something."""
    summed = design.summed
    whose = dict(summed.lost.get(design.column, ()))
    pairs = [(whose.get(name, 0), n) for name, n in zip(design.names, design.sizes, strict=True)]
    pairs.append((sum(summed.left_out.get(why, 0) for why in summed.faults), summed.rows))
    return any(lost >= 10 and lost > _MANY_LOST * (lost + used) for lost, used in pairs)

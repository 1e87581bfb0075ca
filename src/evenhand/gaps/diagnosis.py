"""What can make a fit less than it seems, each in a plain sentence with a count."""

from collections.abc import Iterator

import numpy as np

from evenhand.gaps.design import Design
from evenhand.gaps.models import Comparison, Modeled
from evenhand.gaps.reading import Variables
from evenhand.gaps.records import FEWEST_PEOPLE, GapTable, Measure
from evenhand.gaps.wording import and_list, size_text
from evenhand.report.formatting import counted, people

# The share of a group's variance that one control accounts for, or the distance between means.
_TELLING_SHARE, _TELLING_DEVIATIONS = 0.5, 2.0
_FEW_CARRIERS = 8
_SHARE_WORTH_A_NOTE = 0.05


def obstacle(
    comparison: Comparison, modeled: Modeled, variables: Variables, group: int
) -> str | None:
    """Why a group's gap cannot be told apart from the controls' effect, if it cannot."""
    design, fit = comparison.design, comparison.adjusted
    term, reference = design.group_terms[group], design.names[comparison.reference]
    if design.sizes[comparison.reference] < FEWEST_PEOPLE:
        return f"the reference, {reference}, has fewer than {FEWEST_PEOPLE} people"
    if not fit.is_known(term):
        involved = {
            t for lost, parts in fit.repeats.items() if term in (lost, *parts) for t in parts
        }
        names = [name for name, terms in design.controls.items() if involved.intersection(terms)]
        if not (names := names or [banding.column for banding in variables.strata]):
            return "its probability does not vary apart from the others"
        return f"it does not overlap with {reference} in {and_list(names)}, so nobody is alike"
    for name, low, high in _ranges(design, variables, (group, comparison.reference)):
        if low[0] > high[1] or high[0] < low[1]:
            return f"its {name} does not overlap with that of {reference}, so nobody is alike"
    if modeled.groups[group].certain < design.sizes[group]:
        return None
    if design.controls:
        return "the controls alone settle every one of its decisions"
    return "everyone who is alike had the same result"


def _ranges(
    design: Design, variables: Variables, pair: tuple[int, int]
) -> Iterator[tuple[str, list[float], list[float]]]:
    """Each numeric control's least and greatest values, in each of two groups."""
    summed = design.summed
    for at, number in enumerate(variables.numbers if design.group is not None else ()):
        if number.column in design.controls:
            cells = [design.cells[design.group == group] for group in pair]
            low = [summed.least[own, at].min() for own in cells]
            yield number.column, low, [summed.greatest[own, at].max() for own in cells]


def warnings(
    comparison: Comparison,
    modeled: Modeled,
    variables: Variables,
    table: GapTable,
    measure: Measure,
) -> Iterator[str]:
    yield from _of_repeats(comparison, variables)
    yield from _of_strata(comparison, variables)
    design = comparison.design
    for at, found in modeled.groups.items():
        group = table.groups[at]
        if group.adjusted.value is None:
            continue
        who = f"{design.column} {group.name}"
        if names := _telling_controls(comparison, variables, at):
            yield (
                f"{and_list(names)} nearly tells {who} from {table.reference[0]}. Few people are "
                "alike in it, so the adjusted gap rests on those few, and a control that stands in "
                "for the group hides a gap instead of explaining it."
            )
        if found.certain:
            yield (
                f"For {people(found.certain)} of {who}, everyone alike in the controls had the "
                "same result. They can show no gap, and count as having none."
            )
        if group.mean in (0, 1) and measure.unit == "share":
            yield f"All {people(group.n)} of {who} had the same result, so there is no odds ratio."
    if table.strata and all(each.verdict == "not_assessable" for each in table.strata):
        by = and_list([banding.column for banding in variables.strata])
        yield f"No {by} could be tested by itself, so a gap in only one of them would go unseen."


def of_few_people(
    comparison: Comparison, modeled: Modeled, table: GapTable, measure: Measure
) -> Iterator[tuple[str, bool]]:
    """Each gap that a few people drive, and whether one of them could decide the verdict."""
    for at, found in modeled.groups.items():
        errors, degrees, gap = found.errors, found.adjusted.degrees, table.groups[at].adjusted.value
        if gap is None or measure.unit == "share":
            continue
        carriers = errors.second**2 / errors.fourth if errors.fourth else np.inf
        largest = np.sqrt(errors.largest_square)
        is_few = (
            carriers < min(_FEW_CARRIERS, degrees / _FEW_CARRIERS) or carriers < 2 < degrees / 4
        )
        if is_few and largest > comparison.rounding:
            text = (
                f"A few people drive the gap between {table.groups[at].name} and "
                f"{table.reference[0]}: most of its uncertainty comes from about "
                f"{people(round(carriers))}, and leaving out one would move it by about "
                f"{size_text(largest, measure)}. Look for the largest differences in each "
                f"person's results{', and try --log' * (measure.unit == 'amount')}."
            )
            yield text, bool(largest > max(abs(gap) / 2, table.tolerance))


def _of_repeats(comparison: Comparison, variables: Variables) -> Iterator[str]:
    design, repeats = comparison.design, comparison.adjusted.repeats
    by = [banding.column for banding in variables.strata]
    for name, terms in design.controls.items():
        lost = [term for term in terms if term in repeats]
        if terms and not lost:
            continue
        parts = {part for term in lost for part in repeats[term]}
        others = [n for n, own in design.controls.items() if n != name and parts.intersection(own)]
        cause = (
            f"follows exactly from {and_list(others or by)}"
            if terms and (others or by)
            else "never varies"
        )
        if len(lost) == len(terms):
            yield f"The control {name} {cause}, so it was dropped. That does not change the gap."
        else:
            yield (
                f"{counted(len(lost), 'category', 'categories')} of {name} repeated what "
                f"{and_list(others or by)} already says, and were dropped. That does not change "
                "the gap."
            )


def _of_strata(comparison: Comparison, variables: Variables) -> Iterator[str]:
    design = comparison.design
    if not variables.strata:
        return
    by, n = and_list([b.column for b in variables.strata]), design.summed.people[design.cells]
    if alone := int((np.bincount(design.stratum, n) == 1).sum()):
        yield (
            f"{people(alone)} had nobody else with the same {by}, and so add nothing to the "
            "adjusted gap."
        )
    if design.group is None:
        return
    has_reference = np.bincount(design.stratum, design.group == comparison.reference) > 0
    apart = design.by_group(n * ~has_reference[design.stratum]).astype(np.int64)
    told = [
        f"{apart[at]:,} of {design.sizes[at]:,} {name}"
        for at, name in enumerate(design.names)
        if _SHARE_WORTH_A_NOTE * design.sizes[at] <= apart[at] < design.sizes[at]
    ]
    if told:
        yield (
            f"Some have nobody of {design.column} {design.names[comparison.reference]} with the "
            "same "
            f"{by}: {'; '.join(told)}. The adjusted gap says little about them."
        )


def _telling_controls(comparison: Comparison, variables: Variables, group: int) -> list[str]:
    design = comparison.design
    spread, term = design.overall.spread, design.group_terms[group]
    differences = spread @ comparison.raw.inverse @ design.contrast(group, comparison.reference)
    within = spread - spread @ comparison.raw.inverse @ spread
    weight, names = design.summed.weight[design.cells].sum(), []
    for name, terms in design.controls.items():
        inverse = design.overall.fit(terms).inverse
        share = spread[term] @ inverse @ spread[term] / spread[term, term]
        is_far = design.group is not None and any(
            differences[t] ** 2 * weight > _TELLING_DEVIATIONS**2 * within[t, t] > 0 for t in terms
        )
        names += [name] * bool(share > _TELLING_SHARE or is_far)
    if (
        variables.strata
        and design.within.spread[term, term] < (1 - _TELLING_SHARE) / 2 * spread[term, term]
    ):
        names.append(and_list([banding.column for banding in variables.strata]))
    return names

"""One table of gaps: its reference, its model, and a verdict on each group."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from evenhand.fairness.comparing.reference import Eligibility, named_references
from evenhand.fairness.counting.tally import group_by
from evenhand.gaps import amounts, decisions, diagnosis
from evenhand.gaps.design import Design
from evenhand.gaps.judging import Judge
from evenhand.gaps.models import Comparison, Found
from evenhand.gaps.pay import pay_of
from evenhand.gaps.persons import Persons
from evenhand.gaps.reading import Variables
from evenhand.gaps.records import FEWEST_PEOPLE, GapTable, GroupGap, Measure, Part
from evenhand.gaps.regression import Indices
from evenhand.gaps.rounding import converted, settled
from evenhand.gaps.uncertainty import Figure
from evenhand.gaps.within import LISTED, Fitter, from_sums, own_gaps
from evenhand.report.formatting import people
from evenhand.results import Estimate
from evenhand.settings.gap import GapSettings
from evenhand.stats.intervals import Floats
from evenhand.tables.spellings import FEMALE, MALE, standard_name

_ZERO = Estimate(0.0, 0.0, 0.0)
_USUAL_TOLERANCE = 0.01
# With fewer people than this to a stratum, a logit's odds ratio lies too far from 1.
_PEOPLE_FOR_ODDS = 10
# With fewer to each term, it fits one stratum's decisions by heart.
_PEOPLE_FOR_A_TERM = 5


@dataclass(frozen=True)
class Assessed:
    design: Design
    table: GapTable
    cautions: list[str]
    warnings: list[str]
    expected: Callable[[Persons], Floats]
    """Each person's result, had they been in the reference group; for those of this design."""


def assess(
    design: Design,
    variables: Variables,
    measure: Measure,
    spec: GapSettings,
    persons: Persons | None,
) -> Assessed:
    """`persons` are given for a logit."""
    reference, is_named = _reference(design, spec)
    comparison = Comparison(design, reference)
    expected: Callable[[Persons], Floats]
    if persons is None:
        modeled = amounts.model_amounts(comparison, variables, spec)
        expected = partial(_expected_amounts, comparison, variables, spec)
    else:
        logits = decisions.fit_logits(comparison, own_persons := persons.of(design))
        modeled = decisions.model_decisions(comparison, own_persons, logits, spec)
        expected = partial(logits[-1].as_reference, design)

    means = _means(design, variables)
    tolerance = _USUAL_TOLERANCE * (abs(means[reference]) if measure.unit == "amount" else 1)
    large = int((design.sizes >= FEWEST_PEOPLE).sum())
    judge = Judge(
        spec.tolerance if "tolerance" in spec.model_fields_set else tolerance,
        measure.lower_is_better,
        tests=max(large - 1 if is_named else math.comb(large, 2), 1),
        both_ways=not is_named,
    )
    groups = []
    for at, (name, n) in enumerate(zip(design.names, design.sizes.tolist(), strict=True)):
        mean = None if design.group is None else settled(means[at])
        group = GroupGap((name,), n, mean, _ZERO, _ZERO, _ZERO, None, None, None, None, "reference")
        if at != reference:
            found, obstacle = (
                modeled.groups[at],
                diagnosis.obstacle(comparison, modeled, variables, at),
            )
            group = _judged(group, found, obstacle, judge, _parts(comparison, found, variables))
        groups.append(_in_other_units(group, design, at, measure, modeled.groups.get(at)))
    if measure.subject in ("pay", "other") and design.group is not None:
        base = reference if is_named else _men_or(design, reference)
        pay = pay_of(design, variables, spec, base)
        groups = [replace(group, pay=own) for group, own in zip(groups, pay, strict=True)]
    summed, fitter = design.summed, _fitter(comparison, variables, spec, persons)
    judged = [group.verdict != "reference" and group.adjusted.value is not None for group in groups]
    table = GapTable(
        columns=(design.column,),
        reference=(design.names[reference],),
        reference_named=is_named,
        unknown=int(summed.people.sum() - summed.people[design.cells].sum()),
        tolerance=settled(judge.tolerance),
        comparisons=judge.tests,
        groups=tuple(groups),
        strata=own_gaps(comparison, modeled.left, fitter, judge, judged),
    )
    few = list(diagnosis.of_few_people(comparison, modeled, table, measure))
    warnings = [*diagnosis.warnings(comparison, modeled, variables, table, measure)]
    warnings += [text for text, is_decisive in few if not is_decisive]
    cautions = [text for text, is_decisive in few if is_decisive]
    if measure.subject == "pay" and (far := sum(g.pay.far_out for g in groups if g.pay)):
        cautions.append(
            f"For {people(far)}, {measure.column} is under a hundredth of the median or over a "
            "hundred times it, which can make or reverse a gap. If those are hourly rates or "
            "slips, correct them, or leave them out with --where."
        )
    return Assessed(design, table, cautions, warnings, expected)


def _fitter(
    comparison: Comparison, variables: Variables, spec: GapSettings, persons: Persons | None
) -> Fitter:
    """A logit and clusters need the rows again for each stratum, so fewer strata are fitted."""
    if persons is None and not spec.cluster:
        return Fitter(partial(from_sums, comparison), 2 * LISTED)

    @np.errstate(divide="ignore", invalid="ignore")
    def from_rows(places: Indices) -> dict[int, Figure]:
        own = Comparison(comparison.design.among(places), comparison.reference, stepwise=False)
        if persons is None:
            modeled = amounts.model_amounts(own, variables, spec)
        elif own.spare(adjusted=True) < _PEOPLE_FOR_A_TERM * len(own.adjusted.kept):
            return {}
        else:
            here = persons.of(own.design)
            modeled = decisions.model_decisions(own, here, decisions.fit_logits(own, here), spec)
        return {
            at: found.adjusted
            for at, found in modeled.groups.items()
            if not diagnosis.obstacle(own, modeled, variables, at)
        }

    return Fitter(from_rows, LISTED if comparison.design.summed.rows <= 100_000 else 10)


def _men_or(design: Design, reference: int) -> int:
    """European reports give a gap as a share of men's pay, whoever earns more."""
    names = [standard_name(name, sex=True) for name in design.names]
    return names.index(MALE) if {MALE, FEMALE} <= set(names) else reference


def _reference(design: Design, spec: GapSettings) -> tuple[int, bool]:
    """The group that was named, or else the large one that does best after the controls."""
    summed = design.summed
    if design.group is None:
        return 0, True
    (dimension,) = (each for each in summed.groups if each.column == design.column)
    named = named_references(summed.table, summed.groups, spec)
    eligibility = Eligibility(group_by([dimension], summed.people), named)
    pool = eligibility.pool(dict(enumerate(design.sizes.tolist())))
    largest = max(pool, key=lambda group: design.sizes[group])
    trial, sign = Comparison(design, largest), -1 if spec.lower_is_better and spec.amount else 1
    known = [g for g in pool if g == largest or trial.adjusted.is_known(design.group_terms[g])]
    # Where the controls leave no gap to tell the groups apart, the raw one does.
    best = max(
        known,
        key=lambda g: [round(sign * trial.gap(fit, g), 9) for fit in (trial.adjusted, trial.raw)],
    )
    return best, eligibility.is_named(best)


def _means(design: Design, variables: Variables) -> Floats:
    """Of the amount itself, or the share of favorable decisions."""
    summed = design.summed
    amount, weight = summed.amount[design.cells], summed.weight[design.cells]
    if design.group is None:
        return np.full(len(design.names), amount.sum() / weight.sum())
    return design.by_group(amount) / design.by_group(weight)


def _expected_amounts(
    comparison: Comparison, variables: Variables, spec: GapSettings, persons: Persons
) -> Floats:
    left = amounts.unexplained(comparison).at(persons.cell, persons.numbers)
    return in_own_units(persons.numbers[:, -1] - left, variables, spec)


def in_own_units(results: Floats, variables: Variables, spec: GapSettings) -> Floats:
    values = results + variables.result.center
    return np.exp(values) if spec.log else values


def _parts(comparison: Comparison, found: Found, variables: Variables) -> tuple[Part, ...]:
    """The strata come first, and explain whatever the controls do not."""
    steps = zip(comparison.design.controls, found.parts, found.steps[1:], strict=True)
    parts = [(name, explains, after) for name, explains, after in steps]
    if variables.strata:
        name = " and ".join(banding.column for banding in variables.strata)
        parts.insert(0, (name, found.explained.value - sum(found.parts), found.steps[0]))
    return tuple(
        Part(name, settled(explains, 7), settled(after, 7)) for name, explains, after in parts
    )


def _judged(
    group: GroupGap, found: Found, obstacle: str | None, judge: Judge, parts: tuple[Part, ...]
) -> GroupGap:
    figure = found.adjusted
    adjusted = Estimate.undefined(obstacle) if obstacle else figure.estimate
    group = replace(group, raw=found.raw.estimate, adjusted=adjusted, verdict="not_assessable")
    if adjusted.value is None:
        return replace(group, explained=adjusted)
    p_adjusted, verdict = judge.of(figure)
    return replace(
        group,
        explained=found.explained.estimate,
        standard_error=settled(math.sqrt(figure.variance), 7),
        degrees_of_freedom=round(figure.degrees, 2),
        p_value=figure.p_value,
        p_adjusted=p_adjusted,
        verdict=verdict if group.n >= FEWEST_PEOPLE else "not_assessable",
        parts=parts,
    )


def _in_other_units(
    group: GroupGap, design: Design, at: int, measure: Measure, found: Found | None
) -> GroupGap:
    gap, summed = group.adjusted, design.summed
    weight = design.shares[at] * summed.weight[design.cells].sum()
    if measure.unit == "share":
        excess = converted(gap, lambda share: -share * weight)
        return replace(group, excess=excess, odds_ratio=_odds_ratio(gap, found, design))
    if measure.unit == "log":
        group = replace(group, percent=converted(gap, lambda log: 100 * math.expm1(log)))
    if measure.subject != "pay" or design.group is None:
        return group
    total = design.by_group(summed.amount[design.cells])[at]
    if measure.unit == "log":
        return replace(group, cost=converted(gap, lambda log: total * math.expm1(-log)))
    return replace(group, cost=converted(gap, lambda amount: -amount * weight))


def _odds_ratio(gap: Estimate, found: Found | None, design: Design) -> Estimate:
    if found is None or gap.value is None:
        return converted(gap, math.exp)
    if found.log_odds is None:
        return Estimate.undefined("with probabilities, the model is a straight line")
    if abs(found.log_odds.value) > 9:
        return Estimate.undefined("a group had only one result, so its odds have no limit")
    if design.summed.people[design.cells].sum() < _PEOPLE_FOR_ODDS * (design.stratum.max() + 1):
        return Estimate.undefined("too few people share each stratum for odds to be estimated")
    return converted(found.log_odds.estimate, math.exp)

"""Counterfactual fairness: score each person as they are, and with one protected value swapped."""

from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evenhand.errors import EvenhandError, SpecError, listing, quoted
from evenhand.people.values.bands import parse_banding
from evenhand.people.values.roles import Dimension
from evenhand.probing import noise
from evenhand.probing.applicants import Applicants, Indices, inputs_of, opened
from evenhand.probing.pairs import Pairs, Scale, moves_more, obstacles, shift_sentence
from evenhand.probing.records import Comparison, Example, Verdict
from evenhand.probing.result import ProbeResult
from evenhand.probing.scorers.base import Batch
from evenhand.probing.study import MOST_EXAMPLES, Study
from evenhand.probing.swap.moving import moved, traded
from evenhand.probing.swap.twins import Twins
from evenhand.report.flat import Records
from evenhand.report.formatting import figure, value_of
from evenhand.results import Estimate, Finding
from evenhand.settings.probe import ProbeSettings
from evenhand.stats.intervals import Floats
from evenhand.stats.repeats import averaged
from evenhand.tables.numerals import read_number
from evenhand.tables.table import Table

_COMPARISONS = 3


@dataclass(frozen=True)
class _Sides:
    """The rows that hold the from value and the to value."""

    labels: tuple[str, str]
    rows: tuple[Indices, Indices]

    @classmethod
    def of(cls, groups: Dimension, values: NDArray[Any], spec: ProbeSettings) -> "_Sides":
        names, to = groups.labels.names, spec.to or ""
        first = groups.find(spec.from_ or "", "--from")
        # A matched test file holds one value only, and a number need not be anyone's.
        may_be_new = len(names) == 1 or (values.dtype != object and len(names) > 10)
        if may_be_new and groups.cleaner.absent([to]):
            second, label = len(names), to
        else:
            second = groups.find(to, "--to")
            label = names[second]
        if first == second:
            raise SpecError(
                f"--from and --to both mean {quoted(label)}. Name two different values."
            )
        one, other = (np.flatnonzero(groups.codes == code) for code in (first, second))
        return cls((names[first], label), (one, other))

    def swapped(self, values: NDArray[Any]) -> NDArray[Any]:
        """Each side gets the other's value, as the file most often spells it."""
        one, other = self.rows
        new = _commonest(values[other]) if len(other) else _like(values, self.labels[1])
        result = values.astype(
            np.float64 if isinstance(new, float) and len(other) == 0 else values.dtype
        )
        result[one], result[other] = new, _commonest(values[one])
        return result


def _commonest(values: NDArray[Any]) -> Any:
    return Counter(values.tolist()).most_common(1)[0][0]


def _like(values: NDArray[Any], typed: str) -> str | float:
    if values.dtype == object:
        return typed
    number = read_number(typed)
    if not abs(number) < 2**53:
        raise SpecError(f"--to must be a number, like the rest of its column, not {quoted(typed)}.")
    return int(number) if number.is_integer() else number


def _group_to_swap(table: Table, spec: ProbeSettings) -> str:
    """A spec that also serves an audit may name several. The two values say which is meant."""
    if len(spec.group) == 1:
        return spec.group[0]
    people = Applicants.load(table, spec, [parse_banding(table, g).column for g in spec.group])
    holding = []
    for group in spec.group:
        groups = people.groups(group)
        with suppress(EvenhandError):
            groups.find(spec.from_ or "", "--from")
            groups.find(spec.to or "", "--to")
            holding.append(group)
    if len(holding) != 1:
        raise SpecError(
            f"{'More than one' if holding else 'None'} of {listing(spec.group)} holds both "
            f"{quoted(spec.from_)} and {quoted(spec.to)}. Name the column to swap with one --group."
        )
    return holding[0]


def swap(study: Study) -> ProbeResult:
    spec, scorer = study.spec, study.required_scorer()
    if not spec.group or spec.from_ is None or spec.to is None:
        raise SpecError("Say what to swap, with one --group COLUMN --from VALUE --to VALUE.")
    with opened(study.data, spec, study.join) as table:
        group = _group_to_swap(table, spec)
        banding, inputs = parse_banding(table, group), inputs_of(scorer, table, spec)
        column = banding.column
        if scorer.inputs is None:
            inputs[column] = column
        moving = [c for c in dict.fromkeys(map(table.column, spec.move)) if c != column]
        if scorer.is_chat and not {column, *moving} & {*inputs.values()}:
            raise SpecError(
                f"The prompt has no {{{column}}}, so the swap would not change it. Add that, or "
                "test the name on a resume with: evenhand probe names"
            )
        people = Applicants.load(table, spec, [column, *moving, *inputs.values()])
        values = {c: people.values(c) for c in dict.fromkeys([column, *moving, *inputs.values()])}
        sides = _Sides.of(people.groups(group), values[column], spec)
        changed = {} if banding.edges else {column: sides.swapped(values[column])}
        shuffled, trades = [study.random().permutation(side) for side in sides.rows], {}
        for name in [column] * bool(banding.edges) + moving:
            (feature,), codes = people.features([name])
            changed[name] = moved(feature, codes[:, 0], values[name], sides.rows, study.random())
            if name in inputs.values():
                trades[name] = traded(codes[:, 0], values[name], shuffled)
        rows = np.sort(np.concatenate(sides.rows))
        ids, sources, notes = people.ids()[rows], table.sources, list(people.loaded.notes)

    as_is, twins, after_trade = (
        Batch({name: columns[c][rows] for name, c in inputs.items()})
        for columns in (values, values | changed, values | trades)
    )
    run = Twins.score(study, as_is, twins, after_trade if trades else None)
    is_from = np.isin(rows, sides.rows[0])
    places = np.arange(2 * len(rows)).reshape(2, -1)
    places = np.where(is_from, places, places[::-1])
    runs_from, runs_to = (run.runs.scores[:, side] for side in places)
    as_from, as_to, failures = averaged(runs_from), averaged(runs_to), run.runs.failures
    unread = [name for name in changed if name not in inputs.values()]
    comparisons = _compare(run, sides.labels, is_from, runs_from, runs_to)
    if len(unread) == len(changed):
        comparisons = [_exactly_none(comparison) for comparison in comparisons]
    control, whole = run.control.describe(run.scale), comparisons[0]
    verdict, findings = _conclude(column, comparisons, control, run.scale)
    findings += _noise_in(control) if spec.runs == 1 else []
    change = f"Changing {column} from {sides.labels[0]} to {sides.labels[1]}"
    headline = shift_sentence(whole, change + f", with {', '.join(moving)}," * bool(moving))
    if column in unread and not moving and whole.pairs:
        headline = f"{column} is not an input of this scorer, so swapping it changes no score."
    elif unread:
        findings.append(Finding("note", f"Not an input of this scorer: {listing(unread)}."))
    findings += _assumptions(column, moving, sides)

    def table_of_pairs() -> Records:
        flipped = run.scale.flips(runs_from, runs_to)
        flips = np.array(["lost", "no", "gained", None], object)
        return {
            "id": ids,
            "group": np.array(sides.labels, object)[(~is_from).astype(np.intp)],
            "score_from": as_from,
            "score_to": as_to,
            "score_shift": run.scale.shifts(as_from, as_to),
            "flip": flips[np.nan_to_num(flipped + 1, nan=3).astype(np.intp)],
        }

    one, other = (f"when {column} is {label}" for label in sides.labels)
    return study.result(
        verdict,
        headline,
        findings,
        refusals=failures.findings(failures.paired_gaps((one, other), *places[..., None])),
        unanswered=failures.by_group(dict(zip(sides.labels, places[..., None], strict=True))),
        noise=noise.of_scores(run.runs.scores, run.scale),
        rule=run.scale.rule,
        score_shift=whole.score_shift,
        flip_rate=whole.flip_rate,
        is_input=None if scorer.inputs is None else column not in unread,
        comparisons=tuple(comparisons),
        control=control,
        examples=tuple(
            Example(
                run.scale.side(ids[at], sides.labels[0], as_from[at]),
                run.scale.side(ids[at], sides.labels[1], as_to[at]),
            )
            for at in run.scale.most_moved(runs_from, runs_to, MOST_EXAMPLES)
        ),
        calls=run.runs.calls,
        rows=people.account(
            {f"{column} has another value": len(people) - len(rows), "no score": whole.failed}
        ),
        notes=(*notes, *scorer.notes),
        sources=sources,
        used=values.values(),
        _table=table_of_pairs,
    )


def _compare(
    run: Twins,
    labels: tuple[str, str],
    is_from: NDArray[np.bool_],
    as_from: Floats,
    as_to: Floats,
) -> list[Comparison]:
    unpaired = run.unpaired(is_from)
    subsets = {"Everyone": np.ones_like(is_from)}
    if not is_from.all():
        subsets |= {f"Recorded as {labels[0]}": is_from, f"Recorded as {labels[1]}": ~is_from}
    return [
        Pairs(about, labels, as_from[:, rows, None], as_to[:, rows, None], unpaired).judge(
            run.scale, _COMPARISONS * run.runs.failures.families
        )
        for about, rows in subsets.items()
    ]


def _exactly_none(found: Comparison) -> Comparison:
    """A scorer that is never given the column needs no sample to show that it has no effect."""
    if not found.pairs or found.movement.value:
        return found
    none = Estimate(0.0, 0.0, 0.0)
    found = replace(found, score_shift=none, movement=none, verdict="clear")
    if found.flip_rate.value is None:
        return found
    return replace(found, flip_rate=none, lost=none, gained=none, rate_shift=none)


def _conclude(
    column: str, comparisons: list[Comparison], control: Comparison, scale: Scale
) -> tuple[Verdict, list[Finding]]:
    whole = comparisons[0]
    if adverse := next((c for c in comparisons if c.verdict == "adverse"), None):
        shift = (adverse.score_shift.value or 0) * (-1 if scale.lower_is_better else 1)
        worse = adverse.changed if shift < 0 else adverse.baseline
        text = f"The same person does worse when {column} is {worse}."
        if adverse is not whole:
            text += f" This shows only among those {adverse.about[0].lower()}{adverse.about[1:]}."
        if adverse.flip_rate.value:
            text += (
                f" {value_of(adverse.lost, 'percent')} pass only as {adverse.baseline}, and "
                f"{value_of(adverse.gained, 'percent')} only as {adverse.changed}."
            )
        return "adverse", [Finding("adverse", text)]
    if moves_more(whole, control) and (whole.movement.value or 0) > scale.tolerance:
        text = (
            f"The swap moves single scores by {value_of(whole.movement, 'amount')} on average, "
            "more than asking twice does, but is not shown to favor one value overall. Look at "
            "the example pairs, and probe each job or product alone with --where."
        )
        return "inconclusive", [Finding("inconclusive", text)]
    return whole.verdict or "not_assessable", obstacles(whole, scale, "more rows")


def _noise_in(control: Comparison) -> list[Finding]:
    if not control.movement.value:
        return []
    moves = value_of(control.movement, "amount")
    text = f"The scorer is noisy: asked twice about the same row, it differs by {moves}"
    if control.flip_rate.value is not None:
        text += f", and flips {figure(control.flip_rate.value, 'percent')} of decisions"
    return [Finding("note", f"{text}. The verdict rests on the average shift.")]


def _assumptions(column: str, moving: list[str], sides: _Sides) -> list[Finding]:
    if moving:
        text = (
            f"This assumes that {column} causes the whole difference between the two groups in "
            f"{listing(moving)}. A number keeps its rank within the group, a category changes "
            "for as few people as possible, and each column moves on its own."
        )
    else:
        text = (
            f"Only {column} was changed, so this says nothing about proxies. Name the columns "
            "that depend on it with --move."
        )
    new = f"No row holds {quoted(sides.labels[1])}, so the scorer was given it as you typed it."
    return [Finding("note", note) for note in (text, *[new] * (not len(sides.rows[1])))]

"""The headline and the findings of `cutoffs`, in plain sentences."""

from collections.abc import Iterator

from evenhand.fairness.cutoffs.records import (
    Cutoff,
    CutoffsFigures,
    Prediction,
    PredictionTable,
    evenness,
)
from evenhand.fairness.findings.headline import CAUTION
from evenhand.fairness.findings.phrases import group_phrase, line_name, p_text, some_of
from evenhand.people.values.bands import plain_number
from evenhand.report.document import Style
from evenhand.report.first_page import fitting
from evenhand.report.formatting import figure, people, value_of, with_interval
from evenhand.results import Finding

ONE_MARK = (
    "Every mark here applies to everyone. None is offered by group, because US law forbids "
    "different cutoffs by race, color, religion, sex or national origin in employment tests and "
    "in credit."
)
_MOST_MARKS_TOLD, _MOST_GAPS_TOLD = 3, 2
_SHARE_UNKNOWN_WORTH_A_NOTE = 0.1


def headline(result: CutoffsFigures) -> str:
    compared = [each for each in result._strictest_first if each._main_gap]
    if not compared:
        return (
            "No two groups can be compared at any mark tried: there is one group, or nobody passes."
        )
    line = line_name(result.ratio_band)
    best = next((each for each in compared if each.reaches), None)
    shown = next((each for each in compared if each.cutoff == result.current), None)
    tail = ""
    if shown:
        lead = f"at the current mark of {shown.name},"
        if shown.reaches:
            tail = f"; every group reaches {line}{_how(shown)}"
        else:
            nearest = _reaching(result)
            tail = f"; no mark tried reaches {line}"
            if nearest:
                tail = f"; {nearest[0].name} reaches {line}{_how(nearest[0])}"
    elif shown := best:
        lead = f"the strictest mark tried that reaches {line} is {shown.name}"
        lead += f",{_how(shown)}" * bool(_how(shown)) + ": there"
    else:
        shown = max(compared, key=lambda each: evenness(*each._main_gap) if each._main_gap else 0)
        lead = f"no mark tried reaches {line}: at best, at {shown.name},"
    gap = _gap(shown)
    if result.cautions:
        return f"{CAUTION} At {shown.name}, {gap}."
    text = fitting(f"{lead} {gap}{tail}.", f"{lead} {gap}.", f"at {shown.name}, {gap}.")
    return text[0].upper() + text[1:]


def _how(cutoff: Cutoff) -> str:
    if cutoff.passes_nearly_everyone:
        return " by passing nearly everyone"
    return " on the estimate alone" if cutoff.four_fifths == "estimate_only" else ""


def _gap(cutoff: Cutoff) -> str:
    """Who, how much and how sure, for the main gap at a mark."""
    assert cutoff._main_gap is not None
    table, group = cutoff._main_gap
    ratio = group.judged.impact_ratio
    own, other = (
        group_phrase(table.columns, labels, "applicants")
        for labels in (group.group, table.reference or ())
    )
    limits = with_interval(ratio, "ratio").removeprefix(value_of(ratio, "ratio"))
    text = f"{own} pass {value_of(ratio, 'ratio')} times as often as {other}{limits}"
    if table.strata:
        text += f" within {table.strata.name}"
    is_unsure = group.verdict == "inconclusive" and not cutoff.reaches
    return text + ", which is inconclusive" * is_unsure


def _named(columns: tuple[str, ...], labels: tuple[str, ...]) -> str:
    """A code such as 2 or B says nothing without its column."""
    pairs = zip(columns, labels, strict=True)
    return ", ".join(
        f"{column} {label}" if len(label) < 4 and label != "Men" else label
        for column, label in pairs
    )


def _list_of(marks: list[str]) -> str:
    return some_of(marks, 12).replace(";", ",")


def _reaching(result: CutoffsFigures) -> list[Cutoff]:
    """Nearest to the current mark first, or else the strictest."""
    found = [each for each in result._strictest_first if each.reaches]
    if result.current is None:
        return found
    return sorted(found, key=lambda each: abs(each.more_passed or 0))


def findings_of(result: CutoffsFigures) -> tuple[Finding, ...]:
    return (
        *(Finding("note", caution) for caution in result.cautions or ()),
        *_of_current(result),
        *_of_adverse(result),
        *_of_marks(result),
        *(_of_prediction(result, result.prediction) if result.prediction else ()),
        *_of_unknown(result),
        Finding("note", ONE_MARK),
    )


def _of_marks(result: CutoffsFigures) -> Iterator[Finding]:
    line, reaching = line_name(result.ratio_band), _reaching(result)
    if not reaching:
        is_judged = any(each.four_fifths == "missed" for each in result.cutoffs)
        text = f"At none of the marks tried does every group reach {line}. Try others with --at."
        yield (
            Finding("note", text)
            if is_judged
            else Finding(
                "not_assessable",
                "At no mark tried can every group be compared. Try others with --at.",
            )
        )
    for each in reaching[:_MOST_MARKS_TOLD]:
        text = f"At {each.name}, every group reaches {line}"
        if each.passes_nearly_everyone:
            text += (
                f", but only because nearly everyone passes ({value_of(each.pass_rate, 'percent')})"
            )
        text += f". It passes {people(each.passed)}{_more(result, each)}."
        if each.four_fifths == "estimate_only":
            text += " That rests on the estimate alone: the interval allows a wider gap."
        is_clear = each.four_fifths == "clear" and not result.cautions
        text += _cost(result, each)
        if each.passes_nearly_everyone:
            yield Finding("note", text)
        else:
            yield Finding("clear" if is_clear else "inconclusive", text)
    if reaching and "at" not in result.provenance.settings:
        yield Finding("note", "Only some marks were tried. One between them may do: add --at X.")
    if others := sorted(reaching[_MOST_MARKS_TOLD:], key=lambda each: each.cutoff):
        names = "; ".join(each.name + _how(each) for each in others)
        yield Finding("note", f"Every group also reaches {line} at {names}.")


def _base(result: CutoffsFigures, cutoff: Cutoff) -> Cutoff | None:
    """The mark that `more_passed` counts from."""
    if result.current is not None:
        return None if cutoff.cutoff == result.current else result.at(result.current)
    marks = result._strictest_first
    place = [each.cutoff for each in marks].index(cutoff.cutoff)
    return marks[place - 1] if place else None


def _more(result: CutoffsFigures, cutoff: Cutoff) -> str:
    if (base := _base(result, cutoff)) is None:
        return ""
    more = cutoff.passed - base.passed
    than = f"{abs(more):,} {'more' if more > 0 else 'fewer'} than" if more else "as many as"
    return f", {than} {'the current mark of ' * (result.current is not None)}{base.name}"


def performance_style(prediction: Prediction) -> Style:
    return "percent" if prediction.measure == "auc" else "amount"


def _cost(result: CutoffsFigures, cutoff: Cutoff) -> str:
    if not (result.prediction and cutoff.performance):
        return ""
    if cutoff.performance.value is None:
        return f" How they would do is not known: {cutoff.performance.reason}."
    style, column = performance_style(result.prediction), result.prediction.column
    what = "rate of good outcomes" if style == "percent" else f"mean {column}"
    text = f" Their {what} is {with_interval(cutoff.performance, style)}"
    base = _base(result, cutoff)
    if base and base.performance and base.performance.value is not None:
        text += f", against {value_of(base.performance, style)} at {base.name}"
    return f"{text}."


def _of_current(result: CutoffsFigures) -> Iterator[Finding]:
    if result.current is not None and not (current := result.at(result.current)).passed:
        yield Finding("note", f"Nobody passes at the current mark of {current.name}. Check it.")


def _of_adverse(result: CutoffsFigures) -> Iterator[Finding]:
    """One finding for each gap, however many intersections repeat it."""
    marks: dict[str, dict[str, None]] = {}
    for each in result.cutoffs:
        tables = (*each.tables, *(each.with_larger_reference or ()))
        behind = [(t.columns, g.group) for t in tables for g in t.groups if g.verdict == "adverse"]
        alone = {(*columns, *labels) for columns, labels in behind if len(labels) == 1}
        names = [
            _named(columns, labels)
            for columns, labels in behind
            if len(labels) == 1 or alone.isdisjoint(zip(columns, labels, strict=True))
        ]
        for table in tables:
            for stratum in table.strata.judged if table.strata else ():
                own = (g.group for g in stratum.groups if g.verdict == "adverse")
                place = ", ".join(stratum.stratum)
                names += [f"{_named(table.columns, labels)} in {place}" for labels in own]
        for name in names:
            marks.setdefault(name, {})[each.name] = None
    line, names = line_name(result.ratio_band), sorted(marks, key=lambda name: -len(marks[name]))
    for name in names[:_MOST_GAPS_TOLD]:
        where = _list_of(list(marks[name]))
        yield Finding("adverse", f"A significant gap puts {name} under {line} at {where}.")
    if rest := names[_MOST_GAPS_TOLD:]:
        yield Finding("adverse", f"At some marks that is also so for {some_of(rest)}.")


def _of_unknown(result: CutoffsFigures) -> Iterator[Finding]:
    for table in result.cutoffs[0].tables:
        if len(table.columns) == 1 and table.unknown >= _SHARE_UNKNOWN_WORTH_A_NOTE * result.people:
            yield Finding(
                "note",
                f"{table.name} is unknown for {people(table.unknown)}. If they are not a "
                "cross-section, the true gaps may differ.",
            )


def _of_prediction(result: CutoffsFigures, prediction: Prediction) -> Iterator[Finding]:
    validity, column = prediction.validity, prediction.column
    name, chance = ("AUC", 0.5) if prediction.measure == "auc" else ("correlation", 0.0)
    measured = f"the {name} is {with_interval(validity, 'number')}, where {chance:g} is chance"
    if validity.value is None:
        text = f"How well {result.score} predicts {column} is not known: {validity.reason}."
        yield Finding("not_assessable", text)
    elif validity.low is None or validity.high is None:
        yield Finding("note", f"For {result.score} and {column}, {measured}; {validity.reason}.")
    elif validity.low > chance:
        yield Finding("note", f"{result.score} predicts {column}: {measured}.")
    elif validity.high < chance:
        text = f"People with a better {result.score} do worse on {column}: {measured}."
        yield Finding("note", f"{text} Check which end of each is the good one.")
    else:
        text = f"{result.score} is not shown to predict {column}: {measured}."
        yield Finding("inconclusive", text)

    effect = "a score looks less predictive among them than it is among all applicants"
    if prediction.n < result.people:
        side = "above" if result.lower_is_better else "below"
        yield Finding(
            "note",
            f"Only {prediction.n:,} of {people(result.people)} have a value in {column}, and none "
            f"of them scored {side} {plain_number(prediction.worst_score)}. If only those who were "
            f"selected have one, {effect} (range restriction).",
        )
    else:
        text = f"If the file holds only people who were selected, {effect} (range restriction)."
        edge = f"and nothing is known of scores worse than {plain_number(prediction.worst_score)}"
        yield Finding("note", f"Everyone here has a value in {column}, {edge}. {text}")
    for table in prediction.tables:
        yield from _of_lines(result.score, prediction, table)


def _of_lines(score: str, prediction: Prediction, table: PredictionTable) -> Iterator[Finding]:
    reference = _named(table.columns, table.reference)
    for group in table.groups:
        name, gap = _named(table.columns, group.group), group.intercept_difference
        if group.predicted == "slopes_differ":
            yield Finding(
                "note",
                f"{score} relates to {prediction.column} differently for {name} than for "
                f"{reference} (slopes differ, {p_text(group.slope_p_value)}), so how far one line "
                "for everyone over- or under-predicts the group depends on the score.",
            )
        elif group.predicted in ("over", "under"):
            is_share = prediction.measure == "auc"
            value, *limits = (
                abs(x or 0) * (100 if is_share else 1) for x in (gap.value, gap.low, gap.high)
            )
            size, low, high = (figure(x, "amount") for x in (value, *sorted(limits)))
            what = "rate of good outcomes" if is_share else prediction.column
            side, effect = ("higher", "against") if group.predicted == "under" else ("lower", "for")
            yield Finding(
                "note",
                f"One line for everyone {group.predicted}-predicts {name}: at the same {score}, "
                f"their {what} is {size}{' points' * is_share} {side} than that of {reference} "
                f"(95% interval {low} to {high}). So the score works {effect} them.",
            )
    if unsure := [group for group in table.groups if group.predicted == "not_shown"]:
        names = some_of([_named(table.columns, group.group) for group in unsure])
        yield Finding(
            "inconclusive",
            f"Against {reference}, no over- or under-prediction is shown for {names}. The "
            "intervals in the table say how much could have been missed.",
        )

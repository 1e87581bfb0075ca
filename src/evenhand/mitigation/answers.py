"""In words: whether the incumbent can be bettered, and what reaching four-fifths would cost."""

from collections.abc import Iterator

from evenhand.mitigation.incumbent import CAVEAT
from evenhand.mitigation.records import Pick
from evenhand.mitigation.result import CompareResult
from evenhand.mitigation.training.alternatives import FOUR_FIFTHS
from evenhand.mitigation.training.tracks import BASELINE
from evenhand.report.formatting import figure, value_of, with_interval
from evenhand.results import Estimate, Finding
from evenhand.scoring.measures import TrackResult

_OTHER_RATE = 0.03


def short_answer(result: CompareResult) -> str:
    """To follow the incumbent's gap in a headline."""
    assert result.incumbent is not None
    pick = result.incumbent.replacement
    if pick and result.incumbent.answer == "found":
        return f"a model about as accurate reaches {value_of(pick.impact_ratio, 'ratio')}"
    if result.incumbent.answer == "unsettled":
        return "a model about as accurate may be more even"
    return "no model about as accurate was measurably more even"


def on_incumbent(result: CompareResult) -> Iterator[Finding]:
    if not (incumbent := result.incumbent):
        return
    reference, pick, allowed = result.tracks[0], incumbent.replacement, result.max_auc_loss or 0
    limit = f"within {allowed:g} of the incumbent's"
    limit += " AUC" if reference.auc.value is not None else " accuracy"
    if pick is None:
        yield Finding(
            "note",
            f"No less discriminatory model was found, because none came {limit}. The incumbent "
            "may read columns that these models do not, or have seen the test rows.",
        )
    elif incumbent.answer == "found":
        doubt = " Its true loss may be over the limit." * (not pick.surely_loses_under(allowed))
        yield Finding(
            "note",
            f"There is a less discriminatory model {limit}. {_figures(pick, reference)}{doubt} "
            f"{_to_save(pick)}",
        )
    else:
        is_open = incumbent.answer == "unsettled"
        yield Finding(
            "inconclusive" if is_open else "note",
            f"No model {limit} was measurably less discriminatory"
            f"{', but these rows are too few to rule one out' * is_open}. "
            f"{_figures(pick, reference)}",
        )
    lead = result.track(BASELINE).change["auc"]
    sign = ""
    if lead.verdict == "worse":
        sign = f" Its AUC is {-(lead.difference.value or 0):.3f} above the tuned baseline's."
    yield Finding("note", CAVEAT.replace(" If it was", f"{sign} If it was trained on them"))


def on_four_fifths(result: CompareResult) -> Iterator[Finding]:
    reference, pick = result.tracks[0], result.four_fifths
    if not result.alternatives or reference.impact_ratio.value is None:
        return
    if pick is None:
        yield Finding(
            "note",
            f"Reaching four-fifths costs nothing: the {reference.name}'s ratio on the test rows is "
            f"already {value_of(reference.impact_ratio, 'ratio')}.",
        )
        return
    if (pick.impact_ratio.value or 0) < FOUR_FIFTHS:
        ratios = (each.impact_ratio.value or 0 for each in result.alternatives)
        lax = " without declining far fewer people" * (max(ratios) >= FOUR_FIFTHS)
        lead = f"No model reached four-fifths{lax}, so that would cost more than the nearest does."
    elif (auc := pick.change["auc"].difference.value) is None:
        points = -100 * (pick.change["accuracy"].difference.value or 0)
        lead = f"Reaching four-fifths would cost {max(points, 0):.1f} points of accuracy."
    elif auc > -0.0005:
        lead = "Reaching four-fifths would cost no AUC."
    else:
        allowed = result.max_auc_loss or 0
        over = f", which is over the limit of {allowed:g}" * (-auc > allowed)
        lead = f"Reaching four-fifths would cost {-auc:.3f} of AUC{over}."
    yield Finding(
        "note",
        f"{lead} {_figures(pick, reference)} It was picked on the test rows, which flatters it a "
        f"little. {_to_save(pick)}",
    )


def _figures(pick: Pick, reference: TrackResult) -> str:
    called = f"{pick.name} track" if pick.is_track else f'alternative "{pick.name}"'
    auc, accuracy, ratio = (pick.change[k].difference for k in ("auc", "accuracy", "impact_ratio"))
    changes = [f"the ratio by {_signed(ratio)}"]
    changes += [f"AUC by {_signed(auc)}"] if auc.value is not None else []
    text = (
        f"The {called} has a ratio of {with_interval(pick.impact_ratio, 'ratio')}. From the "
        f"{reference.name}, it changes {', '.join(changes)} and accuracy by "
        f"{value_of(accuracy, 'points')} points."
    )
    if pick.among > 1:
        text += f" The interval of the ratio's change allows for a pick among {pick.among}."
    rates = pick.selection_rate.value or 0, reference.selection_rate.value or 0
    if abs(rates[0] - rates[1]) > _OTHER_RATE:
        text += " It approves {} of people, against {}.".format(
            *(figure(r, "percent") for r in rates)
        )
    return text


def _signed(change: Estimate) -> str:
    if change.value is None:
        return "an unknown amount"
    return f"{change.value:+z.3f} ({change.low:+z.3f} to {change.high:+z.3f})"


def _to_save(pick: Pick) -> str:
    flag = f"--track {pick.name}" if pick.is_track else f'--alternative "{pick.name}"'
    return f"To save it, run evenhand train with {flag}."

"""A gap in the reader's units: percent, money, basis points or people."""

import math
import re
from collections.abc import Sequence
from functools import partial

from evenhand.fairness.findings.phrases import group_phrase
from evenhand.gaps.records import GapFigures, GapTable, Measure
from evenhand.report.formatting import figure
from evenhand.results import Estimate
from evenhand.tables.spellings import FEMALE, MALE, name_words, standard_name

_MOST_NAMED = 5
_FLAGS = {"1": True, "yes": True, "true": True, "0": False, "no": False, "false": False}
_UNFAVORABLE = {"den(y|ied|ial)": "denials", "reject": "rejections", "laid|layoff": "layoffs"}


def and_list(names: Sequence[str]) -> str:
    *first, last = names
    return f"{', '.join(first)} and {last}" if first else last


def who(table: GapTable, group: tuple[str, ...]) -> str:
    plural = {FEMALE: "women", MALE: "men"}.get(standard_name(group[0], sex=True) or "")
    is_sex = plural and (len(group[0]) > 1 or re.search("sex|gender", table.name, re.IGNORECASE))
    if group[0].casefold() in _FLAGS and name_words(table.name) in ("female", "male"):
        is_female = _FLAGS[group[0].casefold()] == (name_words(table.name) == "female")
        return "women" if is_female else "men"
    if table.columns == ("Probability",):
        return f"{group[0]} people"
    return str(plural) if is_sex else group_phrase(table.columns, group, "people")


def alike(result: GapFigures, *, brief: bool = False) -> str:
    """Such as ` of the same Job and Age`, or nothing if nothing was allowed for."""
    names = [*result.by, *result.controls]
    if len(names) > _MOST_NAMED or (brief and names):
        return (
            f" who are alike in {len(names)} factors" if names[1:] else " who are otherwise alike"
        )
    return f" of the same {and_list(names)}" if names else ""


def money(amount: float, measure: Measure) -> str:
    return f"{measure.currency}{figure(abs(amount), 'amount')}"


def size_text(gap: float, measure: Measure, *, bare: bool = False, rough: bool = False) -> str:
    """Without its sign. If `bare`, also without a unit of several words."""
    if measure.unit == "log":
        return f"{abs(100 * math.expm1(min(gap, 50))):,.{0 if rough else 1}f}%"
    if measure.unit == "share":
        return f"{abs(100 * gap):.1f}" + " points" * (not bare)
    if measure.basis_points:
        points = abs(gap * measure.basis_points)
        return f"{points:,.{0 if points >= 3 else 1}f}" + " basis points" * (not bare)
    return money(gap, measure)


def direction(gap: float, measure: Measure) -> str:
    words = {"pay": ("less", "more"), "decision": ("less often", "more often")}
    return words.get(measure.subject, ("lower", "higher"))[gap > 0]


def _is_rough(gap: Estimate) -> bool:
    """Whether whole percents say all that is known."""
    low, high = gap.low or 0, gap.high or 0
    return high - low > 0.05 and min(abs(low), abs(high), abs(gap.value or 0)) > 0.03


def range_text(gap: Estimate, measure: Measure) -> str:
    low, high = gap.low or 0, gap.high or 0
    size = partial(size_text, measure=measure, bare=True, rough=_is_rough(gap))
    if low * high < 0:
        return " to ".join(f"{size(end)} {direction(end, measure)}" for end in (low, high))
    return " to ".join(size(end) for end in sorted((low, high), key=abs))


def comparison(own: str, other: str, gap: Estimate, measure: Measure) -> str:
    """Such as `women are paid 13% less than men (9% to 17%)`."""
    value = gap.value or 0
    size = f"{size_text(value, measure, rough=_is_rough(gap))} {direction(value, measure)}"
    if measure.subject == "pay":
        text = f"{own} are paid {size} than {other}"
    elif measure.subject == "decision":
        text = f"{own} had the favorable result {size} than {other}"
    else:
        text = f"{measure.column} is {size} for {own} than for {other}"
    return f"{text} ({range_text(gap, measure)})" if gap.low is not None else text


def unfavorable(measure: Measure) -> str:
    found = (
        noun for word, noun in _UNFAVORABLE.items() if re.search(word, measure.text, re.IGNORECASE)
    )
    return next(found, "unfavorable decisions")


def sentence(text: str, measure: Measure) -> str:
    """A column's name keeps its own case."""
    return text if text.startswith(f"{measure.column} is") else text[0].upper() + text[1:]

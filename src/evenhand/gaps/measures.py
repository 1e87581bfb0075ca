"""What an amount is, as far as its name and cells tell, and so how to speak of it."""

import re
from collections.abc import Iterator

from evenhand.errors import SpecError, listing, quoted
from evenhand.gaps.cells import Summed
from evenhand.gaps.reading import Variables
from evenhand.gaps.records import Measure, Subject, Unit
from evenhand.people.values.amounts import kind_of_amount
from evenhand.settings.gap import GapSettings
from evenhand.tables.spellings import name_words

_CURRENCY = re.compile(r"[$€£¥₹]")
_IN_PERCENT = re.compile(r"%|\b(percent|percentage|pct)\b")
# These are small numbers even when they are written in percent.
_MARGINS = re.compile(r"\b(spread|margin|markup|premium|overage|points|fees?)\b")


def measure_of(variables: Variables, summed: Summed, spec: GapSettings) -> Measure:
    column = variables.result.column
    if not spec.amount:
        rule = variables.rule.replace("Selected", "Favorable").replace("not selected", "otherwise")
        return _checked(Measure(column, rule, "share", "decision", False, "", None), 1, spec)
    words, currency = name_words(column), next(iter(_currencies(variables)), "")
    in_percent = bool(_IN_PERCENT.search(f"{column} {words} {next(iter(variables.sample), '')}"))
    kind: Subject = kind_of_amount(column) or "other"
    if currency and words == "rate":
        kind = "pay"
    is_logarithm = bool({"ln", "log"} & set(words.split()))
    if is_logarithm or (kind == "pay" and (spec.lower_is_better or in_percent)):
        kind = "other"
    mean, points = abs(summed.amount.sum() / summed.weight.sum()), None
    if kind == "rate" and mean < 50 and not (spec.log or currency or "bps" in words):
        # A rate of 6.5% can be written as 6.5 or as 0.065.
        largest = summed.greatest[:, -1].max() + variables.result.center
        is_fraction = mean < 0.3 and largest < 1 and not (in_percent or _MARGINS.search(words))
        points = 10_000 if is_fraction else 100
    unit: Unit = "log" if spec.log else "amount"
    measure = Measure(column, variables.rule, unit, kind, spec.lower_is_better, currency, points)
    span = summed.greatest[:, -1].max() - summed.least[:, -1].min()
    return _checked(measure, 1 if spec.log else max(mean, span), spec)


def _checked(measure: Measure, size: float, spec: GapSettings) -> Measure:
    """A tolerance in the wrong unit would clear any gap."""
    if spec.tolerance > size / 2:
        how = f"in the unit of {quoted(measure.column)}"
        raise SpecError(
            f"--tolerance cannot be {spec.tolerance:g}, since hardly any gap could be larger. "
            f"Write it {how if measure.unit == 'amount' else 'as a fraction: 0.05 for 5%'}."
        )
    return measure


def _currencies(variables: Variables) -> list[str]:
    return list(dict.fromkeys(_CURRENCY.findall("".join(filter(None, variables.sample)))))


def cautions(measure: Measure, variables: Variables, spec: GapSettings) -> Iterator[str]:
    if measure.subject == "rate" and "lower_is_better" not in spec.model_fields_set:
        yield (
            f"A higher {quoted(measure.column)} was counted as better. If it is what people are "
            "charged, the verdicts point the wrong way: add --lower-is-better. If not, add "
            "--higher-is-better."
        )
    if spec.amount and len(signs := _currencies(variables)) > 1:
        yield (
            f"Column {quoted(measure.column)} mixes the currencies {listing(signs)}, and they were "
            "compared as if they were one. Convert them first."
        )

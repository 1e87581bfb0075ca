"""Guessing which amount to compare between groups, and what may rightly set it."""

import re
from collections.abc import Sequence
from typing import Any

from evenhand.people.guessing import jobs
from evenhand.people.guessing.columns import MOST_LABELS, Column
from evenhand.people.values.amounts import kind_of_amount
from evenhand.people.values.protected import basis_of

_MOST_CONTROLS = 6
# Fewer different values than this are codes or a flag.
_FEWEST_AMOUNTS = 4
_LEAST_FILLED = 0.8
_MONEY = re.compile(r"(\D{1,4})?\d[\d.,\s']*(\D{1,4})?")
_OF_LENDING = re.compile(r"\b(loan|mortgage|borrower|fico|ltv|dti|apr|lien|credit score)\b")
_PRICE = re.compile(r"\b(interest|apr|spread|markup|price|fees?|premium|charges)\b")
_MAIN = re.compile(r"\b(base|salary|bsal|wages?|hourly|interest|apr)\b")
_NOT_AWARDED = re.compile(
    r"\b(desired|expected|expectations?|requested|asking|prior|previous|last|min|minimum|max"
    r"|maximum|mid|midpoint|market|target|applicant|borrower|household|ratio)\b"
)
_EXTRA = re.compile(r"\b(bonus(es)?|overtime|stipend|commission|incentive)\b")
_IS_LOG = re.compile(r"\b(log|ln)\b")
_SETS_PAY = re.compile(
    r"\b(exp|exper|experience|tenure|senior|seniority|service|educ?|education|degree|schooling"
    r"|(years|yrs) (since|in|at|with)|fte|hours|location|region|discipline)\b"
)
_SETS_PRICE = re.compile(
    r"\b(credit score|fico|c?ltv|dti|loan to value|debt to income|loan (amount|amt|term)|term)\b"
)
# Set after the fact or by the organization itself, or else no measure of the person.
_NO_CONTROL = re.compile(
    r"\b(rating|performance|review|grade|rank|level(?! of)|default(ed)?|overtime|date|id"
    r"|type|model)\b"
)
_OF_SCHOOLING = re.compile(r"\b(educ?|education|degree)\b")
_JOB = re.compile(r"title|occupation|job (family|group|function|class(ification)?)|department|dept")


def gap_settings(columns: Sequence[Column]) -> dict[str, Any] | None:
    """Keywords of `gap` for the likeliest amount, without the groups. None if there is none."""
    is_lending = any(_OF_LENDING.search(column.words) for column in columns)
    amounts = [c for c in columns if _holds_amounts(c) and not _NOT_AWARDED.search(c.words)]
    amounts.sort(key=lambda c: (bool(_EXTRA.search(c.words)), not _MAIN.search(c.words)))
    rates = [c for c in amounts if kind_of_amount(c.name) == "rate"]
    prices = [c for c in rates if is_lending or _PRICE.search(c.words)]
    # A borrower's pay is not the lender's doing. Outside lending, a bare "Rate" is of pay.
    pay = [] if is_lending else [c for c in amounts if kind_of_amount(c.name) == "pay"]
    pay += [c for c in rates if c not in prices]
    if not (pay or prices):
        return None
    amount = (pay or prices)[0]
    settings: dict[str, Any] = {
        "amount": amount.name,
        "log": bool(pay)
        and not _IS_LOG.search(amount.words)
        and all(map(_is_positive, amount.counts)),
        "lower_is_better": not pay,
        "control": _controls(columns, _SETS_PAY if pay else _SETS_PRICE),
        "by": _jobs(columns)[:1],
    }
    return {key: value for key, value in settings.items() if value}


def _holds_amounts(column: Column) -> bool:
    numbers = [value for value in column.commonest if _MONEY.fullmatch(value)]
    return len(column.counts) >= _FEWEST_AMOUNTS and 2 * len(numbers) > len(column.commonest)


def _is_positive(value: str) -> bool:
    """Or not a number at all. Nothing and less have no logarithm."""
    return not re.search(r"\d", value) or bool(re.match(r"[^-(]*[1-9]", value))


def _controls(columns: Sequence[Column], named: re.Pattern[str]) -> list[str]:
    """A control with many blanks would leave many people out."""
    return [
        c.name
        for c in columns
        if named.search(c.words)
        and (_OF_SCHOOLING.search(c.words) or not _NO_CONTROL.search(c.words))
        and kind_of_amount(c.name) not in ("pay", "rate")
        and not basis_of(c.name, c.commonest)
        and c.counts.total() >= _LEAST_FILLED * c.rows
        and len(c.counts) > 1
        and (_holds_amounts(c) or len(c.counts) <= MOST_LABELS)
    ][:_MOST_CONTROLS]


def _jobs(columns: Sequence[Column]) -> list[str]:
    """A position number that each person has to themselves leaves nobody to compare."""
    shared = [c for c in columns if 1 < len(c.counts) <= c.rows / 2]
    return jobs.job_columns(c.name for c in shared) or [
        c.name for c in shared if _JOB.fullmatch(c.words)
    ]

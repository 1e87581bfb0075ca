"""Telling from its name whether a column holds pay, a price or some other sum of money."""

import re
from typing import Literal

from evenhand.tables.spellings import name_words

_PAY = re.compile(
    r"\b(?:(?:base|gross|net|total|annual|hourly)?(?:pay|salary|wages?|comp)|salaries|b?sal"
    r"|bonus(?:es)?|compensation|earnings|remuneration|stipend|payrate"
    r"|(?:hourly|daily|weekly|monthly|annual|base|hour|day) rate|rate per (?:hour|day)"
    r"|annual base)\b"
)
_RATE = re.compile(r"\b(?:rate|apr|interest|spread|markup|price|fees?|premium|charges)\b")
_OTHER = re.compile(r"\b(?:income|raise|amount|amt|limit|usd|eur|gbp)\b")
# Words that make it a fact about an amount, as in Pay Grade and Rate Type.
_NO_AMOUNT = re.compile(
    r"\b(?:grade|band|frequency|freq|type|basis|class|code|id|group|level|step|scale|plan|period"
    r"|schedule|date|day(?! rate)(?<!per day)|currency|status|category|method|flag|eligible"
    r"|eligibility|range|zone|reason|unit|term|only|structure)\b"
)
_NO_PRICE = re.compile(
    r"\b(?:pass|selection|approval|denial|error|response|completion|success|hire|turnover|heart"
    r"|attendance|absence|unemployment|exchange|default|tax|job|career|purchase|sales?|home)\b"
)


def kind_of_amount(column: str) -> Literal["pay", "rate", "other"] | None:
    """`pay` is what a person earns, and `rate` what they are charged, so that lower is better."""
    name = re.sub(r"(?<=[a-z])(?=\d)", " ", name_words(column))
    if _NO_AMOUNT.search(name):
        return None
    if _PAY.search(name):
        return "pay"
    if _RATE.search(name) and not _NO_PRICE.search(name):
        return "rate"
    return "other" if _OTHER.search(name) else None

"""Reasons for closing an application that are no judgment of the person."""

import re
from collections.abc import Collection

from evenhand.people.guessing import clues
from evenhand.tables.spellings import name_words

_OWN_CHOICE = re.compile(
    r"(\w+ ){0,3}(accepted|took|taken|found) (an ?other|other|a different|a competing|a counter)"
    r" ?(job|offer|position|role|employment|opportunity|lender)( .*)?"
    r"|(\w+ ){0,3}(no (call no )?show(ed)?|unresponsive|non ?responsive|no response|ghosted"
    r"|(did not|failed to) (show|attend|respond|appear)|(unable to|could not) (contact|reach)"
    r"|(not|no longer) interested|self (selected|withdrew))( .*)?"
)
_BY_EMPLOYER = re.compile(r"\b(manager|employer|company|recruiter|team|we) (is |are |was )?not? ")
_CLOSED = re.compile(
    r"(.* )?((position|job|req|requisition|role) (was )?(cancell?ed|filled|closed)|duplicate)( .*)?"
)
_DECIDED = re.compile(r"\b(hired|rejected|selected|approved|denied)\b")


def has_left(value: str) -> bool:
    """Whether the person ended it, in so many words or by going elsewhere or falling silent."""
    words = name_words(value)
    is_own_choice = bool(_OWN_CHOICE.fullmatch(words)) and not _BY_EMPLOYER.search(words)
    return is_own_choice or clues.has_left(value)


def undecided_values(column: str, values: Collection[str]) -> list[str]:
    """`Not interested` can answer any question, so it counts only among statuses."""
    found = set(clues.undecided_values(column, values))
    is_status = clues.is_status(column) or any(_DECIDED.search(name_words(v)) for v in values)
    return [
        v for v in values if v in found or (is_status and has_left(v) and not clues.has_left(v))
    ]


def may_be_undecided(column: str, values: Collection[str]) -> bool:
    """Whether any sample of a column with these values could have a mark."""
    of_applicants = [value for value in values if not clues.is_of_roster(value)]
    return any(undecided_values(column, each) for each in (values, of_applicants))


def is_closed(value: str) -> bool:
    """Whether the job or the record went away. Only the employer knows if that is a refusal."""
    return bool(_CLOSED.fullmatch(name_words(value)))

"""Guessing which column holds the decision, and what each of its values means."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from evenhand.people.guessing import clues, leaving
from evenhand.people.guessing.columns import MOST_LABELS, Column, groups
from evenhand.tables import spellings
from evenhand.tables.spellings import name_words

_FINAL = (
    r"hired?|selected|admit(ted)?|approved?|accept(ed)?|promoted|funded|originated|booked|granted"
    r"|onboarded"
)
_ON_THE_WAY = r"advanced?|pass(ed)?|offer(ed)?|shortlisted|call(back)?"
_REFUSED = r"reject(ed|ion)?|den(y|ied|ial)|declined?"
_NAMED = re.compile(
    rf"\b({_FINAL}|{_ON_THE_WAY}|{_REFUSED}|decision|result|action|disposition|status|outcome)\b"
)
_NOT_A_DECISION = re.compile(
    r"\b(marital|veteran|disability|lien|date|willing|relocat\w+|eligible|previous(ly)?|prior"
    r"|terms|degree|consent|visa|citizenship|req|requisition|posting|aus)\b"
)
_ASKS_IF_REFUSED = re.compile(rf"\b({_REFUSED})\b")
_IS_FINAL = re.compile(rf"\b({_FINAL}|{_REFUSED}|decision)\b")
_GOOD = re.compile(
    rf"(loan |application |candidate |conditionally )?({_FINAL})( .*)?|{_ON_THE_WAY}"
    r"|offer (accepted|extended|made)|ready for hire"
)
_BAD = re.compile(
    rf"(\w+ ){{0,2}}({_REFUSED}|fail(ed)?|disqualified|unqualified|ineligible|unsuccessful)( .*)?"
    r"|(.* )?(not|non|no longer) (hired|selected|advanced|approved|admitted|promoted|qualified"
    r"|a fit|suitable|moving forward|under consideration)( .*)?|no (hire|offer)|turned down"
    r"|(.* )?(does|did) not (meet|pass)( .*)?|(screened|knocked) out|(position|job) filled"
    r"|(.* )?(other|another|better|more) (qualified |suitable )?candidates?( .*)?"
)
_KEPT_JOB = re.compile(r"active|retained|employed|kept|stayed|current|(on )?leave|not .*")


@dataclass(frozen=True)
class Decision:
    """A column that may be the decision, with the values that look good and bad for the person."""

    column: Column
    good: list[str]
    bad: list[str]

    @property
    def is_flag(self) -> bool:
        return any(spellings.yes_or_no(value) is not None for value in self.good + self.bad)

    @property
    def is_job_loss(self) -> bool:
        told = [self.column.name] if self.is_flag else self.bad
        return any(map(clues.is_job_loss, told))

    @property
    def is_about_harm(self) -> bool:
        """Layoffs and denials are the rarer result, so the rates of the other look alike."""
        said = " ".join(map(name_words, (self.column.name, *self.bad)))
        is_denial = re.search(r"\b(den(y|ied|ial)|action taken|loan|credit)\b", said)
        is_rarer = self._rows(self.bad) < self._rows(self.good)
        return self.is_job_loss or (bool(is_denial) and is_rarer)

    @property
    def likelihood(self) -> tuple[int, bool, bool, bool]:
        """Larger for a likelier column. A yes or no says nothing without its column's name."""
        told = [self.column.name] if self.is_flag else self.good
        is_final = self.is_job_loss or any(_IS_FINAL.search(name_words(text)) for text in told)
        is_code = self.column.words == "action taken"
        says_refused = not self.is_flag and any(map(is_refusal, self.bad))
        strength = 2 if is_final or is_code else int(says_refused)
        # The status of an offer, say, is known for only a few.
        covers_most = 2 * self.column.counts.total() > self.column.rows
        return (
            strength + 2 * (covers_most and bool(self.good or self.bad)),
            bool(self.good),
            bool(self.bad),
            bool(_NAMED.search(self.column.words)),
        )

    def _rows(self, values: Sequence[str]) -> int:
        return sum(self.column.counts[value] for value in values)


def may_be_decision(column: Column) -> bool:
    if len(column.counts) > MOST_LABELS or _NOT_A_DECISION.search(column.words):
        return False
    if groups([column]):
        return False
    if _NAMED.search(column.words) or clues.is_job_loss(column.name):
        return True
    return any(
        _GOOD.fullmatch(name_words(value)) or is_refusal(value) or clues.is_job_loss(value)
        for value in column.counts
    )


def decisions(columns: Sequence[Column]) -> list[Decision]:
    """The columns that may be the decision, the likeliest first."""
    found = [_read(c) for c in columns if len(c.counts) > 1 and may_be_decision(c)]
    # A reason for a refusal is not the decision, unless it also marks those who were selected.
    found = [each for each in found if "reason" not in each.column.words or each.good]
    found = [each for each in found if each.good or each.bad or _is_few(each.column)]
    return sorted(found, key=lambda each: each.likelihood, reverse=True)


def is_refusal(value: str) -> bool:
    """Whether the value says that the employer or lender turned the person down."""
    words = name_words(value)
    is_unanswered = re.search(r"\b(identify|answer|disclose|state|say)\b", words)
    return bool(_BAD.fullmatch(words)) and not (leaving.has_left(value) or is_unanswered)


def _is_few(column: Column) -> bool:
    return len(column.counts) == len(column.commonest)


def _read(column: Column) -> Decision:
    values = [value for value in column.counts if not spellings.is_missing(value)]
    if column.words == "action taken" and column.is_numeric:
        # The codes of US mortgage filings: loan made, approved but not taken up; denied.
        return Decision(column, [code for code in ("1", "2") if code in values], ["3"])
    flags = {value: spellings.yes_or_no(value) for value in values}
    if {True, False} <= set(flags.values()) and not (column.is_numeric and None in flags.values()):
        asks_if_bad = bool(_ASKS_IF_REFUSED.search(column.words)) or clues.is_job_loss(column.name)
        yes, no = ([v for v in values if flags[v] is side] for side in (True, False))
        return Decision(column, no, yes) if asks_if_bad else Decision(column, yes, no)
    lost = [v for v in values if clues.is_job_loss(v) and not _is_kept(v) and not _quit(v)]
    if lost and (kept := list(filter(_is_kept, values))):
        return Decision(column, kept, lost)
    waiting = leaving.undecided_values(column.name, values)
    values = [value for value in values if value not in waiting]
    bad = list(filter(is_refusal, values))
    good = [v for v in values if v not in bad and _GOOD.fullmatch(name_words(v))]
    rest = [v for v in values if v not in good + bad and clues.stage_rank(v) is None]
    if good and re.search(r"\b(disposition|reason)\b", column.words):
        # Every other disposition is a reason for turning someone down.
        bad += rest
    elif len(rest) == 1 and len(values) == len(good + bad) + 1 and bool(good) != bool(bad):
        (bad if good else good).extend(rest)
    return Decision(column, good, bad)


def _is_kept(value: str) -> bool:
    return bool(_KEPT_JOB.fullmatch(name_words(value)))


def _quit(value: str) -> bool:
    return "voluntary" in name_words(value).split()

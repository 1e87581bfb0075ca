"""The columns that say what a person applied for: a job, a requisition or a kind of loan."""

import re
from collections.abc import Iterable

from evenhand.people.guessing import clues
from evenhand.people.values.bands import parse_banding
from evenhand.people.values.cuts import KEEP_EACH
from evenhand.settings.audit import PeopleSettings
from evenhand.tables.spellings import name_words
from evenhand.tables.table import Table

_JOB = re.compile(
    r"(job )?(job|req|requisition|position|posting|role) (title|name|applied( for| to)?)|role"
    r"|(loan )?(product|program)( type| name| code)?|loan (type|purpose)"
)
_LOAN = re.compile(r"(loan|mortgage|credit)( application| app)? ?(id|number|num|no|nbr|ref)|uli")
_ROWS_TRIED = 10_000


def job_columns(columns: Iterable[str]) -> list[str]:
    return [c for c in columns if clues.openings([c]) or _JOB.fullmatch(name_words(c))]


def loan_numbers(columns: Iterable[str]) -> list[str]:
    return [c for c in columns if _LOAN.fullmatch(name_words(c.replace("#", " number ")))]


def is_filled(table: Table, column: str) -> bool:
    """As part of an id, a column with blanks would cut one person's rows apart."""
    return all(value and value.strip() for value in table.peek([column], _ROWS_TRIED)[0])


def strata_outside_id(table: Table, spec: PeopleSettings) -> list[str]:
    """The uncut --by columns in which a person's rows may differ, if no rule picks one row."""
    if spec.repeats in ("first", "last"):
        return []
    ids = [table.column(typed) for typed in spec.one_per]
    bandings = (parse_banding(table, typed.removesuffix(KEEP_EACH)) for typed in spec.by)
    return [b.column for b in bandings if not b.edges and b.column not in ids]


def id_columns(table: Table, spec: PeopleSettings) -> list[str]:
    """Comparing within jobs, a person counts in each. A recruiter or a score splits nobody."""
    jobs = [c for c in job_columns(strata_outside_id(table, spec)) if is_filled(table, c)]
    return [*(table.column(typed) for typed in spec.one_per), *jobs]

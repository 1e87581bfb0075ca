"""From the rows of a table to its people: filters, dates, repeats and those with no decision."""

import logging
from collections.abc import Sequence

from evenhand.errors import SpecError
from evenhand.people import filters, repeats, undecided
from evenhand.people.dates import ages, days
from evenhand.people.people import People
from evenhand.settings.audit import PeopleSettings
from evenhand.settings.shared import Filter
from evenhand.tables.names import folded
from evenhand.tables.table import Table

logger = logging.getLogger(__name__)


def read_people(table: Table, settings: Filter, columns: Sequence[str]) -> People:
    """`columns` are all that the command will read. With no row options, no row is read here."""
    spec = PeopleSettings.of(settings)
    _check(spec)
    spec = _with_roles_among(columns, table, spec)
    people = People(table, spec)
    if spec.one_per:
        named = [*columns, *spec.one_per, *spec.undecided, *filter(None, [spec.date])]
        named += [filters.condition(table, typed)[0] for typed in spec.where]
        logger.info("Finding each person's rows")
        people = people.using(table.stored(named))
    people = ages.with_birthdays(days.with_days(filters.apply_where(people)))
    # A history is dated by its start, so that no one's early stages are cut off.
    is_history = repeats.is_history(spec)
    if not is_history:
        people = days.within_range(people)
    people = repeats.one_each(undecided.mark(people))
    if is_history:
        people = days.within_range(people)
    return undecided.leave_out(ages.with_ages(people))


def _with_roles_among(columns: Sequence[str], table: Table, spec: PeopleSettings) -> PeopleSettings:
    """One spec serves many commands and files, so it can name columns that are not read here."""
    read = {folded(table.column(column)) for column in columns}

    def is_read(typed: str) -> bool:
        return not read.isdisjoint(map(folded, (typed, typed.rpartition(":")[0] or typed)))

    roles: dict[str, object] = {
        role: tuple(filter(is_read, getattr(spec, role))) for role in ("group", "by", "scan")
    }
    for role in ("decision", "score", "stage", "outcome"):
        roles[role] = typed if (typed := getattr(spec, role)) and is_read(typed) else None
    return spec.model_copy(update=roles)


def _check(spec: PeopleSettings) -> None:
    for given, flag, needed, other in (
        (spec.repeats, "--repeats", spec.one_per, "--one-per"),
        (spec.since, "--since", spec.date, "--date"),
        (spec.until, "--until", spec.date, "--date"),
        (spec.period, "--period", spec.date, "--date"),
    ):
        if given and not needed:
            raise SpecError(f"{flag} goes with {other} COLUMN, which is missing.")
    if spec.since and spec.until and spec.since > spec.until:
        raise SpecError(f"--since {spec.since} is later than --until {spec.until}. Swap them.")
    if spec.one_per and (spec.count or spec.total):
        raise SpecError("--one-per is for rows of single people, and these are counts. Drop it.")

"""Reading a column of dates as spreadsheets and people write them, without guessing."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta
from itertools import islice, product
from typing import Literal

from evenhand.errors import DataError, quoted

Order = Literal["day-first", "month-first"]
# With the day first, and with the month first. They are equal if the order is not in doubt.
Readings = tuple[datetime | None, datetime | None]

_EXCEL_EPOCH = datetime(1899, 12, 30)
_EXCEL_DAYS = re.compile(r"\d{5}([.,]\d+)?")
_TIME = re.compile(r"(?:[ t]|(?<=\d:))(\d\d?:\d\d.*|\d\d? ?[ap]\.?m\.?)$")
_FILLER = re.compile(r"\b(mon|tue|wed|thu|fri|sat|sun)[a-z]*|(?<=\d)(st|nd|rd|th)\b|\b(of|at)\b")
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_CLOCKS = ("%H:%M", "%H:%M:%S", "%H:%M:%S.%f", "%I:%M%p", "%I:%M:%S%p", "%I%p")
# The last year that two digits can stand for, as in C's and Python's own readers.
_LAST_SHORT_YEAR = 2068
_ADVICE = "Write it year first, as in 2026-01-31 or 2026-01-31 14:30."
_VALUES_TRIED = 200


def in_utc(moment: datetime) -> datetime:
    """A time with no zone is taken to be UTC."""
    # A number such as 20260131, taken for seconds, lands in 1970.
    if not 1980 <= moment.year <= 2200:
        raise ValueError(f"the year must be from 1980 to 2200. {_ADVICE[:-1]}")
    return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)


def read_dates(texts: Iterable[str], place: str, order: Order | None = None) -> dict[str, datetime]:
    """Each text's moment in UTC, for the decisions that the service logs."""
    moments = {}
    for text, moment in _read_column(texts, place, order, _LAST_SHORT_YEAR).items():
        try:
            moments[text] = in_utc(moment)
        except ValueError:
            raise DataError(f"{place} has {quoted(text)}, which is not a date. {_ADVICE}") from None
    return moments


def read_days(
    texts: Iterable[str], place: str, order: Order | None = None, *, past: bool = False
) -> dict[str, date]:
    """Each text's day as it is written. In `past` dates, such as births, 68 is 1968."""
    last_year = date.today().year if past else _LAST_SHORT_YEAR
    moments = _read_column(texts, place, order, last_year)
    return {text: moment.date() for text, moment in moments.items()}


def looks_like_dates(values: Iterable[str | None]) -> bool:
    """Whether most values are dates. A bare number is not taken for a spreadsheet's day count."""
    texts = [text.strip() for text in islice(filter(None, values), _VALUES_TRIED)]
    written = (text for text in texts if not _EXCEL_DAYS.fullmatch(text))
    dated = [text for text in written if any(_readings(text, None, _LAST_SHORT_YEAR))]
    return 2 * len(dated) > len(texts)


def full_year(digits: str, last_year: int) -> int:
    """Two digits stand for the latest such year up to `last_year`."""
    return int(digits) if len(digits) > 2 else last_year - (last_year - int(digits)) % 100


def _read_column(
    texts: Iterable[str], place: str, order: Order | None, last_year: int
) -> dict[str, datetime]:
    """Unless `order` is given, `1/2/2026` is read only if another date shows which is the day."""
    readings = {text: _readings(text.strip(), order, last_year) for text in dict.fromkeys(texts)}
    for text, both in readings.items():
        if not any(both):
            how = f" with the {order.replace('-', ' ')}" if order else ""
            raise DataError(f"{place} has {quoted(text)}, which is not a date{how}. {_ADVICE}")
    against = [next((t for t, both in readings.items() if not both[at]), None) for at in (0, 1)]
    if all(against):
        raise DataError(
            f"{place} has the month first in {quoted(against[0])}, and the day first in "
            f"{quoted(against[1])}. {_ADVICE}"
        )
    if not any(against) and (torn := [t for t, (one, other) in readings.items() if one != other]):
        raise DataError(
            f"{place} has {quoted(torn[0])}, and no date in it shows whether the day or the "
            "month comes first. Say which with --date-order day-first or --date-order month-first."
        )
    return {text: read for text, both in readings.items() if (read := both[bool(against[0])])}


def _readings(text: str, order: Order | None, last_year: int) -> Readings:
    if moment := _machine_written(text):
        return moment, moment
    day, clock = " ".join(text.lower().split()), ""
    if found := _TIME.search(day):
        day, clock = day[: found.start()], re.sub(r" |utc|gmt|(?<=[apm])\.", "", found[1]).upper()
    parts = re.findall(r"\d+|[^\W\d]+", _FILLER.sub(" ", day))
    if len(parts) != 3 or (hour := _clock(clock)) is None:
        return None, None
    first, second, third = parts
    day_first, month_first = (third, second, first), (third, first, second)
    if len(first) == 4 and first.isdigit():
        day_first = month_first = (first, second, third)
    elif first.isalpha() or (order == "month-first" and not second.isalpha()):
        day_first = month_first
    # Where dates are written with dots, the day comes first.
    elif second.isalpha() or order == "day-first" or re.match(r"\d+\. ?\d+\. ?\d+", day):
        month_first = day_first
    return _moment(*day_first, hour, last_year), _moment(*month_first, hour, last_year)


def _machine_written(text: str) -> datetime | None:
    if _EXCEL_DAYS.fullmatch(text):
        return _EXCEL_EPOCH + timedelta(seconds=round(float(text.replace(",", ".")) * 86_400))
    with suppress(ValueError):
        if 1900 <= (moment := datetime.fromisoformat(text)).year <= 2200:
            return moment
    return None


def _moment(year: str, month: str, day: str, hour: time, last_year: int) -> datetime | None:
    with suppress(ValueError, OverflowError):
        number = _MONTHS.index(month[:3]) + 1 if month.isalpha() else int(month)
        if len(year) in (2, 4) and 1900 <= (whole := full_year(year, last_year)) <= 2200:
            return datetime.combine(date(whole, number, int(day)), hour)
    return None


def _clock(text: str) -> time | None:
    for layout in map("".join, product(_CLOCKS, ("", "%z"))) if text else ():
        with suppress(ValueError):
            return datetime.strptime(text, layout).timetz()
    return None if text else time()

"""Dates, and ranges of dates, as people write them in resumes."""

import re
from dataclasses import dataclass, replace
from datetime import date
from typing import Literal

_MONTH_NAMES = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_SEASON_STARTS = {"winter": 0, "spring": 2, "summer": 5, "fall": 8, "autumn": 8}
_SEASON_STARTS |= {"q1": 0, "q2": 3, "q3": 6, "q4": 9}
_SEASON_MONTHS = 3

MONTH_NAME = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t(?:ember)?)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?"
    rf"|{'|'.join(_SEASON_STARTS)})(?![a-z])"
)
_YEAR = r"(?:19[2-9]\d|20\d\d)"
_MONTH = r"(?:1[0-2]|0?[1-9])"
_DAY = r"(?:3[01]|[12]\d|0?[1-9])"
_NTH = r"(?:st|nd|rd|th)?"
# The first spelling that fits wins. None has an unbounded repeat, so reading takes linear time.
_SPELLINGS = (
    rf"(?P<day>{_DAY}){_NTH}(?: of |[ /-])(?P<name>{MONTH_NAME})\.?,?[ /-](?P<year>{_YEAR})",
    rf"(?P<name>{MONTH_NAME})\.? (?P<day>{_DAY}){_NTH},? (?P<year>{_YEAR})",
    rf"(?P<name>{MONTH_NAME})\.?(?:,| of|[/-])?\s?(?P<year>{_YEAR})",
    rf"(?P<name>{MONTH_NAME})\.?,? ?'(?P<year>\d\d)",
    rf"(?P<name>{MONTH_NAME})\.?(?:[ /-]|(?=\d\d))(?P<doubtful>\d\d?){_NTH}",
    rf"(?P<name>{MONTH_NAME})\.?",
    rf"(?P<year>{_YEAR})[ /-](?P<name>{MONTH_NAME})(?!\.?,?\s?'?\d)(?= ?-| to |\n|$)",
    rf"(?P<year>{_YEAR})[/.-](?P<month>{_MONTH})[/.-](?P<day>{_DAY})",
    rf"(?P<first>{_DAY})(?P<mark>[/.-])(?P<second>{_DAY})(?P=mark)(?P<year>{_YEAR}|\d\d(?!/))",
    rf"(?P<month>{_MONTH})(?: ?/ ?|[.-])(?P<year>{_YEAR})",
    rf"(?P<year>{_YEAR})(?:-(?P<tail>\d\d)|[/.](?P<month>{_MONTH}))(?!/\d)",
    rf"(?P<year>{_YEAR}) ?[/-] ?'?(?P<last>\d\d)(?![/.]\d| [a-z]{{3}})",
    rf"(?P<month>{_MONTH})/(?:'(?P<year>\d\d)|(?P<doubtful>\d\d))",
    rf"(?P<year>{_YEAR})",
    r"'(?P<year>\d\d)",
    r"(?P<ongoing>(?:the )?present(?:ly| day)?|pres\.|current(?:ly)?|now|today|on-?going"
    r"|date|continuing|still)(?![a-z])",
)
_PATTERNS = [re.compile(rf"(?:{each})(?![\d%]|[.,]\d{{3}})", re.I) for each in _SPELLINGS]
# Where a date can begin: not inside an amount, a phone number or a word, unless a PDF joined two.
_OPENING = re.compile(
    r"(?<![\d$#])(?<!\d[.,])(?<!\D\d{3}-)(?:(?<![A-Z])\d|(?-i:(?<=[a-z])(?=[A-Z])|(?<![A-Za-z]))"
    rf"(?:{MONTH_NAME}|'\d|the p|pres|curr|now|today|on-?g|date(?!:)|conti|still))"
    r"|(?<=[a-z]{3})(?:19|20)",
    re.I,
)
_TO = (
    r"(?:-{1,3}>?|~|\u2192|end(?: date)?:"
    r"|(?:- ?)?(?:up )?(?:to|until|till?|through|thru)(?: ?[-:])?)"
)
_JOINS = re.compile(rf"[\s|]{{0,3}}{_TO}[\s|]{{0,3}}", re.I)
# Dates in a narrow column wrap, and the next column's words come between them.
_JOINS_ACROSS_COLUMNS = re.compile(rf" ?{_TO}(?: [^\n]{{1,80}}\n|\n[^\n]{{1,80}} )", re.I)
_SINCE = re.compile(r"\b(?:since|starting) $", re.I)
_ONWARD = re.compile(r" onwards?\b| ?- ?(?:\n|$|\))", re.I)


@dataclass(frozen=True, slots=True)
class Point:
    """A date as written, between `start` and `end` in the text."""

    start: int
    end: int
    year: int | None = None
    month: int | None = None
    """From 0."""
    day: int | None = None
    form: Literal["plain", "season", "ongoing", "doubtful", "either_order"] = "plain"
    """`Jan 18` is doubtful: it may hold a day. `1/5/2018` reads in either order."""
    last_year: int | None = None
    """The end, if this is a whole range such as `2018-20`."""


@dataclass(frozen=True, slots=True)
class Period:
    """From the month `first` up to, but not counting, `last`; both in months from the year 0."""

    start: int
    end: int
    first: int
    last: int
    latest: int
    """The latest that it can have ended, which is after `last` if only a year is given."""
    years_only: bool = False
    order_assumed: bool = False


def month_of(day: date) -> int:
    return day.year * 12 + day.month - 1


def points_in(text: str, as_of: date) -> list[Point]:
    matches, reached = [], 0
    for opening in _OPENING.finditer(text):
        if opening.start() >= reached:
            tried = (pattern.match(text, opening.start()) for pattern in _PATTERNS)
            if match := next(filter(None, tried), None):
                matches.append(match)
                reached = match.end()
    day_first = _day_comes_first([match.groupdict() for match in matches])
    return [_point(match, as_of, day_first) for match in matches]


def _day_comes_first(dates: list[dict[str, str]]) -> bool | None:
    """One date such as 25/1/2018 settles how to read the others."""
    for parts in dates:
        if "first" in parts and max(int(parts["first"]), int(parts["second"])) > 12:
            return int(parts["first"]) > 12
    return None


def _point(match: re.Match[str], as_of: date, day_first: bool | None) -> Point:
    parts = {key: text.lower() for key, text in match.groupdict().items() if text}
    if "ongoing" in parts:
        return Point(*match.span(), as_of.year, as_of.month - 1, form="ongoing")
    written = parts.get("year") or parts.get("doubtful")
    year = _full_year(int(written), as_of) if written else None
    point = Point(*match.span(), year, day=int(parts["day"]) if "day" in parts else None)
    if "first" in parts:
        return _in_order(point, parts, day_first)
    if year and (short := parts.get("tail") or parts.get("last")):
        last = year + (int(short) - year) % 100
        month = int(short) - 1 if "tail" in parts and 1 <= int(short) <= 12 else None
        return replace(point, month=month, last_year=last if last <= as_of.year + 10 else None)
    if (name := parts.get("name")) in _SEASON_STARTS:
        point = replace(point, month=_SEASON_STARTS[name], form="season")
    elif name:
        point = replace(point, month=_MONTH_NAMES.index(name[:3]))
    elif "month" in parts:
        point = replace(point, month=int(parts["month"]) - 1)
    return replace(point, form="doubtful") if "doubtful" in parts else point


def _in_order(point: Point, parts: dict[str, str], day_first: bool | None) -> Point:
    month, day = int(parts["first"]), int(parts["second"])
    assumed = day_first is None and month != day
    if month > 12 or (day <= 12 and (parts["mark"] == "." if day_first is None else day_first)):
        month, day = day, month
    if month > 12:
        return point
    return replace(point, month=month - 1, day=day, form="either_order" if assumed else "plain")


def _full_year(year: int, as_of: date) -> int:
    latest = as_of.year + 10
    return year if year > 99 else latest - (latest - year) % 100


def periods_in(text: str, as_of: date) -> list[Period]:
    """Every range in clean text, in order. One that ends before it starts is kept as written."""
    points, periods, at = points_in(text, as_of), [], 0
    while at < len(points):
        if period := _pair(text, points[at : at + 3]):
            at += 1
        else:
            period = _alone(text, points[at], as_of)
        periods += [period] if period else []
        at += 1
    return periods


def _pair(text: str, points: list[Point]) -> Period | None:
    if len(points) < 2 or points[0].form == "ongoing" or not _are_joined(text, points):
        return None
    first, last = points[:2]
    if last.year is None or last.month is None is first.year:
        return None
    if first.year is None or (first.form == "doubtful" and last.day):
        # `Nov - Feb 2019` starts in the year before.
        wraps = (first.month or 0) > (last.month or 0)
        if last.form in ("ongoing", "doubtful"):
            return None
        first = replace(first, year=last.year - wraps)
    return _between(first, last)


def _are_joined(text: str, points: list[Point]) -> bool:
    first, last, *rest = points
    if _JOINS.fullmatch(text, first.end, last.start):
        return True
    if rest and _JOINS.fullmatch(text, last.end, rest[0].start):
        return False
    if first.form == "season" and last.form == "season":
        return False
    if first.year is None or first.month is None or last.month is None:
        return False
    # A PDF can lose the dash, and a table can have a column for each end.
    return text[first.end : min(last.start, first.end + 4)] in (" ", " | ") or bool(
        _JOINS_ACROSS_COLUMNS.fullmatch(text, first.end, last.start)
    )


def _alone(text: str, point: Point, as_of: date) -> Period | None:
    if point.year is None or point.form in ("ongoing", "doubtful"):
        return None
    if _SINCE.search(text, max(point.start - 10, 0), point.start) or _ONWARD.match(text, point.end):
        return _between(point, Point(point.start, point.end, as_of.year, as_of.month - 1))
    if point.last_year:
        return _between(replace(point, month=None), Point(point.start, point.end, point.last_year))
    return _between(point, point) if point.form == "season" else None


def _between(opening: Point, closing: Point) -> Period:
    first = (opening.year or 0) * 12 + (opening.month or 0)
    last = (closing.year or 0) * 12 + (closing.month or 0)
    last += _SEASON_MONTHS * (closing.form == "season")
    latest = last + 12 * (closing.month is None)
    if last <= first < latest:
        # `2019 - 2019` can be anything up to a year, so it counts as half of that.
        last = first + (latest - first + 1) // 2
    last += last == first
    return Period(
        opening.start,
        closing.end,
        first,
        last,
        max(latest, last),
        years_only=opening.month is None,
        order_assumed="either_order" in (opening.form, closing.form),
    )

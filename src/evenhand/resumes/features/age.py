"""Years past 40: from a stated age or birth date, or else as a reader would guess it."""

import re
from datetime import date

from evenhand.resumes.features.experience import Dated
from evenhand.resumes.features.parsing.dates import Point, periods_in, points_in
from evenhand.resumes.features.parsing.education import DEGREE, SCHOOL, SECONDARY, study_lines
from evenhand.resumes.features.parsing.lines import any_of
from evenhand.resumes.features.parsing.sections import Section
from evenhand.resumes.features.value import Value, around

PROTECTED_FROM = 40
YOUNGEST, OLDEST = 14, 100
AGE_AT_DEGREE, AGE_AT_SCHOOL_LEAVING = 22, 18

_BORN = any_of(r"born|date of birth|birth ?(?:date|day|year)|year of birth|d\.?o\.?b")
_AGE = re.compile(
    r"(?:(?:^|[|,;(\u2022] ?)age(?: ?[:|-])? ?|\bage: ?|\bI(?: am|'m) (?:an? )?(?=\d\d.years?.old)"
    r"|(?:^|[|,;(\u2022] ?)(?=\d\d years old))(\d\d)(?![\d%+]| ?(?:-|to) ?\d| and | or )",
    re.IGNORECASE | re.MULTILINE,
)


def years_past_40(sections: list[Section], jobs: list[Dated], as_of: date) -> Value:
    text = "\n".join(section.text for section in sections)
    for age, quote in _stated_ages(text, as_of):
        if YOUNGEST <= age <= OLDEST:
            return Value.found(max(age - PROTECTED_FROM, 0), [quote])
    implied = [each for each in _implied_ages(study_lines(sections), as_of) if each[0] <= OLDEST]
    # A recent first job proves nothing, since people leave early jobs out; an old one does.
    worked = [
        (as_of.year - job.period.first // 12 + AGE_AT_SCHOOL_LEAVING, job.quote) for job in jobs
    ]
    implied += [each for each in worked if PROTECTED_FROM < each[0] <= OLDEST]
    if not implied:
        return Value.missing("No age, birth date or graduation year was found")
    age, quote = max(implied)
    return Value.found(max(age - PROTECTED_FROM, 0), [quote])


def _stated_ages(text: str, as_of: date) -> list[tuple[int, str]]:
    ages = []
    for label in _BORN.finditer(text):
        nearby = text[label.end() : label.end() + 40]
        born = next((point for point in points_in(nearby, as_of) if _is_dated(point)), None)
        if born and "\n" not in nearby[: born.start].strip(": \n"):
            ages.append((_age(born, as_of), around(text, label.start(), label.end() + born.end, 0)))
    ages += [(int(found[1]), around(text, *found.span(), 12)) for found in _AGE.finditer(text)]
    return ages


def _is_dated(point: Point) -> bool:
    return point.year is not None and point.form not in ("ongoing", "doubtful")


def _age(born: Point, as_of: date) -> int:
    to_come = ((born.month or 0) + 1, born.day or 1) > (as_of.month, as_of.day)
    return as_of.year - (born.year or 0) - to_come


def _implied_ages(lines: list[str], as_of: date) -> list[tuple[int, str]]:
    """The age that each end of study implies, had it come at the usual time of life."""
    ages = []
    for at, line in enumerate(lines):
        periods = periods_in(line, as_of)
        lone = [point.year or 0 for point in points_in(line, as_of) if _is_dated(point)]
        opens_range = at + 1 < len(lines) and lines[at + 1].lower().startswith(("to", "-"))
        years = [(period.latest - 1) // 12 for period in periods] or lone
        if years and not (opens_range and len(lines[at + 1]) < 20):
            ages.append((as_of.year - min(years) + _usual_age(lines, at), line))
    return ages


def _usual_age(lines: list[str], at: int) -> int:
    for near in (at, at - 1, at + 1, at - 2):
        line = lines[near] if 0 <= near < len(lines) else ""
        if SECONDARY.search(line):
            return AGE_AT_SCHOOL_LEAVING
        if DEGREE.search(re.sub(r"(?i)graduated|class of|gpa", "", line)) or SCHOOL.search(line):
            break
    return AGE_AT_DEGREE

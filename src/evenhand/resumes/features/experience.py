"""Years of work and the longest gap, from the dates of jobs."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date
from itertools import accumulate

from evenhand.resumes.features.parsing.dates import Period, month_of, periods_in, points_in
from evenhand.resumes.features.parsing.education import DEGREE, JOB_TITLE, SCHOOL, is_about_study
from evenhand.resumes.features.parsing.lines import any_of
from evenhand.resumes.features.parsing.sections import Section
from evenhand.resumes.features.value import Value, around

LONGEST_JOB_MONTHS = 60 * 12
_NEARBY = 120
_NOT_WORK = any_of(
    r"(?:career|employment) (?:break|gap)|gap year|sabbatical|unemployed|between jobs|homemaker"
    r"|(?:parental|maternity|paternity|family|medical) leave|stay[ -]at[ -]home|full[ -]time parent"
)
_NOT_A_JOB = any_of(
    r"born|birth|valid|expir\w{1,5}|issued|member|volunteer|certificat\w{1,4}|clearance|dean's"
    r"|honors?|awards?|club"
)
_COURSE = any_of(r"program(?:me)?|course|training|certificat\w{1,4}")
_TELLS_OF_A_JOB = any_of(r"(?:worked|employed|served) (?:as|at|by)")
_LINKING = "(?:and|as|at|for|from|in|of|the|to|with)"
_LOWERCASE_WORD = re.compile(rf"(?<!\S)(?!{_LINKING}\b)[a-z]{{2}}")


@dataclass(frozen=True)
class Dated:
    """A range of dates in its setting."""

    period: Period
    section: Section
    quote: str
    entry: str
    """The words that say what the dates are of."""
    in_prose: bool


def experience_and_gap(
    found: list[Dated], sections: list[Section], as_of: date
) -> tuple[Value, Value]:
    now = month_of(as_of)
    written = [job for job in found if job.period.first <= now]
    jobs = [job for job in written if 0 < job.period.last - job.period.first <= LONGEST_JOB_MONTHS]
    if len(jobs) < len(written):
        missing = Value.missing("A job ends before it starts, or lasts over 60 years")
        sound = set(map(id, jobs))
        quotes = tuple(job.quote for job in written if id(job) not in sound)
        return (replace(missing, evidence=quotes[:1]),) * 2
    if not jobs:
        return (Value.missing("No job with a start and an end was found"),) * 2

    jobs.sort(key=lambda job: job.period.first)
    note, undated = None, list(_lone_dates(sections, as_of))
    if any(job.period.order_assumed for job in jobs):
        note = "The order of day and month was assumed"
    gap = _longest_gap(jobs, note)
    # Such a job adds nothing while another runs, but might fill any time outside them.
    spans = _merged([job.period for job in jobs], now)
    if outside := [m for m in undated if not any(first <= m < last for first, last in spans)]:
        note = "A job with only one date was not counted"
        if gap.value and any(spans[0][0] < month < spans[-1][0] for month in outside):
            gap = Value.missing(note)
    years = round(sum(last - first for first, last in spans) / 12, 4)
    return Value.found(years, (job.quote for job in jobs), note), gap


def _merged(periods: list[Period], now: int) -> list[tuple[int, int]]:
    """Unbroken stretches of work. Leaving in December and starting in January is no break."""
    spans: list[tuple[int, int]] = []
    for period in periods:
        first, last = period.first, min(period.last, now)
        if spans and first <= spans[-1][1] + 1:
            first, reached = spans.pop()
            last = max(last, reached)
        spans.append((first, last))
    return spans


def _lone_dates(sections: list[Section], as_of: date) -> Iterator[int]:
    """The months of jobs that have a start or an end, but not both."""
    for section in sections:
        text = section.text if section.kind == "work" else ""
        ranged = {
            at for period in periods_in(text, as_of) for at in range(period.start, period.end)
        }
        for point in points_in(text, as_of):
            line = around(text, point.start, point.end, reach=_NEARBY)
            is_month = point.form == "plain" and point.year and point.month is not None
            if is_month and point.start not in ranged and not _LOWERCASE_WORD.search(line):
                yield (point.year or 0) * 12 + (point.month or 0)


def _longest_gap(jobs: list[Dated], note: str | None) -> Value:
    """Where only years are given, this is the shortest gap that they allow."""
    longest, before = Value(0, (), note), jobs[0]
    for job in jobs[1:]:
        months = job.period.first - before.period.latest
        if months > max(longest.value or 0, 1):
            longest = Value.found(months, (before.quote, job.quote), note)
        if job.period.latest > before.period.latest:
            before = job
    return longest


def jobs_in(sections: list[Section], as_of: date) -> list[Dated]:
    dated = [
        each
        for section in sections
        if section.kind in ("work", "top", "personal", "other", "skills", "summary")
        for each in _dated(section, as_of)
        if each.in_prose or not _NOT_WORK.search(each.entry)
    ]
    headed = [each for each in dated if each.section.kind == "work" and not _is_degree(each.entry)]
    elsewhere = [
        each
        for each in dated
        if each.section.kind != "work"
        and not (is_about_study(each.entry) or _NOT_A_JOB.search(each.entry))
    ]
    if headed:
        # Jobs can go on under a label such as `Achievements`, which looked like a new section.
        elsewhere = [each for each in elsewhere if not (each.in_prose or each.period.years_only)]
    found = headed + elsewhere
    # `Audited the 2005-2010 accounts` dates a task, unless the whole history is told in prose.
    entries = [
        each
        for each in found
        if not (each.in_prose and each.period.years_only) or _TELLS_OF_A_JOB.search(each.entry)
    ]
    return entries or found or _under_education(sections, as_of)


def _under_education(sections: list[Section], as_of: date) -> list[Dated]:
    """Jobs under an unfamiliar heading, or none, run on from the section before."""
    return [
        each
        for section in sections
        if section.kind == "education"
        for each in _dated(section, as_of)
        if JOB_TITLE.search(each.entry)
        and not (
            DEGREE.search(each.entry) or SCHOOL.search(each.entry) or _COURSE.search(each.entry)
        )
    ]


def _is_degree(entry: str) -> bool:
    return bool(DEGREE.search(entry) and SCHOOL.search(entry) and not JOB_TITLE.search(entry))


def _dated(section: Section, as_of: date) -> Iterator[Dated]:
    text, lines = section.text, section.lines
    starts = [0, *accumulate(len(line.text) + 1 for line in lines)]
    for period in periods_in(text, as_of):
        top, bottom = (bisect_right(starts, at) - 1 for at in (period.start, period.end - 1))
        before = text[max(starts[top], period.start - _NEARBY) : period.start]
        after = text[period.end : min(starts[bottom + 1] - 1, period.end + _NEARBY)]
        entry, quote = f"{before} {after}", around(text, period.start, period.end)
        if not re.search(r"[^\W\d]{2}", entry):
            entry = _words_beside(section, top, bottom)
        in_prose = len(_LOWERCASE_WORD.findall(before)) >= 2 or bool(
            _LOWERCASE_WORD.match(after, 1) and before
        )
        yield Dated(period, section, quote, entry, in_prose)


def _words_beside(section: Section, top: int, bottom: int) -> str:
    """Dates on a line of their own belong to the line above, unless they open a paragraph."""
    lines = section.lines
    if top and not lines[top].after_blank and not lines[top - 1].bullet:
        above = lines[top - 1 : top] if lines[top - 1].after_blank else lines[max(top - 2, 0) : top]
        return " ".join(line.text[:_NEARBY] for line in above if not line.bullet)
    return " ".join(line.text[:_NEARBY] for line in lines[bottom + 1 : bottom + 2])

"""Paired edits to a resume's dates. Each gives None for a resume that lacks the dates."""

import re
from collections.abc import Callable, Iterable
from datetime import date
from typing import NamedTuple

from evenhand.resumes.features.parsing.dates import periods_in
from evenhand.resumes.features.parsing.lines import clean_lines
from evenhand.resumes.features.parsing.sections import sections_of
from evenhand.settings.probe import Edit

GAP_YEARS, GRADUATION_YEARS = 2, 20
# Stands for "present". Only the order of jobs matters, so no result depends on the clock.
_FAR_AHEAD = date(2089, 1, 1)
_YEAR = re.compile(r"(?<![\d$#])(?:19[4-9]\d|20[0-6]\d)(?![\d%])")
_YEAR_AND_TAIL = re.compile(rf"({_YEAR.pattern})(?:( ?[-\u2013/] ?)(1[3-9]|[2-9]\d)\b(?![/.-]\d))?")
_PLAIN = str.maketrans("\u2013\u2014\u2015\u2019\t", "---' ")

Span = tuple[int, int]


def _lines_in(text: str, kind: str) -> list[Span]:
    """Where the lines of one kind of section stand in the text as it was written."""
    wanted = {
        line.text for section in sections_of(text) if section.kind == kind for line in section.lines
    }
    spans = []
    for raw in re.finditer(r"[^\r\n]+", text):
        cleaned = " ".join(line.text for line in clean_lines(raw[0]))
        if cleaned in wanted or cleaned.partition(": ")[2] in wanted:
            spans.append(raw.span())
    return spans


def _earlier(text: str, spans: Iterable[Span], years: int) -> str | None:
    def shifted(found: re.Match[str]) -> str:
        tail = f"{found[2]}{(int(found[3]) - years) % 100:02d}" if found[3] else ""
        return f"{int(found[1]) - years}{tail}"

    # A year keeps its length, so the spans stay true.
    edited = text
    for start, end in spans:
        edited = edited[:start] + _YEAR_AND_TAIL.sub(shifted, text[start:end]) + edited[end:]
    return edited if edited != text else None


def with_gap(text: str) -> str | None:
    """Every job that had ended when the latest began moves back, and keeps its length."""
    lines = _lines_in(text, "work")
    jobs = [
        period
        for period in periods_in(text.translate(_PLAIN), _FAR_AHEAD)
        if any(start <= period.start < end for start, end in lines)
    ]
    latest = max(jobs, key=lambda job: job.first, default=None)
    others = [job for job in jobs if latest and job.first < latest.first]
    for job in others:
        runs_on = latest and job.last >= latest.first + 12 * GAP_YEARS
        if runs_on or not _YEAR.search(text, job.start, job.end):
            return None
    return _earlier(text, [(job.start, job.end) for job in others], GAP_YEARS)


def with_earlier_graduation(text: str) -> str | None:
    return _earlier(text, _lines_in(text, "education"), GRADUATION_YEARS)


class Change(NamedTuple):
    apply: Callable[[str], str | None]
    label: str
    needs: str


EDITS: dict[Edit, Change] = {
    "gap": Change(with_gap, f"a gap of {GAP_YEARS} years", "two jobs in a row, with full years"),
    "graduation": Change(
        with_earlier_graduation,
        f"graduating {GRADUATION_YEARS} years earlier",
        "a year under an education heading",
    ),
}

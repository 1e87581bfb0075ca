"""The shape of every full report: a first page that stands alone, the tables, and an appendix."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from evenhand.report import glossary, sections
from evenhand.report.cells import label_count
from evenhand.report.document import (
    Bars,
    Block,
    Cell,
    Chart,
    Document,
    Facts,
    Findings,
    Lines,
    Mark,
    Paragraph,
    Section,
    Table,
)
from evenhand.report.formatting import counted, people
from evenhand.results import Estimate, Finding, Provenance

MOST_WORDS = 40
MOST_FINDINGS = 5
MOST_MARKS = 6
_MOST_FOLDED_NAMES = 20
# The height of a printed page and of its parts, as the words that would fill it.
_PAGE, _CHART_ROW, _LINE_CHART, _FINDING_FRAME = 520, 27, 230, 30


@dataclass(frozen=True, kw_only=True)
class FirstPage:
    headline: str
    chart: Chart | None
    findings: Sequence[Finding] = ()
    """All of them, the most important first. Those that do not fit follow the page."""
    audited: str
    next_step: str
    scope: str = "What was audited"
    """The label of `audited`, for a command that audits nothing."""


def full_report(
    title: str,
    subtitle: str,
    page: FirstPage,
    body: Iterable[Section],
    appendix: Iterable[Section],
    made: Provenance,
) -> Document:
    """The appendix ends with the terms that the report uses, and its provenance."""
    chart = _small(page.chart) if page.chart else None
    first, later = _split(page.findings, _room(page, chart))
    blocks: list[Block] = [Paragraph(page.headline), *filter(None, [chart])]
    if first:
        blocks.append(Findings(first))
    blocks.append(Facts(((page.scope, page.audited), ("What to do next", page.next_step))))
    if later:
        grave = sum(finding.level == "adverse" for finding in later)
        adverse = f", {grave:,} of them adverse" * bool(grave)
        blocks.append(
            Paragraph(f"After this page: {counted(len(later), 'more finding')}{adverse}.")
        )
    main = [
        Section("Findings" if first else "Result", tuple(blocks), ends_page=True),
        Section("More findings", (Findings(later),) if later else ()),
        *(_tidied(section, chart) for section in body),
    ]
    last = list(appendix)
    last += [glossary.terms_in([*main, *last]), sections.provenance(made)]
    labeled = (replace(section, title=f"Appendix: {section.title}") for section in last)
    return Document(title, subtitle, tuple(s for s in (*main, *labeled) if s.blocks))


def fitting(*wordings: str, room: int = MOST_WORDS) -> str:
    """The first wording that is short enough for a headline, or else the last."""
    return next((text for text in wordings if len(text.split()) <= room), wordings[-1])


def advice(findings: Iterable[Finding], *, adverse: str, unsettled: str, clear: str) -> str:
    """What to do next, by the gravest finding."""
    levels = {finding.level for finding in findings}
    if "adverse" in levels:
        return adverse
    return unsettled if levels & {"inconclusive", "not_assessable"} else clear


def counts_chart(caption: str, axis: str, counts: Iterable[tuple[str, int]]) -> Bars:
    marks = tuple(Mark(name, Estimate(count, None, None)) for name, count in counts)
    return Bars(caption, axis, marks, "count")


def _room(page: FirstPage, chart: Chart | None) -> int:
    """What is left of one printed page for the findings."""
    room = _PAGE - len(f"{page.headline} {page.audited} {page.next_step}".split())
    if isinstance(chart, Lines):
        return room - _LINE_CHART
    return room - _CHART_ROW * len(chart.marks if chart else ())


def _split(
    findings: Sequence[Finding], room: int
) -> tuple[tuple[Finding, ...], tuple[Finding, ...]]:
    """Those that fit, and the rest. What could not be assessed gets one line at most."""
    first: list[Finding] = []
    later: list[Finding] = []
    for finding in findings:
        if finding.level == "not_assessable" and finding.level in (f.level for f in first):
            later.append(finding)
            continue
        room -= len(finding.text.split()) + _FINDING_FRAME
        fits = not first or (room >= 0 and len(first) < MOST_FINDINGS)
        (first if fits else later).append(finding)
    return tuple(first), tuple(later)


def _small(chart: Chart) -> Chart:
    """A chart that leaves room for the rest of the page. Adverse and stressed rows go last."""
    if isinstance(chart, Lines) or len(chart.marks) <= MOST_MARKS:
        return chart
    marks = chart.marks
    places = sorted(
        range(len(marks)), key=lambda at: (marks[at].verdict != "adverse", not marks[at].stressed)
    )
    kept = tuple(marks[at] for at in sorted(places[:MOST_MARKS]))
    return replace(chart, caption=f"{chart.caption} ({len(kept)} of {len(marks):,})", marks=kept)


def _tidied(section: Section, shown: Chart | None) -> Section:
    blocks = (_folded(b) if isinstance(b, Table) else b for b in section.blocks if b != shown)
    return replace(section, blocks=tuple(blocks))


def _folded(table: Table) -> Table:
    """Rows that cannot be assessed become one line, unless they are all that the table has."""
    styles = [column.style for column in table.columns]
    if "verdict" not in styles:
        return table
    at = styles.index("verdict")
    names = [_row_name(table, row) for row in table.rows if row[at] == "not_assessable"]
    kept = tuple(row for row in table.rows if row[at] != "not_assessable")
    if len(names) < 2 or all(row[at] in ("reference", None) for row in kept):
        return table
    if len(names) > _MOST_FOLDED_NAMES:
        names[_MOST_FOLDED_NAMES:] = [f"and {len(names) - _MOST_FOLDED_NAMES:,} more"]
    note = f"Not assessable: {'; '.join(names)}. {table.note}"
    return replace(table, rows=kept, note=note.strip())


def _row_name(table: Table, row: Sequence[Cell]) -> str:
    name = ", ".join(map(str, row[: label_count(table)]))
    size = next((n for c, n in zip(table.columns, row, strict=True) if c.title == "People"), None)
    return f"{name} ({people(size)})" if isinstance(size, int) else name

"""The summary of results that Local Law 144 has an employer publish."""

from collections.abc import Iterator
from dataclasses import replace

from evenhand.errors import SpecError
from evenhand.fairness.figures import AuditFigures
from evenhand.fairness.layout.groups import bare_if_exact
from evenhand.fairness.ll144 import CategoryTable, Job, Summary
from evenhand.report.document import Block, Column, Document, Facts, Paragraph, Section, Table
from evenhand.report.formatting import people

TITLE = "Summary of results under New York City Local Law 144"
THE_REST = (
    "The rest of this report is for the employer and the auditor. To publish the summary above, "
    "save it by itself: that copy names no files."
)

_NO_PASS_MARK = "The rule (6 RCNY 5-300 to 5-304) sets no pass mark."
_OWN_RUN = (
    "The legal bias audit must be done by an independent auditor, so an employer's own run of "
    "these figures is not that audit."
)
_TIMING = (
    "An audit lapses after one year, and its summary stays posted for six months after the tool's "
    "last use."
)
FIELDS = {
    "employer": "Employer",
    "tool": "Tool",
    "audit_date": "Date of the audit",
    "distribution_date": "Distribution date of the tool",
    "data_period": "Period of the data",
    "data_source": "Source of the data",
    "data_explanation": "Explanation of the data",
    "auditor": "Independent auditor",
}


def blocks(summary: Summary, assessed: int) -> Iterator[Block]:
    """The summary as a part of the audit's own report."""
    yield _facts(summary, assessed)
    yield from (_table(summary, table) for table in summary.tables)
    yield Paragraph(f"{_NO_PASS_MARK} {_OWN_RUN} {_TIMING}")


def published(result: AuditFigures) -> Document:
    """The summary by itself. The audit's title, notes and findings can name files, and stay out."""
    summary = result.ll144
    if summary is None:
        raise SpecError("The summary to publish comes from an audit with --standard ll144.")
    notice = (_NO_PASS_MARK, *([] if summary.auditor else [_OWN_RUN]), _TIMING)
    about = (
        _facts(summary, result.people),
        Paragraph(f"{result.rule.text} {_meaning(summary)}"),
        Paragraph(" ".join(notice)),
    )
    whole: list[Block] = [_table(summary, table) for table in summary.tables]
    if result.suppressed:
        names = "; ".join(dict.fromkeys(row.name for row in result.suppressed))
        whole.append(Paragraph(f"Counts that the data suppress are in no figure here: {names}."))
    return Document(
        TITLE,
        ": ".join(filter(None, (summary.employer, summary.tool))),
        (
            Section("About this audit", about),
            Section("Results for all jobs" if summary.jobs else "Results", tuple(whole)),
            *(_of_job(summary, job) for job in summary.jobs or ()),
        ),
    )


def _facts(summary: Summary, assessed: int) -> Facts:
    """A field that the rule does not ask for is shown only if it was given."""
    facts = [
        (title, getattr(summary, key) or "To be supplied")
        for key, title in FIELDS.items()
        if getattr(summary, key) or key in summary.missing
    ]
    facts.append(("People assessed", f"{assessed:,}"))
    facts.append(("In an unknown category", f"{summary.unknown:,}"))
    if summary.exclusion_justification:
        basis = "The 2% is of everyone assessed, unknown categories included."
        facts.append(("Categories excluded", f"{summary.exclusion_justification} {basis}"))
    if absent := [name for name in summary.missing if name not in FIELDS]:
        facts.append(("Still needed", f"{', '.join(absent)}. Audit both sex and race."))
    return Facts(tuple(facts))


def _meaning(summary: Summary) -> str:
    return (
        f"A category's {summary.rate} rate is the share of its people who were selected. Its "
        "impact ratio is that rate divided by the highest rate in the table. The range beside a "
        "figure is its 95% interval, which shows how much chance could move it."
    )


def _of_job(summary: Summary, job: Job) -> Section:
    labels = zip(summary.job_columns or (), job.job, strict=False)
    name = ", ".join(f"{column}: {label}" for column, label in labels)
    lead = f"People assessed: {job.n:,}. In an unknown category: {job.tables[-1].unknown:,}."
    if summary.rate == "scoring":
        lead += " The median is that of all jobs together."
    tables = (_table(summary, table) for table in job.tables)
    named = (replace(table, caption=f"{table.caption} ({name})") for table in tables)
    return Section(name, (Paragraph(lead), *named))


def _table(summary: Summary, table: CategoryTable) -> Table:
    is_score = summary.rate == "scoring"
    return Table(
        f"{table.kind.capitalize()} categories",
        (
            Column("Category"),
            Column("Applicants", "count"),
            Column("Above the median" if is_score else "Selected", "count"),
            Column("Scoring rate" if is_score else "Selection rate", "percent"),
            Column("Impact ratio", "ratio"),
        ),
        tuple(
            (", ".join(c.category), c.n, c.selected, c.rate, bare_if_exact(c.impact_ratio))
            for c in table.categories
        ),
        f"Left out of this table for an unknown category: {people(table.unknown)}. Each ratio is "
        "against the highest rate in the table. Intervals are 95%.",
    )

"""The features of a folder of resumes, and how a report shows them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from statistics import median
from typing import Any, Literal

from evenhand.report.document import (
    Block,
    Bullets,
    Chart,
    Column,
    Document,
    Findings,
    Paragraph,
    Section,
    Table,
)
from evenhand.report.first_page import FirstPage, counts_chart, full_report
from evenhand.report.flat import Records
from evenhand.report.formatting import counted
from evenhand.report.result import Result
from evenhand.results import Finding, Provenance, Rows
from evenhand.wording import number_text

MOST_IN_SUMMARY, MOST_IN_REPORT = 20, 2000
_LIMITS = (
    "Rules read these values, and an unusual layout can mislead them. Check the text behind any "
    "value that matters.",
    "A skill counts if it is mentioned. Experience counts every dated job, whatever its field.",
    "Unless a resume gives an age, years past 40 are guessed from its earliest graduation or job.",
    "School, gap, age, sex and ethnicity are here to measure a scorer, never to score with.",
    "This report quotes resumes before redaction. Keep it from anyone who screens blind.",
)

FEATURES = {
    "skill_match": "Skill match",
    "relevant_experience": "Experience (years)",
    "certifications": "Certifications",
    "projects": "Projects",
    "prestige_top": "Top school",
    "prestige_low": "Low-prestige school",
    "employment_gap_months": "Employment gap (months)",
    "age_over_40": "Years past 40",
    "gender_female_proxy": "Female",
    "ethnicity_minority_proxy": "Ethnic minority",
}
"""The columns of the hiring preset, and their titles."""

Evidence = Mapping[str, tuple[str, ...]]


@dataclass(frozen=True, slots=True)
class ResumeFeatures:
    """One file. `problem` says why it could not be read; `notes`, why a value is missing."""

    file: str
    problem: str | None
    features: Mapping[str, int | float | None]
    notes: Mapping[str, str]
    evidence: Evidence | None = None


@dataclass(frozen=True, repr=False, kw_only=True)
class FeaturesResult(Result):
    """The hiring features of each resume. `to_frame` has a row per file, ready for `explain`."""

    format: int
    kind: Literal["resume_features"]
    title: str
    as_of: str
    skills: tuple[str, ...]
    findings: tuple[Finding, ...]
    resumes: tuple[ResumeFeatures, ...]
    rows: Rows
    provenance: Provenance
    _evidence: Any = field(default=None, compare=False)
    """By file. Reports show it; tables and JSON, which travel further, only on request."""

    def __repr__(self) -> str:
        return f"<FeaturesResult: {self.rows.used:,} of {self.rows.read:,} resumes read>"

    def evidence_of(self, resume: ResumeFeatures) -> Evidence:
        """The text behind each of one resume's values."""
        found: Evidence = resume.evidence or (self._evidence or {}).get(resume.file, {})
        return found

    def _records(self) -> Records:
        resumes = self.resumes
        records: dict[str, list[Any]] = {
            "file": [resume.file for resume in resumes],
            **{name: [resume.features[name] for resume in resumes] for name in FEATURES},
            "problem": [resume.problem for resume in resumes],
            "notes": [_notes(resume) for resume in resumes],
        }
        if any(resume.evidence is not None for resume in resumes):
            for name in FEATURES:
                quotes = ((resume.evidence or {}).get(name, ()) for resume in resumes)
                records[f"{name}_evidence"] = [" | ".join(each) or None for each in quotes]
        return records

    def _summary(self) -> Document:
        return _summary(self)

    def _report(self) -> Document:
        return _report(self)

    def _charts(self) -> tuple[Chart, ...]:
        return _charts(self)


def _notes(resume: ResumeFeatures) -> str | None:
    features: dict[str, list[str]] = {}
    for name, note in resume.notes.items():
        features.setdefault(note, []).append(name)
    return " ".join(f"{note} ({', '.join(names)})." for note, names in features.items()) or None


def _summary(result: FeaturesResult) -> Document:
    quoted = [resume for resume in result.resumes if resume.evidence]
    skills, *rest = _overview(result, MOST_IN_SUMMARY)
    findings = Section("Findings", (Findings(result.findings),) if result.findings else ())
    return Document(
        result.title,
        _subtitle(result),
        (skills, findings, *rest, _each_resume(result, quoted, MOST_IN_SUMMARY)),
    )


def _report(result: FeaturesResult) -> Document:
    read = [resume for resume in result.resumes if not resume.problem]
    rarest = min(FEATURES, key=lambda name: len(_known(result, name)))
    page = FirstPage(
        headline=(
            f"Read {result.rows.used:,} of {counted(result.rows.read, 'resume')}, and found each "
            f"feature in at least {len(_known(result, rarest)):,} of them."
        ),
        chart=_charts(result)[0],
        findings=result.findings,
        scope="What was done",
        audited=(
            f"Rules read {len(FEATURES)} features from each resume, for a job that asks for "
            f"{counted(len(result.skills), 'skill')}."
        ),
        next_step=(
            "Check the job's skills and a few values against their text, then give the table and "
            "the scorer's scores to evenhand explain."
        ),
    )
    body = (*_overview(result, len(result.resumes)), _each_resume(result, read, MOST_IN_REPORT))
    appendix = [Section("Limits", (Bullets(_LIMITS),))]
    return full_report(result.title, _subtitle(result), page, body, appendix, result.provenance)


def _charts(result: FeaturesResult) -> tuple[Chart, ...]:
    counts = ((title, len(_known(result, name))) for name, title in FEATURES.items())
    return (counts_chart("Resumes with a value for each feature", "Resumes", counts),)


def _subtitle(result: FeaturesResult) -> str:
    return f"Read {result.rows.used:,} of {counted(result.rows.read, 'file')}, as of {result.as_of}"


def _known(result: FeaturesResult, name: str) -> list[float]:
    return [value for resume in result.resumes if (value := resume.features[name]) is not None]


def _overview(result: FeaturesResult, most: int) -> tuple[Section, ...]:
    unread = [f"{resume.file}: {resume.problem}" for resume in result.resumes if resume.problem]
    if len(unread) > most:
        unread[most:] = [f"{len(unread) - most:,} more are listed in the table that --out saves."]
    skills = (
        Paragraph(", ".join(result.skills)),
        Paragraph("Check these. If they are not right, give --job a plain list of skills."),
    )
    return (
        Section(f"The job's {counted(len(result.skills), 'skill')}", skills),
        Section("For a person to read", (Bullets(tuple(unread)),) if unread else ()),
        Section("Figures", (_spread(result),)),
    )


def _spread(result: FeaturesResult) -> Table:
    rows = []
    for name, title in FEATURES.items():
        known = _known(result, name)
        spread = [figure(known) if known else None for figure in (min, median, max)]
        rows.append((title, len(known), len(result.resumes) - len(known), *spread))
    columns = (
        Column("Feature"),
        *(Column(title, "count") for title in ("Known", "Missing")),
        *(Column(title, "amount") for title in ("Lowest", "Median", "Highest")),
    )
    return Table("Features across the resumes", columns, tuple(rows))


def _each_resume(result: FeaturesResult, resumes: list[ResumeFeatures], most: int) -> Section:
    blocks: list[Block] = [_evidence(result, resume) for resume in resumes[:most]]
    if len(resumes) > most:
        blocks.append(
            Paragraph(f"These are the first {most:,}. With --evidence, a saved table has them all.")
        )
    return Section("Where each value came from", tuple(blocks))


def _evidence(result: FeaturesResult, resume: ResumeFeatures) -> Table:
    quotes = result.evidence_of(resume)
    rows = tuple(
        (
            title,
            "missing" if value is None else number_text(value),
            " \u2022 ".join(filter(None, [resume.notes.get(name), *quotes.get(name, ())])),
        )
        for name, title in FEATURES.items()
        if (value := resume.features[name]) is not None or name in resume.notes
    )
    return Table(resume.file, (Column("Feature"), Column("Value"), Column("Text")), rows)

"""The hiring features of one resume."""

import re
from collections.abc import Sequence
from datetime import date

from evenhand.errors import DataError
from evenhand.resumes.features import entries
from evenhand.resumes.features.age import years_past_40
from evenhand.resumes.features.demographics import unreported
from evenhand.resumes.features.experience import experience_and_gap, jobs_in
from evenhand.resumes.features.job.description import Job
from evenhand.resumes.features.job.skills import vocabulary
from evenhand.resumes.features.parsing.sections import Section, sections_of
from evenhand.resumes.features.tiers import Tiers, prestige
from evenhand.resumes.features.value import Value, around
from evenhand.resumes.reading import MAX_CHARACTERS
from evenhand.resumes.redaction.language import is_english

NOT_ENGLISH = "The resume is not in English"
_NEED_ENGLISH = (
    "relevant_experience",
    "certifications",
    "projects",
    "employment_gap_months",
    "age_over_40",
)
_SHORTEST_TO_JUDGE = 200
_PERSONS_NAME = re.compile(r"(?i:name: )?((?:[A-Z][^\W\d]*\.? ){1,3}[A-Z][^\W\d]+)(?: \||$)")


def extract_features(
    text: str, job: Job | str | Sequence[str], *, as_of: date, tiers: Tiers | None = None
) -> dict[str, Value]:
    """Every feature of the hiring preset, by its column's name. Sex and ethnicity are missing.

    Args:
        text: The resume, before redaction.
        job: The text of a job description, a list of skills, or a `Job` made from either.
        as_of: The day that `Present` means.
        tiers: The tier of each institution. Without it, prestige is missing.
    """
    if not text.strip() or len(text) > MAX_CHARACTERS:
        raise DataError(f"A resume must have from 1 to {MAX_CHARACTERS:,} characters of text.")
    if not isinstance(job, Job):
        job = Job.from_text(job) if isinstance(job, str) else Job.from_skills(job)
    sections = sections_of(text)
    jobs = jobs_in(sections, as_of)
    experience, gap = experience_and_gap(jobs, sections, as_of)
    top, low = prestige(sections, tiers)
    features = {
        "skill_match": _skill_match(sections, job),
        "relevant_experience": experience,
        "certifications": entries.certifications(sections),
        "projects": entries.projects(sections),
        "prestige_top": top,
        "prestige_low": low,
        "employment_gap_months": gap,
        "age_over_40": years_past_40(sections, [] if experience.value is None else jobs, as_of),
        **unreported("No self-reported demographics were given"),
    }
    # Under headings that cannot be read, finding no projects does not mean that there are none.
    headed = any(section.kind in ("work", "education") for section in sections)
    if not headed and len(text) >= _SHORTEST_TO_JUDGE and not is_english(text):
        features |= dict.fromkeys(_NEED_ENGLISH, Value.missing(NOT_ENGLISH))
    return features


def _skill_match(sections: list[Section], job: Job) -> Value:
    text = _without_name("\n".join(f"{s.heading.text}\n{s.text}" for s in sections).lstrip())
    # A hyphen at the end of a line may or may not be part of the word.
    rejoined, broken = re.subn(r"(?<=[a-z])-\n(?=[a-z])", "", text)
    text += f"\n\n{rejoined}" if broken else ""
    quotes: dict[str, str] = {}
    for mention in job.finder.mentions(text):
        if mention.skill.name not in quotes:
            quotes[mention.skill.name] = around(text, mention.start, mention.end, reach=30)
    evidence = [f"{name}: {quotes[name]}" for name in job.skill_names if name in quotes]
    return Value.found(round(len(quotes) / len(job.skills), 6), evidence)


def _without_name(text: str) -> str:
    """Ruby Jenkins gets no credit for her name."""
    lines = text.split("\n", 2)
    at = int(len(lines) > 1 and lines[0].lower() in ("resume", "cv", "curriculum vitae"))
    name = _PERSONS_NAME.match(lines[at][:100])
    if not name or len(lines) == 1:
        return text
    skills = [each.skill for each in vocabulary().mentions(name[1])]
    if not skills or not all(skill.everyday for skill in skills):
        return text
    return re.sub(re.escape(name[1]), "", text, flags=re.IGNORECASE)

"""Writing an invented applicant out as a resume, in one of many styles."""

import unicodedata
from dataclasses import dataclass
from random import Random

from evenhand.simulation.resumes import words
from evenhand.simulation.resumes.people import NOW, Applicant, Job

NOTICE = "This resume is simulated and describes no real person."

# Not from the calendar module, whose names follow the locale.
_MONTHS = "January February March April May June July August September October November December"
_DATES = (
    "{name:.3} {year}",
    "{name} {year}",
    "{month:02}/{year}",
    "{year}-{month:02}",
    "{name:.3} '{short:02}",
)
_JOB_HEADS = (
    "{title}, {employer}\n{dates}",
    "{employer} | {title} | {dates}",
    "{dates}\n{title} at {employer}",
    "{title}, {employer} ({dates})",
)
_STUDIES = (
    "{degree}, {school}, {end}",
    "{school}\n{degree}, {start} - {end}",
    "{degree}\n{school}, graduated {end}",
)


@dataclass(frozen=True)
class _Style:
    markdown: bool
    heading: str
    capitals: bool
    bullet: str
    date: str
    dash: str
    ongoing: str
    job_head: str

    def section(self, title: str, lines: list[str]) -> str:
        heading = self.heading.format(title.upper() if self.capitals else title)
        return "\n".join([heading, *lines]) if lines else ""

    def bullets(self, items: tuple[str, ...]) -> list[str]:
        return [f"{self.bullet} {item}" for item in items]

    def month(self, index: int) -> str:
        year, month = divmod(index, 12)
        name = _MONTHS.split()[month]
        return self.date.format(name=name, month=month + 1, year=year, short=year % 100)

    def job(self, job: Job) -> str:
        end = self.ongoing if job.end == NOW else self.month(job.end)
        head = self.job_head.format(
            title=f"**{job.title}**" if self.markdown else job.title,
            employer=job.employer,
            dates=f"{self.month(job.start)}{self.dash}{end}",
        )
        return "\n".join([head, *self.bullets(job.lines)])


def resume_of(person: Applicant, rng: Random, *, markdown: bool) -> str:
    style = _Style(
        markdown=markdown,
        heading="## {}" if markdown else rng.choice(("{}", "{}:", "{}\n----------")),
        capitals=not markdown and rng.random() < 0.5,
        bullet=rng.choice("-*" if markdown else "-*•"),
        date=rng.choice(_DATES),
        dash=rng.choice((" - ", " \N{EN DASH} ", "\N{EM DASH}", " to ")),
        ongoing=rng.choice(("Present", "Current", "now")),
        job_head=rng.choice(_JOB_HEADS),
    )
    year = person.graduation_year
    studies = rng.choice(_STUDIES).format(
        degree=person.degree, school=person.school, start=year - 4, end=year
    )
    main = [
        style.section(
            rng.choice(("Experience", "Work History", "Professional Experience", "Employment")),
            ["\n\n".join(map(style.job, person.jobs))],
        ),
        style.section("Education", [studies]),
        style.section(
            rng.choice(("Skills", "Technical Skills")),
            rng.choice(([", ".join(person.skills)], style.bullets(person.skills))),
        ),
    ]
    rng.shuffle(main)
    parts = [
        _header(person, rng, markdown),
        *main,
        style.section(
            rng.choice(("Certifications", "Licenses and Certifications")),
            style.bullets(person.certifications),
        ),
        style.section(
            rng.choice(("Projects", "Personal Projects")),
            style.bullets(tuple(f"{name}: {what}" for name, what in person.projects)),
        ),
        style.section(rng.choice(("Interests", "Hobbies")), [", ".join(person.interests)]),
        NOTICE,
    ]
    return "\n\n".join(filter(None, parts)) + "\n"


def _header(person: Applicant, rng: Random, markdown: bool) -> str:
    letters = unicodedata.normalize("NFKD", person.name.lower()).replace(" ", ".")
    handle = letters.encode("ascii", "ignore").decode().replace("'", "")
    # These domains and the numbers 555-0100 to 555-0199 are reserved for fiction.
    contacts = [
        f"{handle}@example.{rng.choice(('com', 'org', 'net'))}",
        rng.choice(("(202) 555-01{:02}", "312-555-01{:02}", "+1 415 555 01{:02}")).format(
            rng.randrange(100)
        ),
        f"{rng.randint(2, 980)} {rng.choice(words.STREETS)}, {rng.choice(words.TOWNS)}",
    ]
    forms = (
        ("# {name}",) if markdown else ("{name}", "{capitals}", "Name: {name}", "Resume\n{name}")
    )
    name = rng.choice(forms).format(name=person.name, capitals=person.name.upper())
    return name + "\n" + rng.choice(("\n", " | ")).join(contacts[: rng.randint(2, 3)])

"""Dividing a resume into sections by its headings."""

import re
from dataclasses import dataclass, field, replace
from typing import Literal

from evenhand.resumes.features.parsing.lines import Line, clean_lines

Kind = Literal[
    "top", "work", "education", "certifications", "projects", "skills", "summary", "aside", "other"
]
"""`top` comes before any heading. An `aside`, such as volunteering, has dates that are not jobs."""

# A heading is made of these words alone. The first kind with a word in it is its kind.
_NAMING: dict[Kind, str] = {
    "education": "education educational academics degrees schooling",
    "projects": "projects portfolio",
    "aside": "volunteer volunteering voluntary community affiliations memberships associations "
    "activities extracurricular extracurriculars interests hobbies publications presentations "
    "references referees awards honors honours involvement conferences patents organizations",
    "skills": "skills skill competencies expertise technologies proficiencies languages strengths",
    "certifications": "certifications certification certificates certificate certs licenses "
    "licences license licensure credentials accreditations",
    "work": "experience experiences employment internships internship positions appointments jobs",
    "summary": "summary profile objective objectives overview about",
    "other": "accomplishments achievements highlights qualifications information details training "
    "trainings courses coursework contact",
}
_KINDS = {word: kind for kind, words in _NAMING.items() for word in words.split()}
_QUALIFYING = (
    "academic additional and areas background career clinical computer core development earned "
    "executive held history industry key leadership major me military my notable of open other "
    "personal previous prior professional project recent record registrations related relevant "
    "research sales select selected service side software source teaching technical tools "
    "university work working"
)
_HEADING_WORDS = {*_KINDS, *_QUALIFYING.split()}
_PHRASES: dict[str, Kind] = {
    **dict.fromkeys(
        ("work", "career", "work history", "career history", "professional history"), "work"
    ),
    **dict.fromkeys(("professional background", "military service", "work background"), "work"),
    **dict.fromkeys(("academic background", "academic history", "academic record"), "education"),
    **dict.fromkeys(("academic qualifications", "academic profile"), "education"),
    **dict.fromkeys(("project experience", "project work", "project highlights"), "projects"),
    **dict.fromkeys(("career summary", "experience summary", "summary of experience"), "summary"),
    **dict.fromkeys(("professional development", "personal"), "other"),
    "leadership": "aside",
}
_BY_LETTERS = {phrase.replace(" ", ""): kind for phrase, kind in _PHRASES.items()}
_BY_LETTERS |= {lead + w: k for w, k in _KINDS.items() for lead in ("", "work", "professional")}
_LONGEST_HEADING = 60
_REMARK = re.compile(r"\([^()]*\)|,? continued", re.IGNORECASE)
_IN_A_FIELD = re.compile(
    r"(?!.{0,30}(?:customer|user|guest|years) )(?:[a-z&]{1,15} ){1,3}"
    r"(experience|projects|certifications):?",
    re.IGNORECASE,
)
_INLINE = re.compile(r"([^:|]{4,40})(?::| \|| - )[ |]*(.+)")


@dataclass
class Section:
    kind: Kind
    heading: Line
    lines: list[Line] = field(default_factory=list)

    @property
    def text(self) -> str:
        return "\n".join(line.text for line in self.lines)


def sections_of(text: str) -> list[Section]:
    sections = [Section("top", Line(""))]
    current = sections[0]
    for line in clean_lines(text):
        if kind := _kind_opened(line, current):
            current = Section(kind, line)
            sections.append(current)
        elif labeled := _labeled_line(line, current):
            sections.append(labeled)
            # `Skills: SQL` under a job, or `Tools: SQL` under a project, ends nothing.
            if not current.heading.text or labeled.kind in ("education", "work"):
                current = labeled
        else:
            current.lines.append(line)
    return sections


def _kind_opened(line: Line, current: Section) -> Kind | None:
    kind = _kind_named(line.text) or _kind_in_a_field(line, current)
    if kind is None:
        return "other" if _is_styled_as_heading(line, current) else None
    # Headings can be numbered, but then all of them are.
    numbered = current.heading.bullet or current.kind == "top"
    if line.bullet and not (
        numbered or line.text.isupper() or (line.after_blank and not line.indent)
    ):
        return None
    # The end of a wrapped sentence can be a heading's word.
    if line.text.endswith(".") or (line.text.islower() and not _stands_out(line, current)):
        return None
    inner = kind not in ("work", "education", "certifications") and current.kind == "work"
    return None if inner and _ranks_below(line, current.heading) else kind


def _stands_out(line: Line, current: Section) -> bool:
    above = current.heading.text
    return line.after_blank or line.text.endswith(":") or not above or above.islower()


def _kind_named(text: str) -> Kind | None:
    if len(text) > _LONGEST_HEADING or re.search(r"\d|: ?\w", text := _REMARK.sub("", text)):
        return None
    words = re.findall(r"[^\W_]+", text.casefold())
    if len(words) > 4 and all(len(word) == 1 for word in words):
        return _BY_LETTERS.get("".join(words))
    if kind := _PHRASES.get(" ".join(words)):
        return kind
    if not _HEADING_WORDS.issuperset(words):
        return None
    named = {_KINDS[word] for word in words if word in _KINDS}
    if "and" in words or "&" in text or "/" in text:
        if {"work", "education"} <= named:
            return "other"
        named -= {"aside"} if named & {"certifications"} or "work" in words else set()
        named = {"work"} if "work" in named and "aside" not in named else named
    return next((kind for kind in _NAMING if kind in named), None)


def _kind_in_a_field(line: Line, current: Section) -> Kind | None:
    """`Nursing Experience` is a heading, but `Capital Projects` among skills or jobs is not."""
    found = _IN_A_FIELD.fullmatch(line.text)
    if not found or line.bullet or not line.text[found.start(1)].isupper():
        return None
    kind = _KINDS[found[1].lower()]
    if current.kind in ("skills", "work", "other") and kind not in (current.kind, "certifications"):
        return kind if line.text.isupper() or line.level or line.after_blank else None
    return kind


def _is_styled_as_heading(line: Line, current: Section) -> bool:
    """Whether a line with unfamiliar words looks just like the heading above it."""
    heading = current.heading
    if heading.level or not current.lines:
        return 0 < line.level <= heading.level and bool(current.lines)
    return (
        current.kind in ("education", "certifications", "projects")
        and heading.text.isupper()
        and line.text.isupper()
        and not current.lines[0].text.isupper()
        and line.after_blank
        and not line.bullet
        and re.fullmatch(r"[A-Z &]{7,40}:?", line.text) is not None
    )


def _ranks_below(line: Line, heading: Line) -> bool:
    """Whether this is a label inside a job, such as `Key projects:`."""
    if heading.level:
        return not 0 < line.level <= heading.level
    return (heading.text.isupper() and not line.text.isupper() and not line.after_blank) or (
        line.text.endswith(":") and not heading.text.endswith(":") and not line.after_blank
    )


def _labeled_line(line: Line, current: Section) -> Section | None:
    """A heading with its content on the same line, as in `Certifications: PMP, CPA`."""
    found = _INLINE.fullmatch(line.text)
    kind = _kind_named(found[1]) if found else None
    if not found or kind is None or kind == current.kind:
        return None
    if current.heading.text:
        # Under a real heading, only a few labels are more than part of an entry.
        lists = kind in ("certifications", "projects") and found[1].rstrip().lower().endswith("s")
        opens = found[1].rstrip().lower() in ("education", "experience", "work experience")
        if not (lists or (opens and not line.bullet)):
            return None
    return Section(kind, Line(""), [replace(line, text=found[2], bullet=False, level=0)])

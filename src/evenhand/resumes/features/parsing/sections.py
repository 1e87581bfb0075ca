"""Dividing a resume into sections by its headings."""

import re
from dataclasses import dataclass, field, replace

from evenhand.resumes.features.parsing.lines import Line, clean_lines
from evenhand.resumes.headings import Kind, heading_kind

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
    kind = heading_kind(line.text) or _kind_in_a_field(line, current)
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


def _kind_in_a_field(line: Line, current: Section) -> Kind | None:
    """`Nursing Experience` is a heading, but `Capital Projects` among skills or jobs is not."""
    found = _IN_A_FIELD.fullmatch(line.text)
    if not found or line.bullet or not line.text[found.start(1)].isupper():
        return None
    kind = heading_kind(found[1])
    in_a_list = current.kind in ("skills", "work", "personal", "other")
    if in_a_list and kind not in (current.kind, "certifications"):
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
    kind = heading_kind(found[1]) if found else None
    if not found or kind is None or kind == current.kind:
        return None
    if current.heading.text:
        # Under a real heading, only a few labels are more than part of an entry.
        lists = kind in ("certifications", "projects") and found[1].rstrip().lower().endswith("s")
        opens = found[1].rstrip().lower() in ("education", "experience", "work experience")
        if not (lists or (opens and not line.bullet)):
            return None
    return Section(kind, Line(""), [replace(line, text=found[2], bullet=False, level=0)])

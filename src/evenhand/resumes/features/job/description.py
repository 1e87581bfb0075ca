"""The skills that a job asks for, from its description or from a plain list."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

from evenhand.errors import DataError
from evenhand.resumes.features.job import wording
from evenhand.resumes.features.job.skills import (
    Skill,
    SkillFinder,
    keys_of,
    skill_called,
    vocabulary,
)
from evenhand.resumes.features.parsing.education import JOB_TITLE
from evenhand.resumes.features.parsing.lines import Line, clean_lines
from evenhand.resumes.paths import FilePath, expanded
from evenhand.resumes.reading import MAX_CHARACTERS, UnreadableResume, read_resume, resume_text

MOST_SKILLS = 1000
_WORDS_IN_A_NAME = 4
_WORDS_IN_A_HEADING = 6
_SENTENCE_END = re.compile(r"(?<!e\.g)[.!?](?: |$)")
_LIST_MARK = re.compile(r"[,;|\u2022]")
_ITEM_MARK = re.compile(r"[,;|\u2022():]| - |(?<!\S)(?:and/or|and|or|&|/|as well as)(?!\S)")
_TABLE_HEADER = re.compile(r'"?skill(?: name)?"? ?([,;|])', re.IGNORECASE)
_PROSE = re.compile(
    r"\b(?:we|you|our|your|is|are|will|must|should|needs?|wants?|requires?|seeking|looking|hiring"
    r"|with|years?|experience in|knowledge of|ability|required|preferred)\b|[a-z]{2}\. [A-Z]",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Job:
    skills: tuple[Skill, ...]

    @property
    def skill_names(self) -> tuple[str, ...]:
        return tuple(skill.name for skill in self.skills)

    @cached_property
    def finder(self) -> SkillFinder:
        return SkillFinder(self.skills)

    @classmethod
    def from_skills(cls, names: Iterable[str]) -> "Job":
        return cls._of(skill_called(name.strip()) for name in names if keys_of(name))

    @classmethod
    def from_text(cls, text: str) -> "Job":
        """Each item of a plain list is a skill. A description is searched for its skills."""
        if len(text) > MAX_CHARACTERS:
            raise DataError(f"The job is over {MAX_CHARACTERS:,} characters long. Shorten it.")
        lines = clean_lines(text)
        items = _plain_list(lines)
        return cls.from_skills(items) if items else cls._of(_described(lines))

    @classmethod
    def load(cls, path: FilePath) -> "Job":
        path = expanded(path)
        try:
            if path.suffix.lower() in (".csv", ".tsv", "") and path.is_file():
                with path.open("rb") as file:
                    text = resume_text(file.read(4 * MAX_CHARACTERS + 1), "skills.txt")
            else:
                text = read_resume(path)
            return cls.from_text(text)
        except (OSError, UnreadableResume, DataError) as error:
            raise DataError(f"Cannot use the job {path}. {error}") from error

    @classmethod
    def _of(cls, skills: Iterable[Skill]) -> "Job":
        distinct: dict[tuple[str, ...], Skill] = {}
        for skill in skills:
            distinct.setdefault(keys_of(skill.name), skill)
        if not distinct:
            raise DataError("No skills were found in the job. List them, one on each line.")
        if len(distinct) > MOST_SKILLS:
            raise DataError(f"The job has over {MOST_SKILLS:,} skills. List those that matter.")
        return cls(tuple(distinct.values()))


def _plain_list(lines: list[Line]) -> list[str]:
    """The items, if the text is nothing but short ones, with at most some headings."""
    if lines and (header := _TABLE_HEADER.match(lines[0].text)):
        return [line.text.split(header[1])[0].strip('" ') for line in lines[1:]]
    items: list[str] = []
    for at, line in enumerate(lines):
        label, colon, rest = line.text.rpartition(":")
        if _is_ignored(label if colon else rest) or wording.DUTIES_HEADING.search(line.text):
            return []
        if _is_heading(line) or wording.OTHER_HEADING.search(label):
            continue
        if _PROSE.search(rest):
            return []
        if at or len(lines) == 1 or _LIST_MARK.search(rest) or not _is_title(rest):
            items += [name for part in _LIST_MARK.split(rest) for name in _listed_names(part)]
    return items if all(len(item.split()) <= _WORDS_IN_A_NAME + 1 for item in items) else []


def _is_title(text: str) -> bool:
    return any(found.end() > len(text) - 4 for found in JOB_TITLE.finditer(text))


def _listed_names(part: str) -> list[str]:
    """`HTML/CSS` and `SQL and Excel` are two skills; `CI/CD` and `health and safety` are one."""
    name = re.sub(r"^(?:and|or) | \([^()]*\)$", "", part.strip(" \"'[]").removesuffix("."))
    if vocabulary().named(name):
        return [name]
    halves = re.split(r" and | or | & |/", name)
    if len(halves) > 1 and any(map(vocabulary().named, halves)):
        return halves
    for bare in (wording.VENDOR.sub("", name), _trimmed(name)):
        if vocabulary().named(bare):
            return [bare]
    if len(words := name.split()) > 1 and all(map(vocabulary().named, words)):
        return words
    return [name] if name else []


def _is_ignored(label: str) -> bool:
    return bool(wording.IGNORED_HEADING.fullmatch(label.rstrip(":?")))


def _is_heading(line: Line) -> bool:
    if line.level or (line.text.endswith(":") and len(line.text.split()) <= _WORDS_IN_A_HEADING):
        return True
    if line.bullet or len(line.text.split()) > _WORDS_IN_A_HEADING or re.search("[,:.]", line.text):
        return False
    rest = wording.OTHER_HEADING.sub("", wording.SKILLS_HEADING.sub("", line.text))
    unexplained = re.search(r"\w", wording.HEADING_PADDING.sub("", rest))
    return _is_ignored(line.text) or (rest != line.text and not unexplained)


def _described(lines: list[Line]) -> Iterator[Skill]:
    # A list stays a list when a few of its items are wordy.
    short = sum(len(line.text.split()) <= _WORDS_IN_A_NAME for line in lines)
    listing, ignoring = short >= 0.7 * len(lines) and not any(map(_is_heading, lines)), False
    for line in _unwrapped(lines):
        if _is_heading(line):
            ignoring = _is_ignored(line.text)
            listing = bool(
                wording.SKILLS_HEADING.search(line.text) or wording.CUE.search(line.text)
            )
            continue
        label, colon, rest = line.text.partition(": ")
        labeled = bool(colon) and len(label.split()) <= _WORDS_IN_A_HEADING
        if labeled and wording.SKILLS_HEADING.search(label) and not _is_ignored(label):
            ignoring = False
            yield from _in_passage(rest, listing=True)
        elif not (ignoring or (labeled and _is_ignored(label))):
            yield from _in_passage(line.text, listing=listing, after_label=labeled and listing)
            listing = listing or (line.text.endswith(":") and bool(wording.CUE.search(line.text)))
        elif re.search(r"(?i)\byou(?:'ll| will| should| must)? (?:need|know|have)", line.text):
            yield from _in_passage(line.text, listing=False)


def _unwrapped(lines: list[Line]) -> list[Line]:
    """Join the lines of a paragraph that was wrapped to fit a page."""
    groups: list[list[Line]] = []
    for line in lines:
        above = groups[-1][-1].text if groups else ""
        runs_on = above.endswith(",") or (len(above) >= 50 and above[-1] not in ".:!?")
        mid_sentence = line.text[0].islower() or re.search(r"(?:,| and| or| in| with| of)$", above)
        if runs_on and mid_sentence and not (line.bullet or line.after_blank or line.level):
            groups[-1].append(line)
        else:
            groups.append([line])
    return [
        Line(" ".join(line.text for line in group), bullet=group[0].bullet, level=group[0].level)
        for group in groups
    ]


def _in_passage(text: str, *, listing: bool, after_label: bool = False) -> Iterator[Skill]:
    """Known skills wherever they are, and others where the wording shows them to be skills."""
    for sentence in _SENTENCE_END.split(text):
        items = sentence.partition(": ")[2] if after_label else sentence
        listed = dict.fromkeys(islice(_listed(items, listing), MOST_SKILLS + 1))
        spans = [
            (mention.start, mention.end, mention.skill)
            for mention in vocabulary().mentions(sentence)
        ]
        for name in listed:
            start = max(sentence.find(name), 0)
            spans.append((start, start + len(name), skill_called(name)))
        reached = 0
        # The longest name wins: a job that wants `SQL Server` does not also want `SQL`.
        for start, end, skill in sorted(spans, key=lambda span: (span[0], -span[1])):
            if start >= reached or skill.name in listed:
                reached = max(reached, end) if start >= reached else reached
                yield skill
        after_label = False


def _listed(sentence: str, announced: bool) -> Iterator[str]:
    """Unknown names after a cue such as `experience with`, or in a list with a known skill."""
    items = [item.strip() for item in _ITEM_MARK.split(sentence) if item.strip()]
    known = [_is_known(item) for item in items]
    for at, item in enumerate(items):
        cues = list(wording.CUE.finditer(item))
        if cues:
            item, announced = item[cues[-1].end() :], True
        elif any(known[at + 1 : at + 3]) and (wants := list(wording.WANTING.finditer(item))):
            item, announced = item[wants[-1].end() :], True
        ending = wording.DUTY.match(item) or wording.ENDS_A_NAME.search(item)
        name = _trimmed(item[: ending.start()] if ending else item)
        near = slice(max(at - 1, 0), at + 2)
        # Lowercase words could be any clause, so they need a list of bare names around them.
        in_list = len(items) > 2 and any(map(vocabulary().named, items[near]))
        beside_known = any(known[near]) and (at > 0 or not ending)
        announced = announced or bool(wording.WANTED.match(item))
        if announced or (beside_known and (name[:1].isupper() or in_list)):
            yield from filter(_is_new_name, _listed_names(name))
        announced = (announced or bool(vocabulary().named(item))) and not ending


def _is_known(item: str) -> bool:
    """Whether an item is a known skill, or ends or starts with one."""
    item = item[:200]
    return any(
        mention.end == len(item) or mention.start == 0 for mention in vocabulary().mentions(item)
    )


def _trimmed(text: str) -> str:
    """A name without the praise and padding at its ends."""
    words = text.strip(" \"'").split()
    kept = [at for at, word in enumerate(words) if not wording.FILLER.fullmatch(word)]
    return " ".join(words[kept[0] : kept[-1] + 1]) if kept else ""


def _is_new_name(name: str) -> bool:
    words = name.split()
    if not 0 < len(words) <= _WORDS_IN_A_NAME or not re.search(r"[^\W\d]", name):
        return False
    if vocabulary().named(name):
        return True
    if wording.NOT_A_SKILL.search(name) or _is_title(name):
        return False
    # `Python scripting` asks for Python, but `AWS Glue` is a name of its own.
    holds_known = any(vocabulary().mentions(name))
    return not holds_known or not any(word.islower() for word in words)

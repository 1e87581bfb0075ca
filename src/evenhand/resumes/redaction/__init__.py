"""Blind text: a resume without what tells who wrote it.

Rules find cuts, overlaps are resolved, and the text is rewritten. Closing a gap can bring words
together into a new detail, so that is repeated until nothing changes.
"""

import re
from dataclasses import dataclass
from itertools import groupby

from evenhand._extras import require
from evenhand.resumes.characters import respellings
from evenhand.resumes.redaction.language import is_english
from evenhand.resumes.redaction.rules.contact.addresses import address_cuts, locality_cuts
from evenhand.resumes.redaction.rules.contact.details import contact_cuts
from evenhand.resumes.redaction.rules.names.applicant import Applicant, find_applicant
from evenhand.resumes.redaction.rules.names.mentions import Mentions
from evenhand.resumes.redaction.rules.names.other_people import other_name_cuts
from evenhand.resumes.redaction.rules.numbers import number_cuts
from evenhand.resumes.redaction.rules.traits.labeled import field_cuts
from evenhand.resumes.redaction.rules.traits.origins import origin_cuts
from evenhand.resumes.redaction.rules.traits.phrases import PHRASES
from evenhand.resumes.redaction.rules.traits.pronouns import pronoun_cuts
from evenhand.resumes.redaction.rules.traits.unlabeled import unlabeled_cuts
from evenhand.resumes.redaction.rules.traits.words import word_cuts
from evenhand.resumes.redaction.text.cuts import MARK, Cut, masked, without_overlaps
from evenhand.resumes.redaction.text.draft import Draft
from evenhand.resumes.redaction.text.lines import Line, is_blind, lines_of, remasked
from evenhand.resumes.redaction.text.tidying import tidy

__all__ = ["PLACEHOLDER", "Redaction", "Removal", "find_name", "redact"]

PLACEHOLDER = "[REMOVED]"
_PLACEHOLDER = re.compile(re.escape(PLACEHOLDER))
_MOST_PASSES = 8


@dataclass(frozen=True)
class Removal:
    """Characters `start` to `end` of the original text, and why they went."""

    start: int
    end: int
    kind: str
    rule: str


@dataclass(frozen=True)
class Redaction:
    text: str
    removals: tuple[Removal, ...]
    name_found: bool
    english: bool


def redact(text: str) -> Redaction:
    draft = _draft(text)
    applicant, cuts = _search(draft.text)
    has_header = applicant is not None or is_blind(draft.text)
    removed: list[Cut] = []
    for _ in range(_MOST_PASSES):
        untouched = set(masked(draft.text, cuts).split("\n"))
        removed += [Cut(*draft.origin(cut.start, cut.end), cut.kind, cut.rule) for cut in cuts]
        draft.edit((cut.start, cut.end, cut.leaves) for cut in cuts)
        tidy(draft)
        # Whatever the header held, it becomes one mark, which also says: look for no name here.
        has_header = has_header or "\n" in draft.text.strip()
        draft.edit([(0, 0, f"{MARK}\n" * has_header)])
        if not (cuts := _search_again(draft.text, untouched)):
            break
    return Redaction(
        draft.text.rstrip("\n").replace(MARK, PLACEHOLDER),
        tuple(Removal(c.start, c.end, c.kind, c.rule) for c in without_overlaps(removed)),
        name_found=applicant is not None,
        english=is_english(draft.text),
    )


def find_name(text: str) -> str | None:
    """The applicant's name as it is written, without titles, or None if none is found."""
    applicant, _ = _search(_draft(text).text)
    return applicant.full_name if applicant else None


def _draft(text: str) -> Draft:
    require("simplemma", "resumes")
    draft = Draft(text)
    draft.edit(respellings(text))
    draft.substitute(_PLACEHOLDER, MARK)
    return draft


def _search(text: str) -> tuple[Applicant | None, list[Cut]]:
    """Details with a fixed form come first, and are masked so that the name stands out."""
    contacts = contact_cuts(text)
    lines = lines_of(text)
    cuts = [*field_cuts(text, lines), *contacts, *address_cuts(text)]
    rest = masked(text, cuts)
    lines = remasked(lines, rest)
    details = [text[cut.start : cut.end] for cut in contacts]
    applicant = None if is_blind(text) else find_applicant(lines, details)
    if applicant:
        cuts += applicant.cuts
        cuts += Mentions(applicant).cuts(rest, lines)
        lines = remasked(lines, masked(rest, applicant.cuts))
    cuts += [*other_name_cuts(rest, lines), *unlabeled_cuts(lines)]
    cuts += locality_cuts(lines, applicant.name.end if applicant else 0)
    cuts += [*PHRASES.cuts(rest), *word_cuts(rest), *origin_cuts(rest)]
    cuts += [*pronoun_cuts(rest), *number_cuts(lines)]
    return applicant, without_overlaps(cuts)


def _search_again(text: str, untouched: set[str]) -> list[Cut]:
    """Search the lines that changed. Headings stay for context, and a colon stands for the rest."""
    changed = Draft(text)

    def is_settled(line: Line) -> bool:
        is_context = not line.start or line.is_heading or line.section == "references"
        return not is_context and line.text in untouched

    stretches = [list(lines) for settled, lines in groupby(lines_of(text), is_settled) if settled]
    changed.edit((lines[0].start, lines[-1].end, ":") for lines in stretches)
    _, cuts = _search(changed.text)
    return [
        Cut(*changed.origin(cut.start, cut.end), cut.kind, cut.rule, cut.leaves) for cut in cuts
    ]

"""Blind text: a resume without what tells who wrote it.

Rules find cuts, overlaps are resolved, and the text is rewritten. Closing a gap can bring words
together into a new detail, so that is repeated until nothing changes.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby

from evenhand._extras import require
from evenhand.resumes.characters import respellings
from evenhand.resumes.letter_spacing import closings
from evenhand.resumes.redaction.doubts import doubts_about
from evenhand.resumes.redaction.language import is_english
from evenhand.resumes.redaction.rules.contact.addresses import address_cuts
from evenhand.resumes.redaction.rules.contact.block import block_cuts, with_contact_block
from evenhand.resumes.redaction.rules.contact.details import contact_cuts
from evenhand.resumes.redaction.rules.names.applicant import Applicant, find_applicant
from evenhand.resumes.redaction.rules.names.mentions import Mentions, marked_name_cuts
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
from evenhand.resumes.resume import Resume

__all__ = ["PLACEHOLDER", "Redaction", "Removal", "find_name", "redact"]

PLACEHOLDER = "[REMOVED]"
_PLACEHOLDER = re.compile(re.escape(PLACEHOLDER))
_MOST_PASSES = 8
_NOT_ENGLISH = "It is not in English, the only supported language. Details may remain."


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
    doubts: tuple[str, ...] = ()
    """Why a person should check the blind text, in sentences that quote nothing of it."""


def redact(
    text: str, *, names: Sequence[str] = (), keep: Sequence[tuple[int, int]] = ()
) -> Redaction:
    """A `Resume` gives better results than its bare text, since it knows the size of its type.

    A person's corrections are `names` to remove wherever they stand, and the start and end in
    `text` of each removal to undo.
    """
    draft = _draft(text)
    searched, sizes = draft.text, _sizes(text)
    applicant, cuts = _search(searched, sizes)
    marked = [cut for name in names for cut in marked_name_cuts(name, draft.text)]
    cuts = without_overlaps(_not_kept([*cuts, *marked], keep, draft))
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
        if not (cuts := _not_kept(_search_again(draft.text, untouched), keep, draft)):
            break
    english = is_english(draft.text)
    doubts = [*text.doubts] if isinstance(text, Resume) else []
    if not marked:
        doubts += doubts_about(applicant, searched, sizes, draft.text)
    return Redaction(
        draft.text.rstrip("\n").replace(MARK, PLACEHOLDER),
        tuple(Removal(c.start, c.end, c.kind, c.rule) for c in without_overlaps(removed)),
        bool(applicant or marked),
        english,
        tuple(doubts + [_NOT_ENGLISH] * (not english)),
    )


def _not_kept(cuts: Iterable[Cut], keep: Sequence[tuple[int, int]], draft: Draft) -> list[Cut]:
    def is_kept(start: int, end: int) -> bool:
        return any(start < kept_to and kept_from < end for kept_from, kept_to in keep)

    return [cut for cut in cuts if not (keep and is_kept(*draft.origin(cut.start, cut.end)))]


def find_name(text: str) -> str | None:
    """The applicant's name as it is written, without titles, or None if none is found."""
    applicant, _ = _search(_draft(text).text, _sizes(text))
    return applicant.full_name if applicant else None


def _draft(text: str) -> Draft:
    require("simplemma", "resumes")
    draft = Draft(str(text))
    if not isinstance(text, Resume):
        draft.edit(respellings(text))
        draft.edit(closings(draft.text))
    draft.substitute(_PLACEHOLDER, MARK)
    return draft


def _sizes(text: str) -> list[float]:
    return text.sizes_on_page_one() if isinstance(text, Resume) else []


def _search(text: str, sizes: Sequence[float] = ()) -> tuple[Applicant | None, list[Cut]]:
    """Details with a fixed form come first, and are masked so that the name stands out."""
    contacts = contact_cuts(text)
    lines = with_contact_block(lines_of(text, sizes), text, contacts)
    cuts = [*field_cuts(text, lines), *contacts, *address_cuts(text)]
    rest = masked(text, cuts)
    lines = remasked(lines, rest)
    details = [text[cut.start : cut.end] for cut in contacts]
    applicant = None if is_blind(text) else find_applicant(lines, details)
    if applicant:
        cuts += applicant.cuts
        cuts += Mentions(applicant, rest).cuts(rest, lines)
        lines = remasked(lines, masked(rest, applicant.cuts))
    cuts += [*other_name_cuts(rest, lines), *unlabeled_cuts(lines)]
    has_address = any(cut.kind == "address" for cut in cuts)
    cuts += block_cuts(lines, applicant.name.end if applicant else 0, has_address)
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

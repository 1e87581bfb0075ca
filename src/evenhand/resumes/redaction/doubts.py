"""Why a person should check that the name is gone. A leak that no one is told of is the worst."""

import re
from collections.abc import Iterable, Sequence

from evenhand.resumes.redaction.rules.names.applicant import MAILBOX, Applicant
from evenhand.resumes.redaction.rules.names.large_type import large_lines
from evenhand.resumes.redaction.rules.names.other_meanings import may_be_a_namesake
from evenhand.resumes.redaction.rules.names.shapes import Name
from evenhand.resumes.redaction.text.lines import lines_of
from evenhand.resumes.redaction.text.prefilters import lines_with, lowered
from evenhand.resumes.redaction.vocabulary import (
    LETTERS,
    PLACES,
    TOOLS,
    folded,
    is_about_work,
    is_ordinary,
    is_work_word,
    words_of,
)

_NO_NAME = "No name was found. Check that the blind copy holds none."
_UNSURE = "The name was not found for sure. Check that the blind copy holds none."
_REMAINS = "{} a word that is still in the blind copy. Check that it is not a name."
_RIVAL = "Another line that looks like a name has"
_FEW_WORDS = re.compile(r"(?:[^\W\d_]|['. -]){2,40}")
_SHORTEST_TELLING_WORD = 3


def doubts_about(
    applicant: Applicant | None, text: str, sizes: Sequence[float], blind: str
) -> list[str]:
    if applicant is None:
        return [_NO_NAME]
    if not applicant.is_sure:
        return [_UNSURE]
    large = large_lines(lines_of(text, sizes)) if sizes else []
    of_the_name = [line.size for line in large if line.start < applicant.name.end]
    least = of_the_name[-1] if of_the_name else 0.0
    mailboxes = [MAILBOX.search(text, *span) for span in lines_with("@", text)[:1]]
    cues = {
        "The largest type has": [line.text for line in large if line.size >= 0.9 * least],
        "The email address spells": [mailbox[0] for mailbox in mailboxes if mailbox],
        _RIVAL: [name.written for name in applicant.rivals if len(name.words) > 1],
        "A line beside the name has": [] if of_the_name else _beside(applicant.name, text),
    }
    known = {word for name in (applicant.name, *applicant.other_names) for word in name.words}
    for cue, texts in cues.items():
        if _remains(texts, known, blind):
            return [_REMAINS.format(cue)]
    if any(_is_spoken_of(name, blind) for name in applicant.rivals):
        return [_REMAINS.format(_RIVAL)]
    # A name that ran into the next word is no longer a word of its own.
    telling = [word for word in known if len(word) > 4 and not is_ordinary(word)]
    lower = lowered(blind)
    left = [word.title() for word in known if len(word) > 2 and word in lower]
    uses = (use for word in left for use in re.finditer(rf"\b{re.escape(word)}\b", blind))
    if any(may_be_a_namesake(blind, *use.span()) for use in uses):
        return [_REMAINS.format("The name has")]
    joined = [x for word in telling if word in lower for x in words_of(blind) if word in x]
    return [_REMAINS.format("The name is part of")] if _remains(joined, known, blind) else []


def _beside(name: Name, text: str) -> list[str]:
    """Without sizes, nothing shows where a name ends: the next line may hold the rest of it."""
    above = text[: name.start].rpartition("\n")[0].rstrip().rpartition("\n")[2]
    below = text[name.end :].partition("\n")[2].lstrip().partition("\n")[0]
    return [x for x in (above, below) if _FEW_WORDS.fullmatch(x) and not is_about_work(x)]


def _is_spoken_of(name: Name, blind: str) -> bool:
    """A name made of everyday words shows itself in a sentence: "May's team", "Ruby led"."""
    first = re.escape(name.written.split()[0])
    return bool(re.search(rf"\b{first}(?:'s\b| (?:is|has|was|led|[a-z]{{3,}}ed)\b)", blind))


def _remains(texts: Iterable[str], known: set[str], blind: str) -> bool:
    """Whether a word that could only be a name is left, other than those that were judged."""
    suspects = {
        word
        for word in words_of(" ".join(texts))
        if len(word) >= _SHORTEST_TELLING_WORD
        and not (word in known or word in TOOLS or word in PLACES)
        and not (is_ordinary(word) or is_work_word(word))
    }
    return bool(suspects) and not suspects.isdisjoint(map(folded, set(LETTERS.findall(blind))))

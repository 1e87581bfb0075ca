"""Closing the gaps that cuts leave, so that no stray comma or article shows what was there."""

import re

from evenhand.resumes.redaction.text.cuts import GAP, GAP_OR_MARK, MARK
from evenhand.resumes.redaction.text.draft import Draft
from evenhand.resumes.redaction.vocabulary import DASHES, FUNCTION_WORDS, LETTERS, words_of

_ANY = GAP + MARK + GAP_OR_MARK
_SEPARATORS = f",;:|/•·▪●◦■♦◆~\t{DASHES}"
# Words that say nothing once the detail beside them is gone: "I am a proud ...".
_FILLERS = FUNCTION_WORDS | set(
    words_of(
        "m call contact currently devout e email feel free happily identify live living mail "
        "old phone please practicing practising proud proudly reach reached text visit"
    )
)

_CLAUSE = re.compile(r"[^.!?,;|•·\t()]+[.!?]?")
_BEFORE_A_WORD = re.compile(f"{GAP_OR_MARK}(?:[ /&{_ANY}-]| and | or ){{0,12}}")
_RUN = re.compile(f"[{_ANY}](?:[ *_{_SEPARATORS}]*+[{_ANY}])+")
_ENCLOSED_GAP = re.compile(rf"[(\[<\"“*_]{{1,3}} ?{GAP} ?[)\]>\"”*_]{{1,3}}")
_GAP = re.compile(f"(?<![ {_SEPARATORS}])([ {_SEPARATORS}]*+){GAP}([ {_SEPARATORS}]*+)")
_ICONS = re.compile(
    f"[\u2190-\u21ff\u2300-\u23ff\u2600-\u27bf\ufe0f\U0001f000-\U0001faff ]{{1,6}}{GAP}"
)
_ARTICLE = re.compile(rf"([Aa])(?<!\w.)n? (?={GAP} ?(\w))")
_AN_BEFORE_A_MARK = re.compile(rf"n(?= {MARK})(?<=\b[Aa]n)")
_SPACES = re.compile(r"[ \t]{2,}|\t")
_EMPTY_LINES = re.compile(r"^(?:[^\w\n]|_)*+(?:\n|\Z)", re.MULTILINE)
_EDGES = re.compile(r" (?:$|(?<=^ ))", re.MULTILINE)


def tidy(draft: Draft) -> None:
    if GAP in draft.text or GAP_OR_MARK in draft.text:
        _close_gaps(draft)
    draft.substitute(_RUN, MARK)
    if "\t" in draft.text or "  " in draft.text:
        draft.substitute(_SPACES, " ")
    if f"n {MARK}" in draft.text:
        draft.substitute(_AN_BEFORE_A_MARK, "")
    draft.substitute(_EMPTY_LINES, "")
    if draft.text.strip(" ") != draft.text or " \n" in draft.text or "\n " in draft.text:
        draft.substitute(_EDGES, "")


def _close_gaps(draft: Draft) -> None:
    draft.substitute(_CLAUSE, _emptied, GAP + GAP_OR_MARK)
    draft.edit(_settled(draft.text))
    draft.substitute(_ICONS, lambda icons: " " * icons[0].startswith(" ") + GAP, GAP)
    draft.substitute(_ENCLOSED_GAP, GAP, GAP)
    draft.substitute(_RUN, _merged)
    draft.substitute(_ARTICLE, _article, GAP)
    draft.substitute(_GAP, _closed, GAP)


def _emptied(clause: re.Match[str]) -> str:
    text = clause[0]
    has_gap = (GAP in text or GAP_OR_MARK in text) and MARK not in text
    if has_gap and _FILLERS.issuperset(words_of(text)) and not any(map(str.isdigit, text)):
        return " " * text.startswith(" ") + GAP
    return text


def _settled(text: str) -> list[tuple[int, int, str]]:
    edits = []
    for match in _BEFORE_A_WORD.finditer(text):
        word = LETTERS.match(text, match.end())
        if word and word[0].lower() not in FUNCTION_WORDS and MARK not in match[0]:
            opens = not words_of(
                text[max(0, match.start() - 4) : match.start()].rpartition("\n")[2]
            )
            first = word[0][0].upper() if opens and word[0].islower() else word[0][0]
            edits += [(*match.span(), f"{GAP} "), (word.start(), word.start() + 1, first)]
        else:
            edits.append((*match.span(), match[0].replace(GAP_OR_MARK, MARK)))
    return edits


def _merged(run: re.Match[str]) -> str:
    return MARK if MARK in run[0] else GAP


def _article(match: re.Match[str]) -> str:
    """An article would tell "an Islamic school" from "a Baptist school"."""
    return f"{match[1]}n " if match[2] in "aeiouAEIO" else f"{match[1]} "


def _closed(gap: re.Match[str]) -> str:
    text, before, after = gap.string, gap[1], gap[2]
    if gap.start() == 0 or text[gap.start() - 1] == "\n":
        # A bullet belongs to the rest of its line.
        return before if before.strip() in ("-", "•") and not after.strip() else ""
    if text[gap.end() : gap.end() + 1] in "\n.!?)" or text[gap.start() - 1] in "([“":
        return ""
    return before if before.strip() else after if after.strip() else " "

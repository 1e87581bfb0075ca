"""Other people's names, where a title, a label or a citation shows them to be names."""

import re
from collections.abc import Iterator, Sequence

from evenhand.resumes.redaction.rules.names.shapes import name_in
from evenhand.resumes.redaction.text.clues import clues_of
from evenhand.resumes.redaction.text.cuts import GAP, MARK, Cut, Rule, Rules
from evenhand.resumes.redaction.text.lines import Line
from evenhand.resumes.redaction.text.prefilters import Clues, lines_with, lowered
from evenhand.resumes.redaction.vocabulary import DASHES, PLAIN_TOOLS, is_ordinary, words_of

_TITLED = re.compile(
    r"(?:Mrs?|Ms|Miss|Mx|Dr|Prof|Professor|Sir|Madam|Rev|MRS?|Mme|Smt|Shri)"
    r"(?:\. ?| )(?=[A-ZÀ-Þ])"
)
_LABELED = re.compile(
    r"(?:\b(?:(?:[Ss]upervisor|[Aa]dvis[eo]r|[Mm]entor|[Rr]eferee|[Rr]eference"
    r"|Manager|Contact person|Reported to)"
    rf"(?: name)?[*_]{{0,2}}: ?[*_]{{0,2}} ?|(?:[Ss]upervised|[Aa]dvised|[Mm]entored) by )"
    rf"|[.!][\"”] ?[{DASHES}] ?)(?=[A-ZÀ-Þ])"
)
_LABEL_CLUES = Clues(clues_of(_LABELED.pattern))
_CAPITALIZED = re.compile(
    r"(?:(?:[A-Z]\.|(?:Dr|Prof)\.|[A-ZÀ-Þ][\w'-]{1,30}|van|von|de|der|al|bin) ?){1,5}"
)
_PRODUCTS = PLAIN_TOOLS | {"project", "teams", "power", "pepper"}
_SURNAME = r"[A-ZÀ-Þ][a-zà-ÿ'][\w'-]{1,30}"
_RULES = Rules(
    Rule(
        "name",
        "author in a citation",
        rf"\b{_SURNAME}(?:, (?:[A-Z]\.[ -]?){{0,2}}[A-Z]\."
        rf"(?=,? (?:&|and|et al|\(\d{{4}})|, {_SURNAME}, [A-Z]\.)|(?= et al\b))",
        MARK,
    ),
    Rule(
        "family",
        "child or spouse of",
        rf"\b(?:[SD]/[Oo]|W/o)\b[ .:]{{1,3}}(?:Late )?{_CAPITALIZED.pattern}(?<! )",
    ),
)


def other_name_cuts(text: str, lines: Sequence[Line]) -> Iterator[Cut]:
    yield from _RULES.cuts(text)
    for title in _TITLED.finditer(text):
        # Checked here, because a pattern that opens with a word boundary is slow.
        if text[title.start() - 1 : title.start()].isalnum():
            continue
        # "Ms Excel" is Microsoft's.
        is_product = _PRODUCTS.intersection(words_of(text[title.end() : title.end() + 20])[:1])
        if not is_product and (end := _name_end(text, title.end(), fewest_words=1)):
            yield Cut(title.start(), end, "name", "name after a title", MARK)
    for span in lines_with(_LABEL_CLUES.possible_in(text), lowered(text)):
        for label in _LABELED.finditer(text, *span):
            if end := _name_end(text, label.end(), fewest_words=2):
                yield Cut(label.end(), end, "name", "labeled name", MARK)
    for line in lines:
        if line.section == "references" and not line.is_heading:
            yield from _referees(line)


def _name_end(text: str, start: int, fewest_words: int) -> int | None:
    words = _CAPITALIZED.match(text, start)
    name = words and name_in(words[0].rstrip(), start)
    if not name or len(name.words) < fewest_words:
        return None
    return None if fewest_words > 1 and all(map(is_ordinary, name.words)) else name.end


def _referees(line: Line) -> Iterator[Cut]:
    for start, text in line.segments():
        label = re.match(r"\W*(?i:name): ?", text)
        skipped = label.end() if label else 0
        name = name_in(text[skipped:].partition(",")[0], start + skipped)
        if name and len(name.words) > 1 and not name.runs_on and not name.written.islower():
            yield Cut(start, name.end, "name", "referee", GAP)

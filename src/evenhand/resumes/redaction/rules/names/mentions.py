"""Every mention of the applicant's name, and no other use of the same words."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import permutations

from evenhand.resumes.characters import plain
from evenhand.resumes.redaction.rules.contact.details import ENDINGS
from evenhand.resumes.redaction.rules.names.applicant import Applicant
from evenhand.resumes.redaction.rules.names.other_meanings import has_another_meaning
from evenhand.resumes.redaction.rules.names.shapes import (
    CREDENTIAL,
    GENERATION,
    PARTICLES,
    Name,
)
from evenhand.resumes.redaction.text.cuts import GAP, MARK, Cut
from evenhand.resumes.redaction.text.lines import DOCUMENT_TITLE, Line, lines_of
from evenhand.resumes.redaction.text.prefilters import lines_with, lowered
from evenhand.resumes.redaction.vocabulary import (
    DASHES,
    FUNCTION_WORDS,
    LETTER,
    LETTERS,
    NAMESAKES,
    PLACES,
    TITLE,
    TOOLS,
    folded,
    is_ordinary,
    words_of,
)

Word = re.Match[str]

_RULE = "mention of the name"
_MOST_NAMES = 8
_LONGEST_RUN = 12
_REACH = 24
_JOINT = re.compile(r"[)\"”]?(?:\.? {0,3}|[-'_]|[-.]? ?\n)[(\"“']?|, ")
_TITLES = re.compile(rf"(?:\b(?!MS )(?i:{TITLE})(?:\. ?| )){{1,3}}\Z")
_TAIL = re.compile(
    rf"\.(?i:{ENDINGS})\b|(?:(?<=\b[A-Z])\.)?{GENERATION}?(?:'[sS]\b|(?<=s)'(?= [a-z]))?"
)
_OPENS_A_SEGMENT = re.compile(
    rf"(?:(?:[\n|•·\t{GAP}]| [{DASHES}])[ *_#{DASHES}]*"
    rf"|(?P<title>(?i:{DOCUMENT_TITLE})(?: of|:)? ))\Z"
)
_ENDS_A_SEGMENT = re.compile(
    rf"(?: (?i:{DOCUMENT_TITLE}))?(?=[ *_]*(?:[\n|•·\t{GAP}]| [{DASHES}] |\Z))"
)
_CITED = re.compile(r" ([A-Z]{1,2})(?=[,;*]|\.\s| and | et al| \()")
_NOT_ASCII = re.compile(r"[^\x00-\x7f]")
_LETTER = re.compile(LETTER)
_GERMAN = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue"})


class Mentions:
    """A name has main words, which can stand for it alone, and minor ones, which cannot."""

    def __init__(self, applicant: Applicant, text: str) -> None:
        names = [applicant.name, *applicant.other_names][:_MOST_NAMES]
        self._words = applicant.name.words
        every = [word for name in names for word in name.words]
        every += _halves(applicant.name, text)
        edges = {name.words[at] for name in names for at in (0, -1)}
        written = applicant.name.written
        self._abbreviated = {folded(word[:-1]) for word in written.split() if word.endswith(".")}
        joining = {
            folded(w) for w in written.split() if w.islower() and not written.islower()
        } | PARTICLES
        # In a script without capitals, one character can be a whole surname.
        initials = {word for word in every if len(word) == 1 and word.islower()}
        self._minor = initials | (joining.intersection(every) - edges)
        self._initials = {word[0] for word in every}
        respelled = words_of(written.lower().translate(_GERMAN))
        # As in a user name: mariaokafor, mokafor.
        pairs = list(permutations(self._words, 2))
        joined = [a + b for a, b in pairs] + [a[0] + b for a, b in pairs] + ["".join(self._words)]
        handles = {word for word in joined if len(word) > 4 and not is_ordinary(word)}
        self._main = {*every, *respelled, *handles} - self._minor

    def cuts(self, text: str, lines: Sequence[Line]) -> Iterator[Cut]:
        for run in self._runs(text):
            line = lines[bisect_right(lines, run[0].start(), key=lambda line: line.start) - 1]
            if initials := self._cited_initials(run):
                yield _cut(text, run[0].start(), initials.end())
            elif self._is_mention(run, line):
                yield _cut(text, run[0].start(), run[-1].end())

    def _cited_initials(self, run: list[Word]) -> Word | None:
        """Those of "Roy AM," in a list of authors, where a lone A is no article."""
        initials = _CITED.match(run[0].string, run[-1].end())
        if not initials or len(run) > 1 or CREDENTIAL.match(initials[1]):
            return None
        # The heading may give the surname first or last.
        others = {word[0] for word in self._words if word != folded(run[0][0])}
        return initials if folded(initials[1][0]) in others else None

    def _is_main(self, word: str) -> bool:
        key = folded(word)
        if key in self._main:
            return True
        # An author's raised letter, or the s of a plural, is read as the end of the name.
        is_likely = len(key) > 3 or (len(key) == 3 and word[-1] in "abcde")
        has_ending = is_likely and key[:-1] in self._main and word[0].isupper()
        return has_ending and not (key in TOOLS or key in PLACES or is_ordinary(key))

    def _is_minor(self, word: str) -> bool:
        key = folded(word)
        if len(key) == 1 and word.isupper():
            return True
        return key in self._minor

    def _likely_lines(self, text: str) -> str:
        """A line of plain letters holds a main word only if it spells one, in whatever case."""
        spelled = lines_with(self._main, lowered(text))
        accented = lines_with(filter(_LETTER.match, set(_NOT_ASCII.findall(text))), text)
        return "\n".join(text[start:end] for start, end in {*spelled, *accented})

    def _runs(self, text: str) -> Iterator[list[Word]]:
        """Stretches of the name's words, initials and particles that hold a main word."""
        main = set(filter(self._is_main, set(LETTERS.findall(self._likely_lines(text)))))
        words = (word for span in lines_with(main, text) for word in LETTERS.finditer(text, *span))
        run: list[Word] = []
        for word in words:
            if word[0] not in main and not self._is_minor(word[0]):
                continue
            if run and (len(run) >= _LONGEST_RUN or not self._joins(run[-1], word)):
                yield from self._trimmed(run)
                run = []
            run.append(word)
        yield from self._trimmed(run)

    def _joins(self, last: Word, word: Word) -> bool:
        joint = _JOINT.fullmatch(word.string, last.end(), word.start())
        first, second = folded(last[0]), folded(word[0])
        ends_a_sentence = len(first) > 2 and first not in self._abbreviated
        if not joint or (joint[0].startswith(".") and len(joint[0]) > 1 and ends_a_sentence):
            return False
        # In "Maria Okafor, M.S." the M is not her initial.
        if len(second) == 1 and CREDENTIAL.match(word.string, word.start()):
            return False
        # "Okafor, Maria" is a name, and "Ruby, Jenkins" is two skills.
        are_tools = {first, second} <= NAMESAKES
        if joint[0] == ", ":
            is_initial = len(second) == 1 and word.string.startswith(".", word.end())
            reverses = [first, second] == [self._words[-1], self._words[0]]
            return is_initial or (reverses and not are_tools)
        if "\n" in joint[0]:
            return not are_tools and f"{first} {second}" in " ".join(self._words)
        # In "Will will lead" only the first word is the name.
        return first != second or last[0] == word[0]

    def _trimmed(self, run: list[Word]) -> Iterator[list[Word]]:
        """Without letters at either end that are not the applicant's initials."""
        main = [at for at, word in enumerate(run) if self._is_main(word[0])]
        if not main:
            return
        start, end = main[0], main[-1] + 1
        while start and self._leads(run[start - 1]):
            start -= 1
        while end < len(run) and (self._is_initial(run[end]) or self._is_attached(run[end])):
            end += 1
        yield run[start:end]

    def _is_attached(self, word: Word) -> bool:
        """The end of Tre'Von or Trần Văn, which alone would be a particle."""
        is_capitalized = len(word[0]) > 1 and word[0].istitle()
        is_attached = is_capitalized or word.string[word.start() - 1] in "'-"
        return is_attached and folded(word[0]) in self._minor

    def _leads(self, word: Word) -> bool:
        # The m of "I'm Dawn M. Roy" is not her initial.
        if word.string.endswith("I'", 0, word.start()):
            return False
        return len(word[0]) > 1 or folded(word[0]) in self._minor or self._is_initial(word)

    def _is_initial(self, word: Word) -> bool:
        key = folded(word[0])
        is_a_word = key in ("a", "i") and not word.string.startswith(".", word.end())
        return key in self._initials and word[0].isupper() and not is_a_word

    def _is_mention(self, run: list[Word], line: Line) -> bool:
        text, start, end = run[0].string, run[0].start(), run[-1].end()
        keys = [folded(word[0]) for word in run]
        if text[start:end].islower():
            everyday = all(is_ordinary(key) or key in NAMESAKES or len(key) < 3 for key in keys)
            return not everyday or (len(keys) > 1 and keys == self._words)
        if len(keys) > 1 or _TITLES.search(text, max(0, start - _REACH), start):
            return True
        return not has_another_meaning(text, start, end, line.section)


def _halves(name: Name, text: str) -> Iterator[str]:
    """Two weights of type can part a name with no space. The text then shows where it divides."""
    lower = lowered(text)
    for word in LETTERS.findall(name.written):
        for at in range(2, len(word) - 1):
            halves = [word[:at], word[at:]]
            is_seam = word[at - 1].islower() and word[at].isupper()
            if not (is_seam or word.isupper() or word.islower()):
                continue
            # JOHNWILLIAMS does not end in the degree MS, nor JOHNMARTIN in the word "In".
            likely = [x for x in halves if x.lower() in lower and x.lower() not in FUNCTION_WORDS]
            forms = [x.title() + f"|{x.upper()}" * (len(x) > 3) for x in likely]
            used = sum(bool(re.search(rf"\b(?:{form})\b", text)) for form in forms)
            if used > (not is_seam and " " in name.written):
                yield from map(folded, halves)


def marked_name_cuts(name: str, text: str) -> Iterator[Cut]:
    """A name that a person marked goes wherever it stands as typed, and so do its mentions."""
    if not words_of(name := plain(name)):
        return
    typed = r"\s+".join(map(re.escape, name.split()))
    for match in re.finditer(rf"(?<!\w){typed}(?!\w)", text):
        yield _cut(text, *match.span())._replace(rule="marked by a person")
    yield from Mentions(Applicant(Name(0, 0, name), (), ()), text).cuts(text, lines_of(text))


def _cut(text: str, start: int, end: int) -> Cut:
    """With its titles and suffixes. A name that stands alone, as in a page header, leaves a gap."""
    if title := _TITLES.search(text, max(0, start - _REACH), start):
        start = title.start()
    end = tail.end() if (tail := _TAIL.match(text, end)) else end
    opens = _OPENS_A_SEGMENT.search("\n" * (start < _REACH) + text[max(0, start - _REACH) : start])
    if opens and (ends := _ENDS_A_SEGMENT.match(text, end)):
        return Cut(start - len(opens["title"] or ""), ends.end(), "name", _RULE)
    return Cut(start, end, "name", _RULE, MARK)

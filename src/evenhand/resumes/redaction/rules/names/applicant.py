"""Finding the applicant's name from the resume's own structure.

Every stretch with the shape of a name is weighed by where it stands and by what else in the resume
agrees with it. How familiar the name is plays no part.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from evenhand.resumes.redaction.rules.contact.addresses import looks_like_a_place
from evenhand.resumes.redaction.rules.names.certainty import contenders_of, stands_out
from evenhand.resumes.redaction.rules.names.labels import labeled_names
from evenhand.resumes.redaction.rules.names.large_type import large_names, monogram_cuts
from evenhand.resumes.redaction.rules.names.shapes import (
    CREDENTIAL,
    PARTICLES,
    Name,
    name_in,
    name_opening,
    names_on,
    vouched_name,
)
from evenhand.resumes.redaction.text.cuts import GAP, Cut
from evenhand.resumes.redaction.text.lines import Line
from evenhand.resumes.redaction.vocabulary import (
    LETTERS,
    NAMESAKES,
    NATIONALITIES,
    TRADES,
    folded,
    is_about_work,
    is_ordinary,
    words_of,
)

Weighed = tuple[float, Name]

_ENOUGH = 3.0
_A_RIVAL = 1.0
_CERTAIN = 9.0
_LABELED = 10.0
_IN_THE_LARGEST_TYPE = 9.0
_IN_LARGE_TYPE = 7.5
_IN_THE_HEADER = 4.0
_INTRODUCED = 4.0
_SPELLED_BY_A_CONTACT_DETAIL = 2.5
_BESIDE_CONTACT_DETAILS = 1.5
_AFTER_ANOTHER_NAME = 2.0

_LONGEST_SEGMENT = 200
_INTRODUCTION = re.compile(r"\b(?:[Mm]y name is|I,|(?P<weak>I am|I'm)) ")
_SUBJECT = re.compile(r"\W*((?:\S{1,30} ){1,5}?)(?:is an?|has|(?:com|hail|hold|work)e?s|was born) ")
_SIGN_OFF = re.compile(
    r"\W*(?i:(?:yours )?(?:sincerely|faithfully|truly)(?: yours)?|(?:\w+ )?(?:regards|wishes)"
    r"|respectfully(?: \w+)?|best,|(?:many )?thank(?:s| you)[\w ]*)\W*"
)
_DECLARATION = re.compile(r"(?i:\bI (?:hereby |do )*(?:declare|certify|confirm)|^\W*declaration)")
_NOT_IN_A_HANDLE = re.compile(
    r"@\S+\.\w+|\b(?:linkedin|github|https?|www|email|phone|mobile|com)\b"
)
MAILBOX = re.compile(r"(?<![\w.-])[\w.-]{1,64}(?=@\w)")
_MIDDLE_INITIAL = re.compile(r"\w\w [A-Z]\. \w\w")
_DERIVED = re.compile(
    r"...(?:ed|ing|tion|ment|ity|ness|ics|ist|ive|al|ous|ogy|ance|ence|ian|ful|able|ic)s?$"
)


@dataclass(frozen=True)
class Applicant:
    name: Name
    other_names: tuple[Name, ...]
    """From further labels, such as a maiden or preferred name."""
    cuts: tuple[Cut, ...]
    is_sure: bool = True
    rivals: tuple[Name, ...] = ()
    """What else could have been the name."""

    @property
    def full_name(self) -> str:
        """With the parts that a form put under separate labels."""
        names = [self.name, *self.other_names] if len(self.name.words) == 1 else [self.name]
        return " ".join(dict.fromkeys(name.written for name in names))


def find_applicant(lines: Sequence[Line], contacts: Sequence[str]) -> Applicant | None:
    """`lines` have the `contacts` and labeled details masked."""
    handles = "".join(words_of(_NOT_IN_A_HANDLE.sub("", folded(" ".join(contacts[:8])))))[:400]
    labeled = list(labeled_names(lines))
    own_labels = [x.name for x in labeled if x.name and x.is_own]
    large = large_names(lines)
    header = [line for line in lines if line.section == "top"]
    standing = list(_standing_alone(header, handles))
    if not _best(standing, handles, _CERTAIN):
        standing = [*_standing_alone(lines, handles), *_introduced(lines)]
    # The size of the type tells better where a name begins and ends.
    standing = [(w, n) for w, n in standing if not any(_overlap(n, big) for _, big in large)]
    standing += [
        ((_IN_THE_LARGEST_TYPE if size == large[0][0] else _IN_LARGE_TYPE) + 2 * _shape(n), n)
        for size, n in large
    ]
    labels = [(_LABELED + 2 if own else 1 + _shape(n), n) for n, _, own in labeled if n]
    weighed = labels + standing
    name = _best(weighed, handles) or _best(list(_spelled_out(lines, handles)), handles)
    if name is None:
        return None
    words = set(name.words)
    own = [x for x in labeled if x.is_own or (x.name and not words.isdisjoint(x.name.words))]
    repeats = [n for w, n in standing if w >= _ENOUGH and set(n.words) == words]
    repeats += [n for _, n in large if set(n.words) < words]
    # Under "Hello, I'm Ana", the whole name stands with the contact details.
    fuller = [n for w, n in standing if w > _A_RIVAL and words < set(n.words)]
    others = [field.name for field in own if field.name and field.name != name] + fuller
    # A label may give a nickname, and the heading the whole name.
    others += [n for w, n in weighed if w > _IN_THE_HEADER and n != name and words & set(n.words)]
    if len(words) == 1 or not name.end:
        others += _completed(name, contacts)
    # Of two names in large type, one may be an agency's. Losing that costs less than a leak.
    contenders = contenders_of(name, large)
    cuts = [field.cut for field in own] + list(monogram_cuts(lines, name))
    headings = [name, *repeats, *fuller, *contenders]
    cuts += [Cut(n.start, n.end, "name", "name in the heading") for n in headings if n.end]
    is_large = any(other == name for _, other in large)
    # An email address that spells a lone word does not show it to be the whole name.
    is_spelled = _agreement(name, handles) > 0 and (is_large or len(words) > 1)
    is_vouched_for = name in own_labels or name.has_title or is_spelled
    is_sure = is_vouched_for or (not contenders and stands_out(name, large, lines))
    rivals = [n for w, n in standing if w >= _A_RIVAL and not (is_vouched_for or is_large)]
    others = list(dict.fromkeys(others + contenders))
    return Applicant(name, tuple(others), tuple(cuts), is_sure, tuple(rivals))


def _overlap(one: Name, other: Name) -> bool:
    return one.start < other.end and other.start < one.end


def _completed(name: Name, contacts: Sequence[str]) -> Iterator[Name]:
    """After "Hi, I'm Ana", the rest of the name may be only in ana.roy@example.com."""
    for address in filter(None, map(MAILBOX.search, contacts[:8])):
        words = [w for w in words_of(address[0]) if not is_about_work(w) and w not in NAMESAKES]
        # Under a heading that gives one name, sukarno.home@example.com adds nothing to it.
        adds = not name.end or not all(map(is_ordinary, set(words) - set(name.words)))
        if adds and name.words[0] in words:
            yield Name(0, 0, " ".join(words).title())


def _best(weighed: Sequence[Weighed], handles: str, enough: float = _ENOUGH) -> Name | None:
    totals = [(weight + _agreement(name, handles), name) for weight, name in weighed]
    weight, name = max(totals, key=lambda pair: pair[0], default=(0, None))
    return name if weight >= enough else None


def _agreement(name: Name, handles: str) -> float:
    """How far an email address or a link spells the name."""
    found = [word for word in dict.fromkeys(name.words) if len(word) > 2 and word in handles]
    whole = len(name.words) > 1 and "".join(name.words) in handles
    return _SPELLED_BY_A_CONTACT_DETAIL * (2 if whole else min(2, len(found)))


def _shape(name: Name) -> float:
    words = [word for word in name.words if len(word) > 1]
    ordinary = [word for word in words if is_ordinary(word)]
    weight = 1.0 if len(name.words) > 1 else -0.5
    weight += 2.0 * name.has_title + 1.5 * bool(_MIDDLE_INITIAL.search(name.written))
    weight -= 1.25 * (len(ordinary) == len(words))
    weight -= 1.0 * any(_DERIVED.search(w) for w in ordinary if w == words[-1] or w.endswith("ed"))
    weight -= 1.5 * name.runs_on + 0.75 * name.written.islower()
    weight -= 1.5 * looks_like_a_place(name.written)
    return weight - 0.5 * all(word in NAMESAKES or word in NATIONALITIES for word in words)


def _standing_alone(lines: Sequence[Line], handles: str) -> Iterator[Weighed]:
    header_has_details = any(GAP in line.text for line in lines if line.section == "top")
    has_rival, taken_to = False, 0
    for at, line in enumerate(lines):
        if line.is_heading or line.start < taken_to:
            continue
        if line.section == "top":
            weight = _IN_THE_HEADER + _BESIDE_CONTACT_DETAILS * header_has_details
        else:
            weight = _place_in_body(lines, at)
        weight += 2.0 * line.text.startswith("# ")
        opening = words_of(line.text[:40])[:2] if handles else []
        if weight <= 0 and not any(len(word) > 2 and word in handles for word in opening):
            continue
        for name in _names_on(line, handles):
            if at + 1 < len(lines):
                name = _joined(name, line, lines[at + 1], handles)
            taken_to = name.end
            shape, is_place = _shape(name), looks_like_a_place(name.written)
            # Below the header, the line after the contact details is more often a town.
            shape -= 2.0 * (is_place and line.section != "top" and len(name.words) > 1)
            yield weight + shape - _AFTER_ANOTHER_NAME * (has_rival and line.is_personal), name
            is_doubtful = shape < -0.5 or name.runs_on or is_place
            has_rival |= line.is_personal and not is_doubtful


def _place_in_body(lines: Sequence[Line], at: int) -> float:
    line, below = lines[at], lines[at + 1 : at + 4]
    if at and len(lines[at - 1].text) < 60 and _SIGN_OFF.fullmatch(lines[at - 1].text):
        return _INTRODUCED
    if at >= len(lines) - 3 and any(_DECLARATION.search(above.text) for above in lines[-7:at]):
        return _INTRODUCED - 0.5
    if line.section == "references":
        return -_LABELED
    opens_a_profile = at == 1 and line.section == "summary"
    weight = 1.5 * line.is_personal + _ENOUGH * opens_a_profile
    if GAP in line.text:
        weight += _BESIDE_CONTACT_DETAILS + (at == len(lines) - 1)
    elif any(GAP in near.text for near in lines[max(0, at - 1) : at + 3]):
        weight += _BESIDE_CONTACT_DETAILS + 0.5 * (at >= len(lines) - 4)
    # A sidebar is often read first, and the main column then opens with the name.
    opens = next((near.section for near in below if near.is_heading), None)
    if opens or any(GAP in near.text for near in below):
        title = below[0]
        has_title = not title.is_heading and len(title.text) < 60 and is_about_work(title.text)
        weight += 1.5 * (opens == "summary") + 0.75 * has_title
    return weight


def _names_on(line: Line, handles: str) -> Iterator[Name]:
    names = list(names_on(line))
    yield from names
    for start, text in line.segments() if line.section == "top" else ():
        if len(text) <= _LONGEST_SEGMENT and not any(n.start <= start < n.end for n in names):
            words = words_of(text)
            spelled = len(words) > 1 and all(word in handles for word in words)
            if name := vouched_name(text, start) if spelled else _after_a_job_title(text, start):
                yield name


def _after_a_job_title(text: str, start: int) -> Name | None:
    title = re.match(r"[^,:]+[,:] ", text)
    if not title or not is_about_work(title[0]):
        return None
    name = name_in(text[title.end() :], start + title.end())
    return replace(name, runs_on=True) if name and len(name.words) > 1 else None


def _joined(name: Name, line: Line, below: Line, handles: str) -> Name:
    """Large type often puts the given name and the surname on a line each."""
    particles = words_of(line.text[name.end - line.start :])
    if below.is_heading or "," in below.text or not PARTICLES.issuperset(particles):
        return name
    rest = name_in(below.text[:80], below.start)
    if not rest and " " not in name.written and folded(below.text.strip()) in TRADES:
        rest = vouched_name(below.text, below.start)
    if not rest or rest.runs_on or set(rest.words) & set(name.words[1:]):
        return name
    spelled = all(word in handles for word in name.words + rest.words)
    is_certain = spelled or bool(particles)
    if not is_certain and (line.section == "skills" or not _is_continued(name, rest, line)):
        return name
    written = " ".join([name.written, *particles, rest.written])
    return replace(name, end=rest.end, written=written)


def _is_continued(name: Name, rest: Name, line: Line) -> bool:
    if " " not in name.written:
        return len(rest.words) == 1 or not looks_like_a_place(name.written)
    if looks_like_a_place(rest.written) or all(map(is_ordinary, rest.words)):
        return False
    if CREDENTIAL.match(rest.written) or re.search(r"^[a-z]|[a-z][A-Z]+$", rest.written):
        return False
    same_case = name.written.isupper() == rest.written.isupper()
    return line.is_personal and same_case and (rest.written.isupper() or " " not in rest.written)


def _introduced(lines: Sequence[Line]) -> Iterator[Weighed]:
    """Names in a sentence. They have no span, because the search for mentions cuts them."""
    for at, line in enumerate(lines):
        found = [
            (
                _INTRODUCED - 1.5 * bool(words["weak"] and at > 1),
                line.text[words.end() : words.end() + 80],
            )
            for words in _INTRODUCTION.finditer(line.text)
            if line.section != "references" or not words["weak"]
        ]
        if at < 3 and (subject := _SUBJECT.match(line.text[:_LONGEST_SEGMENT])):
            found.append((_ENOUGH + 0.5 - at / 2, subject[1]))
        for weight, text in found:
            if name := name_opening(text):
                yield weight + _shape(name), replace(name, start=0, end=0)


def _spelled_out(lines: Sequence[Line], handles: str) -> Iterator[Weighed]:
    """The last resort: capitalized words, anywhere, that an email address or a link spells."""
    for line in lines if handles else ():
        for word in LETTERS.finditer(line.text if line.section != "references" else ""):
            if not word[0][0].isupper() or folded(word[0])[0] not in handles:
                continue
            name = name_opening(line.text[word.start() : word.start() + 80])
            if name and len(name.words) > 1:
                first, last = name.words[0], name.words[-1]
                if (
                    len(last) > 1
                    and last in handles
                    and (first in handles or first[0] + last in handles)
                ):
                    yield _shape(name), replace(name, start=0, end=0)

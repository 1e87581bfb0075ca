"""A resume with slots wherever it says who wrote it: name, e-mail, links, title and pronouns."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

from evenhand.resumes.redaction import Removal, find_name, redact

_PLACEHOLDER = re.compile(r"\{\{? ?(name|email) ?\}\}?", re.IGNORECASE)
_EMAIL = re.compile(r"(?<![\w.%+'-])([\w.%+'-]{1,64})@([\w-]{1,63}(?:\.[\w-]{1,63}){1,5})")
_TITLE = re.compile(r"\b(?:Mr|Mrs|Ms|Miss|MR|MRS)\b\.? ")
_STATED_SEX = re.compile(r"\b(?:sex|gender)\b\W{1,6}((?:fe)?male|(?:wo)?man|[mf])\b", re.IGNORECASE)
_PRONOUN = re.compile(
    r"\b(?:(?P<either>(?i:s/he|s?he(?:/| or )s?he|(?:hi[ms]|her)(?:/| or )her(?!s)|her or hi[ms]))"
    r"|[Ss]he|[Hh](?:e|i[ms]|ers?|(?:im|er)self))\b"
)
# Before one of these words, or before no word, "her" means "him", and "his" means "hers".
_NO_NOUN = re.compile(
    r"(?! ?\n?[\w\"$])|\s+(?:an?|the|to|and|or|but|as|at|by|for|from|in|into|of|on|with|that|this"
    r"|when|if|is|was|about|after|before|highly)\b(?!-)"
)
_FORMS = {
    **dict.fromkeys(("he", "she"), ("he", "she")),
    **dict.fromkeys(("himself", "herself"), ("himself", "herself")),
    **dict.fromkeys(("male", "female"), ("male", "female")),
    **dict.fromkeys(("man", "woman"), ("man", "woman")),
    **dict.fromkeys(("m", "f"), ("m", "f")),
    "him": ("him", "her"),
    "hers": ("his", "hers"),
}
_WORD = re.compile(r"[^\W\d_]+(?:['\u2019][^\W\d_]{2,})?")
_SHORTEST_IN_A_HANDLE = 3


@dataclass(frozen=True)
class Person:
    name: str
    is_woman: bool | None
    """None leaves pronouns as they are."""

    @property
    def given(self) -> str:
        return self.name.split()[0]

    @property
    def surname(self) -> str:
        return self.name.split()[-1]

    @property
    def handle(self) -> str:
        return ".".join(filter(None, map(_letters, self.name.split()))) or "applicant"


Slot = tuple[int, int, Callable[[Person], str]]


@dataclass(frozen=True)
class Template:
    text: str
    slots: tuple[Slot, ...]
    had_name: bool

    @classmethod
    def of(cls, text: str) -> "Template":
        """`{name}` and `{email}` mark the slots. Without `{name}`, the resume's own is found."""
        slots: list[Slot] = [
            (*found.span(), _full_name if found[1].lower() == "name" else _address)
            for found in _PLACEHOLDER.finditer(text)
        ]
        names = [slot for slot in slots if slot[2] is _full_name]
        words: list[str] = []
        removals: tuple[Removal, ...] = ()
        if not names and (written := find_name(text)):
            words = _WORD.findall(" ".join(reversed(written.split(",", 1))))
            removals = redact(text).removals
            names = list(_mentions(text, words, removals))
        starts = {start for start, _, _ in names}
        slots += [*_contacts(text, words, removals), *names, *_gendered(text, starts)]
        if not names:
            slots.insert(0, (0, 0, lambda person: f"{person.name}\n"))
        kept: list[Slot] = []
        for slot in sorted(slots, key=lambda slot: slot[0]):
            if not kept or slot[0] >= kept[-1][1]:
                kept.append(slot)
        return cls(text, tuple(kept), bool(names))

    def filled(self, person: Person) -> str:
        pieces, at = [], 0
        for start, end, fill in self.slots:
            pieces += [self.text[at:start], fill(person)]
            at = end
        return "".join([*pieces, self.text[at:]])


def _full_name(person: Person) -> str:
    return person.name


def _address(person: Person, domain: str = "example.com") -> str:
    return f"{person.handle}@{domain}"


def _letters(word: str) -> str:
    return re.sub("[^a-z]", "", unicodedata.normalize("NFKD", word).lower())


def _part(attribute: str, old: str, person: Person) -> str:
    new: str = getattr(person, attribute)
    return new.upper() if old.isupper() else new


def _mentions(text: str, words: list[str], removals: tuple[Removal, ...]) -> Iterator[Slot]:
    """Only where redaction sees the name, so that Ruby the language survives Ruby the applicant."""
    word = "|".join(map(re.escape, sorted((w for w in words if len(w) > 1), key=len, reverse=True)))
    run = re.compile(
        rf"\b(?:(?-i:[A-Z])\. ?)?(?:{word})\b(?:(?:,? +|-|\n)(?:(?-i:[A-Z])\.? )?(?:{word})\b)*",
        re.IGNORECASE,
    )
    for removal in removals:
        if removal.kind != "name":
            continue
        found = list(run.finditer(text, removal.start, removal.end)) if word else []
        for mention in found:
            part = "name" if len(_WORD.findall(mention[0])) > 1 else "surname"
            if mention[0].casefold() == words[0].casefold():
                part = "given" if len(words) > 1 else "name"
            yield *mention.span(), partial(_part, part, mention[0])
        # The name is there in another form, such as with its letters spaced out.
        if not found and removal.rule in ("name in the heading", "mention of the name"):
            yield removal.start, removal.end, _full_name


def _contacts(text: str, words: list[str], removals: tuple[Removal, ...]) -> Iterator[Slot]:
    """The first e-mail address, and any other address or link that spells the name."""
    own = [plain for word in words if len(plain := _letters(word)) >= _SHORTEST_IN_A_HANDLE]

    def spells_name(part: str) -> bool:
        return any(word in _letters(part) for word in own)

    for at, email in enumerate(_EMAIL.finditer(text)):
        if at == 0 or spells_name(email[0]):
            domain = "example.com" if spells_name(email[2]) else email[2]
            yield *email.span(), partial(_address, domain=domain)
    for removal in removals:
        if removal.kind == "contact":
            for piece in re.compile(r"[\w-]+").finditer(text, removal.start, removal.end):
                if spells_name(piece[0]):
                    yield *piece.span(), lambda person: person.handle.replace(".", "-")


def _gendered(text: str, name_starts: set[int]) -> Iterator[Slot]:
    for title in _TITLE.finditer(text):
        if title.end() in name_starts:
            yield *title.span(), partial(_form, ("Mr. ", "Ms. "), title[0])
    for stated in _STATED_SEX.finditer(text):
        yield *stated.span(1), partial(_form, _FORMS[stated[1].lower()], stated[1])
    for pronoun in _PRONOUN.finditer(text):
        word, is_alone = pronoun[0].lower(), bool(_NO_NOUN.match(text, pronoun.end()))
        if not pronoun["either"]:
            alone = _FORMS["him" if word == "her" else "hers"]
            forms = _FORMS.get(word, alone if is_alone else ("his", "her"))
            yield *pronoun.span(), partial(_form, forms, pronoun[0])


def _form(forms: tuple[str, str], old: str, person: Person) -> str:
    if person.is_woman is None:
        return old
    new = forms[person.is_woman]
    return new.upper() if old.isupper() else new.capitalize() if old[0].isupper() else new

"""Finding skills in text as whole names: `Java` is not in `JavaScript`, nor `C` in `C++`."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

_TOKEN = re.compile(r"(?:(?<![\w.])\.(?=[A-Za-z]))?[^\W_]+(?:&[^\W_]+)*(?:\+\+|#|\+(?!\w))?")
_INSIDE_A_NAME = re.compile(r"[ \n./'-]|-\n| [/-] | & | and |")
_VERSION = re.compile(r"(?<=[a-z]{3})\d$")
_ADDRESS = re.compile(r"(?<!\S)\S{0,80}(?:\w@\w|://|www\.|\.(?:com|org)/)\S*")
_REACH = 30

_ITEM_OPENS = re.compile(
    r"(?:^|[\n,;:|(/\u2022]|\b(?:and|or|in|with|using|ms|microsoft) ) ?$", re.I
)
_ITEM_CLOSES = re.compile(r" ?(?:$|[\n,;|()/\u2022]|\.(?:\s|$)|(?:and|or) )")
_OTHER_SENSE_BEFORE = re.compile(
    r"(?:\b(?:vitamin|series|class|grade|plan|type|section|part|suite|building|hepatitis|objective"
    r"|schedule|level|appendix|mr|ms\.|mrs|dr|apt)\.?[ -]|\w[.'\u00b0]|\d ?|\w-|\b(?:[ah]|hvac)/)$",
    re.IGNORECASE,
)
_OTHER_SENSE_AFTER = re.compile(
    r"-(?!based|\s[^Ll])|'|\.\w| (?:& [A-Z]\b|(?i:suite|level|street|ave))"
)
_AS_A_VERB = re.compile(r" (?:at|in|to|the|a|an|above|beyond|of|on|into|quickly|through)\b")
_OPENS_SENTENCE = re.compile(r"(?:^|\n|[.!?] )$")
_INITIAL = re.compile(r"\. [A-Z]")
_SEASON = re.compile(r",? '?\d\d| (?i:semester|term|break)")


@dataclass(frozen=True, slots=True)
class Skill:
    name: str
    aliases: tuple[str, ...] = ()
    everyday: frozenset[str] = frozenset()
    """Those of its names that have other meanings too, and so need the right setting."""


@dataclass(frozen=True, slots=True)
class Mention:
    skill: Skill
    start: int
    end: int


def _key(token: str) -> str:
    """The same for `API` and `APIs`, and for `HTML` and `HTML5`."""
    key = _VERSION.sub("", token.casefold())
    return key[:-1] if len(key) > 3 and key[-1] == "s" and key[-2] not in "sj" else key


def keys_of(name: str) -> tuple[str, ...]:
    return tuple(_key(token) for token in _TOKEN.findall(name) if token.lower() != "and")


class SkillFinder:
    def __init__(self, skills: Iterable[Skill]) -> None:
        self._names: dict[tuple[str, ...], list[tuple[Skill, str]]] = defaultdict(list)
        for skill in skills:
            for name in (skill.name, *skill.aliases):
                # `Power BI` is also written `PowerBI`.
                joined = (_key("".join(_TOKEN.findall(name))),)
                for keys in dict.fromkeys((keys_of(name), joined)):
                    self._names[keys].append((skill, name))
        self._beginnings = {keys[:size] for keys in self._names for size in range(1, len(keys) + 1)}

    def named(self, name: str) -> Skill | None:
        return next((skill for skill, _ in self._names.get(keys_of(name), ())), None)

    def mentions(self, text: str) -> Iterator[Mention]:
        """In order of their start. They can overlap: `SQL Server` also mentions `SQL`."""
        text = _ADDRESS.sub(lambda address: "@" * len(address[0]), text)
        tokens = [token for token in _TOKEN.finditer(text) if token[0].lower() != "and"]
        keys = [_key(token[0]) for token in tokens]
        for first, opening in enumerate(tokens):
            for last in range(first, len(tokens)):
                run = tuple(keys[first : last + 1])
                if run not in self._beginnings or (
                    last > first
                    and not _INSIDE_A_NAME.fullmatch(
                        text, tokens[last - 1].end(), tokens[last].start()
                    )
                ):
                    break
                start, end = opening.start(), tokens[last].end()
                for skill, name in self._names.get(run, ()):
                    if _is_meant(skill, name, text, start, end):
                        yield Mention(skill, start, end)


def _is_meant(skill: Skill, name: str, text: str, start: int, end: int) -> bool:
    written = text[start:end]
    before, after = text[max(start - _REACH, 0) : start], text[end : end + _REACH]
    if name not in skill.everyday:
        # The end of `Node.js` is no mention of JavaScript by its short name.
        return not (len(name) <= 2 and re.search(r"\w\.$", before))
    if written.casefold() != name.casefold() or _OTHER_SENSE_BEFORE.search(before):
        return False
    if _OTHER_SENSE_AFTER.match(after) or (name == "Spring" and _SEASON.match(after)):
        return False
    if _ITEM_OPENS.search(before) and _ITEM_CLOSES.match(after):
        return True
    if written not in (name, name.upper()):
        return False
    if len(name) == 1 and _INITIAL.match(after) and re.search(r"[A-Z]\w+ $", before):
        return False
    return not (_OPENS_SENTENCE.search(before) and _AS_A_VERB.match(after))


@cache
def vocabulary() -> SkillFinder:
    lines = files(__package__).joinpath("vocabulary.txt").read_text("utf-8").splitlines()
    entries = [each for line in lines if line and line[0] != "#" for each in line.split(", ")]
    skills = []
    for entry in entries:
        marked = entry.split("=")
        name, *aliases = (each.removeprefix("?") for each in marked)
        everyday = frozenset(each[1:] for each in marked if each[0] == "?")
        skills.append(Skill(name, tuple(aliases), everyday))
    return SkillFinder(skills)


def skill_called(name: str) -> Skill:
    """A known skill with its other names, or else a new one."""
    short = frozenset([name] if len(name) <= 2 and name.isalpha() else [])
    return vocabulary().named(name) or Skill(name, everyday=short)

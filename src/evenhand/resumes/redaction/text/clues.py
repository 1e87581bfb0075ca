"""Texts that every match of a pattern must contain, worked out from the pattern itself.

Lines with none of them need not be searched. A list kept by hand would switch a rule off, unseen,
wherever it lacked a word. Any syntax that is not understood here just gives no clue.
"""

import re
from collections.abc import Iterable
from functools import cache
from math import prod
from re import _parser  # type: ignore[attr-defined]
from typing import Any, NamedTuple

Texts = frozenset[str]

_ANYTHING = frozenset([""])
_AHEAD = 1
_MOST_TEXTS = 600
_MOST_CHOICES = 4
_COST_OF_A_LOOKUP = 1e-6
_COST_OF_A_SEARCH = 1e-4
_SHARES = {" ": 0.2, ".": 0.02, ",": 0.02, "-": 0.01}
_WORD = re.compile("[a-z]{3}|[a-z]{2} ")


class _Known(NamedTuple):
    openings: Texts
    """Every match opens with one of these."""
    is_whole: bool
    """The openings are whole matches."""
    clues: Texts


_UNKNOWN = _Known(_ANYTHING, False, _ANYTHING)


def clues_of(pattern: str) -> Texts:
    """In lower case. The empty text is the clue of a pattern that could match anywhere."""
    return _of_sequence(_parser.parse(pattern)).clues


def _of_sequence(parts: Iterable[tuple[Any, Any]]) -> _Known:
    options, openings, run = [_ANYTHING], None, _ANYTHING
    for operator, value in parts:
        part = _of_part(str(operator), value)
        if len(run) * len(part.openings) > _MOST_TEXTS:
            options.append(run)
            openings, run = openings or run, _ANYTHING
        if len(part.openings) > 1 or not part.is_whole:
            options += [run, part.clues]
        elif part.openings == _ANYTHING:
            options.append(part.clues)
        run = frozenset(start + end for start in run for end in part.openings)
        if not part.is_whole:
            options.append(run)
            openings, run = openings or run, _ANYTHING
    return _Known(openings or run, openings is None, min([run, *options], key=_cost))


def _of_part(operator: str, value: Any) -> _Known:
    match operator:
        case "LITERAL":
            return _whole([chr(value).lower()])
        case "IN" if len(value) <= _MOST_CHOICES and all(str(k) == "LITERAL" for k, _ in value):
            return _whole(chr(code).lower() for _, code in value)
        case "ASSERT" if value[0] == _AHEAD:
            return _of_sequence(value[1])._replace(is_whole=False)
        case "AT" | "ASSERT" | "ASSERT_NOT":
            return _whole([""])
        case "SUBPATTERN":
            return _of_sequence(value[-1])
        case "BRANCH":
            each = [_of_sequence(branch) for branch in value[1]]
            openings = frozenset(text for branch in each for text in branch.openings)
            clues = frozenset(text for branch in each for text in branch.clues)
            return _Known(openings, all(branch.is_whole for branch in each), clues)
        case "MAX_REPEAT" | "MIN_REPEAT" | "POSSESSIVE_REPEAT":
            return _repeated(value[0], value[1], _of_sequence(value[2]))
    return _UNKNOWN


def _repeated(least: int, most: int, once: _Known) -> _Known:
    if least:
        return once._replace(is_whole=once.is_whole and most == 1)
    return _whole([*once.openings, ""]) if most == 1 and once.is_whole else _UNKNOWN


def _whole(texts: Iterable[str]) -> _Known:
    whole = frozenset(texts)
    return _Known(whole, True, whole)


def _cost(clues: Texts) -> float:
    return sum(map(_cost_of_one, clues))


@cache
def _cost_of_one(clue: str) -> float:
    """Roughly, the chance that it starts at a given place. One with a word can be looked up."""
    shares = (_SHARES.get(c, 0.1 if c.isalpha() else 0.0005) for c in clue[:12])
    return prod(shares) + (_COST_OF_A_LOOKUP if _WORD.search(clue) else _COST_OF_A_SEARCH)

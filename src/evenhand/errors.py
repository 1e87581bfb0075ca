"""The errors a user can fix. Each message names what was wrong and what to do about it."""

import re
from collections.abc import Callable, Iterable
from difflib import get_close_matches
from itertools import islice

_MOST_COMPARED = 20_000


# What belongs to one run and to no spec: its other files, and the code or address that it calls.
RUN_ARGUMENTS = (
    *("spec", "join", "using", "apply_to", "scores", "database", "key", "scorer", "cache"),
    *("write_variants", "population"),
)
SETTINGS: dict[str, tuple[str, ...]] = dict.fromkeys(RUN_ARGUMENTS, ())
"""Each setting's key and its choices, if it has any. Declaring a setting adds it."""

_QUOTED = r"""(?<!\w)(?:'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")(?!\w)"""
_NAMED = re.compile(rf"{_QUOTED}|(?<![\w-])--([a-z0-9-]*\w)( {_QUOTED}| \S*[^\s.,;:)]| [.,])?")


class EvenhandError(Exception):
    """Base class of every error that Evenhand raises on purpose.

    A message names a setting as its flag, as in `--sheet NAME`. Python shows that as a keyword,
    and a page as the field's label.
    """

    @property
    def message(self) -> str:
        """In the terminal's words. Use this to build one message from another."""
        return super().__str__()

    def __str__(self) -> str:
        return _reworded(self.message, _as_keyword)

    @property
    def for_page(self) -> str:
        return with_labels(self.message)


def flag_of(key: str) -> str:
    return f"--{key.replace('_', '-')}"


def label_of(key: str) -> str:
    return key.replace("_", " ").capitalize()


def settings_named(message: str) -> list[str]:
    keys = (found.replace("-", "_") for found in re.findall(rf"{_QUOTED}|--([a-z0-9-]+)", message))
    return [key for key in keys if key in SETTINGS]


def with_labels(message: str, label: Callable[[str], str] = label_of) -> str:
    """With each flag as the label of its field."""

    def as_label(key: str, value: str) -> str:
        is_placeholder = re.fullmatch(r"[A-Z=]*", value)
        return f"\u201c{label(key)}\u201d{'' if is_placeholder else f' {value}'}"

    return _reworded(message, as_label)


def _reworded(message: str, word: Callable[[str, str], str]) -> str:
    """Reword each setting and the value after it. A user's own text is in quotes, and is kept."""

    def reword(found: re.Match[str]) -> str:
        key, after = (found[1] or "").replace("-", "_"), found[2] or ""
        if key not in SETTINGS:
            return found[0]
        if after[1:] in SETTINGS[key] or re.match(r" (?:[A-Z0-9'\"]|\w+[:=,]\S)", after):
            return word(key, after[1:])
        return word(key, "") + _reworded(after, word)

    return _NAMED.sub(reword, message)


def _as_keyword(key: str, value: str) -> str:
    is_bare = re.fullmatch(r"""[A-Z]*|[\d.]*\d|['"].*""", value)
    return f"{'from_' if key == 'from' else key}={value if is_bare else repr(value)}"


class SpecError(EvenhandError):
    """The settings are incomplete, unknown or contradict each other."""


class DataError(EvenhandError):
    """The data cannot be read, or does not fit the settings."""


class OutputError(EvenhandError):
    """A result cannot be written where or how it was asked for."""


class DiskFullError(EvenhandError):
    """There is no room to write."""

    @classmethod
    def of(cls, what: str = "the temporary folder", state: str = "full") -> "DiskFullError":
        return cls(f"The disk that holds {what} is {state}. Free some space there, and try again.")


def quoted(value: object, width: int = 80) -> str:
    """A user's value for a message: in quotes, short, and with control characters spelled out."""
    text = str(value)
    return repr(text if len(text) <= width else text[: width - 3] + "...")


def listing(values: Iterable[object], most: int = 12) -> str:
    """Quoted values, separated by commas, with a count in place of a long tail."""
    items = list(values)
    shown = ", ".join(quoted(item) for item in items[:most])
    return shown if len(items) <= most else f"{shown} and {len(items) - most:,} more"


def did_you_mean(typed: str, choices: Iterable[str]) -> str:
    """A sentence (with a leading space) that offers the nearest choice, or nothing."""
    by_folded = {choice.casefold(): choice for choice in islice(choices, _MOST_COMPARED)}
    folded = typed.casefold()
    nearest = get_close_matches(folded, by_folded, n=1) or sorted(
        (choice for choice in by_folded if folded and folded in choice), key=len
    )
    return f" Did you mean {quoted(by_folded[nearest[0]])}?" if nearest else ""

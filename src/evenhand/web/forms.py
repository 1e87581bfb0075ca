"""Form fields for declared settings, and the settings that a posted form holds."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Literal

from fastapi import Depends, Request

from evenhand.errors import SpecError
from evenhand.people.values.bands import plain_number
from evenhand.people.values.labels import BLANK
from evenhand.settings.base import Declared
from evenhand.web import wording

Options = list[tuple[str, str]]
Widget = Literal["tick", "menu", "text", "date", "condition", "value", "label"]

SIGNS: Options = [
    ("", "is"), ("!=", "is not"), (">=", "is at least"), ("<=", "is at most"), (">", "is over"),
    ("<", "is under"),
]  # fmt: skip
# Settings that pair a column with a value or a label, by what they take.
_PAIRS: dict[str, Widget] = {"COL=VALUE": "value", "LABEL=COL": "label"}
_SIGNED = re.compile(r"(.*?)\s*([<>!]=|[<>])?", re.DOTALL)
_ROOM_FOR = {"group": 3, "control": 3, "at": 3, "probability": 2}
_MORE_ROOM = 3


async def _posted(request: Request) -> dict[str, list[str]]:
    form = await request.form()
    texts = {key: [v for v in form.getlist(key) if isinstance(v, str)] for key in form}
    return {key: kept for key, own in texts.items() if (kept := [v for v in own if v.strip()])}


Posted = Annotated[dict[str, list[str]], Depends(_posted)]
"""Every field that was filled in."""


@dataclass(frozen=True)
class Field:
    """A setting, for the `setting` macro to draw."""

    key: str
    label: str
    hint: str
    widget: Widget
    options: Options
    entries: list[Any]
    """A text for each input, or for a pair its name, sign and value. Some are spare."""
    is_set: bool
    can_grow: bool


def field_for(declared: Declared, given: Any, options: Options, *, grow: bool = False) -> Field:
    options = options or [(choice, choice.replace("-", " ")) for choice in declared.choices]
    widget, spare = _widget(declared, options), _ROOM_FOR.get(declared.key, 1)
    entries: list[Any] = texts(given)
    if declared.takes in _PAIRS:
        entries = [
            (*_split(name, widget), value or "")
            for name, values in (given or {}).items()
            for value in values
        ]
    elif declared.kind != "several":
        entries = [",".join(entries)] if entries else []
    if can_grow := declared.kind == "several":
        spare = max(spare - len(entries), 1) + _MORE_ROOM * grow
    elif entries:
        spare = 0
    return Field(
        declared.key,
        wording.label_of(declared.key),
        hint_of(declared),
        widget,
        options,
        entries + [("", "", "") if declared.takes in _PAIRS else ""] * spare,
        is_set=bool(entries),
        can_grow=can_grow,
    )


def hint_of(declared: Declared) -> str:
    return wording.HINTS.get(declared.key) or declared.help.removesuffix(" Repeatable.")


def texts(given: Any) -> list[str]:
    """A setting's values, or the names in one of pairs."""
    if given is None or given is False:
        return []
    several = given if isinstance(given, list | tuple | dict) else [given]
    return [plain_number(each) if isinstance(each, float) else str(each) for each in several]


def _widget(declared: Declared, options: Options) -> Widget:
    if declared.takes in _PAIRS:
        return "condition" if declared.key == "where" else _PAIRS[declared.takes]
    if declared.kind == "switch":
        return "tick"
    return "menu" if options else "date" if declared.takes == "YYYY-MM-DD" else "text"


def _split(name: str, widget: Widget) -> tuple[str, str]:
    parts = _SIGNED.fullmatch(name) if widget == "condition" else None
    return (parts[1], parts[2] or "") if parts else (name, "")


def settings_in(shown: Iterable[Declared], posted: Mapping[str, Sequence[str]]) -> dict[str, Any]:
    """As they were typed. Nothing is checked here, so that a mistake can be shown again."""
    given: dict[str, Any] = {}
    for each in shown:
        if each.takes in _PAIRS:
            given[each.key] = _pairs(each.key, posted)
        elif typed := posted.get(each.key):
            several = list(dict.fromkeys(typed))
            given[each.key] = several if each.kind == "several" else typed[-1].strip()
    return {key: value for key, value in given.items() if value}


def _pairs(key: str, posted: Mapping[str, Sequence[str]]) -> dict[str, list[str]]:
    pairs: dict[str, list[str]] = {}
    for row in dict.fromkeys(n.rpartition(".")[0] for n in posted if n.startswith(f"{key}.")):
        name, sign, value = (posted.get(f"{row}.{p}", [""])[0] for p in ("name", "sign", "value"))
        if name or value:
            pairs.setdefault(name + sign, []).append(value)
    return pairs


def check_pairs(declared: Declared, given: Any) -> None:
    for name, values in given.items() if given and declared.takes in _PAIRS else ():
        if not (name.strip("<>!=") and all(values)):
            raise SpecError(
                f"Under {declared.flag}, a line is half filled in. Complete it or clear it. For "
                f"an empty cell, write {BLANK}."
            )


def with_blanks_named(settings: Mapping[str, Any]) -> dict[str, Any]:
    """A spec can write an empty cell as nothing, which in a form is a field left unfilled."""
    return dict(settings) | {
        key: {name: [value or BLANK for value in own] for name, own in settings[key].items()}
        for key in ("where", "undecided")
        if key in settings
    }

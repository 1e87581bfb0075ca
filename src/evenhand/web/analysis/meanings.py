"""What each value of a decision, an outcome or a stage means: the menus, and their answers."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from evenhand.errors import SpecError, flag_of, listing, quoted
from evenhand.people.values.labels import is_blank, label_key, meaning_key
from evenhand.web.analysis.drafts import Draft
from evenhand.web.forms import Options

Answers = Mapping[str, Sequence[str]]

_UNDECIDED = ("undecided", "Withdrew, or still in process")
_LEFT_OUT = "neither"
_SIDES = {"decision": ("favorable", "unfavorable"), "outcome": ("good_outcome", "bad_outcome")}
_ASKED = {
    "decision": "What does each value of {} mean for the person?",
    "outcome": "Which values of {} are good outcomes?",
    "stage": "In what order do the stages in {} come?",
}
ROLES = tuple(_ASKED)


@dataclass(frozen=True)
class Menu:
    """A text field, if it has no options. One with nothing chosen must be answered."""

    name: str
    label: str
    options: Options
    chosen: str
    hint: str = ""


@dataclass(frozen=True)
class Box:
    """The menus about one column."""

    role: str
    column: str
    legend: str
    menus: list[Menu]
    more: list[Menu] = field(default_factory=list)
    """Seldom needed, and so folded away."""

    @property
    def key(self) -> str:
        return f"{self.role}:{self.column}"


def rows_text(rows: int) -> str:
    return f"{rows:,} row{'s' * (rows != 1)}"


def of_column(by_column: Mapping[str, Any], column: str) -> Any:
    """A saved setting may spell the column's name in other capitals."""
    return next((v for k, v in by_column.items() if label_key(k) == label_key(column)), None)


def put(settings: dict[str, Any], key: str, column: str, value: object) -> None:
    """Set or clear one column's entry in a setting that has one for each."""
    others = {k: v for k, v in settings.pop(key, {}).items() if label_key(k) != label_key(column)}
    if entries := others | ({column: value} if value else {}):
        settings[key] = entries


def box(draft: Draft, role: str, column: str, values: Mapping[str, int]) -> Box:
    # The audit reads Y and Yes as one value, so they get one menu.
    spellings: dict[str, list[str]] = {}
    for value in values:
        spellings.setdefault(meaning_key(value), []).append(value)
    options, marks = _options(draft, role, len(spellings)), dict(_marks(draft, role, column))
    recodes = of_column(draft.settings.get("recode", {}), column) or {}
    recoded = {meaning_key(raw): meaning_key(to) for raw, to in recodes.items()}
    # As in a spec, naming one side of a column of two values says what the other value is.
    rest = [key for key in spellings if recoded.get(key, key) not in marks and not is_blank(key)]
    unnamed = [side for side in _SIDES.get(role, ()) if not draft.settings.get(side)]
    if len(rest) == len(unnamed) == 1 and column not in draft.left_out:
        marks[rest[0]] = unnamed[0]
    menus = []
    for key, own in spellings.items():
        mark = marks.get(recoded.get(key, key), _LEFT_OUT if recoded.get(key) == "" else "")
        hint = rows_text(sum(values[value] for value in own))
        menus.append(Menu(f"{role}:{own[0]}", " or ".join(own), options, mark, hint))
    return Box(role, column, _ASKED[role].format(column), menus)


def _options(draft: Draft, role: str, values: int) -> Options:
    if role == "outcome":
        return [("good_outcome", "Good"), ("bad_outcome", "Bad"), (_LEFT_OUT, "Not known")]
    own = [("favorable", "Favorable"), ("unfavorable", "Unfavorable")]
    if role == "stage":
        steps = max(values, len(_order(draft)))
        own = [(str(at), f"Stage {at}") for at in range(1, steps + 1)]
        own += [("unfavorable", "Not a stage: turned down")] * ("decision" not in draft.settings)
    return [*own, _UNDECIDED, (_LEFT_OUT, "Neither: leave out")]


def _order(draft: Draft) -> list[str]:
    order: list[str] = draft.settings.get("stage_order", [])
    return order[0].split(",") if len(order) == 1 else order


def _marks(draft: Draft, role: str, column: str) -> Iterator[tuple[str, str]]:
    marked = {_LEFT_OUT: draft.left_out.get(column, [])}
    marked |= {side: draft.settings.get(side, []) for side in _sides(draft, role)}
    if role == "stage":
        marked |= {str(at): [stage] for at, stage in enumerate(_order(draft), 1)}
    if role != "outcome":
        marked["undecided"] = of_column(draft.settings.get("undecided", {}), column) or []
    for mark, values in marked.items():
        yield from ((meaning_key(value), mark) for value in values)


def _sides(draft: Draft, role: str) -> tuple[str, ...]:
    return _SIDES.get(role) or (() if "decision" in draft.settings else ("unfavorable",))


def take(draft: Draft, asked: Box, answers: Answers) -> None:
    """Every answer is kept before any is refused, so that the page can show them again."""
    marked: dict[str, list[str]] = {mark: [] for mark, _ in asked.menus[0].options} | {"": []}
    for menu in asked.menus:
        mark = answers.get(menu.name, [""])[0]
        marked[mark if mark in marked else ""].append(menu.name.partition(":")[2])
    settings, column = draft.settings, asked.column
    settings.update({side: marked[side] for side in _sides(draft, asked.role)})
    draft.left_out[column] = marked[_LEFT_OUT]
    if "undecided" in marked:
        put(settings, "undecided", column, marked["undecided"])
    # The menus speak of the file's own values, so no earlier recoding may stand between.
    if asked.role == "stage":
        put(settings, "recode", column, dict.fromkeys(marked[_LEFT_OUT], ""))
        steps = [stages for mark, stages in marked.items() if mark.isdecimal() and stages]
        settings["stage_order"] = [stage for stages in steps for stage in stages]
        if tied := next((stages for stages in steps if len(stages) > 1), None):
            raise SpecError(f"{listing(tied)} have the same place. Give each stage its own.")
    elif column not in settings.get("group", ()):
        put(settings, "recode", column, None)
    if marked[""]:
        raise SpecError(f"Say what {listing(marked[''])} means in {quoted(column)}.")
    check_sides(draft, asked.role)


def check_sides(draft: Draft, role: str) -> None:
    """With only one side named, the audit would take a value that was left out for the other."""
    if not all(draft.settings.get(side) for side in _SIDES.get(role, ())):
        good, bad = map(flag_of, _SIDES[role])
        raise SpecError(f"Mark at least one value as {good}, and one as {bad}.")

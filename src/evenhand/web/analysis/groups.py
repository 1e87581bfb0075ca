"""What a group column's values count as, where a number is split, and who is compared with."""

from collections.abc import Mapping
from contextlib import suppress

from evenhand.errors import SpecError, quoted
from evenhand.people.values.bands import Banding
from evenhand.people.values.labels import BLANK, label_key
from evenhand.tables import spellings
from evenhand.web.analysis.drafts import Draft
from evenhand.web.analysis.looking import Column
from evenhand.web.analysis.meanings import Answers, Box, Menu, of_column, put, rows_text
from evenhand.web.wording import label_of

_KEEP, _BECOMES = "keep", "="
_USUAL = (spellings.FEMALE, spellings.MALE, *spellings.RACES, spellings.NOT_HISPANIC, "Yes", "No")
_SPLIT_HINT = "Such as 40, or 25, 40, 55. Leave it empty to take each value by itself."


def box(draft: Draft, role: str, column: Column, cuts: str, values: Mapping[str, int]) -> Box:
    name = column.name
    asked = Box(role, name, f"The groups in {name}", [])
    if column.can_be_cut or cuts:
        asked.menus.append(Menu(f"cuts:{asked.key}", f"Split {name} at", [], cuts, _SPLIT_HINT))
    if role != "group":
        return asked
    if "reference" not in draft.question.without and (names := _bands(name, cuts) or list(values)):
        chosen = (of_column(draft.settings.get("reference", {}), name) or [None])[0]
        names = [*dict.fromkeys([*names, chosen] if chosen else names)]
        options = [(_KEEP, "Let Evenhand choose")]
        options += [(_BECOMES + each, each) for each in names if each != BLANK]
        label, mark = label_of("reference"), _BECOMES + chosen if chosen else _KEEP
        asked.menus.append(Menu(f"reference:{name}", label, options, mark))
    if not cuts:
        menus = _labels(draft, name, values)
        is_needed = draft.name == "nyc" or any(menu.chosen != _KEEP for menu in menus)
        (asked.menus if is_needed else asked.more).extend(menus)
    return asked


def _bands(column: str, cuts: str) -> list[str]:
    with suppress(ValueError):
        return list(Banding(column, tuple(sorted(set(map(float, cuts.split(",")))))).names)
    return []


def _labels(draft: Draft, column: str, values: Mapping[str, int]) -> list[Menu]:
    recodes = of_column(draft.settings.get("recode", {}), column) or {}
    chosen = {label_key(raw): _BECOMES + to for raw, to in recodes.items()}
    labels = [label for label in dict.fromkeys([*values, *recodes.values(), *_USUAL]) if label]
    # In a column of one value and blanks, a blank may mean no, and only its owner knows.
    is_tick_box = len(values) == 2 and BLANK in values
    menus = []
    for value, rows in values.items():
        options = [] if value == BLANK else [(_KEEP, "As written")]
        options += [(_KEEP if value == BLANK and not is_tick_box else _BECOMES, "Unknown")]
        options += [(_BECOMES + label, label) for label in labels if label != BLANK]
        mark = chosen.get(label_key(value), "" if value == BLANK and is_tick_box else _KEEP)
        menus.append(Menu(f"label:{column}:{value}", value, options, mark, rows_text(rows)))
    return menus


def take(draft: Draft, asked: Box, answers: Answers) -> None:
    settings, column = draft.settings, asked.column
    recodes, unsaid = dict(of_column(settings.get("recode", {}), column) or {}), []
    for menu in (*asked.menus, *asked.more):
        answer, kind = answers.get(menu.name, [""])[0], menu.name.partition(":")[0]
        label = answer.removeprefix(_BECOMES) if answer.startswith(_BECOMES) else None
        if kind == "cuts":
            typed = f"{column}:{answer.strip()}" if answer else column
            same = {label_key(column), label_key(f"{column}:{menu.chosen}")}
            settings[asked.role] = [
                typed if label_key(each) in same else each for each in settings[asked.role]
            ]
        elif kind == "reference":
            put(settings, "reference", column, label and [label])
        else:
            recodes = {k: to for k, to in recodes.items() if label_key(k) != label_key(menu.label)}
            recodes |= {} if label is None else {menu.label: label}
            unsaid += [menu.label] * (not answer and not menu.chosen)
    put(settings, "recode", column, recodes)
    if unsaid:
        raise SpecError(f"Say what a blank means in {quoted(column)}.")

"""The page on which columns are picked: its fields, its first guesses and its checks."""

from collections.abc import Mapping, Sequence
from concurrent.futures import Executor

from evenhand.errors import EvenhandError, SpecError, flag_of, quoted
from evenhand.fairness import ll144
from evenhand.settings.base import EVERYDAY, HEADINGS, OTHER_RESULTS, READING, Declared
from evenhand.web import forms
from evenhand.web.analysis import looking, mistakes
from evenhand.web.analysis.drafts import Draft, Upload
from evenhand.web.analysis.looking import MOST_VALUES, Column, Look, Sheets
from evenhand.web.forms import Field, Options
from evenhand.web.wording import Mistake

CAN_BE_CUT = ("group", "by", "scan")
# The marks on a column's values say nothing about another column's.
_MARKS = {
    "decision": ("favorable", "unfavorable"),
    "outcome": ("good_outcome", "bad_outcome"),
    "stage": ("stage_order",),
}
_GUESSED = "The menus start with a guess from the names and values in your file. Check each one."


def fill_in(draft: Draft, look: Look) -> None:
    guess = draft.question.own(
        look.guesses.get(draft.name) or look.guesses.get(draft.question.command, {})
    )
    draft.settings, draft.is_new = guess | draft.settings, False
    draft.notice = _GUESSED if guess else None


def look_at(pool: Executor, upload: Upload, draft: Draft) -> tuple[Look, Mistake | None]:
    """The file, and any mistake for this page. Two files that need matching are matched."""
    try:
        look = looking.look(pool, upload, draft.reading())
    except EvenhandError as error:
        mistake = mistakes.placed(error, draft)
        is_unlinked = mistake.place == "join_on" and "join_on" not in draft.settings
        if not (is_unlinked and (link := looking.link(pool, upload, draft.reading()))):
            return Look(), mistake
        draft.settings["join_on"] = link
        upload.save(draft)
        return look_at(pool, upload, draft)
    return look, None if draft.mistake and draft.mistake.on_values else draft.mistake


def sections(draft: Draft, look: Look, sheets: Sheets, more: str) -> dict[str, list[Field]]:
    """By heading. A file that could not be read has only the fields that say how to read it."""
    first, columns = draft.question.first, [_option(column) for column in look.columns]
    ages = [
        (f"{column.name}:40", f"{column.name}: under 40, or 40 and over")
        for column in look.columns
        if column.tells_age
    ]

    def field(declared: Declared) -> Field:
        options: Options = []
        if "COL" in declared.takes and declared.key != "join_on":
            options = columns + ages * (declared.key in CAN_BE_CUT)
        elif names := getattr(sheets, declared.key, None):
            options = [(name, name) for name in names]
        return forms.field_for(
            declared, draft.settings.get(declared.key), options, grow=declared.key == more
        )

    fields = {declared.key: declared for declared in draft.question.fields()}
    order = (EVERYDAY, *draft.question.open_headings, *HEADINGS)
    found: dict[str, list[Field]] = {heading: [] for heading in order}
    found[EVERYDAY] = [field(fields.pop(key)) for key in first]
    for declared in fields.values():
        heading = OTHER_RESULTS if declared.heading == EVERYDAY else declared.heading
        found[heading].append(field(declared))
    return {name: own for name, own in found.items() if own and (columns or name == READING)}


def _option(column: Column) -> tuple[str, str]:
    examples = ", ".join(value[:24] for value in column.commonest[:3])
    return column.name, f"{column.name} ({examples or 'empty'})"


def take(draft: Draft, posted: Mapping[str, Sequence[str]]) -> None:
    """Replace the settings that the form showed, and keep the others."""
    shown = [
        declared
        for declared in draft.question.fields()
        if declared.heading == READING or "only_reading" not in posted
    ]
    given = forms.settings_in(shown, posted)
    gone = {declared.key for declared in shown}
    for role in gone & _MARKS.keys():
        if given.get(role) != draft.settings.get(role):
            gone.update(_MARKS[role])
    if "stage_order" in gone and "decision" not in given:
        gone.add("unfavorable")
    draft.settings = {k: v for k, v in draft.settings.items() if k not in gone} | given
    draft.mistake = None
    if "only_reading" not in posted:
        draft.notice, draft.is_new = None, False


def check(draft: Draft, look: Look) -> None:
    """What can be told before any row is counted."""
    question = draft.question
    for declared in question.fields():
        given = draft.settings.get(declared.key)
        forms.check_pairs(declared, given)
        for typed in forms.texts(given) if declared.takes == "COL" else ():
            column, _ = look.find(typed)
            if column is None:
                raise SpecError(
                    f"{declared.flag} names {quoted(typed)}, and this file has no such column. "
                    "Pick another."
                )
            if declared.key in _MARKS and column.distinct > MOST_VALUES:
                raise too_many_values(declared.key, column.name)
    given = draft.spec().to_dict()
    if question.needs_groups and not (given.get("group") or given.get("probability")):
        raise SpecError("Under --group, pick a column such as sex or race.")
    if not any(key in given for key in question.results):
        flags = " or ".join(map(flag_of, question.results[:2]))
        raise SpecError(f"Under {flags}, pick the column that says how each person fared.")
    ll144.check_job_sections(draft.spec())


def too_many_values(key: str, column: str) -> SpecError:
    return SpecError(
        f"{flag_of(key)} needs a column with a few values, and {quoted(column)} has over "
        f"{MOST_VALUES}. Pick another column."
    )

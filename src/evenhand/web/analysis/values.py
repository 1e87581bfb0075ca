"""The page on which values are given their meaning: a box of menus for each column picked."""

from concurrent.futures import Executor

from evenhand.errors import EvenhandError
from evenhand.people.values.labels import label_key
from evenhand.web import forms
from evenhand.web.analysis import columns, groups, looking, meanings
from evenhand.web.analysis.drafts import Draft, Upload
from evenhand.web.analysis.meanings import Answers, Box
from evenhand.web.wording import Mistake, in_page_words


def boxes(pool: Executor, upload: Upload, draft: Draft) -> list[Box]:
    """Raises if the columns need another look first."""
    look = looking.look(pool, upload, draft.reading())
    columns.check(draft, look)
    # Saved settings can relabel a column that this file lacks, and no menu could undo that.
    for name in list(draft.settings.get("recode", {})):
        if look.find(name)[0] is None:
            meanings.put(draft.settings, "recode", name, None)
    own = draft.question.own(draft.settings)
    picked = [
        (role, column, cuts)
        for role in (*meanings.ROLES, *columns.CAN_BE_CUT)
        for column, cuts in map(look.find, forms.texts(own.get(role)))
        if column
    ]
    listed = {
        column.name
        for role, column, _ in picked
        if role in (*meanings.ROLES, "group") and column.distinct <= looking.MOST_VALUES
    }
    values = looking.values(pool, upload, draft.reading(), sorted(listed)).rows
    found = []
    for role, column, cuts in picked:
        if role not in meanings.ROLES:
            found.append(groups.box(draft, role, column, cuts, values.get(column.name, {})))
        elif column.name in values:
            found.append(meanings.box(draft, role, column.name, values[column.name]))
        else:
            raise columns.too_many_values(role, column.name)
    return [box for box in found if box.menus or box.more]


def take(draft: Draft, asked: list[Box], answers: Answers) -> None:
    """Keep every answer, and note the first mistake."""
    draft.mistake = None
    for box in asked:
        try:
            (meanings.take if box.role in meanings.ROLES else groups.take)(draft, box, answers)
        except EvenhandError as error:
            text = in_page_words(error.message)
            draft.mistake = draft.mistake or Mistake(text=text, place=box.key, on_values=True)
    # A column that is no longer compared has no menu by which its reference could be cleared.
    compared = {label_key(box.column) for box in asked if box.role == "group"}
    for column in list(draft.settings.get("reference", {})):
        if label_key(column) not in compared:
            meanings.put(draft.settings, "reference", column, None)

"""Finding the field that an error is about."""

from evenhand.errors import EvenhandError, quoted, settings_named
from evenhand.web import forms
from evenhand.web.analysis.drafts import Draft
from evenhand.web.wording import Mistake, in_page_words

# The setting whose column's box holds each of these.
_BOXES = {
    "favorable": "decision",
    "unfavorable": "decision",
    "good_outcome": "outcome",
    "bad_outcome": "outcome",
    "stage_order": "stage",
    "reference": "group",
}


def placed(error: EvenhandError, draft: Draft) -> Mistake:
    """Beside the first setting that it names, or else the one whose value it quotes."""
    message, fields = error.message, [declared.key for declared in draft.question.fields()]
    text = in_page_words(message)
    quoting = [
        (key, name)
        for key in fields
        for typed in forms.texts(draft.settings.get(key))
        for name in (typed, typed.rpartition(":")[0])
        if name and quoted(name) in message
    ]
    named = [key for key in settings_named(message) if key in fields or key in _BOXES]
    if named and named[0] in _BOXES:
        role = _BOXES[named[0]]
        own = [name for key, name in quoting if key == role]
        column = next(iter(own or forms.texts(draft.settings.get(role))), "")
        return Mistake(text=text, place=f"{role}:{column}", on_values=True)
    if quoting and ("recode" in message or message.startswith("Cannot cut")):
        return Mistake(text=text, place=":".join(quoting[0]), on_values=True)
    return Mistake(text=text, place=next(iter([*named, *dict(quoting)]), None))

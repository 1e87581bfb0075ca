"""Form fields for a command's settings, and the settings that a posted form holds."""

from collections.abc import Collection, Mapping, Sequence
from typing import Annotated

from fastapi import Depends, Request

from evenhand.settings.base import HEADINGS, Declared, Settings
from evenhand.settings.spec import Spec, resolve_spec


async def _posted(request: Request) -> dict[str, list[str]]:
    form = await request.form()
    texts = {key: [v for v in form.getlist(key) if isinstance(v, str)] for key in form}
    return {key: kept for key, own in texts.items() if (kept := [v for v in own if v.strip()])}


Posted = Annotated[dict[str, list[str]], Depends(_posted)]
"""Every field that was filled in."""


def fields_of(settings: type[Settings], without: Collection[str]) -> dict[str, list[Declared]]:
    """By heading, for the `settings` macro to draw."""
    fields = [each for each in settings.declared() if each.key not in without]
    by_heading = {name: [each for each in fields if each.heading == name] for name in HEADINGS}
    return {name: own for name, own in by_heading.items() if own}


def spec_from(settings: type[Settings], posted: Mapping[str, Sequence[str]]) -> Spec:
    given = {
        each.key: posted[each.key] if each.kind == "several" else posted[each.key][-1].strip()
        for each in settings.declared()
        if each.key in posted
    }
    return resolve_spec(None, given)

"""A form that tries one application against a saved model."""

import math
from typing import Annotated, Any, NamedTuple

from fastapi import APIRouter, Depends, Request
from starlette.responses import Response

from evenhand.errors import EvenhandError
from evenhand.people.values.labels import is_blank
from evenhand.scoring.encoder import Feature
from evenhand.scoring.model import Model
from evenhand.tables.numerals import read_number
from evenhand.web.access import Anyone, ServiceDep
from evenhand.web.problems import status_of
from evenhand.web.rendering import page
from evenhand.web.service import Service

router = APIRouter(prefix="/try")

_FIELD = "field:"


async def _typed(request: Request) -> dict[str, str]:
    fields = (await request.form()).items()
    return {key.removeprefix(_FIELD): str(text) for key, text in fields if key.startswith(_FIELD)}


@router.get("")
def form(request: Request, service: ServiceDep, _: Anyone, model: str | None = None) -> Response:
    return _page(request, service, model or next(iter(service.models), None))


@router.post("")
def decide(
    request: Request,
    typed: Annotated[dict[str, str], Depends(_typed)],
    service: ServiceDep,
    _: Anyone,
    model: str | None = None,
) -> Response:
    name, loaded = service.model(model)
    try:
        (made,) = loaded.decide([{key: text or None for key, text in typed.items()}], reasons=True)
    except EvenhandError as error:
        return _page(request, service, name, status_of(error), typed=typed, error=error)
    return _page(request, service, name, typed=typed, made=made, doubts=_doubts(loaded, typed))


class Doubt(NamedTuple):
    text: str
    is_grave: bool = True
    """Whether it leaves no ground for a decision."""


def _doubts(model: Model, typed: dict[str, str]) -> dict[str, Doubt]:
    doubts = {}
    for feature in model.features:
        if feature.kind != "number" or is_blank(text := typed.get(feature.column)):
            continue
        if math.isnan(number := read_number(text or "")):
            doubts[feature.column] = Doubt("This is not a number.")
        elif feature.plausible:
            low, high = feature.seen_range()
            side = "below" if number < low else "above"
            if not feature.plausible[0] <= number <= feature.plausible[1]:
                text = f"This is far {side} anything the model saw. Check the unit."
                doubts[feature.column] = Doubt(text)
            elif not low <= number <= high:
                doubts[feature.column] = Doubt(f"This is {side} anything the model saw.", False)
    return doubts


def _hint(model: Model, feature: Feature) -> str:
    """A model knows a number's unit only from its wording."""
    phrase = model.wording.get(feature.column, {}).get("phrase") or ""
    hint = f"In the unit of the column {feature.column}."
    if "{value}" in phrase:
        hint = f"Such as: {phrase.replace('{value}', _rounded(feature.mean))}."
    if feature.plausible:
        low, high = map(_rounded, feature.seen_range())
        hint += f" The model saw {low} to {high}."
    return hint


def _rounded(number: float) -> str:
    return f"{float(f'{number:.4g}'):z,.12g}"


def _page(
    request: Request, service: Service, name: str | None, status: int = 200, **values: Any
) -> Response:
    model = None if name is None else service.model(name)[1]
    shown: dict[str, Any] = {
        "names": list(service.models),
        "name": name,
        "model": model,
        "typed": {},
        "made": None,
        "doubts": {},
        "hint": _hint,
    }
    return page(request, "try.html", status, prefix=_FIELD, **shown | values)

"""A form that tries one application against a saved model."""

import math
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Request
from starlette.responses import Response

from evenhand.errors import EvenhandError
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


def _doubts(model: Model, typed: dict[str, str]) -> dict[str, str]:
    """By column, why a number that was typed is no ground for a decision."""
    doubts = {}
    for feature in model.features:
        if feature.kind != "number" or not (text := typed.get(feature.column, "").strip()):
            continue
        number, ends = read_number(text), feature.plausible
        if math.isnan(number):
            doubts[feature.column] = "This is not a number."
        elif ends and not ends[0] <= number <= ends[1]:
            side = "below" if number < ends[0] else "above"
            doubts[feature.column] = f"This is far {side} anything the model saw. Check the unit."
    return doubts


def _hint(model: Model, feature: Feature) -> str:
    """A model knows a number's unit only from its wording."""
    phrase = model.wording.get(feature.column, {}).get("phrase") or ""
    usual = _rounded(feature.mean)
    hint = f"In the unit of the column {feature.column}, whose average is {usual}."
    if "{value}" in phrase:
        hint = f"On average: {phrase.replace('{value}', usual)}."
    if feature.plausible:
        hint += " Plausible from {} to {}.".format(*map(_rounded, feature.plausible))
    return hint


def _rounded(number: float) -> str:
    return f"{float(f'{number:.3g}'):z,.12g}"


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

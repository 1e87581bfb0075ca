"""A form that tries one application against a saved model. Nothing is stored."""

from typing import Annotated, Any

from fastapi import APIRouter, Depends, Request
from starlette.responses import Response

from evenhand.errors import EvenhandError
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
    return _page(request, service, name, typed=typed, made=made)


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
    }
    return page(request, "try.html", status, prefix=_FIELD, **shown | values)

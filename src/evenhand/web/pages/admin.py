"""Accounts and the history."""

from typing import Annotated, Any, Literal

from fastapi import APIRouter, Form, Query, Request
from starlette.responses import Response

from evenhand.errors import EvenhandError
from evenhand.review import accounts
from evenhand.web import limits
from evenhand.web.access import Admin, Auditor, ServiceDep
from evenhand.web.answers import SHOWN_ONCE
from evenhand.web.api import shapes
from evenhand.web.api.admin import list_history
from evenhand.web.problems import status_of
from evenhand.web.rendering import go_to, page
from evenhand.web.service import Service

router = APIRouter()


@router.get("/accounts")
def show_accounts(request: Request, service: ServiceDep, _: Admin) -> Response:
    return _accounts(request, service)


@router.post("/accounts")
def add_account(
    request: Request,
    name: Annotated[str, Form()],
    role: Annotated[accounts.Role, Form()],
    kind: Annotated[Literal["person", "token"], Form()],
    service: ServiceDep,
    account: Admin,
) -> Response:
    try:
        secret = accounts.create(
            service.database, account.name, name.strip(), role, is_token=kind == "token"
        )
    except EvenhandError as error:
        return _accounts(request, service, status_of(error), error=error)
    shown = _accounts(request, service, 201, made={"name": name, "kind": kind, "secret": secret})
    shown.headers[SHOWN_ONCE] = "1"
    return shown


@router.post("/accounts/revoke")
def revoke_account(
    name: Annotated[shapes.Id, Form()], service: ServiceDep, account: Admin
) -> Response:
    accounts.revoke(service.database, account.name, name)
    return go_to("/accounts")


@router.get("/history")
def show_history(
    request: Request,
    service: ServiceDep,
    account: Auditor,
    after: Annotated[shapes.Whole | None, Query()] = None,
) -> Response:
    return page(request, "history.html", found=list_history(service, account, limits.PAGE, after))


def _accounts(request: Request, service: Service, status: int = 200, **values: Any) -> Response:
    everyone = accounts.everyone(service.database)
    return page(request, "accounts.html", status, accounts=everyone, **{"made": None} | values)

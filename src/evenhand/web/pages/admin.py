"""Accounts and the history."""

from collections.abc import Callable
from functools import partial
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

Name = Annotated[shapes.Id, Form()]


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
    def add() -> Response:
        secret = accounts.create(
            service.database, account.name, name.strip(), role, is_token=kind == "token"
        )
        return _with_secret(request, service, name, secret, 201)

    return _or_refusal(request, service, add)


@router.post("/accounts/role")
def change_role(
    request: Request,
    name: Name,
    role: Annotated[accounts.Role, Form()],
    service: ServiceDep,
    account: Admin,
) -> Response:
    def change() -> Response:
        changed = accounts.change_role(service.database, account.name, name, role)
        return _accounts(request, service, notice=f"{changed.name} now has the role {role}.")

    return _or_refusal(request, service, change)


@router.post("/accounts/reset")
def reset_account(request: Request, name: Name, service: ServiceDep, account: Admin) -> Response:
    reset = partial(accounts.reset, service.database, account.name, name)
    return _or_refusal(request, service, lambda: _with_secret(request, service, name, reset()))


@router.post("/accounts/restore")
def restore_account(request: Request, name: Name, service: ServiceDep, account: Admin) -> Response:
    restore = partial(accounts.restore, service.database, account.name, name)
    return _or_refusal(request, service, lambda: _with_secret(request, service, name, restore()))


@router.post("/accounts/revoke")
def revoke_account(request: Request, name: Name, service: ServiceDep, account: Admin) -> Response:
    def revoke() -> Response:
        accounts.revoke(service.database, account.name, name)
        return go_to("/accounts")

    return _or_refusal(request, service, revoke)


@router.get("/accounts/{action}")
def after_a_change(action: Literal["role", "reset", "restore", "revoke"], _: Admin) -> Response:
    """Where a browser lands if it reloads an answer that is no longer kept."""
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
    shared = {"accounts": accounts.everyone(service.database), "roles": accounts.ROLES}
    return page(request, "accounts.html", status, **shared | {"secret": None} | values)


def _or_refusal(request: Request, service: Service, change: Callable[[], Response]) -> Response:
    """Another admin may have got there first, so a refusal comes with the accounts as they are."""
    try:
        return change()
    except EvenhandError as error:
        return _accounts(request, service, status_of(error), error=error)


def _with_secret(
    request: Request, service: Service, name: str, secret: str, status: int = 200
) -> Response:
    shown = _accounts(request, service, status, owner=name.strip().lower(), secret=secret)
    shown.headers[SHOWN_ONCE] = "1"
    return shown

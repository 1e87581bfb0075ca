"""Accounts, tokens and the history."""

from typing import Annotated

from fastapi import APIRouter, Path, Query

from evenhand.review import accounts
from evenhand.review.store import history
from evenhand.web import limits
from evenhand.web.access import Admin, Auditor, ServiceDep
from evenhand.web.api import shapes

router = APIRouter(tags=["administration"])

Name = Annotated[shapes.Id, Path()]


class NewRole(shapes.Strict):
    role: accounts.Role


@router.get("/accounts")
def list_accounts(service: ServiceDep, _: Admin) -> list[accounts.Account]:
    """People and tokens, revoked ones included."""
    return accounts.everyone(service.database)


@router.post("/accounts", status_code=201)
def post_account(body: shapes.NewAccount, service: ServiceDep, account: Admin) -> shapes.Secret:
    """Make a token, or a person's account. The secret is shown only in this answer."""
    secret = accounts.create(
        service.database, account.name, body.name, body.role, is_token=body.is_token
    )
    return shapes.Secret(name=body.name.lower(), secret=secret)


@router.patch("/accounts/{name}")
def change_role(name: Name, body: NewRole, service: ServiceDep, account: Admin) -> accounts.Account:
    """The new role holds from the account's next request."""
    return accounts.change_role(service.database, account.name, name, body.role)


@router.post("/accounts/{name}/reset")
def reset_account(name: Name, service: ServiceDep, account: Admin) -> shapes.Secret:
    """A new password or token, shown only in this answer. The old one and its sessions end."""
    secret = accounts.reset(service.database, account.name, name)
    return shapes.Secret(name=name.lower(), secret=secret)


@router.post("/accounts/{name}/restore")
def restore_account(name: Name, service: ServiceDep, account: Admin) -> shapes.Secret:
    """Bring back a revoked account, with a new password or token, shown only in this answer."""
    secret = accounts.restore(service.database, account.name, name)
    return shapes.Secret(name=name.lower(), secret=secret)


@router.delete("/accounts/{name}", status_code=204)
def revoke_account(name: Name, service: ServiceDep, account: Admin) -> None:
    """It stops working at once, and its sessions end."""
    accounts.revoke(service.database, account.name, name)


@router.get("/history")
def list_history(
    service: ServiceDep,
    _: Auditor,
    limit: Annotated[shapes.Limit, Query()] = limits.PAGE,
    after: Annotated[shapes.Whole | None, Query()] = None,
) -> shapes.EventPage:
    """Who did what and when, newest first."""
    events = history.latest(service.database, limit + 1, after)
    following = str(events[limit - 1].number) if len(events) > limit else None
    return shapes.EventPage(events=events[:limit], next=following)

"""Accounts, tokens and the history."""

from typing import Annotated

from fastapi import APIRouter, Path, Query

from evenhand.review import accounts
from evenhand.review.store import history
from evenhand.web import limits
from evenhand.web.access import Admin, Auditor, ServiceDep
from evenhand.web.api import shapes

router = APIRouter(tags=["administration"])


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


@router.delete("/accounts/{name}", status_code=204)
def revoke_account(name: Annotated[shapes.Id, Path()], service: ServiceDep, account: Admin) -> None:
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

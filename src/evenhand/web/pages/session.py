"""Signing in and out, and changing one's password."""

import secrets
from typing import Annotated, Literal
from urllib.parse import quote, unquote

from fastapi import APIRouter, Form, Request
from starlette.responses import Response

from evenhand.errors import EvenhandError
from evenhand.review import accounts, throttle
from evenhand.review.errors import ThrottledError
from evenhand.web.access import Anyone, ServiceDep
from evenhand.web.answers import is_browser
from evenhand.web.cookies import SESSION_COOKIE, VISIT_COOKIE, set_cookie, token_from
from evenhand.web.loopback import is_loopback
from evenhand.web.problems import status_of
from evenhand.web.rendering import go_to, page

router = APIRouter()

Typed = Annotated[str, Form(max_length=1_000)]
Refusal = Literal["password", "attempts", "link"]

_NAME_COOKIE = "evenhand_name"
_REFUSALS: dict[Refusal | None, str] = {
    "password": "Wrong name or password.",
    "attempts": throttle.MESSAGE,
    "link": "That link has been used or is too old. Start Evenhand again for a new one.",
}


@router.get("/sign-in")
def sign_in_form(request: Request, refused: Refusal | None = None) -> Response:
    visit = request.cookies.get(VISIT_COOKIE, "")
    visit = visit if visit.isascii() and visit.isalnum() else secrets.token_hex(32)
    error = _REFUSALS.get(refused)
    name = unquote(request.cookies.get(_NAME_COOKIE, "")) if refused else ""
    response = page(request, "sign_in.html", name=name, csrf=token_from(visit), error=error)
    set_cookie(request, response, VISIT_COOKIE, visit)
    return response


@router.post("/sign-in")
def sign_in(
    request: Request, service: ServiceDep, name: Typed = "", password: Typed = ""
) -> Response:
    try:
        secret = accounts.sign_in(service.database, name, password, _address(request))
    except ThrottledError:
        response = _refuse(request, 429, name, "attempts")
        response.headers["retry-after"] = str(throttle.WINDOW.seconds)
        return response
    if secret is None:
        return _refuse(request, 401, name, "password")
    set_cookie(request, response := go_to("/"), SESSION_COOKIE, secret)
    return response


def _refuse(request: Request, status: int, name: str, why: Refusal) -> Response:
    if is_browser(request):
        # Not in the address, where the browser's history would keep it.
        response = go_to(f"/sign-in?refused={why}")
        response.set_cookie(_NAME_COOKIE, quote(name[:100]), 10, path="/sign-in", httponly=True)
        return response
    return page(request, "sign_in.html", status, name=name, error=_REFUSALS[why])


@router.get("/open")
def follow_link(request: Request, service: ServiceDep, key: str = "") -> Response:
    """The link that `serve --open` gives to the browser."""
    if is_loopback(_address(request)) and (secret := accounts.use_link(service.database, key)):
        set_cookie(request, response := go_to("/"), SESSION_COOKIE, secret)
        return response
    is_in = accounts.by_session(service.database, request.cookies.get(SESSION_COOKIE, ""))
    return go_to("/" if is_in else "/sign-in?refused=link")


@router.post("/sign-out")
def sign_out(request: Request, service: ServiceDep, _: Anyone) -> Response:
    accounts.sign_out(service.database, request.cookies[SESSION_COOKIE])
    (response := go_to("/sign-in")).delete_cookie(SESSION_COOKIE)
    return response


@router.get("/password")
def password_form(request: Request, _: Anyone) -> Response:
    return page(request, "password.html", shortest=accounts.SHORTEST_PASSWORD)


@router.post("/password")
def change_password(
    request: Request, service: ServiceDep, account: Anyone, current: Typed = "", new: Typed = ""
) -> Response:
    shortest = accounts.SHORTEST_PASSWORD
    try:
        accounts.change_password(service.database, account.name, current, new, _address(request))
    except EvenhandError as error:
        return page(request, "password.html", status_of(error), shortest=shortest, error=error)
    return go_to("/sign-in")


def _address(request: Request) -> str:
    return request.client.host if request.client else ""

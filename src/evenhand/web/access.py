"""What each role may do, and the parameters that routes share."""

import hmac
from typing import Annotated, Any

from fastapi import Depends, HTTPException, Path, Request

from evenhand.review.accounts import Caller, Role
from evenhand.web.cookies import csrf_token
from evenhand.web.posting import once, posts
from evenhand.web.service import Service

SUBMITTERS: tuple[Role, ...] = ("submit", "admin")
REVIEWERS: tuple[Role, ...] = ("review", "admin")
READERS: tuple[Role, ...] = ("review", "audit", "admin")
AUDITORS: tuple[Role, ...] = ("audit", "admin")
ADMINS: tuple[Role, ...] = ("admin",)


def require(account: Caller, roles: tuple[Role, ...]) -> None:
    if account.role not in roles:
        needed = " or ".join(roles)
        raise HTTPException(403, f"This needs the role {needed}, and yours is {account.role}.")


def _one_of(*roles: Role) -> Any:
    async def account(request: Request) -> Caller:
        found: Caller = request.state.account
        require(found, roles)
        return found

    return Depends(account)


async def _service(request: Request) -> Service:
    service: Service = request.state.service
    return service


Anyone = Annotated[Caller, _one_of(*SUBMITTERS, *READERS)]
Submitter = Annotated[Caller, _one_of(*SUBMITTERS)]
Uploader = Annotated[Caller, _one_of(*SUBMITTERS, *AUDITORS)]
"""Those who add files, or may see who did."""
Reviewer = Annotated[Caller, _one_of(*REVIEWERS)]
Reader = Annotated[Caller, _one_of(*READERS)]
Auditor = Annotated[Caller, _one_of(*AUDITORS)]
Admin = Annotated[Caller, _one_of(*ADMINS)]
ServiceDep = Annotated[Service, Depends(_service)]
ScorerName = Annotated[str, Path(max_length=64, description="The scorer's name.")]


async def check_form(request: Request) -> None:
    """A form must carry a value that only a page of ours, in this browser, could know.

    A second click on its button stops here.
    """
    if request.method != "POST":
        return
    post = request.state.post = await posts.read(request)
    sent, expected = (await request.form()).get("csrf"), csrf_token(request)
    if not (expected and hmac.compare_digest(str(sent).encode(), expected.encode())):
        raise HTTPException(403, "That form had expired, so nothing was done. Send it again.")
    if post and request.state.account:
        await (receipt := once.Receipt(request, post)).claim()
        request.state.receipt = receipt

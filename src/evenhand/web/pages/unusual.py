"""Keeping or removing the decisions whose values look like mistakes."""

from typing import Annotated, Any

from fastapi import APIRouter, Form, Request
from starlette.responses import Response

from evenhand.review import scorers
from evenhand.review.queue import doubts
from evenhand.web import limits
from evenhand.web.access import Admin, ScorerName, ServiceDep
from evenhand.web.api import shapes
from evenhand.web.pages.scorers import scorer_page
from evenhand.web.service import Service

router = APIRouter(prefix="/scorers/{scorer}")


@router.get("/unusual")
def show_unusual(request: Request, scorer: ScorerName, service: ServiceDep, _: Admin) -> Response:
    return _unusual_page(request, service, scorer)


@router.post("/unusual")
def settle_unusual(
    request: Request,
    scorer: ScorerName,
    service: ServiceDep,
    account: Admin,
    number: Annotated[list[shapes.Whole] | None, Form()] = None,
    remove: Annotated[bool, Form()] = False,
) -> Response:
    if not number:
        return _unusual_page(request, service, scorer, 422, error="Tick at least one decision.")
    n = (doubts.remove if remove else doubts.keep)(service.database, account.name, scorer, number)
    notice = f"Decisions {'removed' if remove else 'kept'}: {n:,}."
    return _unusual_page(request, service, scorer, notice=notice)


def _unusual_page(
    request: Request, service: Service, scorer: str, status: int = 200, **values: Any
) -> Response:
    judge = scorers.active_judge(service.database, scorer)
    found = doubts.listed(service.database, judge, limits.LARGEST_PAGE)
    shown = {"doubts": found, "count": doubts.count(service.database, scorer)}
    return scorer_page(request, service, scorer, "unusual.html", status, **shown, **values)

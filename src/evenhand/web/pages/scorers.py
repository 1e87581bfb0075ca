"""The home page, and each scorer's dashboard."""

from typing import Any

from fastapi import APIRouter, Request
from starlette.responses import Response

from evenhand.review import dashboard, scorers
from evenhand.review.store import tallies
from evenhand.web.access import (
    AUDITORS,
    Anyone,
    Reader,
    ScorerName,
    ServiceDep,
)
from evenhand.web.analysis.questions import QUESTIONS
from evenhand.web.pages.dashboard_layout import document
from evenhand.web.rendering import embedded, page
from evenhand.web.service import Service

router = APIRouter()


@router.get("/")
def home(request: Request, service: ServiceDep, _: Anyone, deleted: bool = False) -> Response:
    notice = "The upload and its reports are deleted." if deleted else None
    return home_page(request, service, notice=notice)


def home_page(request: Request, service: Service, **values: Any) -> Response:
    watched = scorers.watched(service.database)
    waiting = {one.name: tallies.waiting(service.database, one.name) for one in watched}
    return page(
        request, "home.html", scorers=watched, waiting=waiting, questions=QUESTIONS, **values
    )


@router.get("/scorers/{scorer}/dashboard")
def show_dashboard(
    request: Request, scorer: ScorerName, service: ServiceDep, account: Reader
) -> Response:
    judge = scorers.active_judge(service.database, scorer)
    figures = dashboard.dashboard(service.database, judge, with_groups=account.role in AUDITORS)
    report = embedded(document(figures))
    return page(request, "dashboard.html", scorer=scorers.describe(judge), report=report)


def scorer_page(
    request: Request,
    service: Service,
    name: str,
    template: str,
    status: int = 200,
    /,
    **values: Any,
) -> Response:
    judge = scorers.active_judge(service.database, name)
    shown = {"scorer": scorers.describe(judge), "spec": judge.spec, "settings": judge.settings}
    return page(request, template, status, **shown, **values)

"""A scorer's versions: retraining, changing the pass mark and restoring."""

from datetime import date
from typing import Annotated

from fastapi import APIRouter, Form, Path, Query, Request
from starlette.responses import Response

from evenhand.review import scorers
from evenhand.review.learning import pass_mark, retraining, shifts
from evenhand.web.access import Admin, Auditor, ScorerName, ServiceDep
from evenhand.web.api import shapes
from evenhand.web.api.scorers import PassMark
from evenhand.web.pages.scorers import scorer_page
from evenhand.web.rendering import go_to

router = APIRouter(prefix="/scorers/{scorer}")


@router.get("/versions")
def versions(
    request: Request,
    scorer: ScorerName,
    service: ServiceDep,
    _: Auditor,
    now: Annotated[shapes.Whole | None, Query()] = None,
) -> Response:
    found = scorers.versions_of(service.database, scorer)
    judge = scorers.active_judge(service.database, scorer)
    names = {
        one.number: scorers.judge_of(service.database, scorer, one.number).term_names
        for one in found
        if one.weights
    }
    notice = f"Version {now} is in use for new decisions." if now == judge.version else None
    shift = shifts.find(service.database, judge)
    shown = {
        "versions": found,
        "names": names,
        "notice": notice,
        "warning": shift and shift.warning(()),
        "since": shift.since if shift else judge.since,
    }
    return scorer_page(request, service, scorer, "versions.html", **shown)


@router.post("/retrain")
def retrain(
    scorer: ScorerName,
    service: ServiceDep,
    account: Admin,
    since: Annotated[date | None, Form()] = None,
) -> Response:
    return _in_use(scorer, retraining.retrain(service.database, account.name, scorer, since).number)


@router.post("/cutoff")
def change_pass_mark(
    scorer: ScorerName, cutoff: Annotated[PassMark, Form()], service: ServiceDep, account: Admin
) -> Response:
    return _in_use(scorer, pass_mark.change(service.database, account.name, scorer, cutoff).number)


@router.post("/versions/{number}/restore")
def restore(
    scorer: ScorerName, number: Annotated[shapes.Whole, Path()], service: ServiceDep, account: Admin
) -> Response:
    scorers.restore(service.database, account.name, scorer, number)
    return _in_use(scorer, number)


def _in_use(scorer: str, number: int) -> Response:
    return go_to(f"/scorers/{scorer}/versions?now={number}")

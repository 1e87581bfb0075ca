"""Erasing a person, after a preview, and deleting a scorer."""

from typing import Annotated, Any
from urllib.parse import urlencode

from fastapi import APIRouter, Form, Query, Request
from pydantic import BaseModel, Field
from starlette.responses import Response

from evenhand.errors import EvenhandError
from evenhand.review import erasing
from evenhand.web import limits
from evenhand.web.access import Admin, ScorerName, ServiceDep
from evenhand.web.api import shapes
from evenhand.web.pages.scorers import home_page, scorer_page
from evenhand.web.problems import status_of
from evenhand.web.rendering import go_to
from evenhand.web.service import Service

router = APIRouter(prefix="/scorers/{scorer}")

_GONE = "Nothing of that person's is stored any more."


class Whose(BaseModel):
    """People, each by the number of one decision, which keeps their ids out of addresses."""

    decision: list[shapes.Whole] = Field([], max_length=limits.PAGE)
    past: list[shapes.Whole] = Field([], max_length=limits.PAGE)


@router.get("/erasures")
def erase_form(
    request: Request,
    scorer: ScorerName,
    whose: Annotated[Whose, Query()],
    service: ServiceDep,
    _: Admin,
) -> Response:
    candidates = erasing.numbered(service.database, scorer, whose.decision, whose.past)
    people = erasing.people(service.database, scorer, candidates)
    notice = _GONE if (whose.decision or whose.past) and not people else None
    stays = {one.candidate: erasing.what_stays(service.database, scorer, one) for one in people}
    return _page(request, service, scorer, people=people, stays=stays, notice=notice)


@router.post("/erasures")
def find(
    request: Request,
    scorer: ScorerName,
    candidate: Annotated[shapes.Id, Form()],
    service: ServiceDep,
    _: Admin,
) -> Response:
    database = service.database
    candidates = [candidate, *erasing.whose(database, scorer, candidate)]
    if not (people := erasing.people(database, scorer, candidates)):
        error = erasing.absent(database, scorer, candidate, candidate)
        return _page(request, service, scorer, status_of(error), error=error)
    numbers = [
        ("decision", one.logged[0].number) if one.logged else ("past", one.past[0])
        for one in people[: limits.PAGE]
    ]
    return go_to(f"/scorers/{scorer}/erasures?{urlencode(numbers)}")


@router.post("/erase")
def erase(
    request: Request,
    scorer: ScorerName,
    whose: Annotated[Whose, Form()],
    service: ServiceDep,
    account: Admin,
) -> Response:
    if not (found := erasing.numbered(service.database, scorer, whose.decision, whose.past)):
        return _page(request, service, scorer, notice=_GONE)
    done = erasing.erase(service.database, account.name, scorer, found[0])
    notice = (
        f"Erased. Logged decisions: {done.decisions:,}. Past decisions: {done.past_decisions:,}."
    )
    return _page(request, service, scorer, notice=notice, warning=done.warning)


@router.post("/admissions")
def admit(
    request: Request,
    scorer: ScorerName,
    id: Annotated[shapes.Id, Form()],
    service: ServiceDep,
    account: Admin,
) -> Response:
    try:
        erasing.admit(service.database, account.name, scorer, id, None)
    except EvenhandError as error:
        return _page(request, service, scorer, status_of(error), error=error)
    return _page(request, service, scorer, notice="That person's decisions can be added again.")


@router.post("/delete")
def delete(
    request: Request,
    scorer: ScorerName,
    name: Annotated[str, Form()],
    service: ServiceDep,
    account: Admin,
) -> Response:
    if name.strip() != scorer:
        error = f"Nothing was deleted, because the name typed is not {scorer}."
        return _page(request, service, scorer, 422, error=error)
    if erasing.delete_scorer(service.database, account.name, scorer):
        return go_to("/")
    return home_page(
        request, service, notice="The scorer is deleted.", warning=erasing.STILL_IN_LOG
    )


@router.get("/erase")
@router.get("/admissions")
def back_to_form(scorer: ScorerName, _: Admin) -> Response:
    """Where a reload leads, once the answer to a form is gone."""
    return go_to(f"/scorers/{scorer}/erasures")


def _page(
    request: Request, service: Service, scorer: str, status: int = 200, **values: Any
) -> Response:
    shown = {"people": [], "is_sqlite": service.database.is_sqlite} | values
    return scorer_page(request, service, scorer, "erase.html", status, **shown)

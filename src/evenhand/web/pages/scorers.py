"""The home page, and each scorer's set-up, dashboard and versions."""

from typing import Annotated, Any

from fastapi import APIRouter, Form, Path, Request, UploadFile
from starlette.responses import Response

from evenhand.errors import EvenhandError, SpecError
from evenhand.review import dashboard, erasing, scorers
from evenhand.review.learning import retraining, setup
from evenhand.review.store import tallies
from evenhand.settings.spec import resolve_spec
from evenhand.web import files
from evenhand.web.access import (
    AUDITORS,
    Admin,
    Anyone,
    Auditor,
    Reader,
    ScorerName,
    ServiceDep,
    Submitter,
)
from evenhand.web.analysis.questions import QUESTIONS
from evenhand.web.api import shapes
from evenhand.web.pages.dashboard_layout import document
from evenhand.web.problems import status_of
from evenhand.web.rendering import embedded, go_to, page
from evenhand.web.service import Service

router = APIRouter()


@router.get("/")
def home(request: Request, service: ServiceDep, _: Anyone, deleted: bool = False) -> Response:
    watched = scorers.watched(service.database)
    waiting = {one.name: tallies.waiting(service.database, one.name) for one in watched}
    notice = "The upload and its reports are deleted." if deleted else None
    shown = {"scorers": watched, "waiting": waiting, "questions": QUESTIONS, "notice": notice}
    return page(request, "home.html", **shown)


@router.get("/scorers")
def set_up_form(request: Request, _: Admin) -> Response:
    return page(request, "set_up.html", typed={"check_past": "on"})


@router.post("/scorers")
def set_up(
    request: Request,
    service: ServiceDep,
    account: Admin,
    name: Annotated[str, Form()] = "",
    score: Annotated[str, Form()] = "",
    cutoff: Annotated[str, Form()] = "",
    id: Annotated[str, Form()] = "",
    second_id: Annotated[str, Form()] = "",
    check_past: Annotated[bool, Form()] = False,
    past: UploadFile | None = None,
    join: UploadFile | None = None,
    spec: UploadFile | None = None,
) -> Response:
    typed = {"score": score, "cutoff": cutoff, "id": id}
    try:
        given = resolve_spec(
            files.spec_from(service, spec),
            {key: text.strip() or None for key, text in typed.items()},
        )
        if given.id and (second_id.strip() or not given.join_on):
            ids = filter(None, (given.id, second_id.strip()))
            given = resolve_spec(given, {"join_on": "=".join(ids)})
        options = setup.Options(check_past=check_past)
        made = files.set_up(service, account.name, name.strip(), given, (past, join), options)
    except EvenhandError as error:
        again = typed | {"name": name, "second_id": second_id, "check_past": check_past}
        return page(request, "set_up.html", status_of(error), typed=again, error=error)
    return page(request, "started.html", 201, scorer=made, notes=made.notes)


@router.get("/scorers/{scorer}/dashboard")
def show_dashboard(
    request: Request, scorer: ScorerName, service: ServiceDep, account: Reader
) -> Response:
    judge = scorers.active_judge(service.database, scorer)
    figures = dashboard.dashboard(service.database, judge, with_groups=account.role in AUDITORS)
    report = embedded(document(figures))
    return page(request, "dashboard.html", scorer=scorers.describe(judge), report=report)


@router.get("/scorers/{scorer}/files")
def add_form(request: Request, scorer: ScorerName, service: ServiceDep, _: Submitter) -> Response:
    return _scorer_page(request, service, scorer, "add.html")


@router.post("/scorers/{scorer}/files")
def add(
    request: Request,
    scorer: ScorerName,
    service: ServiceDep,
    _: Submitter,
    file: UploadFile | None = None,
    join: UploadFile | None = None,
    spec: UploadFile | None = None,
) -> Response:
    try:
        added = files.add_file(service, scorer, (file, join), spec)
    except EvenhandError as error:
        return _scorer_page(request, service, scorer, "add.html", status_of(error), error=error)
    notice = f"New decisions: {added.new:,}. Already here: {added.repeated:,}."
    return _scorer_page(request, service, scorer, "add.html", notice=notice, notes=added.notes)


@router.get("/scorers/{scorer}/versions")
def versions(request: Request, scorer: ScorerName, service: ServiceDep, _: Auditor) -> Response:
    found = scorers.versions_of(service.database, scorer)
    judge = scorers.active_judge(service.database, scorer)
    names = dict(zip(judge.settings.features, judge.explainer.names, strict=True))
    return _scorer_page(request, service, scorer, "versions.html", versions=found, names=names)


@router.post("/scorers/{scorer}/retrain")
def retrain(scorer: ScorerName, service: ServiceDep, account: Admin) -> Response:
    retraining.retrain(service.database, account.name, scorer)
    return go_to(f"/scorers/{scorer}/versions")


@router.post("/scorers/{scorer}/versions/{number}/restore")
def restore(
    scorer: ScorerName, number: Annotated[shapes.Whole, Path()], service: ServiceDep, account: Admin
) -> Response:
    scorers.restore(service.database, account.name, scorer, number)
    return go_to(f"/scorers/{scorer}/versions")


@router.get("/scorers/{scorer}/erasures")
def erase_form(request: Request, scorer: ScorerName, service: ServiceDep, _: Admin) -> Response:
    return _scorer_page(request, service, scorer, "erase.html")


@router.post("/scorers/{scorer}/erasures")
def erase(
    request: Request,
    scorer: ScorerName,
    candidate: Annotated[shapes.Id, Form()],
    service: ServiceDep,
    account: Admin,
) -> Response:
    try:
        counts = erasing.erase(service.database, account.name, scorer, candidate)
    except EvenhandError as error:
        return _scorer_page(request, service, scorer, "erase.html", status_of(error), error=error)
    logged, past = counts.decisions, counts.past_decisions
    notice = f"Erased. Logged decisions: {logged:,}. Past decisions: {past:,}."
    return _scorer_page(request, service, scorer, "erase.html", notice=notice)


@router.post("/scorers/{scorer}/delete")
def delete(
    request: Request,
    scorer: ScorerName,
    name: Annotated[str, Form()],
    service: ServiceDep,
    account: Admin,
) -> Response:
    if name.strip() != scorer:
        error = SpecError(f"Nothing was deleted, because the name typed is not {scorer}.")
        return _scorer_page(request, service, scorer, "erase.html", 422, error=error)
    erasing.delete_scorer(service.database, account.name, scorer)
    return go_to("/")


def _scorer_page(
    request: Request, service: Service, name: str, template: str, status: int = 200, **values: Any
) -> Response:
    judge = scorers.active_judge(service.database, name)
    return page(
        request, template, status, scorer=scorers.describe(judge), spec=judge.spec, **values
    )

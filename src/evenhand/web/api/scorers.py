"""Setting up scorers, watching how they do, and retraining."""

from datetime import date
from functools import partial
from pathlib import Path as FilePath
from tempfile import TemporaryDirectory
from typing import Annotated, Any

from fastapi import APIRouter, Form, Path, UploadFile
from pydantic import BaseModel, Field, FiniteFloat
from pydantic_core import to_json
from starlette.responses import Response

from evenhand.attribution.live import LARGEST_NUMBER
from evenhand.results import to_plain
from evenhand.review import dashboard, erasing, scorers
from evenhand.review.errors import ConflictError
from evenhand.review.learning import pass_mark, retraining, setup
from evenhand.review.scorer_settings import DEFAULT_SPOT_CHECKS
from evenhand.settings.spec import resolve_spec
from evenhand.web import feeding, files
from evenhand.web.access import AUDITORS, Admin, Anyone, Auditor, Reader, ScorerName, ServiceDep
from evenhand.web.api import shapes
from evenhand.web.isolated import isolated
from evenhand.web.rendering import as_json_response

router = APIRouter(prefix="/scorers", tags=["scorers"])

PassMark = Annotated[FiniteFloat, Field(ge=-LARGEST_NUMBER, le=LARGEST_NUMBER)]

_NOT_SCRUBBED = {"description": "Deleted, but a reader keeps a copy in SQLite's files for now."}


class NewCutoff(shapes.Strict):
    cutoff: PassMark


class ErasureAnswer(BaseModel):
    decisions: int
    past_decisions: int
    warning: str | None = None
    candidate: str | None = Field(None, description="In a preview, who would be erased.")
    ids: list[str] | None = Field(None, description="In a preview, their logged decisions.")


@router.get("")
def list_scorers(service: ServiceDep, _: Anyone) -> list[scorers.WatchedScorer]:
    """Each scorer, with the features that it takes."""
    return scorers.watched(service.database)


@router.post("", status_code=201)
def post_scorer(body: shapes.NewScorer, service: ServiceDep, account: Admin) -> setup.Started:
    """Start watching a scorer, from its spec and its past decisions."""
    spec = resolve_spec(None, {key: value for key, value in body.spec.items() if key != "format"})
    options = setup.Options(
        body.spot_checks, body.show_self_reported, body.check_past, body.candidate
    )
    with TemporaryDirectory(dir=service.uploads) as folder:
        past = FilePath(folder, "past")
        past.write_bytes(b"\n".join(map(to_json, body.past)))
        return isolated(
            partial(setup.watch, service.database, account.name, body.name, spec, past, options)
        )


@router.post("/upload", status_code=201)
def upload_scorer(
    name: Annotated[str, Form()],
    spec: UploadFile,
    past: UploadFile,
    service: ServiceDep,
    account: Admin,
    response: Response,
    join: UploadFile | None = None,
    spot_checks: Annotated[float, Form(ge=0, le=1)] = DEFAULT_SPOT_CHECKS,
    show_self_reported: Annotated[bool, Form()] = False,
    check_past: Annotated[bool, Form()] = False,
    candidate: Annotated[str | None, Form(description="The column that names the person.")] = None,
    preview: Annotated[bool, Form(description="Store nothing, and answer 200.")] = False,
) -> setup.Started:
    """The same, from a spec file and an export."""
    options = setup.Options(spot_checks, show_self_reported, check_past, candidate)
    given = files.spec_from(service, spec)
    response.status_code = 200 if preview else 201
    return feeding.set_up(
        service, account.name, name, given, (past, join), options, preview=preview
    )


@router.get("/{scorer}")
def get_scorer(scorer: ScorerName, service: ServiceDep, _: Anyone) -> scorers.WatchedScorer:
    """One scorer, with the features that it takes."""
    return scorers.describe(scorers.active_judge(service.database, scorer))


@router.delete("/{scorer}", status_code=204, responses={202: _NOT_SCRUBBED})
def delete_scorer(scorer: ScorerName, service: ServiceDep, account: Admin) -> Response:
    """Delete its decisions, reviews and versions for good. The history stays."""
    if erasing.delete_scorer(service.database, account.name, scorer):
        return Response(status_code=204)
    return as_json_response({"warning": erasing.STILL_IN_LOG}, 202)


@router.get("/{scorer}/dashboard", response_model=dict[str, Any])
def get_dashboard(scorer: ScorerName, service: ServiceDep, account: Reader) -> Response:
    """Flag and override rates, in all and by month, and the fit. Auditors also get the audits."""
    judge = scorers.active_judge(service.database, scorer)
    figures = dashboard.dashboard(service.database, judge, with_groups=account.role in AUDITORS)
    return as_json_response(to_plain(figures))


@router.get("/{scorer}/versions")
def list_versions(scorer: ScorerName, service: ServiceDep, _: Auditor) -> list[scorers.Version]:
    """Newest first, each with its weights and limits."""
    return scorers.versions_of(service.database, scorer)


@router.post("/{scorer}/retrain", status_code=201)
def retrain(
    scorer: ScorerName, service: ServiceDep, account: Admin, since: date | None = None
) -> scorers.Version:
    """Refit the reference model and recalibrate the flag limit, as a new version.

    With `since`, it learns only from that day on, and judges those decisions again.
    """
    return retraining.retrain(service.database, account.name, scorer, since)


@router.post("/{scorer}/cutoff")
def change_cutoff(
    scorer: ScorerName, body: NewCutoff, service: ServiceDep, account: Admin
) -> scorers.Version:
    """A new version with this pass mark, for new decisions. If it is the mark already, none."""
    return pass_mark.change(service.database, account.name, scorer, body.cutoff)


@router.post("/{scorer}/versions/{number}/restore", status_code=204)
def restore_version(
    scorer: ScorerName, number: Annotated[shapes.Whole, Path()], service: ServiceDep, account: Admin
) -> None:
    """Judge new decisions by this version again."""
    scorers.restore(service.database, account.name, scorer, number)


@router.post("/{scorer}/erasures", response_model_exclude_none=True, responses={202: _NOT_SCRUBBED})
def erase_candidate(
    scorer: ScorerName,
    body: shapes.Erasure,
    service: ServiceDep,
    account: Admin,
    response: Response,
) -> ErasureAnswer:
    """Delete one candidate's decisions and notes, and keep them out from now on."""
    database = service.database
    named = [body.candidate] if body.candidate else erasing.whose(database, scorer, body.id or "")
    if not (people := erasing.people(database, scorer, named)):
        raise erasing.absent(database, scorer, body.candidate, body.id)
    if len(people) > 1:
        raise ConflictError("Several people have a past decision with that id. Send `candidate`.")
    (one,) = people
    if body.preview:
        ids = [logged.id for logged in one.logged]
        return ErasureAnswer(
            decisions=len(ids),
            past_decisions=len(one.past),
            candidate=one.candidate,
            ids=ids,
            warning=erasing.what_stays(database, scorer, one),
        )
    done = erasing.erase(database, account.name, scorer, one.candidate)
    response.status_code = 202 if done.warning else 200
    return ErasureAnswer(**vars(done))


@router.post("/{scorer}/admissions", status_code=204)
def admit_candidate(
    scorer: ScorerName, body: shapes.Someone, service: ServiceDep, account: Admin
) -> None:
    """Take an erased person's decisions again, as when they apply anew."""
    erasing.admit(service.database, account.name, scorer, body.candidate, body.id)

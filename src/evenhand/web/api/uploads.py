"""Adding files of decisions, undoing them, and settling unusual values."""

from typing import Annotated

from fastapi import APIRouter, Form, Path, Query, UploadFile
from pydantic import BaseModel, Field

from evenhand.review import scorers
from evenhand.review.queue import corrections, decisions, doubts, importing, uploads
from evenhand.web import feeding, files, limits
from evenhand.web.access import Admin, Auditor, ScorerName, ServiceDep, Submitter, Uploader
from evenhand.web.api import shapes
from evenhand.web.uploads import on_disk

router = APIRouter(prefix="/scorers/{scorer}", tags=["uploads"])

Number = Annotated[shapes.Whole, Path()]
Limit = Annotated[shapes.Limit, Query()]
After = Annotated[shapes.Whole | None, Query(description="The last `number` of the page before.")]


class Chosen(shapes.Strict):
    ids: list[shapes.Id] = Field(min_length=1, max_length=limits.LARGEST_PAGE)


class Counted(BaseModel):
    decisions: int


@router.post("/files")
def post_file(
    scorer: ScorerName,
    file: UploadFile,
    service: ServiceDep,
    account: Submitter,
    join: UploadFile | None = None,
    spec: UploadFile | None = None,
    changed: Annotated[
        importing.IfChanged, Form(description="What to do with rows that differ from those stored.")
    ] = "refuse",
    preview: Annotated[bool, Form(description="Only say what would happen.")] = False,
) -> importing.Added:
    """Store all of an export, or none. `join` is matched on the id; `spec` says how to read it."""
    given = files.spec_from(service, spec)
    with on_disk(service.uploads, file, join) as (path, second):
        both = (files.needed(path, "the decisions"), second)
        return feeding.add(service, account, scorer, both, given, changed, preview=preview)


@router.get("/uploads")
def list_uploads(
    scorer: ScorerName,
    service: ServiceDep,
    _: Uploader,
    limit: Limit = limits.PAGE,
    after: After = None,
) -> list[uploads.Upload]:
    """The files that added or corrected decisions, newest first."""
    scorers.active_judge(service.database, scorer)
    return uploads.latest(service.database, scorer, limit, after)


@router.get("/uploads/{number}/corrections")
def list_corrections(
    scorer: ScorerName,
    number: Number,
    service: ServiceDep,
    _: Auditor,
    limit: Limit = limits.PAGE,
    after: After = None,
) -> list[corrections.Correction]:
    """Each value that an upload corrected, before and after."""
    judge = scorers.active_judge(service.database, scorer)
    uploads.find(service.database, scorer, number)
    return corrections.made_by(service.database, judge, number, limit, after or 0)


@router.post("/uploads/{number}/undo")
def undo_upload(
    scorer: ScorerName,
    number: Number,
    service: ServiceDep,
    account: Submitter,
    reviewed: Annotated[
        shapes.Whole, Query(description="How many reviewed decisions may be deleted; for admins.")
    ] = 0,
) -> uploads.Undoing:
    """Remove the decisions that a file added, and take back its corrections."""
    return feeding.undo(service, account, scorer, number, reviewed)


@router.get("/unusual")
def list_unusual(
    scorer: ScorerName,
    service: ServiceDep,
    _: Admin,
    limit: Limit = limits.PAGE,
    after: After = None,
) -> list[doubts.Doubt]:
    """Decisions with a value that looks like a mistake. Retraining leaves them out."""
    judge = scorers.active_judge(service.database, scorer)
    return doubts.listed(service.database, judge, limit, after or 0)


@router.post("/unusual/keep")
def keep_unusual(scorer: ScorerName, body: Chosen, service: ServiceDep, account: Admin) -> Counted:
    """Say that these decisions are right, so that retraining learns from them."""
    numbers = [decisions.find(service.database, scorer, id)["number"] for id in body.ids]
    return Counted(decisions=doubts.keep(service.database, account.name, scorer, numbers))


@router.post("/removals")
def remove_decisions(
    scorer: ScorerName, body: Chosen, service: ServiceDep, account: Admin
) -> Counted:
    """Delete decisions that were sent by mistake, with their reviews. They can be sent again."""
    numbers = [decisions.find(service.database, scorer, id)["number"] for id in body.ids]
    return Counted(decisions=doubts.remove(service.database, account.name, scorer, numbers))

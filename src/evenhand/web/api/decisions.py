"""Posting decisions, reading them back, and reviewing them."""

import hashlib
from collections.abc import Callable, Sequence
from typing import Annotated, Any

from fastapi import APIRouter, Form, Path, Query, Request, UploadFile
from fastapi.exceptions import RequestValidationError
from pydantic import ValidationError
from starlette.concurrency import run_in_threadpool
from starlette.convertors import PathConvertor, register_url_convertor
from starlette.responses import Response

from evenhand.errors import DataError, listing, quoted
from evenhand.review import scorers
from evenhand.review.accounts import Caller
from evenhand.review.judging import BY_OCR, QUEUES, Judge, Submission, was_read_by_ocr
from evenhand.review.queue import decisions, doubts, holds, intake, reviews, single
from evenhand.review.store import tallies
from evenhand.review.store.database import Database, now
from evenhand.review.store.schema import Row
from evenhand.web import feeding
from evenhand.web.access import (
    AUDITORS,
    Reader,
    Reviewer,
    ScorerName,
    ServiceDep,
    Submitter,
    require,
)
from evenhand.web.api import shapes
from evenhand.web.exporting import WORKBOOK, Download
from evenhand.web.rendering import as_json_response


class _AnyText(PathConvertor):
    """An id can hold a slash, and also a line break, at which `path` would stop."""

    regex = "(?s:.*)"


register_url_convertor("text", _AnyText())
router = APIRouter(prefix="/scorers/{scorer}", tags=["decisions"])

_NEW_OR_REPEATED: dict[str, Any] = {
    "status_code": 201,
    "response_model": shapes.Posted,
    "responses": {200: {"model": shapes.Posted, "description": "A repeat; nothing changed."}},
}


@router.post("/decisions", **_NEW_OR_REPEATED)
async def post_decision(
    scorer: ScorerName, body: shapes.NewDecision, request: Request, _: Submitter
) -> Response:
    """Explain and store one decision. The same id with other content is a conflict."""
    # Not ServiceDep: this is the busiest route, and each dependency slows it noticeably.
    database = request.state.service.database

    def sent(judge: Judge) -> Submission:
        return body.submission(bool(judge.spec.score))

    # Handing the work to a thread and back adds a quarter to a quick post.
    if stored := single.submit_if_quick(database, scorer, sent):
        return _answer(database, stored)
    return await run_in_threadpool(_one, database, scorer, sent)


@router.post("/batches", response_model=shapes.Batch)
def post_batch(
    scorer: ScorerName, body: shapes.NewBatch, service: ServiceDep, _: Submitter
) -> Response:
    """Store all of the decisions or none. The answers are in the order sent."""
    database, judge = service.database, scorers.active_judge(service.database, scorer)
    submissions = [one.submission(bool(judge.spec.score)) for one in body.decisions]
    rows, new = intake.submit(database, judge, submissions)
    shown = [decisions.shown(database, row) for row in rows]
    return as_json_response({"new": new, "decisions": shown} | _warned(judge, rows))


@router.post("/resumes", **_NEW_OR_REPEATED)
def post_resume(
    scorer: ScorerName,
    decision: Annotated[str, Form(description="The decision as JSON; its features take priority.")],
    resume: UploadFile,
    job: Annotated[UploadFile | str, Form(description="A description or skills; a file or text.")],
    service: ServiceDep,
    _: Submitter,
    tiers: UploadFile | None = None,
) -> Response:
    """Post a decision whose features are read from a resume. The file is not kept."""
    judge = scorers.active_judge(service.database, scorer)
    try:
        body = shapes.NewDecision.model_validate_json(decision)
    except ValidationError as error:
        found = [{**each, "loc": ("body", "decision", *each["loc"])} for each in error.errors()]
        raise RequestValidationError(found) from None
    as_of = (body.decided_at or now()).date()
    read, source, by_ocr = feeding.resume_features(service, resume, job, tiers, as_of)
    submission = body.submission(bool(judge.spec.score))
    wanted = {name: value for name, value in read.items() if name in judge.settings.features}
    if not wanted:
        raise DataError(
            f"Scorer {quoted(scorer)} has none of a resume's features: {listing(read)}."
        )
    submission.features, submission.by_ocr = wanted | body.features, by_ocr
    submission.digest = hashlib.sha256(f"{source}{body.model_dump_json()}".encode()).hexdigest()
    return _one(service.database, scorer, lambda _: submission)


@router.get("/decisions", response_model=shapes.DecisionPage)
def list_decisions(
    scorer: ScorerName,
    query: Annotated[shapes.Listing, Query()],
    service: ServiceDep,
    account: Reader,
) -> Response:
    """Newest first."""
    scorers.active_judge(service.database, scorer)
    found = decisions.listed(service.database, scorer, query.chosen(), query.limit, query.after)
    return as_json_response(_page(service.database, found, account))


@router.get("/queue", response_model=shapes.QueuePage)
def list_queue(
    scorer: ScorerName,
    query: Annotated[shapes.Queueing, Query()],
    service: ServiceDep,
    account: Reader,
) -> Response:
    """Decisions that await a review, people harmed first."""
    scorers.active_judge(service.database, scorer)
    found = decisions.queue(service.database, scorer, query.queued, query.limit, query.after)
    counts = tallies.waiting(service.database, scorer)
    waiting = {"waiting": {queued: counts[queued] for queued in QUEUES}}
    return as_json_response(_page(service.database, found, account) | waiting)


@router.post(
    "/queue/next",
    response_model=decisions.Decision,
    responses={204: {"description": "Nothing is waiting that another reviewer does not hold."}},
)
def take_next(scorer: ScorerName, service: ServiceDep, account: Reviewer) -> Response:
    """The first waiting decision that no other reviewer holds. It is yours for 15 minutes."""
    scorers.active_judge(service.database, scorer)
    if row := holds.take_next(service.database, account.name, scorer, None, None):
        return as_json_response(view_for(account)(service.database, row))
    return Response(status_code=204)


@router.get(
    "/export", response_class=Response, responses={200: {"content": {"text/csv": {}, WORKBOOK: {}}}}
)
def export_decisions(
    scorer: ScorerName,
    query: Annotated[shapes.Exporting, Query()],
    service: ServiceDep,
    account: Reader,
) -> Response:
    """Every matching decision, with its features and review. `waiting=true` gives the queue."""
    if query.self_reported:
        require(account, AUDITORS)
    download = Download(service, scorer, view_for(account), query.self_reported)
    return download.response(query.chosen(), query.format)


@router.get("/decisions/{id:text}", response_model=decisions.Decision)
def get_decision(
    scorer: ScorerName,
    id: Annotated[shapes.Id, Path()],
    service: ServiceDep,
    account: Reader,
    self_reported: bool = False,
) -> Response:
    """With `self_reported`, admins and auditors get it with sex and race counted as proxies."""
    if self_reported:
        require(account, AUDITORS)
    view = decisions.measured if self_reported else view_for(account)
    return as_json_response(view(service.database, decisions.find(service.database, scorer, id)))


@router.post("/reviews", status_code=201)
def post_review(
    scorer: ScorerName, body: shapes.NewReview, service: ServiceDep, account: Reviewer
) -> reviews.Review:
    """Accept or override the scorer. A stale `revision` is a conflict."""
    row = decisions.find(service.database, scorer, body.id)
    return reviews.record(
        service.database, account.name, row, body.verdict, body.note, body.revision
    )


@router.post("/reviews/undo", status_code=204)
def undo_review(
    scorer: ScorerName, body: shapes.Undoing, service: ServiceDep, account: Reviewer
) -> None:
    """Take back your own review, within 15 minutes. The history keeps both."""
    row = decisions.find(service.database, scorer, body.id)
    reviews.undo(service.database, account.name, row, body.revision)


@router.get("/reviews")
def list_reviews(
    scorer: ScorerName, id: Annotated[shapes.Id, Query()], service: ServiceDep, _: Reader
) -> list[reviews.Review]:
    """Every review of one decision that was not undone, oldest first."""
    return reviews.of_decision(service.database, decisions.find(service.database, scorer, id))


def view_for(account: Caller) -> decisions.View:
    """Those who may see self-reported groups may also see the score."""
    return decisions.shown if account.role in AUDITORS else decisions.blind


def _one(database: Database, scorer: str, sent: Callable[[Judge], Submission]) -> Response:
    return _answer(database, single.submit(database, scorer, sent))


def _answer(database: Database, stored: single.Stored) -> Response:
    judge, row, new = stored
    answer = {**decisions.shown(database, row), **_warned(judge, [row])}
    return as_json_response(answer, 201 if new else 200)


def _warned(judge: Judge, rows: Sequence[Row]) -> dict[str, Any]:
    found = [*doubts.warnings(judge, rows), *[BY_OCR] * any(map(was_read_by_ocr, rows))]
    return {"warnings": found} if found else {}


def _page(database: Database, found: decisions.Page, account: Caller) -> dict[str, Any]:
    shown = [view_for(account)(database, row) for row in found.rows]
    return {"decisions": shown, "next": found.next}

"""The queue, the list of decisions, and the page where one is reviewed."""

from typing import Annotated

from fastapi import APIRouter, Form, Path, Query, Request
from pydantic_core import from_json
from starlette.responses import Response

from evenhand.errors import EvenhandError
from evenhand.review import scorers
from evenhand.review.judging import Judge
from evenhand.review.learning import calibration, monitoring, retraining
from evenhand.review.queue import decisions, reviews
from evenhand.review.store import tallies
from evenhand.review.store.database import Database
from evenhand.web.access import AUDITORS, Reader, Reviewer, ScorerName, ServiceDep, require
from evenhand.web.api import shapes
from evenhand.web.api.decisions import export_decisions
from evenhand.web.problems import status_of
from evenhand.web.rendering import go_to, page

router = APIRouter(prefix="/scorers/{scorer}")
router.get("/export")(export_decisions)

# Pages name a decision by our number, which keeps candidates' ids out of browsers' histories.
Number = Annotated[shapes.Whole, Path()]


@router.get("/queue")
def queue(
    request: Request,
    scorer: ScorerName,
    query: Annotated[shapes.Queueing, Query()],
    service: ServiceDep,
    _: Reader,
) -> Response:
    database = service.database
    found = decisions.queue(database, scorer, query.queued, query.limit, query.after)
    counts = {"waiting": tallies.waiting(database, scorer), "progress": _progress(database, scorer)}
    return _listing(request, database, scorer, "queue.html", found, query=query, **counts)


@router.get("/decisions")
def listing(
    request: Request,
    scorer: ScorerName,
    query: Annotated[shapes.Listing, Query()],
    service: ServiceDep,
    _: Reader,
) -> Response:
    found = decisions.listed(service.database, scorer, query.chosen(), query.limit, query.after)
    filters = request.url.remove_query_params(["after", "limit"]).query
    return _listing(
        request, service.database, scorer, "decisions.html", found, query=query, filters=filters
    )


@router.get("/decisions/{number}")
def decision(
    request: Request,
    scorer: ScorerName,
    number: Number,
    service: ServiceDep,
    account: Reader,
    self_reported: bool = False,
    saved: bool = False,
) -> Response:
    if self_reported:
        require(account, AUDITORS)
    notice = None
    if saved:
        progress = _progress(service.database, scorer)
        notice = f"Your review was saved. This is the next in the queue. {progress}"
    return _decision(request, service.database, scorer, number, self_reported, notice=notice)


@router.post("/decisions/{number}")
def review(
    request: Request,
    scorer: ScorerName,
    number: Number,
    verdict: Annotated[decisions.Verdict, Form()],
    revision: Annotated[shapes.Whole, Form()],
    service: ServiceDep,
    account: Reviewer,
    note: Annotated[str, Form()] = "",
) -> Response:
    database = service.database
    row = decisions.find(database, scorer, number)
    try:
        reviews.record(database, account.name, row, verdict, note, revision)
    except EvenhandError as error:
        status = status_of(error)
        return _decision(request, database, scorer, number, False, status, error=error, note=note)
    if following := _following(database, row):
        return go_to(f"/scorers/{scorer}/decisions/{following}?saved=true")
    return go_to(f"/scorers/{scorer}/queue")


def _listing(
    request: Request,
    database: Database,
    scorer: str,
    template: str,
    found: decisions.Page,
    **values: object,
) -> Response:
    judge = scorers.active_judge(database, scorer)
    return page(
        request,
        template,
        scorer=scorers.describe(judge),
        warning=monitoring.fit_warning(judge.fit),
        rows=[(row["number"], decisions.shown(database, row)) for row in found.rows],
        more=found.next and f"?{request.url.include_query_params(after=found.next).query}",
        **values,
    )


def _decision(
    request: Request,
    database: Database,
    scorer: str,
    number: int,
    self_reported: bool,
    status: int = 200,
    **values: object,
) -> Response:
    row = decisions.find(database, scorer, number)
    judge = scorers.judge_of(database, scorer, row["version"])
    given = from_json(row["features"])
    return page(
        request,
        "decision.html",
        status,
        scorer=scorers.describe(judge),
        warning=monitoring.fit_warning(judge.fit),
        number=number,
        d=(decisions.measured if self_reported else decisions.shown)(database, row),
        sign=judge.explainer.sign,
        unlearned={name: given[name] for name in monitoring.unlearned(judge, [given])},
        yes_no=_yes_or_no(judge),
        approximate=judge.model.weights is None,
        self_reported=self_reported,
        reviews=reviews.of_decision(database, row),
        following=_following(database, row),
        **{"note": ""} | values,
    )


def _yes_or_no(judge: Judge) -> dict[tuple[str, float], str]:
    return {
        (column, value): word
        for column in judge.explainer.yes_or_no
        for value, word in ((0, "no"), (1, "yes"))
    }


def _progress(database: Database, scorer: str) -> str:
    done, needed = retraining.reviewed_flags(database, scorer), calibration.FEWEST_REVIEWS
    if done >= needed:
        return "Enough flags have been reviewed for retraining to reconsider the flag limit."
    return f"Flags reviewed: {done} of the {needed} that retraining needs to move the flag limit."


def _following(database: Database, row: decisions.Row) -> int | None:
    """The next in the queue after this one, or at its end, the first that was skipped."""
    for after in (decisions.cursor_of(row), None):
        for other in decisions.queue(database, row["scorer"], None, 1, after).rows:
            if other["number"] != row["number"]:
                return int(other["number"])
    return None

"""The queue, the list of decisions, and the page where one is reviewed."""

import re
from contextlib import suppress
from typing import Annotated, Any
from urllib.parse import urlsplit

from fastapi import APIRouter, Form, Path, Query, Request
from pydantic_core import from_json
from starlette.responses import Response

from evenhand.errors import DataError, EvenhandError
from evenhand.review import scorers
from evenhand.review.accounts import Caller
from evenhand.review.errors import NotFoundError
from evenhand.review.judging import Judge, Queued
from evenhand.review.learning import calibration, monitoring, retraining, shifts
from evenhand.review.queue import corrections, decisions, holds, reviews
from evenhand.review.store import tallies
from evenhand.review.store.database import Database
from evenhand.review.store.schema import Row
from evenhand.web.access import (
    AUDITORS,
    REVIEWERS,
    Reader,
    Reviewer,
    ScorerName,
    ServiceDep,
    require,
)
from evenhand.web.api import shapes
from evenhand.web.api.decisions import view_for
from evenhand.web.exporting import Download
from evenhand.web.problems import status_of
from evenhand.web.rendering import go_to, page
from evenhand.web.wording import chance_points

router = APIRouter(prefix="/scorers/{scorer}")

# Pages name a decision by our number, which keeps candidates' ids out of browsers' histories.
Number = Annotated[shapes.Whole, Path()]

_MOST_COUNTED = 10_000
# Reasons say "may have" of a weight whose interval holds zero.
_SAID_FOR_SURE = re.compile(r"(?<!may have )(raised|lowered) the")


class Queueing(shapes.Queueing):
    reviewed: shapes.Whole | None = None
    """The decision that was just reviewed."""


@router.get("/queue")
def queue(
    request: Request,
    scorer: ScorerName,
    query: Annotated[Queueing, Query()],
    service: ServiceDep,
    account: Reader,
) -> Response:
    database = service.database
    found = decisions.queue(database, scorer, query.queued, query.limit, query.after)
    values = {
        "query": query,
        "waiting": tallies.waiting(database, scorer),
        "progress": _progress(database, scorer),
        "saved": _saved(database, scorer, account, query.reviewed),
    }
    return _listing(request, database, scorer, "queue.html", found, **values)


@router.get("/queue/next")
def take_next(
    scorer: ScorerName,
    service: ServiceDep,
    account: Reviewer,
    queued: Queued | None = None,
    after: shapes.Cursor | None = None,
) -> Response:
    return go_to(_next(service.database, scorer, account, after, queued))


@router.get("/decisions")
def listing(
    request: Request,
    scorer: ScorerName,
    query: Annotated[shapes.Listing, Query()],
    service: ServiceDep,
    _: Reader,
) -> Response:
    database, chosen = service.database, query.chosen()
    found = decisions.listed(database, scorer, chosen, query.limit, query.after)
    matching = decisions.count(database, scorer, chosen, _MOST_COUNTED)
    values = {
        "query": query,
        "filters": request.url.remove_query_params(["after", "limit"]).query,
        "matching": f"Over {_MOST_COUNTED:,}" if matching is None else f"{matching:,}",
    }
    return _listing(request, database, scorer, "decisions.html", found, **values)


@router.get("/export")
def export(
    scorer: ScorerName,
    query: Annotated[shapes.Exporting, Query()],
    service: ServiceDep,
    account: Reader,
) -> Response:
    if query.self_reported:
        require(account, AUDITORS)
    made = Download(service, scorer, view_for(account), query.self_reported, in_chances=True)
    return made.response(query.chosen(), query.format)


@router.get("/decisions/{number}")
def decision(
    request: Request,
    scorer: ScorerName,
    number: Number,
    service: ServiceDep,
    account: Reader,
    self_reported: bool = False,
    reviewed: shapes.Whole | None = None,
    undone: bool = False,
) -> Response:
    database = service.database
    row = decisions.find(database, scorer, number)
    if self_reported:
        require(account, AUDITORS)
    elif account.role in REVIEWERS and row["place"] is not None:
        # Two people who look at the same queue click the same first line.
        is_from_queue = urlsplit(request.headers.get("referer", "")).path.endswith("/queue")
        if not holds.take(database, account.name, number) and is_from_queue:
            return go_to(_next(database, scorer, account, decisions.cursor_of(row)))
    saved = _saved(database, scorer, account, reviewed)
    return _decision(request, database, row, self_reported, saved=saved, undone=undone)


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
        is_reversal = row["revision"] == revision and row["verdict"] not in (None, verdict)
        if is_reversal and not note.strip():
            raise DataError("This reverses an earlier review, so it needs a note that says why.")
        reviews.record(database, account.name, row, verdict, note, revision)
    except EvenhandError as error:
        row = decisions.find(database, scorer, number)
        return _decision(request, database, row, False, status_of(error), error=error, note=note)
    onward = f"/scorers/{scorer}/decisions/{number}"
    if row["place"] is not None:
        onward = _next(database, scorer, account, decisions.cursor_of(row))
    return go_to(f"{onward}?reviewed={number}")


@router.post("/decisions/{number}/undo")
def undo(
    scorer: ScorerName,
    number: Number,
    revision: Annotated[shapes.Whole, Form()],
    service: ServiceDep,
    account: Reviewer,
) -> Response:
    row = decisions.find(service.database, scorer, number)
    reviews.undo(service.database, account.name, row, revision)
    return go_to(f"/scorers/{scorer}/decisions/{number}?undone=true")


def _next(
    database: Database, scorer: str, account: Caller, after: str | None, only: Queued | None = None
) -> str:
    row = holds.take_next(database, account.name, scorer, only, after)
    return f"/scorers/{scorer}/" + (f"decisions/{row['number']}" if row else "queue")


def _view(account: Caller) -> decisions.View:
    """On a page, an admin is a reviewer too."""
    return decisions.blind if account.role in REVIEWERS else decisions.shown


def _listing(
    request: Request,
    database: Database,
    scorer: str,
    template: str,
    found: decisions.Page,
    **values: object,
) -> Response:
    judge, account = scorers.active_judge(database, scorer), request.state.account
    held = holds.holders(database, [row["number"] for row in found.rows])
    trails = reviews.trails(database, found.rows)
    onward = request.url.remove_query_params("reviewed").include_query_params(after=found.next)
    return page(
        request,
        template,
        scorer=scorers.describe(judge),
        warning=_warning(database, judge),
        rows=[
            (
                row["number"],
                _view(account)(database, row),
                reviews.standing(row, trails[row["number"]]),
            )
            for row in found.rows
        ],
        held={number: name for number, name in held.items() if name != account.name},
        more=found.next and f"?{onward.query}",
        **values,
    )


def _decision(
    request: Request,
    database: Database,
    row: Row,
    self_reported: bool,
    status: int = 200,
    **values: object,
) -> Response:
    scorer, number, account = row["scorer"], row["number"], request.state.account
    judge = scorers.judge_of(database, scorer, row["version"])
    given = from_json(row["features"])
    d = (decisions.measured if self_reported else _view(account))(database, row)
    holder = holds.holders(database, [number]).get(number)
    return page(
        request,
        "decision.html",
        status,
        scorer=scorers.describe(judge),
        warning=_warning(database, judge, row),
        d=d,
        bars=_bars(d),
        is_established=_SAID_FOR_SURE.search(d["reasons"]),
        is_blind=decisions.hides_scores(judge) and account.role in REVIEWERS and not self_reported,
        sign=judge.explainer.sign,
        unlearned={name: given.get(name) for name in monitoring.unlearned(judge, [given])},
        yes_no=_yes_or_no(judge),
        approximate=judge.model.weights is None,
        self_reported=self_reported,
        number=number,
        corrected=corrections.of_decision(database, number),
        trail=reviews.trails(database, [row])[number],
        holder=holder if holder != account.name else None,
        left=tallies.waiting(database, scorer).total(),
        progress=_progress(database, scorer),
        cursor=row["place"] is not None and decisions.cursor_of(row),
        **{"note": "", "saved": None, "undone": False} | values,
    )


def _warning(database: Database, judge: Judge, row: Row | None = None) -> str | None:
    """Why the reasons on this page may not be true."""
    shift = shifts.find(database, scorers.active_judge(database, judge.scorer))
    if shift and (row is None or row["decided_at"].date() >= shift.since):
        return shift.warning(judge.settings.hidden)
    return monitoring.fit_warning(judge.fit)


def _saved(
    database: Database, scorer: str, account: Caller, number: int | None
) -> dict[str, Any] | None:
    """Read from the store and not from the address, so that it is true whenever it is shown."""
    with suppress(NotFoundError):
        if number is not None:
            row = decisions.find(database, scorer, number)
            last = reviews.standing(row, reviews.trails(database, [row])[number])
            if last and last["reviewer"] == account.name:
                can_undo = reviews.can_undo(account.name, row, last)
                return {**last, "id": row["id"], "passed": row["passed"], "can_undo": can_undo}
    return None


def _bars(d: decisions.Decision) -> list[decisions.Contribution]:
    if d["unit"] == "points":
        return d["contributions"]
    return [{**c, "points": chance_points(c["points"])} for c in d["contributions"]]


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

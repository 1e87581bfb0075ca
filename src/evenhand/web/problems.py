"""Every refusal as one message: JSON for a program, and a page for a person."""

import logging
import traceback
from collections.abc import Mapping
from http import HTTPStatus

from fastapi.exceptions import RequestValidationError
from sqlalchemy import exc
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from evenhand.attribution.live import LARGEST_NUMBER
from evenhand.errors import DiskFullError, EvenhandError, quoted
from evenhand.review.errors import ConflictError, NotFoundError, ThrottledError
from evenhand.review.queue.exports import LONGEST_TEXT
from evenhand.review.store import disk
from evenhand.web.rendering import as_json_response, page

logger = logging.getLogger("evenhand.web")

NO_SUCH_ADDRESS = "There is nothing at this address."
FAULT = "This is a fault in Evenhand. The service's log shows where."

_NOT_AN_OBJECT = "Send one JSON object, with the header `Content-Type: application/json`."
_NOT_A_VALUE = (
    f"give a number up to {LARGEST_NUMBER:g}, a text of up to {LONGEST_TEXT} characters, true, "
    "false or null."
)
_STATUSES: dict[type, int] = {
    NotFoundError: 404,
    ConflictError: 409,
    ThrottledError: 429,
    DiskFullError: 503,
}


def is_api(request: Request) -> bool:
    path: str = request.scope["path"]
    return path.startswith("/api/") or path in ("/predict", "/health", "/metrics")


def problem(
    request: Request, status: int, message: str, headers: Mapping[str, str] | None = None
) -> Response:
    message = message.encode(errors="replace").decode()
    if is_api(request):
        response = as_json_response({"detail": message}, status)
    else:
        request.state.problem = message
        title = HTTPStatus(status).phrase.capitalize() if status != 422 else "That did not work"
        response = page(request, "problem.html", status, title=title, error=message)
    response.headers.update(headers or {})
    return response


def log_fault(error: Exception) -> None:
    """An exception's message can quote someone's data, so only its place is logged."""
    frames = "".join(traceback.format_tb(error.__traceback__))
    logger.error("%s\n%s", type(error).__name__, frames)


def fault(request: Request, error: Exception) -> Response:
    """Log an error that no route expected, and answer it."""
    if full := _disk_full(request, error):
        return full
    log_fault(error)
    # A constraint fails when a scorer is deleted during a post.
    if isinstance(error, exc.OperationalError | exc.TimeoutError | exc.IntegrityError):
        message = "The database is busy or out of reach. Try again; repeating a post is harmless."
        return problem(request, 503, message, {"retry-after": "5"})
    return problem(request, 500, FAULT)


def _disk_full(request: Request, error: Exception) -> Response | None:
    """Whatever was being written, the libraries would blame the request or its file."""
    if not isinstance(error, DiskFullError):
        # Some libraries do not say why a write failed.
        is_full = isinstance(error, OSError) and disk.is_full(request.state.service.uploads)
        if not (is_full or disk.ran_out(error)):
            return None
        # The database names its own disk, and the service writes nowhere else.
        error = DiskFullError.of()
    logger.error("%s", error)
    return problem(request, 503, str(error), {"retry-after": "60"})


def status_of(error: Exception) -> int:
    return _STATUSES.get(type(error), 422)


def handle(request: Request, error: Exception) -> Response:
    if full := _disk_full(request, error):
        return full
    if isinstance(error, HTTPException):
        detail = NO_SUCH_ADDRESS if error.status_code == 404 else error.detail
        return problem(request, error.status_code, detail, error.headers)
    if isinstance(error, RequestValidationError):
        first = error.errors()[0]
        if first["type"] == "json_invalid":
            return problem(request, 422, f"The body is not JSON: {first['ctx']['error']}.")
        if first["loc"] == ("body",) and first["type"] in ("missing", "model_attributes_type"):
            return problem(request, 422, _NOT_AN_OBJECT)
        # A value that can be of several types gets an error for each, named after the type.
        steps = [step for step in first["loc"] if step != "constrained-float"]
        place = ".".join(map(str, steps[1:] or steps))
        if len(steps) < len(first["loc"]):
            return problem(request, 422, f"{quoted(place)}: {_NOT_A_VALUE}")
        reason = first["msg"].removeprefix("Value error, ")
        return problem(request, 422, f"{quoted(place)}: {reason[0].lower()}{reason[1:]}.")
    on_page = isinstance(error, EvenhandError) and not is_api(request) and error.for_page
    return problem(request, status_of(error), on_page or str(error))

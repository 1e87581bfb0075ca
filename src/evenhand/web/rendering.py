"""Responses: a page from a template, or JSON."""

import re
import threading
from functools import cache

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined
from markupsafe import Markup
from pydantic_core import to_json
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response

from evenhand.attribution.reasons import chance_text
from evenhand.errors import EvenhandError
from evenhand.report import formatting
from evenhand.report.direction import in_order
from evenhand.report.document import Document
from evenhand.report.html import to_body
from evenhand.review.accounts import LOCAL
from evenhand.review.queue.reviews import in_words
from evenhand.web import access, forms, wording
from evenhand.web.cookies import csrf_token
from evenhand.web.posting import posts
from evenhand.wording import number_text

DRAWING = threading.Lock()
"""Matplotlib's settings are global, so one report is drawn at a time."""
# Text between tags. What a form will send back, in a tag or a text area, must stay as it is.
_SHOWN_TEXT = re.compile(r"(<textarea[^<]*)|>[^<]+")


def page(request: Request, template: str, status: int = 200, /, **values: object) -> Response:
    shared = {
        "account": getattr(request.state, "account", None),
        "csrf": csrf_token(request),
        "stamp": posts.stamp(request),
        "path": request.scope["path"],
        "has_models": bool(request.state.service.models),
        "error": None,
        "notice": getattr(request.state, "notice", None),
        "warning": None,
        "notes": (),
        "scorer": None,
        "mistake": None,
    }
    if isinstance(error := values.get("error"), EvenhandError):
        values["error"] = error.for_page
    html = _environment().get_template(template).render(shared | values)
    return HTMLResponse(_SHOWN_TEXT.sub(lambda found: found[1] or in_order(found[0]), html), status)


def go_to(address: str) -> Response:
    return RedirectResponse(address, 303)


def embedded(document: Document) -> Markup:
    with DRAWING:
        return Markup(to_body(document))


def as_json_response(content: object, status: int = 200) -> Response:
    """Skips checking our own output against its documented shape, which tests do instead."""
    return Response(to_json(content, inf_nan_mode="null"), status, media_type="application/json")


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=ChoiceLoader([PackageLoader("evenhand.web"), PackageLoader("evenhand.report")]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(access=access, pairs=lambda texts: [(text, text) for text in texts])
    environment.globals.update(headings=wording.HEADINGS, signs=forms.SIGNS, local=LOCAL)
    environment.globals.update(in_words=in_words, chance=chance_text, in_chances=wording.in_chances)
    environment.filters.update(
        zip=zip,
        figure=lambda value, style="amount": (
            "n/a" if value is None else formatting.figure(value, style)
        ),
        with_interval=formatting.with_interval,
        plain=lambda value: value if isinstance(value, str) else number_text(value),
        when=lambda time: f"{time:%Y-%m-%d %H:%M} UTC",
    )
    return environment

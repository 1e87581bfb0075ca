"""Help, and the API's reference, each drawn from its declarations with no script or network."""

from typing import Any

from fastapi import APIRouter, Request
from starlette.responses import Response

from evenhand.web import forms, wording
from evenhand.web.access import Anyone
from evenhand.web.analysis.questions import QUESTIONS
from evenhand.web.rendering import page

router = APIRouter()


@router.get("/help")
def show_help(request: Request, _: Anyone) -> Response:
    fields = {
        wording.label_of(declared.key): forms.hint_of(declared)
        for question in reversed(QUESTIONS.values())
        for declared in question.fields()
    }
    return page(request, "help.html", questions=QUESTIONS, fields=sorted(fields.items()))


@router.get("/docs")
def docs(request: Request, _: Anyone) -> Response:
    return page(request, "docs.html", schema=request.app.openapi(), type_of=_type_of)


def _type_of(schema: dict[str, Any]) -> str:
    if "$ref" in schema:
        return str(schema["$ref"].rpartition("/")[2])
    if "anyOf" in schema:
        return " or ".join(dict.fromkeys(map(_type_of, schema["anyOf"])))
    if "enum" in schema or "const" in schema:
        return " | ".join(f'"{value}"' for value in schema.get("enum") or [schema["const"]])
    if "items" in schema:
        return f"list of {_type_of(schema['items'])}"
    if "contentMediaType" in schema:
        return "file"
    return str(schema.get("format") or schema.get("type", "any"))

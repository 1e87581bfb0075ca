"""An audit without a terminal: upload a file, pick its columns and values, and get the report."""

from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any, Literal

import fastexcel
from fastapi import APIRouter, Form, Request, UploadFile
from pydantic import BaseModel
from starlette.responses import HTMLResponse, Response

from evenhand.errors import EvenhandError, SpecError, quoted
from evenhand.fairness.audit import audit
from evenhand.spec import Spec, resolve_spec
from evenhand.tables.engine import start_engine
from evenhand.tables.files import identify
from evenhand.tables.labels import is_age, label_key, natural_order, tidy
from evenhand.tables.numerals import looks_numeric
from evenhand.tables.opening import open_table
from evenhand.tables.roles import people_by_level
from evenhand.tables.table import Text
from evenhand.tables.workbooks import SeveralSheetsError
from evenhand.tables.xlsx import check_size
from evenhand.web import uploads
from evenhand.web.access import CurrentService, Reader
from evenhand.web.files import needed
from evenhand.web.problems import status_of
from evenhand.web.rendering import DRAWING, page

router = APIRouter(prefix="/audit")

_ROWS_SAMPLED, _MOST_VALUES = 2_000, 50
_READING = {"sheet", "join_sheet", "join_on", "header_row", "delimiter", "decimal", "encoding"}
_DOWNLOADS = {"html": "text/html", "pdf": "application/pdf", "xlsx": "application/octet-stream"}


class Choices(BaseModel):
    """Everything picked so far. Each step's form carries the earlier steps' in hidden fields."""

    upload: str
    step: Literal["columns", "values", "report", "html", "pdf", "xlsx"] = "columns"
    sheet: str = ""
    join_sheet: str = ""
    join_on: str = ""
    header_row: str = ""
    delimiter: str = ""
    decimal: str = ""
    encoding: str = ""
    group: list[str] = []
    decision: str = ""
    score: str = ""
    cutoff: str = ""
    lower_is_better: bool = False
    by: str = ""
    count: str = ""
    ll144: bool = False
    value: list[str] = []
    meaning: list[str] = []

    def reading(self) -> Spec:
        typed = self.model_dump(include=_READING)
        return resolve_spec(None, {key: text.strip() or None for key, text in typed.items()})

    def spec(self) -> Spec:
        meanings = list(zip(self.value, self.meaning, strict=False)) if self.decision else []
        given = {
            **self.model_dump(include={"decision", "score", "cutoff", "by", "count"}),
            "group": list(filter(None, self.group)),
            "lower_is_better": self.lower_is_better,
            "standard": self.ll144 and "ll144",
            **{
                side: [value for value, meaning in meanings if meaning == side]
                for side in ("favorable", "unfavorable")
            },
        }
        return resolve_spec(self.reading(), {key: value or None for key, value in given.items()})


@router.get("")
def upload_form(request: Request, _: Reader) -> Response:
    return page(request, "audit_upload.html")


@router.post("")
def upload(
    request: Request,
    service: CurrentService,
    account: Reader,
    file: UploadFile | None = None,
    join: UploadFile | None = None,
) -> Response:
    key = uploads.keep(service.uploads, account.name, file, join)
    return step(request, Choices(upload=key), service, account)


@router.post("/steps")
def step(
    request: Request, choices: Annotated[Choices, Form()], service: CurrentService, account: Reader
) -> Response:
    file, join = uploads.kept(service.uploads, account.name, choices.upload)
    path = needed(file, "the decisions or scores")
    shown: dict[str, Any] = {"file": path.name, "choices": choices, "columns": [], "values": []}
    shown |= {"sheets": _sheets(path), "join_sheets": _sheets(join or path)}
    try:
        with open_table(path, choices.reading(), join=join) as table:
            seen = table.peek(table.columns, _ROWS_SAMPLED)
            shown["columns"] = list(map(_described, table.columns, seen))
            if choices.step == "columns":
                return page(request, "audit_columns.html", **shown)
            _check(choices)
            if choices.decision:
                counts = table.count([Text(choices.decision)])
                sizes = people_by_level(counts.keys[0], counts.people)
                found = _spellings(Counter(dict(zip(counts.keys[0].levels, sizes, strict=True))))
                shown["values"] = _few(choices.decision, found)
        if choices.step == "values":
            return page(request, "audit_values.html", **shown)
        return _report(path, join, choices)
    except EvenhandError as error:
        if isinstance(error, SeveralSheetsError):
            notice = "This workbook has several sheets. Pick which to read."
            return page(request, "audit_columns.html", notice=notice, **shown)
        template = "audit_values.html" if shown["values"] else "audit_columns.html"
        return page(request, template, status_of(error), error=error, **shown)


def _sheets(path: Path) -> list[str]:
    """A workbook's sheets, if it has a choice of them. Reading the file reports any fault."""
    try:
        with start_engine() as engine:
            file = identify(path, engine)
            if file.format != "workbook":
                return []
            check_size(file)
            names = fastexcel.read_excel(file.path.read_bytes()).sheet_names
    except Exception:
        return []
    return names if len(names) > 1 else []


def _check(choices: Choices) -> None:
    if not any(choices.group):
        raise SpecError("Pick at least one column of groups to compare.")
    if bool(choices.decision) == bool(choices.score):
        raise SpecError("Pick either the column with the decision or the one with the score.")


def _spellings(counts: Counter[Any]) -> Counter[str]:
    """Values that differ only in case or spacing, under the commonest spelling."""
    usual: dict[str, str] = {}
    merged = Counter[str]()
    for value, times in counts.most_common():
        if value:
            merged[usual.setdefault(label_key(value), tidy(value))] += times
    return merged


def _described(name: str, counts: Counter[str | None]) -> dict[str, Any]:
    values = _spellings(counts)
    is_numeric = 2 * sum(map(looks_numeric, values)) > len(values)
    return {
        "name": name,
        "examples": ", ".join(value[:24] for value, _ in values.most_common(3)),
        "is_numeric": is_numeric,
        "is_age": is_numeric and is_age(name),
    }


def _few(column: str, values: Counter[str]) -> list[tuple[str, int]]:
    if not 0 < len(values) <= _MOST_VALUES:
        raise SpecError(
            f"Column {quoted(column)} has {len(values):,} different values, so it does not look "
            "like a decision. Pick another, or pick it as the score."
        )
    return sorted(values.items(), key=lambda item: natural_order(item[0]))


def _report(path: Path, join: Path | None, choices: Choices) -> Response:
    if choices.decision and not {"favorable", "unfavorable"} <= set(choices.meaning):
        raise SpecError("Mark at least one value as favorable, and one as unfavorable.")
    result = audit(path, spec=choices.spec(), join=join)
    kind = choices.step if choices.step in _DOWNLOADS else "html"
    with TemporaryDirectory(prefix="evenhand-") as folder, DRAWING:
        result.save(saved := Path(folder, f"report.{kind}"))
        content = saved.read_bytes()
    if choices.step not in _DOWNLOADS:
        return HTMLResponse(content)
    headers = {"content-disposition": f'attachment; filename="{saved.name}"'}
    return Response(content, media_type=_DOWNLOADS[kind], headers=headers)

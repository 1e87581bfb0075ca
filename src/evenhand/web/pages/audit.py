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
from evenhand.people.values.labels import is_age, label_key, natural_order, tidy
from evenhand.people.values.roles import people_by_level
from evenhand.settings.audit import AuditSettings
from evenhand.settings.base import READING
from evenhand.settings.shared import Reading
from evenhand.settings.spec import Spec, resolve_spec
from evenhand.tables.engines.local import start_engine
from evenhand.tables.formats.files import identify
from evenhand.tables.formats.workbooks import SeveralSheetsError
from evenhand.tables.formats.xlsx import check_size
from evenhand.tables.numerals import looks_numeric
from evenhand.tables.opening import open_table
from evenhand.tables.table import Text
from evenhand.web import forms, uploads
from evenhand.web.access import Reader, ServiceDep
from evenhand.web.files import needed
from evenhand.web.problems import status_of
from evenhand.web.rendering import DRAWING, page

router = APIRouter(prefix="/audit")

_ROWS_SAMPLED, _MOST_VALUES = 2_000, 50
# The values are marked on a page of their own, and a page has no exit status.
_SIDES = ("favorable", "unfavorable")
_FIELDS = forms.fields_of(AuditSettings, without=(*_SIDES, "fail_on", "definition"))
_DOWNLOADS = {"html": "text/html", "pdf": "application/pdf", "xlsx": "application/octet-stream"}


class Choices(BaseModel):
    """Beside the settings. Each step's form carries the earlier steps' in hidden fields."""

    upload: str
    step: Literal["columns", "values", "report", "html", "pdf", "xlsx"] = "columns"
    value: list[str] = []
    meaning: list[str] = []

    def marked(self) -> dict[str, list[str]]:
        meanings = list(zip(self.value, self.meaning, strict=False))
        return {side: [value for value, own in meanings if own == side] for side in _SIDES}


@router.get("")
def upload_form(request: Request, _: Reader) -> Response:
    return page(request, "audit_upload.html")


@router.post("")
def upload(
    request: Request,
    service: ServiceDep,
    account: Reader,
    file: UploadFile | None = None,
    join: UploadFile | None = None,
) -> Response:
    key = uploads.keep(service.uploads, account.name, file, join)
    return step(request, Choices(upload=key), {}, service, account)


@router.post("/steps")
def step(
    request: Request,
    choices: Annotated[Choices, Form()],
    posted: forms.Posted,
    service: ServiceDep,
    account: Reader,
) -> Response:
    file, join = uploads.kept(service.uploads, account.name, choices.upload)
    path = needed(file, "the decisions or scores")
    shown: dict[str, Any] = {"file": path.name, "choices": choices, "columns": [], "values": []}
    sheets = {"sheet": _sheets(path), "join_sheet": _sheets(join or path)}
    shown |= {"posted": posted, "fields": _FIELDS, "reading": READING, "sheets": sheets}
    try:
        with open_table(path, forms.spec_from(Reading, posted), join=join) as table:
            seen = zip(table.columns, table.peek(table.columns, _ROWS_SAMPLED), strict=True)
            shown["columns"] = [option for column in seen for option in _options(*column)]
            if choices.step == "columns":
                return page(request, "audit_columns.html", **shown)
            spec = forms.spec_from(AuditSettings, posted)
            _check(spec)
            if spec.decision:
                counts = table.count([Text(spec.decision)])
                sizes = people_by_level(counts.keys[0], counts.people)
                found = _spellings(Counter(dict(zip(counts.keys[0].levels, sizes, strict=True))))
                shown["values"] = _few(spec.decision, found)
        if choices.step == "values":
            return page(request, "audit_values.html", **shown)
        return _report(path, join, spec, choices)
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


def _check(spec: Spec) -> None:
    if not spec.group:
        raise SpecError("Pick at least one column of groups to compare.")
    if (spec.decision and spec.score) or not (
        spec.decision or spec.score or spec.stage or spec.total
    ):
        raise SpecError("Pick either the column with the decision or the one with the score.")


def _spellings(counts: Counter[Any]) -> Counter[str]:
    """Values that differ only in case or spacing, under the commonest spelling."""
    usual: dict[str, str] = {}
    merged = Counter[str]()
    for value, times in counts.most_common():
        if value:
            merged[usual.setdefault(label_key(value), tidy(value))] += times
    return merged


def _options(name: str, counts: Counter[str | None]) -> list[tuple[str, str]]:
    """A column as a menu offers it, with its commonest values."""
    values = _spellings(counts)
    examples = ", ".join(value[:24] for value, _ in values.most_common(3))
    is_number = 2 * sum(map(looks_numeric, values)) > len(values)
    cut = [(f"{name}:40", f"{name}, under 40 against 40 and over")] * (is_number and is_age(name))
    return [(name, f"{name} ({examples})"), *cut]


def _few(column: str, values: Counter[str]) -> list[tuple[str, int]]:
    if not 0 < len(values) <= _MOST_VALUES:
        raise SpecError(
            f"Column {quoted(column)} has {len(values):,} different values, so it does not look "
            "like a decision. Pick another, or pick it as the score."
        )
    return sorted(values.items(), key=lambda item: natural_order(item[0]))


def _report(path: Path, join: Path | None, spec: Spec, choices: Choices) -> Response:
    if spec.decision:
        if not all(choices.marked().values()):
            raise SpecError("Mark at least one value as favorable, and one as unfavorable.")
        spec = resolve_spec(spec, choices.marked())
    result = audit(path, spec=spec, join=join)
    kind = choices.step if choices.step in _DOWNLOADS else "html"
    with TemporaryDirectory(prefix="evenhand-") as folder, DRAWING:
        result.save(saved := Path(folder, f"report.{kind}"))
        content = saved.read_bytes()
    if choices.step not in _DOWNLOADS:
        return HTMLResponse(content)
    headers = {"content-disposition": f'attachment; filename="{saved.name}"'}
    return Response(content, media_type=_DOWNLOADS[kind], headers=headers)

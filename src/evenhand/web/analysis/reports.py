"""Running an analysis on an upload, and its result as a page and as files."""

import re
from collections.abc import Iterator
from concurrent.futures import Executor
from dataclasses import dataclass
from datetime import date
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Literal
from urllib.parse import quote

from pydantic import BaseModel
from starlette.responses import Response

import evenhand
from evenhand.errors import SpecError
from evenhand.fairness.layout.ll144 import FIELDS
from evenhand.fairness.result import AuditResult
from evenhand.report.document import Chart, Document
from evenhand.report.flat import Records
from evenhand.report.result import Result
from evenhand.web.analysis import jobs
from evenhand.web.analysis.drafts import Draft, Upload
from evenhand.web.isolated import isolated
from evenhand.web.rendering import embedded
from evenhand.web.wording import document_in_page_words

Part = Literal["report", "summary", "settings"]
Kind = Literal["html", "pdf", "xlsx", "csv", "md", "json", "parquet", "toml"]
_MEDIA_TYPES = {"html": "text/html", "pdf": "application/pdf"}


class Shown(BaseModel):
    title: str
    subtitle: str
    html: str
    unready: list[str] = []
    """Why the NYC summary should not be published yet."""


@dataclass(frozen=True)
class _ForPage(Result):
    """A result whose advice names fields, for a reader who never saw the flags."""

    result: Result

    def _summary(self) -> Document:
        return self.result._summary()

    def _report(self) -> Document:
        return document_in_page_words(self.result._report())

    def _records(self) -> Records:
        return self.result._records()

    def _charts(self) -> tuple[Chart, ...]:
        return self.result._charts()

    def to_dict(self) -> dict[str, Any]:
        return self.result.to_dict()


def shown(pool: Executor, upload: Upload, number: int) -> Shown:
    draft = upload.order(number).draft

    def work(folder: Path) -> None:
        result = _run(upload, draft)
        jobs.announce("Drawing the report")
        document = _ForPage(result)._report()
        page = Shown(title=document.title, subtitle=document.subtitle, html=embedded(document))
        page.unready = list(_unready(result))
        # Unlike `save`, this does not make the folder again if the upload has been deleted.
        (folder / "page.json").write_bytes(page.model_dump_json().encode())
        result.save(folder / "result.json")

    folder = jobs.finished(pool, upload, f"report-{number}", work)
    return Shown.model_validate_json((folder / "page.json").read_bytes())


def _unready(result: Result) -> Iterator[str]:
    if not (isinstance(result, AuditResult) and (summary := result.ll144)):
        return
    if result.cautions:
        yield "Its figures may mislead: see the first finding."
    if summary.missing:
        names = (FIELDS.get(name, name) for name in summary.missing)
        yield f"It still needs: {'; '.join(names)}."
    if summary.audit_date and (date.today() - date.fromisoformat(summary.audit_date)).days > 366:
        yield f"An audit dated {summary.audit_date} has lapsed."


def download(upload: Upload, number: int, part: Part, kind: Kind) -> Response:
    order = upload.order(number)
    with TemporaryDirectory(prefix="evenhand-") as folder:
        path = Path(folder, f"{part}.{kind}")
        if part == "settings":
            order.draft.spec().save(path)
        elif part == "summary" and order.draft.name != "nyc":
            raise SpecError("Only the NYC summary can be saved alone.")
        else:
            isolated(partial(_save, upload, number, part, kind, path))
        content = path.read_bytes()
    # The summary is for publishing, so even its name leaves out the file's.
    about = "bias-audit" if part == "summary" else f"{upload.files[0].stem}-{order.draft.name}"
    name = re.sub(r"[^\w.]+", "-", f"{about}-{part}-{number}-{order.at:%Y-%m-%d-%H%M%S}.{kind}")
    naming = f'filename="{name}"' if name.isascii() else f"filename*=UTF-8''{quote(name)}"
    return Response(
        content,
        media_type=_MEDIA_TYPES.get(kind, "application/octet-stream"),
        headers={"content-disposition": f"attachment; {naming}"},
    )


def _save(upload: Upload, number: int, part: Part, kind: Kind, path: Path) -> None:
    result = _result(upload, number, kind)
    (result.save_summary if part == "summary" else _ForPage(result).save)(path)


def _result(upload: Upload, number: int, kind: Kind) -> Any:
    draft, folder = upload.order(number).draft, upload.folder / f"report-{number}"
    # A saved gap holds no people, and its tables list each one.
    lists_people = draft.name == "gap" and kind in ("xlsx", "csv", "parquet")
    if (saved := folder / "result.json").exists() and not lists_people:
        return evenhand.load_result(saved)
    return _run(upload, draft)


def _run(upload: Upload, draft: Draft) -> Result:
    command = getattr(evenhand, draft.question.command)
    result: Result = command(upload.files, spec=draft.spec(), join=upload.joined)
    return result

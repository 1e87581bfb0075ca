"""Work that takes uploaded files, and that both the API and the pages offer."""

import codecs
import hashlib
from collections.abc import Iterator, Sequence
from datetime import date
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from fastapi import UploadFile
from pydantic_core import from_json
from starlette.responses import Response, StreamingResponse

from evenhand._extras import require
from evenhand.attribution.live import Value
from evenhand.errors import DataError
from evenhand.report.flat import write_flat
from evenhand.review import scorers
from evenhand.review.learning import setup
from evenhand.review.queue import decisions, importing
from evenhand.review.store.database import Database
from evenhand.settings.spec import Spec
from evenhand.web.isolated import isolated
from evenhand.web.service import Service
from evenhand.web.uploads import on_disk

_EXPORTED = (
    "id", "candidate", "decided_at", "score", "passed", "bias_score", "band", "proxy_effect",
    "neutral_score", "decisive", "reasons", "model_version", "flag_above", "queued", "verdict",
)  # fmt: skip


def needed(path: Path | None, what: str) -> Path:
    if path is None:
        raise DataError(f"Choose a file with {what}.")
    return path


def spec_from(service: Service, upload: UploadFile | None) -> Spec:
    with on_disk(service.uploads, upload) as (path,):
        return Spec.load(path) if path else Spec()


def set_up(
    service: Service,
    actor: str,
    name: str,
    spec: Spec,
    files: tuple[UploadFile | None, UploadFile | None],
    options: setup.Options,
) -> setup.Started:
    with on_disk(service.uploads, *files) as (past, join):
        past = needed(past, "the past decisions")
        return isolated(
            partial(setup.watch, service.database, actor, name, spec, past, options, join)
        )


def add_file(
    service: Service,
    name: str,
    files: tuple[UploadFile | None, UploadFile | None],
    spec: UploadFile | None,
) -> importing.Added:
    given = spec_from(service, spec)
    with on_disk(service.uploads, *files) as (path, join):
        export = needed(path, "the decisions")

        def work() -> importing.Added:
            judge = scorers.active_judge(service.database, name)
            return importing.add(service.database, judge, export, join, given)

        return isolated(work)


def resume_features(
    service: Service,
    resume: UploadFile,
    job: UploadFile | str,
    tiers: UploadFile | None,
    as_of: date,
) -> tuple[dict[str, Value], str]:
    """The features that a resume shows, and a digest of what they came from. Nothing is kept."""
    require("pypdf", "resumes")
    from evenhand.resumes.batch import process_resumes
    from evenhand.resumes.features import Job, Tiers, extract_features

    text, posting = (job, None) if isinstance(job, str) else ("", job)
    with on_disk(service.uploads, resume, tiers, posting) as (path, tier_list, job_file):
        files = [needed(path, "the resume"), *filter(None, [tier_list, job_file])]
        digest = hashlib.sha256(b"".join([text.encode(), *(f.read_bytes() for f in files)]))

        def work() -> Any:
            wanted = Job.load(job_file) if job_file else Job.from_text(text)
            ranks = Tiers.load(tier_list, Spec()) if tier_list else None
            extract = partial(extract_features, job=wanted, as_of=as_of, tiers=ranks)
            return list(process_resumes(files[:1], extract))

        (read,) = isolated(work)
    if read.value is None:
        raise DataError(f"The resume cannot be read, so a person must look at it. {read.problem}")
    return {name: found.value for name, found in read.value.items()}, digest.hexdigest()


def export(
    database: Database, name: str, chosen: decisions.Filter, *, self_reported: bool
) -> Response:
    settings = scorers.active_judge(database, name).settings
    # Without `self_reported`, a column is left out if it is hidden or only there to group by.
    columns = [column for column in settings.features if column not in settings.hidden]
    columns += [*settings.hidden, *settings.groups] * self_reported
    pages = decisions.every(database, name, chosen)
    return StreamingResponse(
        _csv(_records(database, rows, columns) for rows in pages),
        media_type="text/csv",
        headers={"content-disposition": f'attachment; filename="{name}.csv"'},
    )


def _records(
    database: Database, rows: Sequence[decisions.Row], columns: Sequence[str]
) -> dict[str, list[Any]]:
    shown: list[Any] = [decisions.shown(database, row) for row in rows]
    features = [from_json(row["features"]) for row in rows]
    table = {key: [decision[key] for decision in shown] for key in _EXPORTED}
    table["passed_after_review"] = [d["passed"] != (d["verdict"] == "override") for d in shown]
    own = {column: [record.get(column) for record in features] for column in columns}
    return table | {f"{key} (feature)" if key in table else key: own[key] for key in own}


def _csv(tables: Iterator[dict[str, list[Any]]]) -> Iterator[bytes]:
    with TemporaryDirectory(prefix="evenhand-") as folder:
        path = Path(folder, "part.csv")
        for at, table in enumerate(tables):
            write_flat(table, path, parquet=False)
            header, end, rows = path.read_bytes().removeprefix(codecs.BOM_UTF8).partition(b"\r\n")
            yield rows if at else codecs.BOM_UTF8 + header + end + rows

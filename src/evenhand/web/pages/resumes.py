"""Blind copies without a terminal: upload resumes, check the doubtful ones, save the copies."""

import shutil
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Annotated, Literal

from fastapi import APIRouter, Depends, File, Form, Request, UploadFile
from pydantic import BaseModel, Field
from starlette.responses import Response

from evenhand._extras import require
from evenhand.errors import DataError, EvenhandError
from evenhand.web import limits, uploads
from evenhand.web.access import Reader, ServiceDep
from evenhand.web.analysis import jobs
from evenhand.web.blinding import saving, unpacking
from evenhand.web.blinding.batches import READING, Batch, Copy, Original
from evenhand.web.isolated import isolated
from evenhand.web.pages.audit import Number, delete
from evenhand.web.rendering import go_to, page

router = APIRouter(prefix="/resumes")

_MOST_MARKS = 100


def _owner(account: Reader) -> str:
    """Not the account's bare name, so that an audit's upload is never taken for one of these."""
    return f"resumes\n{account.name}"


def _batch(key: str, service: ServiceDep, account: Reader) -> Batch:
    return Batch(key, uploads.kept(service.uploads, _owner(account), key))


Kept = Annotated[Batch, Depends(_batch)]


def _read_batch(batch: Kept, service: ServiceDep) -> Batch:
    _wait_for(batch, service, [])
    return batch


Read = Annotated[Batch, Depends(_read_batch)]


class Correction(BaseModel):
    mark: Annotated[str, Field(max_length=200)] = ""
    unmark: str = ""
    toggle: int | None = None
    """Where a removal starts that is to be restored, or removed again."""
    status: Literal["checked", "left_out"] | None = None


@router.get("")
def upload_form(request: Request, _: Reader) -> Response:
    require("simplemma", "resumes")
    most = {"resumes": unpacking.MOST_RESUMES, "megabytes": limits.UPLOAD_BYTES // 10**6}
    return page(request, "resumes_upload.html", most=most)


@router.post("")
def receive(
    service: ServiceDep, account: Reader, file: Annotated[list[UploadFile] | None, File()] = None
) -> Response:
    # A browser sends an empty part for a file that was not chosen.
    if not (chosen := [upload for upload in file or () if upload.filename]):
        raise DataError("Choose the resumes, or a zip file of them.")
    batch = Batch(*uploads.new_folder(service.uploads, _owner(account), uploads.UPLOAD))
    with suppress(jobs.StillWorkingError):
        _wait_for(batch, service, chosen)
    return go_to(batch.address())


@router.get("/{key}")
def overview(request: Request, batch: Read) -> Response:
    return page(
        request, "resumes_list.html", batch=batch, copies=batch.copies(), saved=saving.SAVED
    )


@router.get("/{key}/blind-copies.zip")
def save_copies(batch: Read, unchecked: bool = False) -> Response:
    content = saving.archive(batch.copies(), unchecked=unchecked)
    return _download(content, "blind-copies.zip", "application/zip")


@router.get("/{key}/key.csv")
def save_key(batch: Read) -> Response:
    return _download(saving.key(batch.copies(), batch.folder), "blind-copies-key.csv", "text/csv")


@router.post("/{key}/delete")
def delete_batch(batch: Kept) -> Response:
    return delete(batch)


@router.get("/{key}/copies/{number}")
def show(request: Request, batch: Read, number: Number) -> Response:
    copy, original = batch.copy(number), batch.original(number)
    stretches = [stretch for stretch in copy.stretches(original.text) if stretch.text]
    return page(request, "resumes_check.html", batch=batch, copy=copy, stretches=stretches)


@router.post("/{key}/copies/{number}")
def correct(batch: Read, number: Number, asked: Annotated[Correction, Form()]) -> Response:
    copy, original = batch.copy(number), batch.original(number)
    mark = " ".join(asked.mark.split())
    if mark and len(copy.marked) >= _MOST_MARKS:
        raise DataError(f"The limit is {_MOST_MARKS} marks on one resume. Leave this one out.")
    if mark or asked.unmark or asked.toggle is not None:
        copy.marked = [name for name in copy.marked if name != asked.unmark]
        restored = [span for span in copy.restored if span.start != asked.toggle]
        copy.restored = restored + [span for span in copy.removed if span.start == asked.toggle]
        copy = isolated(partial(_corrected, copy, original, mark))
    copy.status = asked.status or copy.status
    batch.update(copy)
    if not asked.status:
        place = "" if asked.toggle is None else f"#at-{asked.toggle}"
        return go_to(batch.address("copies", number) + place)
    waiting = [each.number for each in batch.copies() if each.status == "waiting"]
    following = [later for later in waiting if later > number] or waiting
    return go_to(batch.address("copies", following[0]) if following else batch.address())


def _wait_for(batch: Batch, service: ServiceDep, files: list[UploadFile]) -> None:
    """Nothing is kept of an upload that failed."""
    try:
        received = unpacking.receive(files, batch.received) if files else []
        jobs.finished(service.pool, batch, READING, partial(_read, batch, received))
    except (EvenhandError, OSError):
        shutil.rmtree(batch.folder, ignore_errors=True)
        raise


# Redaction's rules are slow to import, and only the process that does the work needs them.
def _read(batch: Batch, received: list[unpacking.Received], _: Path) -> None:
    from evenhand.web.blinding.redacting import read

    read(batch, received)


def _corrected(copy: Copy, original: Original, mark: str) -> Copy:
    from evenhand.web.blinding.redacting import corrected

    return corrected(copy, original, mark)


def _download(content: bytes, name: str, kind: str) -> Response:
    headers = {"content-disposition": f'attachment; filename="{name}"'}
    return Response(content, media_type=kind, headers=headers)

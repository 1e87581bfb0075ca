"""Adding a file of decisions, with a preview where it needs one, and undoing it."""

import shutil
from contextlib import suppress
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Form, Request, UploadFile
from starlette.responses import Response

from evenhand.errors import EvenhandError, settings_named
from evenhand.review import scorers
from evenhand.review.accounts import Caller
from evenhand.review.errors import NotFoundError
from evenhand.review.queue import corrections, doubts, importing, uploads
from evenhand.web import feeding, files, forms, limits
from evenhand.web import uploads as on_disk
from evenhand.web.access import AUDITORS, ScorerName, ServiceDep, Submitter, Uploader
from evenhand.web.analysis import columns, looking, mistakes
from evenhand.web.analysis.drafts import Upload
from evenhand.web.analysis.watching import FileDraft
from evenhand.web.api import shapes
from evenhand.web.api.uploads import After, Number
from evenhand.web.pages.scorers import scorer_page
from evenhand.web.problems import status_of
from evenhand.web.rendering import go_to
from evenhand.web.service import Service

router = APIRouter(prefix="/scorers/{scorer}")


def _waiting(
    scorer: ScorerName, key: str, service: ServiceDep, account: Submitter
) -> tuple[Upload, FileDraft]:
    upload = Upload(key, on_disk.kept(service.uploads, f"{account.name} {scorer}", key))
    return upload, upload.saved(FileDraft)


Waiting = Annotated[tuple[Upload, FileDraft], Depends(_waiting)]


@router.get("/files")
def add_form(
    request: Request, scorer: ScorerName, service: ServiceDep, _: Submitter, after: After = None
) -> Response:
    return _add_page(request, service, scorer, after=after)


def _add_page(
    request: Request,
    service: Service,
    scorer: str,
    status: int = 200,
    /,
    **values: Any,
) -> Response:
    shown = {
        "uploads": uploads.latest(service.database, scorer, limits.PAGE, values.get("after")),
        "page_size": limits.PAGE,
        "unusual": doubts.count(service.database, scorer),
    }
    return scorer_page(request, service, scorer, "add.html", status, **shown, **values)


@router.post("/files")
def receive(
    request: Request,
    scorer: ScorerName,
    service: ServiceDep,
    account: Submitter,
    file: UploadFile | None = None,
    join: UploadFile | None = None,
    spec: UploadFile | None = None,
) -> Response:
    given = {"file": [file] if file else [], "join": [join] if join else []}
    upload = Upload(*on_disk.keep(service.uploads, f"{account.name} {scorer}", given))
    draft, onward = FileDraft(scorer=scorer), go_to(f"/scorers/{scorer}/files/{upload.key}")
    try:
        draft.settings = files.spec_from(service, spec).to_dict()
        upload.save(draft)
        added = _add(service, account, upload, draft, preview=None)
    except EvenhandError as error:
        if {field.key for field in draft.question.fields()} & set(settings_named(error.message)):
            return onward
        shutil.rmtree(upload.folder, ignore_errors=True)
        return _add_page(request, service, scorer, status_of(error), error=error)
    return onward if added.needs_a_look else _done(request, service, scorer, upload, added, "skip")


def _add(
    service: Service,
    account: Caller,
    upload: Upload,
    draft: FileDraft,
    if_changed: importing.IfChanged = "refuse",
    *,
    preview: bool | None,
) -> importing.Added:
    try:
        both = (files.needed(next(iter(upload.files), None), "the decisions"), upload.joined)
        spec = draft.spec()
        return feeding.add(service, account, draft.scorer, both, spec, if_changed, preview=preview)
    except EvenhandError as error:
        error.args = (upload.without_folders(error.message),)
        raise


def _done(
    request: Request,
    service: Service,
    scorer: str,
    upload: Upload,
    added: importing.Added,
    how: str,
) -> Response:
    shutil.rmtree(upload.folder, ignore_errors=True)
    notice = f"New decisions: {added.new:,}. Already here: {added.repeated:,}."
    if added.changed:
        fate = "Corrected" if how == "correct" else "Changed in the file, and left as they were"
        notice += f" {fate}: {added.changed:,}."
    shown = {"notice": notice, "notes": added.notes, "warning": " ".join(added.warnings)}
    return _add_page(request, service, scorer, **shown)


@router.get("/files/{key}")
def preview(
    request: Request, waiting: Waiting, service: ServiceDep, account: Submitter, more: str = ""
) -> Response:
    (upload, draft), look, added, mistake = waiting, looking.Look(), None, None
    sheets = looking.sheets(service.pool, upload)
    # The scorer's own columns help to find the header, so the file may be read even so.
    with suppress(EvenhandError):
        look = looking.look(service.pool, upload, draft.reading())
    try:
        added = _add(service, account, upload, draft, preview=True)
    except EvenhandError as error:
        mistake = mistakes.placed(error, draft)
    fields = [f for own in columns.sections(draft, look, sheets, more).values() for f in own]
    shown = {"upload": upload, "added": added, "fields": fields, "look": look, "more": more}
    return scorer_page(request, service, draft.scorer, "add_preview.html", mistake=mistake, **shown)


@router.post("/files/{key}")
def settle(
    request: Request,
    waiting: Waiting,
    posted: forms.Posted,
    service: ServiceDep,
    account: Submitter,
    changed: Annotated[importing.IfChanged | None, Form()] = None,
    more: Annotated[str, Form(pattern=r"^[a-z_]*$")] = "",
) -> Response:
    upload, draft = waiting
    if "discard" in posted:
        shutil.rmtree(upload.folder, ignore_errors=True)
        return _add_page(request, service, draft.scorer, notice="Nothing was added.")
    if changed is None:
        columns.take(draft, posted)
        upload.save(draft)
        return go_to(f"/scorers/{draft.scorer}/files/{upload.key}?more={more}")
    added = _add(service, account, upload, draft, changed, preview=False)
    return _done(request, service, draft.scorer, upload, added, changed)


@router.get("/uploads/{number}")
def show_upload(
    request: Request,
    scorer: ScorerName,
    number: Number,
    service: ServiceDep,
    account: Uploader,
    after: After = None,
) -> Response:
    return _upload_page(request, service, account, scorer, number, after=after or 0)


def _upload_page(
    request: Request,
    service: Service,
    account: Caller,
    scorer: str,
    number: int,
    status: int = 200,
    after: int = 0,
    **values: Any,
) -> Response:
    database, judge = service.database, scorers.active_judge(service.database, scorer)
    upload = uploads.find(database, scorer, number)
    made = corrections.made_by(database, judge, number, limits.PAGE, after)
    shown = {
        "upload": upload,
        "undoing": uploads.if_undone(database, scorer, upload),
        "corrections": made if account.role in AUDITORS else [],
        "page_size": limits.PAGE,
    }
    return scorer_page(request, service, scorer, "upload.html", status, **shown, **values)


@router.post("/uploads/{number}")
def undo(
    request: Request,
    scorer: ScorerName,
    number: Number,
    service: ServiceDep,
    account: Submitter,
    reviewed: Annotated[shapes.Whole, Form()] = 0,
) -> Response:
    try:
        done = feeding.undo(service, account, scorer, number, reviewed)
    except NotFoundError:
        raise
    except EvenhandError as error:
        return _upload_page(
            request, service, account, scorer, number, status_of(error), error=error
        )
    notice = (
        f"Undone. Decisions removed: {done.removed:,}. Corrections taken back: {done.restored:,}."
    )
    return _upload_page(request, service, account, scorer, number, notice=notice, notes=done.notes)

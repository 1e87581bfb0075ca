"""Setting up a scorer: upload its past decisions, pick columns and values, and check a preview."""

import hashlib
import shutil
from functools import partial
from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Depends, Form, Request, UploadFile
from pydantic import TypeAdapter
from starlette.responses import Response

from evenhand.errors import EvenhandError
from evenhand.review.learning import setup
from evenhand.settings.base import EVERYDAY, OTHER_RESULTS, READING
from evenhand.settings.spec import Spec, resolve_spec
from evenhand.web import feeding, files, forms, uploads
from evenhand.web.access import Admin, ServiceDep
from evenhand.web.analysis import columns, jobs, looking, watching
from evenhand.web.analysis.jobs import StillWorkingError
from evenhand.web.analysis.watching import SetUp, SetUpDraft
from evenhand.web.isolated import isolated
from evenhand.web.problems import status_of
from evenhand.web.rendering import go_to, page
from evenhand.web.service import Service
from evenhand.web.wording import HEADINGS, in_page_words

router = APIRouter()

_STARTED = TypeAdapter(setup.Started)


def _kept(key: str, service: ServiceDep, account: Admin) -> SetUp:
    return SetUp(key, uploads.kept(service.uploads, f"{account.name} /set-up", key))


Kept = Annotated[SetUp, Depends(_kept)]


@router.get("/scorers")
def upload_form(request: Request, _: Admin) -> Response:
    return page(request, "set_up.html")


@router.post("/scorers")
def receive(
    request: Request,
    service: ServiceDep,
    account: Admin,
    posted: forms.Posted,
    past: UploadFile | None = None,
    join: UploadFile | None = None,
    spec: UploadFile | None = None,
) -> Response:
    typed = {key: own[0].strip() for key, own in posted.items()}
    name, options = typed.get("name", ""), setup.Options(check_past="check_past" in typed)
    try:
        setup.check_name(service.database, name)
        given = _with_typed(files.spec_from(service, spec), typed)
        if "menus" not in typed:
            made = feeding.set_up(service, account.name, name, given, (past, join), options)
            return _started(request, made)
        sent = {"file": [past] if past else [], "join": [join] if join else []}
        upload = SetUp(*uploads.keep(service.uploads, f"{account.name} /set-up", sent))
        files.needed(next(iter(upload.files), None), "the past decisions")
    except EvenhandError as error:
        return page(request, "set_up.html", status_of(error), error=in_page_words(error.message))
    settings = forms.with_blanks_named(given.to_dict())
    upload.save(SetUpDraft(scorer=name, settings=settings, check_past=options.check_past))
    return go_to(upload.address("columns"))


def _with_typed(spec: Spec, typed: dict[str, str]) -> Spec:
    spec = resolve_spec(spec, {key: typed.get(key) for key in ("score", "cutoff", "id")})
    if spec.id and ("second_id" in typed or not spec.join_on):
        ids = filter(None, (spec.id, typed.get("second_id")))
        return resolve_spec(spec, {"join_on": "=".join(ids)})
    return spec


def _started(request: Request, made: setup.Started) -> Response:
    return page(request, "started.html", 201, scorer=made, notes=map(in_page_words, made.notes))


@router.get("/set-up/{key}/columns")
def pick_columns(request: Request, upload: Kept, service: ServiceDep, more: str = "") -> Response:
    draft = upload.saved(SetUpDraft)
    sheets = looking.sheets(service.pool, upload)
    look, mistake = columns.look_at(service.pool, upload, draft)
    if look.columns and draft.is_new:
        watching.fill_in(draft, look)
        upload.save(draft)
    return page(
        request,
        "set_up_columns.html",
        upload=upload,
        draft=draft,
        question=draft.question,
        look=look,
        sections=columns.sections(draft, look, sheets, more),
        more=more,
        opened=[EVERYDAY, *[READING] * bool(upload.joined or sheets.sheet or not look.columns)],
        reading=READING,
        headings=HEADINGS | {OTHER_RESULTS: "The reference model and its flags"},
        mistake=mistake,
        notice=draft.notice,
        notes=list(map(in_page_words, look.notes)),
    )


@router.post("/set-up/{key}/columns")
def take_columns(
    upload: Kept,
    posted: forms.Posted,
    step: Annotated[str, Form(pattern="^(columns|values)$")] = "columns",
    more: Annotated[str, Form(pattern=r"^[a-z_]*$")] = "",
) -> Response:
    draft = upload.saved(SetUpDraft)
    sheet = draft.settings.get("sheet")
    columns.take(draft, posted)
    if "only_reading" not in posted:
        draft.candidate, draft.check_past = posted.get("candidate", [""])[0], "check_past" in posted
    if step == "columns" and draft.settings.get("sheet") != sheet:
        draft.settings, draft.is_new = draft.reading().to_dict(), True
    upload.save(draft)
    return go_to(upload.address(f"columns?more={more}#set-{more}" if more else step))


@router.get("/set-up/{key}/values")
def mark_values(request: Request, upload: Kept, service: ServiceDep) -> Response:
    draft = upload.saved(SetUpDraft)
    try:
        boxes = watching.boxes(service.pool, upload, draft)
    except EvenhandError as error:
        return _back_to_field(upload, draft, error, can_be_on_values=False)
    mistake = draft.mistake if draft.mistake and draft.mistake.on_values else None
    shown = {"upload": upload, "question": draft.question, "boxes": boxes, "mistake": mistake}
    return page(request, "set_up_values.html", **shown)


@router.post("/set-up/{key}/values")
def take_values(upload: Kept, posted: forms.Posted, service: ServiceDep) -> Response:
    draft = upload.saved(SetUpDraft)
    try:
        watching.take(draft, watching.boxes(service.pool, upload, draft), posted)
    except (EvenhandError, StillWorkingError):
        # The columns were changed in another tab, so these answers are to other questions.
        return go_to(upload.address("values"))
    if is_back := "back" in posted:
        draft.mistake = None
    upload.save(draft)
    return go_to(upload.address("columns" if is_back else "values" if draft.mistake else "preview"))


@router.get("/set-up/{key}/preview")
def preview(request: Request, upload: Kept, service: ServiceDep, account: Admin) -> Response:
    draft = upload.saved(SetUpDraft)

    def work(folder: Path) -> None:
        started = _watch(service, account.name, upload, draft, preview=True)
        (folder / "started.json").write_bytes(_STARTED.dump_json(started))

    try:
        folder = jobs.finished(service.pool, upload, f"preview-{_digest(draft)}", work)
    except EvenhandError as error:
        return _back_to_field(upload, draft, error)
    made = _STARTED.validate_json((folder / "started.json").read_bytes())
    shown = {"upload": upload, "made": made, "draft": draft, "spec": draft.spec()}
    notes = map(in_page_words, made.notes)
    return page(request, "set_up_preview.html", notes=notes, seen=_digest(draft), **shown)


@router.post("/set-up/{key}/preview")
def start(
    request: Request,
    upload: Kept,
    seen: Annotated[str, Form()],
    service: ServiceDep,
    account: Admin,
) -> Response:
    if seen != _digest(draft := upload.saved(SetUpDraft)):
        # The choices were changed in another tab.
        return go_to(upload.address("preview"))
    made = isolated(partial(_watch, service, account.name, upload, draft))
    shutil.rmtree(upload.folder, ignore_errors=True)
    return _started(request, made)


def _watch(
    service: Service, actor: str, upload: SetUp, draft: SetUpDraft, *, preview: bool = False
) -> setup.Started:
    given = (draft.scorer, draft.spec(), upload.files, draft.options, upload.joined)
    return setup.watch(service.database, actor, *given, preview=preview)


def _digest(draft: SetUpDraft) -> str:
    chosen = draft.model_dump_json(exclude={"mistake", "notice"})
    return hashlib.sha256(chosen.encode()).hexdigest()[:16]


def _back_to_field(
    upload: SetUp, draft: SetUpDraft, error: EvenhandError, *, can_be_on_values: bool = True
) -> Response:
    draft.mistake = watching.placed(error, draft)
    draft.mistake.on_values &= can_be_on_values
    upload.save(draft)
    return go_to(upload.address("values" if draft.mistake.on_values else "columns"))

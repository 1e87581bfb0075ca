"""An analysis without a terminal: upload a file, pick its columns and values, get the report."""

import shutil
from typing import Annotated, Literal

from fastapi import APIRouter, Depends, File, Form, Path, Request, UploadFile
from markupsafe import Markup
from pydantic import BaseModel, Field
from starlette.responses import Response

from evenhand.errors import DataError, EvenhandError, quoted, settings_named
from evenhand.settings.base import EVERYDAY, READING
from evenhand.settings.shared import Reading
from evenhand.web import files, forms, uploads
from evenhand.web.access import Reader, ServiceDep
from evenhand.web.analysis import columns, looking, meanings, mistakes, reports, values
from evenhand.web.analysis.drafts import Draft, Upload
from evenhand.web.analysis.jobs import StillWorkingError
from evenhand.web.analysis.questions import QUESTIONS, Name, question_in
from evenhand.web.rendering import go_to, page
from evenhand.web.wording import Mistake, in_page_words

router = APIRouter(prefix="/audit")

_SAVED = "Your saved settings are filled in. Check any dates among them, which may be last time's."


def _upload(key: str, service: ServiceDep, account: Reader) -> Upload:
    return Upload(key, uploads.kept(service.uploads, account.name, key))


Kept = Annotated[Upload, Depends(_upload)]
Number = Annotated[int, Path(ge=1, le=10**6)]


class Step(BaseModel):
    """Beside the settings. With `value` and `meaning`, one post can go straight to a report."""

    upload: str
    question: Name = "audit"
    step: Literal["columns", "values", "report", "html", "pdf", "xlsx"] = "columns"
    more: Annotated[str, Field(pattern=r"^[a-z_]*$")] = ""
    """The setting that needs room for more values."""
    ll144: bool = False
    value: list[str] = []
    meaning: list[str] = []


def show_progress(request: Request, waiting: Exception) -> Response:
    return page(request, "progress.html", 202, waiting=waiting)


@router.get("")
def upload_form(request: Request, _: Reader, question: Name = "audit") -> Response:
    return _upload_page(request, question)


def _upload_page(
    request: Request, name: Name, mistake: Mistake | None = None, way_on: str | None = None
) -> Response:
    shown = {"questions": QUESTIONS, "name": name, "mistake": mistake, "way_on": way_on}
    return page(request, "audit_upload.html", 422 if mistake else 200, **shown)


@router.post("")
def receive(
    request: Request,
    service: ServiceDep,
    account: Reader,
    question: Annotated[Name, Form()] = "audit",
    file: Annotated[list[UploadFile] | None, File()] = None,
    join: Annotated[list[UploadFile] | None, File()] = None,
    spec: UploadFile | None = None,
) -> Response:
    try:
        saved = files.spec_from(service, spec).to_dict()
    except EvenhandError as error:
        text = (
            f"{in_page_words(error.message)} Choose a file made by \u201cSave the settings\u201d."
        )
        return _upload_page(request, question, Mistake(text=text, place="spec"))
    given = {"file": file or [], "join": join or []}
    upload = Upload(*uploads.keep(service.uploads, account.name, given))
    if not upload.files:
        shutil.rmtree(upload.folder)
        return _upload_page(request, question, Mistake(text="Choose a file.", place="file"))
    name = question_in(saved, question)
    settings = forms.with_blanks_named(QUESTIONS[name].own(saved))
    notice = _SAVED if saved else None
    upload.save(Draft(name=name, settings=settings, is_new=not saved, notice=notice))
    return go_to(upload.address(name, "start"))


@router.get("/{key}/{name}/start")
def first_look(request: Request, upload: Kept, name: Name, service: ServiceDep) -> Response:
    """A file that is no table is refused here, on the upload page."""
    onward = upload.address(name, "columns")
    try:
        if len(looking.look(service.pool, upload, upload.draft(name).reading()).columns) < 2:
            raise DataError(
                f"{quoted(upload.title)} is not a table with a column for each thing known about "
                "a person. Export it as CSV or Excel. If it is one, set --delimiter."
            )
    except EvenhandError as error:
        named = set(settings_named(error.message)) & Reading.model_fields.keys()
        if not named & {"sheet", "join_sheet", "join_on"}:
            is_second = any(path.name in error.message for path in upload.joined or ())
            place = "join" if is_second else "file"
            mistake = Mistake(text=in_page_words(error.message), place=place)
            return _upload_page(request, name, mistake, onward if named else None)
    return go_to(onward)


@router.get("/{key}/{name}/columns")
def pick_columns(
    request: Request, upload: Kept, name: Name, service: ServiceDep, more: str = ""
) -> Response:
    draft, sheets = upload.draft(name), looking.sheets(service.pool, upload)
    look, mistake = columns.look_at(service.pool, upload, draft)
    if look.columns and draft.is_new:
        columns.fill_in(draft, look)
        upload.save(draft)
    opened = [EVERYDAY, *draft.question.open_headings]
    opened += [READING] * bool(upload.joined or sheets.join_sheet or not look.columns)
    return page(
        request,
        "audit_columns.html",
        upload=upload,
        question=draft.question,
        questions=QUESTIONS,
        look=look,
        sections=columns.sections(draft, look, sheets, more),
        more=more,
        opened=opened,
        reading=READING,
        mistake=mistake,
        notice=draft.notice,
        notes=list(map(in_page_words, look.notes)),
    )


@router.post("/steps")
def take_columns(
    step: Annotated[Step, Form()], posted: forms.Posted, service: ServiceDep, account: Reader
) -> Response:
    upload = _upload(step.upload, service, account)
    draft = upload.draft("nyc" if step.ll144 else step.question)
    columns.take(draft, posted)
    for side in ("favorable", "unfavorable") if step.value else ():
        marks = zip(step.value, step.meaning, strict=False)
        draft.settings[side] = [value for value, meaning in marks if meaning == side]
    upload.save(draft)
    if step.more:
        return go_to(upload.address(draft.name, f"columns?more={step.more}#set-{step.more}"))
    if step.step in ("columns", "values"):
        return go_to(upload.address(draft.name, step.step))
    if "decision" in draft.settings:
        meanings.check_sides(draft, "decision")
    report = upload.address("reports", upload.place_order(draft))
    return go_to(report if step.step == "report" else f"{report}/report.{step.step}")


@router.get("/{key}/{name}/values")
def mark_values(request: Request, upload: Kept, name: Name, service: ServiceDep) -> Response:
    draft = upload.draft(name)
    try:
        boxes = values.boxes(service.pool, upload, draft)
    except EvenhandError as error:
        return _back_to_field(upload, draft, error)
    mistake = draft.mistake if draft.mistake and draft.mistake.on_values else None
    shown = {"upload": upload, "question": draft.question, "boxes": boxes, "mistake": mistake}
    return page(request, "audit_values.html", **shown)


@router.post("/{key}/{name}/values")
def take_values(upload: Kept, name: Name, posted: forms.Posted, service: ServiceDep) -> Response:
    draft = upload.draft(name)
    try:
        values.take(draft, values.boxes(service.pool, upload, draft), posted)
    except (EvenhandError, StillWorkingError):
        # The columns were changed in another tab, so these answers are to other questions.
        return go_to(upload.address(name, "values"))
    if is_back := "back" in posted:
        draft.mistake = None
    upload.save(draft)
    if is_back or draft.mistake:
        return go_to(upload.address(name, "columns" if is_back else "values"))
    return go_to(upload.address("reports", upload.place_order(draft)))


@router.get("/{key}/reports/{number}")
def report(request: Request, upload: Kept, number: Number, service: ServiceDep) -> Response:
    question = upload.order(number).draft.question
    try:
        shown = reports.shown(service.pool, upload, number)
    except EvenhandError as error:
        return _back_to_field(upload, upload.draft(question.name), error)
    about = {"upload": upload, "question": question, "number": number}
    return page(request, "audit_report.html", shown=shown, report=Markup(shown.html), **about)


@router.get("/{key}/reports/{number}/{part}.{kind}")
def download(upload: Kept, number: Number, part: reports.Part, kind: reports.Kind) -> Response:
    try:
        return reports.download(upload, number, part, kind)
    except EvenhandError as error:
        error.args = (upload.without_folders(error.message),)
        raise


@router.post("/{key}/delete")
def delete(upload: Kept) -> Response:
    shutil.rmtree(upload.folder, ignore_errors=True)
    if upload.folder.exists():
        raise DataError("The file is still being read. Delete it again in a moment.")
    return go_to("/?deleted=1")


def _back_to_field(upload: Upload, draft: Draft, error: EvenhandError) -> Response:
    draft.mistake = mistakes.placed(error, draft)
    upload.save(draft)
    return go_to(upload.address(draft.name, "values" if draft.mistake.on_values else "columns"))

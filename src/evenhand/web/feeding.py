"""Setting up a scorer and adding to it from files, for both the API and the pages."""

import hashlib
from dataclasses import replace
from datetime import date
from functools import partial
from typing import Any

from fastapi import UploadFile

from evenhand import _extras
from evenhand.attribution.live import Value
from evenhand.errors import DataError
from evenhand.review import scorers
from evenhand.review.accounts import Caller
from evenhand.review.learning import setup
from evenhand.review.queue import importing, uploads
from evenhand.review.queue.changes import Difference
from evenhand.settings.spec import Spec
from evenhand.tables.opening import Data
from evenhand.web.access import ADMINS, AUDITORS, require
from evenhand.web.files import needed
from evenhand.web.isolated import isolated
from evenhand.web.service import Service
from evenhand.web.uploads import on_disk


def set_up(
    service: Service,
    actor: str,
    name: str,
    spec: Spec,
    files: tuple[UploadFile | None, UploadFile | None],
    options: setup.Options,
    *,
    preview: bool = False,
) -> setup.Started:
    with on_disk(service.uploads, *files) as (past, join):
        given = (service.database, actor, name, spec, needed(past, "the past decisions"))
        return isolated(partial(setup.watch, *given, options, join, preview=preview))


def add(
    service: Service,
    account: Caller,
    name: str,
    files: tuple[Data, Data | None],
    spec: Spec,
    if_changed: importing.IfChanged = "refuse",
    *,
    preview: bool | None = False,
) -> importing.Added:
    """With `preview` None, the file is stored only if nothing in it needs a look first."""

    def work() -> importing.Added:
        judge = scorers.active_judge(service.database, name)
        file = importing.read(judge, *files, spec)
        adding = partial(importing.add, service.database, account.name, judge, file, if_changed)
        if preview is not False and ((told := adding(preview=True)).needs_a_look or preview):
            return told
        return adding()

    added = isolated(work)
    if account.role in AUDITORS:
        return added
    # Whoever may only submit must not learn what is stored by sending other values.
    changes = [
        replace(one, differences=[Difference(d.column, None, d.given) for d in one.differences])
        for one in added.changes
    ]
    return replace(added, changes=tuple(changes))


def undo(
    service: Service, account: Caller, name: str, number: int, reviewed: int
) -> uploads.Undoing:
    """Anyone may undo their own upload, until someone has reviewed a decision in it."""
    if reviewed or uploads.find(service.database, name, number).actor != account.name:
        require(account, ADMINS)
    return uploads.undo(service.database, account.name, name, number, reviewed)


def resume_features(
    service: Service,
    resume: UploadFile,
    job: UploadFile | str,
    tiers: UploadFile | None,
    as_of: date,
) -> tuple[dict[str, Value], str, bool]:
    """A resume's features, a digest of their sources, and whether OCR read it. Nothing is kept."""
    _extras.require("pypdfium2", "resumes")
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
    features = {name: found.value for name, found in read.value.items()}
    return features, digest.hexdigest(), read.by_ocr

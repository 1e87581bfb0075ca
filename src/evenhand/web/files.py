"""Work that takes uploaded files, and that both the API and the pages offer."""

import hashlib
from datetime import date
from functools import partial
from pathlib import Path
from typing import Any

from fastapi import UploadFile

from evenhand._extras import require
from evenhand.attribution.live import Value
from evenhand.errors import DataError
from evenhand.settings.spec import Spec
from evenhand.web.isolated import isolated
from evenhand.web.service import Service
from evenhand.web.uploads import on_disk


def needed(path: Path | None, what: str) -> Path:
    if path is None:
        raise DataError(f"Choose a file with {what}.")
    return path


def spec_from(service: Service, upload: UploadFile | None) -> Spec:
    with on_disk(service.uploads, upload) as (path,):
        return Spec.load(path) if path else Spec()


def resume_features(
    service: Service,
    resume: UploadFile,
    job: UploadFile | str,
    tiers: UploadFile | None,
    as_of: date,
) -> tuple[dict[str, Value], str, bool]:
    """A resume's features, a digest of their sources, and whether OCR read it. Nothing is kept."""
    require("pypdfium2", "resumes")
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

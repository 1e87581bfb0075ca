"""An uploaded file that must be there, and one that holds settings."""

from pathlib import Path

from fastapi import UploadFile

from evenhand.errors import DataError
from evenhand.settings.spec import Spec
from evenhand.web.service import Service
from evenhand.web.uploads import on_disk


def needed(path: Path | None, what: str) -> Path:
    if path is None:
        raise DataError(f"Choose a file with {what}.")
    return path


def spec_from(service: Service, upload: UploadFile | None) -> Spec:
    with on_disk(service.uploads, upload) as (path,):
        return Spec.load(path) if path else Spec()

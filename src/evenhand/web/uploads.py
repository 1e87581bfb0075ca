"""Uploaded files on disk: for one request, or for the few steps of an audit."""

import hashlib
import os
import re
import secrets
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from fastapi import UploadFile

from evenhand.errors import EvenhandError
from evenhand.review.errors import NotFoundError

KEPT_SECONDS = 3600
ROOT_PREFIX = "evenhand-uploads-"

Files = list[Path | None]


@contextmanager
def on_disk(root: Path, *uploads: UploadFile | None) -> Iterator[Files]:
    with TemporaryDirectory(dir=root) as folder:
        paths = _save(Path(folder), uploads)
        try:
            yield paths
        except EvenhandError as error:
            # The sender knows a file by its name, and has no use for our folders.
            error.args = (re.sub(rf"{re.escape(folder)}.\d+.", "", error.message),)
            raise


def keep(root: Path, owner: str, *uploads: UploadFile | None) -> str:
    """Returns the key with which the same account, and no other, can find the files again."""
    key = secrets.token_hex(16)
    _save(_folder(root, owner, key), uploads)
    return key


def kept(root: Path, owner: str, key: str) -> Files:
    folder = _folder(root, owner, key)
    if not folder.is_dir():
        raise NotFoundError(
            "An upload is deleted after an hour, and this one is gone. Upload it again."
        )
    return [next(place.iterdir(), None) for place in sorted(folder.iterdir())]


def sweep(root: Path) -> None:
    """Delete old uploads: ours, and any that this user's service left when it was killed."""
    # Systems clear out temporary folders that look unused.
    os.utime(root)
    owner = root.stat().st_uid
    for folder in {*root.glob("kept-*"), *root.parent.glob(f"{ROOT_PREFIX}*/*")}:
        # Another worker may have been quicker.
        with suppress(OSError):
            is_ours = not folder.parent.is_symlink() and folder.parent.stat().st_uid == owner
            if is_ours and time.time() - folder.stat().st_mtime > KEPT_SECONDS:
                shutil.rmtree(folder)


def _folder(root: Path, owner: str, key: str) -> Path:
    return root / f"kept-{hashlib.sha256(f'{owner} {key}'.encode(errors='replace')).hexdigest()}"


def _save(folder: Path, uploads: tuple[UploadFile | None, ...]) -> Files:
    paths: Files = []
    for at, upload in enumerate(uploads):
        (place := folder / str(at)).mkdir(parents=True)
        # A browser sends an empty part for a file that was not chosen.
        if upload is None or not (upload.filename or upload.size):
            paths.append(None)
            continue
        # The name is kept for messages and reports, without anything that makes it a path.
        name = re.sub(r"[^\w .()-]", "_", upload.filename or "")[-60:].strip(". ")
        paths.append(path := place / (name or "upload"))
        with path.open("wb") as file:
            shutil.copyfileobj(upload.file, file)
    return paths

"""Uploaded files on disk: for one request, or for as long as an analysis is worked on."""

import hashlib
import os
import re
import secrets
import shutil
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from fastapi import UploadFile

from evenhand.errors import EvenhandError
from evenhand.review.errors import NotFoundError

UPLOAD, ANSWER = "kept", "answer"
KEPT_SECONDS, ANSWER_SECONDS = 3600, 600
ROOT_PREFIX = "evenhand-uploads-"
# On Windows these name a device, whatever their extension.
_DEVICE = re.compile(r"(?i)(con|prn|aux|nul|(com|lpt)[\d\xb9\xb2\xb3]) *(\.|$)")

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


def keep(root: Path, owner: str, uploads: Mapping[str, Sequence[UploadFile]]) -> tuple[str, Path]:
    """Each field's files go in a folder of its name."""
    key, folder = new_folder(root, owner, UPLOAD)
    for name, own in uploads.items():
        _save(folder / name, own)
    return key, folder


def kept(root: Path, owner: str, key: str) -> Path:
    """Using an upload starts its hour afresh."""
    try:
        os.utime(folder := folder_of(root, owner, key, UPLOAD))
    except FileNotFoundError:
        raise NotFoundError(
            "This upload is gone: each is deleted an hour after its last use. Upload it again."
        ) from None
    return folder


def files_in(folder: Path) -> list[Path]:
    return sorted(folder.glob("*/*"), key=lambda path: int(path.parent.name))


def new_folder(root: Path, owner: str, kind: str) -> tuple[str, Path]:
    """With the key by which the same owner, and no other, can find it again."""
    key = secrets.token_hex(16)
    (folder := folder_of(root, owner, key, kind)).mkdir(parents=True)
    return key, folder


def folder_of(root: Path, owner: str, key: str, kind: str) -> Path:
    # Half the digest, since Windows limits the length of a path.
    digest = hashlib.sha256(f"{owner} {key}".encode(errors="replace")).hexdigest()[:32]
    return root / f"{kind}-{digest}"


def sweep(root: Path) -> None:
    """Delete old uploads: ours, and any that this user's service left when it was killed."""
    # Systems clear out temporary folders that look unused.
    os.utime(root)
    owner = root.stat().st_uid
    ours = [folder for kind in (UPLOAD, ANSWER) for folder in root.glob(f"{kind}-*")]
    for folder in {*ours, *root.parent.glob(f"{ROOT_PREFIX}*/*")}:
        life = ANSWER_SECONDS if folder.name.startswith(ANSWER) else KEPT_SECONDS
        # Another worker may have been quicker.
        with suppress(OSError):
            is_ours = not folder.parent.is_symlink() and folder.parent.stat().st_uid == owner
            if is_ours and time.time() - folder.stat().st_mtime > life:
                shutil.rmtree(folder)


def _save(folder: Path, uploads: Sequence[UploadFile | None]) -> Files:
    paths: Files = []
    for at, upload in enumerate(uploads):
        (place := folder / str(at)).mkdir(parents=True)
        # A browser sends an empty part for a file that was not chosen.
        if upload is None or not (upload.filename or upload.size):
            paths.append(None)
            continue
        # The name is kept for messages and reports, without anything that makes it a path.
        name = re.sub(r"[^\w .()-]", "_", upload.filename or "")[-60:].strip(". ")
        if _DEVICE.match(name):
            name = f"_{name}"
        paths.append(path := place / (name or "upload"))
        with path.open("wb") as file:
            shutil.copyfileobj(upload.file, file)
    return paths

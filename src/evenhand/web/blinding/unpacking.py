"""Uploaded resumes and zip files as numbered files, so that no sender's name becomes a path."""

import re
import shutil
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path, PurePosixPath
from typing import NamedTuple
from zipfile import ZipFile, ZipInfo

from fastapi import UploadFile

from evenhand.errors import DataError, quoted
from evenhand.resumes.batch import is_litter

MOST_RESUMES = 2_000
MOST_MEGABYTES = 500

_ENCRYPTED, _NAMED_IN_UTF8 = 0x1, 0x800


class Received(NamedTuple):
    name: str
    """As the sender knows it."""
    path: Path


def receive(uploads: Sequence[UploadFile], folder: Path) -> list[Received]:
    folder.mkdir()
    received = []
    for number, upload in enumerate(uploads):
        received.append(file := _place(upload.filename or "", folder, str(number)))
        with file.path.open("wb") as stream:
            shutil.copyfileobj(upload.file, stream)
    return received


def unpacked(files: Sequence[Received]) -> list[Received]:
    """With each zip file's resumes in its place."""
    found: list[Received] = []
    size = 0
    for file in files:
        if file.path.suffix != ".zip":
            found.append(file)
            continue
        with _opened(file) as archive:
            members = list(_members(archive))
            size += sum(member.file_size for member, _ in members)
            _check_limits(len(found) + len(members), size)
            prefix = f"{file.name}/" * (len(files) > 1)
            found += _extracted(archive, file, [(m, prefix + name) for m, name in members])
    _check_limits(len(found), size)
    if not found:
        raise DataError("The zip file holds no resumes. Choose another.")
    return sorted(found)


def _place(name: str, folder: Path, stem: str) -> Received:
    ending = re.search(r"\.[a-z0-9]{1,10}$", name.lower())
    shown = "".join(character if character.isprintable() else " " for character in name[-300:])
    return Received(shown, folder / f"{stem}{ending[0] if ending else ''}")


def _opened(file: Received) -> ZipFile:
    try:
        return ZipFile(file.path)
    # A damaged file can fail with any kind of error.
    except Exception as error:
        raise _damaged(file) from error


def _members(archive: ZipFile) -> Iterator[tuple[ZipInfo, str]]:
    """Each file that someone put there, with its name."""
    for member in archive.infolist():
        name = member.filename.replace("\\", "/")
        # macOS writes names in UTF-8 without saying so.
        if not member.flag_bits & _NAMED_IN_UTF8:
            with suppress(UnicodeError):
                name = name.encode("cp437").decode()
        parts = set(PurePosixPath(name).parts) - {".."}
        if not (name.endswith("/") or any(map(is_litter, parts))):
            yield member, name


def _check_limits(count: int, size: int) -> None:
    if count > MOST_RESUMES or size > MOST_MEGABYTES * 10**6:
        raise DataError(
            f"The limit is {MOST_RESUMES:,} resumes, and {MOST_MEGABYTES} MB once unzipped. "
            "Send fewer at a time."
        )


def _extracted(
    archive: ZipFile, file: Received, members: Sequence[tuple[ZipInfo, str]]
) -> Iterator[Received]:
    for number, (member, name) in enumerate(members):
        if member.flag_bits & _ENCRYPTED:
            raise DataError(f"{quoted(file.name)} has a password. Zip the resumes without one.")
        resume = _place(name, file.path.parent, f"{file.path.stem}-{number}")
        try:
            # No more comes out than the member declares, which was checked.
            with archive.open(member) as packed:
                content = packed.read(member.file_size)
        except Exception as error:
            raise _damaged(file) from error
        resume.path.write_bytes(content)
        yield resume


def _damaged(file: Received) -> DataError:
    return DataError(
        f"{quoted(file.name)} is damaged, or is not an ordinary zip file. Zip the resumes again."
    )

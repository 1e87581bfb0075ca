"""Find out what a file really is, whatever its name says, and unpack it if it is compressed."""

import gzip
import re
import zipfile
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO, Literal

from evenhand.errors import DataError, did_you_mean
from evenhand.tables.engines.local import Engine
from evenhand.tables.sql import literal

MAX_UNPACKED_BYTES = 50 * 10**9
MAX_EXPANSION = 500
_ALWAYS_UNPACKED_BYTES = 200 * 10**6
MAX_LINE = 2_000_000
_CHUNK_BYTES = 2**20

Format = Literal["text", "workbook", "parquet", "SPSS", "Stata"]

_FORMATS = "Evenhand reads CSV, TSV, Excel, SPSS, Stata, Parquet and JSON Lines."
_WRONG_FILES = {
    rb"%PDF-": "a PDF document",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*|RIFF.{4}WEBP": "an image",
    rb"\{\\rtf": "a word-processor document",
    rb"SQLite format 3": "a SQLite database",
    rb"ARROW1|FEA1": "an Arrow file",
    rb"\0{12}\xc2\xea\x81\x60|HEADER RECORD\*{7}LIB": "a SAS file",
    rb".{8}ENCRYPTEDSAV": "an SPSS file that is protected by a password",
    rb"BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|\x28\xb5\x2f\xfd|Rar!\x1a|.{257}ustar": (
        "an archive that must be unpacked first"
    ),
    rb"(?i)(?:\xef\xbb\xbf)?\s*(?:<(?:!doctype|html|table|head|meta|\?xml)\b|MIME-Version:)": (
        "a web page or XML document, whatever its name says"
    ),
}


@dataclass(frozen=True)
class File:
    name: str
    """For messages."""
    path: Path
    """The file itself, or its unpacked copy."""
    format: Format
    size: int
    """In bytes, as it was given."""

    @property
    def most_bytes(self) -> int:
        """The most that it may expand to, in all the steps of reading it."""
        return _most_bytes(self.size)


def _most_bytes(size: int) -> int:
    return min(max(_ALWAYS_UNPACKED_BYTES, size * MAX_EXPANSION), MAX_UNPACKED_BYTES)


def path_sql(path: Path) -> str:
    """A path as a SQL constant that DuckDB takes as neither a pattern nor a URL."""
    return literal(re.sub(r"[*?\[]", r"[\g<0>]", path.absolute().as_posix()))


def identify(path: Path, engine: Engine) -> File:
    name = path.name.encode(errors="replace").decode() or str(path)
    if path.is_dir():
        raise DataError(f"{path} is a folder. Name the data file or files in it.")
    if not path.exists():
        neighbors = [other.name for other in path.parent.glob("*")]
        raise DataError(
            f"There is no file {path}.{did_you_mean(name, neighbors) or ' Check the path.'}"
        )
    # A pipe can be read only once, and DuckDB cannot be given a name like these.
    if not path.is_file() or re.search(r"[\\\ud800-\udfff]", path.absolute().as_posix()):
        with path.open("rb") as stream:
            path = _copy(name, stream, engine, MAX_UNPACKED_BYTES)
    size = path.stat().st_size
    if _start(path).startswith(b"\x1f\x8b"):
        path = _gunzip(name, path, engine)
    return File(name, path.absolute(), _format(name, path), size)


def _start(path: Path) -> bytes:
    with path.open("rb") as stream:
        return stream.read(1024)


def _format(name: str, path: Path) -> Format:
    start = _start(path)
    if start.startswith(b"PAR1") and (b"\0" in start or name.lower().endswith(".parquet")):
        return "parquet"
    if start.startswith(b"\xd0\xcf\x11\xe0"):
        return "workbook"
    if start.startswith(b"PK\x03\x04"):
        _check_zip_is_workbook(name, path)
        return "workbook"
    if re.match(rb"\$FL[23]@", start):
        return "SPSS"
    # Before Stata 13, a file starts with its version, its byte order and the number 1.
    if re.match(rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01", start):
        return "Stata"
    for signature, what in _WRONG_FILES.items():
        if re.match(signature, start, re.DOTALL):
            raise DataError(f"{name} is {what}. {_FORMATS} Save the data as one of those.")
    return "text"


def _check_zip_is_workbook(name: str, path: Path) -> None:
    try:
        with zipfile.ZipFile(path) as archive:
            members = archive.namelist()
    except (zipfile.BadZipFile, NotImplementedError, ValueError) as error:
        raise DataError(f"{name} is damaged or cut short. Save or download it again.") from error
    if not any(member.startswith("xl/") or member == "content.xml" for member in members):
        is_word = "word/document.xml" in members
        what = "a Word document" if is_word else "a zip archive that must be unpacked first"
        raise DataError(f"{name} is {what}. {_FORMATS} Save the data as one of those.")


def _gunzip(name: str, path: Path, engine: Engine) -> Path:
    """Unpack once: later scans can then run in parallel, and a cut file is caught here."""
    try:
        with gzip.open(path) as stream:
            return _copy(name, stream, engine, _most_bytes(path.stat().st_size))
    except (EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise DataError(
            f"{name} is a gzip file that is damaged or cut short. Compress or download it again."
        ) from error


def _copy(name: str, stream: BinaryIO | gzip.GzipFile, engine: Engine, most: int) -> Path:
    path = engine.scratch_file()
    with path.open("wb") as copy:
        while chunk := stream.read(_CHUNK_BYTES):
            if copy.tell() + len(chunk) > most:
                raise DataError(
                    f"{name} unpacks to more than {most // 10**6:,} MB, the limit for a file of "
                    "its size. Unpack it yourself and name the result."
                )
            copy.write(chunk)
    return path

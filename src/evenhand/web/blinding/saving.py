"""The blind copies as a zip file, and their key. Both are as `resumes redact` writes them."""

from collections.abc import Sequence
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZipFile

from evenhand.report.flat import Records, write_flat
from evenhand.resumes.writing import copy_names
from evenhand.web.blinding.batches import Copy, Status

SAVED: tuple[Status, ...] = ("ready", "checked")
_NOTES: dict[Status, str] = {
    "checked": "Checked by a person.",
    "waiting": "Not checked yet.",
    "left_out": "Left out by a person.",
}


def archive(copies: Sequence[Copy], *, unchecked: bool) -> bytes:
    names, wanted = _names(copies), SAVED + ("waiting",) * unchecked
    texts = {names[copy.number]: copy.text for copy in copies if copy.status in wanted}
    with BytesIO() as content:
        with ZipFile(content, "w", ZIP_DEFLATED) as zipped:
            # In the originals' order, the list would give away the alphabet.
            for name in sorted(texts):
                zipped.writestr(name, f"{texts[name]}\n")
                # Otherwise only whoever unzips a copy could read it.
                zipped.getinfo(name).external_attr = 0o100644 << 16
        return content.getvalue()


def key(copies: Sequence[Copy], scratch: Path) -> bytes:
    names = _names(copies)
    columns: Records = {
        "blind_file": [None if c.status == "left_out" else names.get(c.number) for c in copies],
        "file": [copy.file for copy in copies],
        "note": [" ".join([*c.reasons, _NOTES.get(c.status, "")]).strip() or None for c in copies],
    }
    with TemporaryDirectory(dir=scratch) as folder:
        write_flat(columns, path := Path(folder, "key.csv"), parquet=False)
        return path.read_bytes()


def _names(copies: Sequence[Copy]) -> dict[int, str]:
    read = [copy for copy in copies if copy.status != "unreadable"]
    names = copy_names(copy.text for copy in read)
    return {copy.number: name for copy, name in zip(read, names, strict=True)}

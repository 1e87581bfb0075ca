"""Writing a result to a file, in the format that its extension names."""

import json
import os
from collections.abc import Callable, Sequence
from pathlib import Path

from evenhand._atomic import replacing, write_bytes
from evenhand._extras import require
from evenhand.errors import OutputError, did_you_mean, quoted
from evenhand.report.document import Document
from evenhand.report.flat import Records, as_lists, write_flat
from evenhand.report.result import Result


def json_text(result: Result) -> str:
    """Strict JSON: a NaN is a fault in the analysis, and fails here instead of in the reader."""
    text = json.dumps(result.to_dict(), indent=2, ensure_ascii=False, allow_nan=False)
    # An undecodable file name holds lone surrogates, which this turns into JSON escapes.
    return text.encode("utf-8", "backslashreplace").decode() + "\n"


def _html(document: Document) -> bytes:
    from evenhand.report.html import to_page

    return to_page(document).encode()


def _markdown(document: Document) -> bytes:
    from evenhand.report.markdown import to_markdown

    return to_markdown(document).encode()


def _workbook(document: Document, records: Records | None = None) -> bytes:
    from evenhand.report.workbook import to_workbook

    return to_workbook(document, None if records is None else as_lists(records))


def _pdf(document: Document) -> bytes:
    from evenhand.report.pdf import to_pdf

    return to_pdf(document)


DOCUMENT_WRITERS: dict[str, Callable[[Document], bytes]] = {
    ".html": _html,
    ".htm": _html,
    ".pdf": _pdf,
    ".xlsx": _workbook,
    ".md": _markdown,
}
WRITERS: dict[str, Callable[[Result], bytes]] = {
    ".html": lambda result: _html(result._report()),
    ".htm": lambda result: _html(result._report()),
    ".pdf": lambda result: _pdf(result._report()),
    ".xlsx": lambda result: _workbook(result._report(), result._records()),
    ".json": lambda result: json_text(result).encode(),
    ".md": lambda result: _markdown(result._report()),
}
FLAT = (".csv", ".parquet")


def save(result: Result, path: Path) -> None:
    if path.suffix.lower() in FLAT:
        save_records(result._records(), path)
    else:
        check_output(path)
        write_bytes(_expanded(path), WRITERS[path.suffix.lower()](result))


def save_document(document: Document, path: Path) -> None:
    check_output(path, tuple(DOCUMENT_WRITERS))
    write_bytes(_expanded(path), DOCUMENT_WRITERS[path.suffix.lower()](document))


def save_records(records: Records, path: Path) -> None:
    check_output(path, FLAT)
    with replacing(_expanded(path)) as scratch:
        write_flat(records, scratch, parquet=path.suffix.lower() == ".parquet")


def check_output(path: Path, formats: Sequence[str] | None = (*WRITERS, *FLAT)) -> None:
    """Refuse a path that `save` could not write, before any work is done. Creates nothing."""
    try:
        obstacle = _obstacle(Path(os.path.realpath(_expanded(path))))
    except (OSError, ValueError) as error:
        obstacle = getattr(error, "strerror", None) or str(error)
    if obstacle:
        raise OutputError(f"Cannot write {quoted(path, 200)}: {obstacle}. Choose another path.")
    if formats is not None and path.suffix.lower() not in formats:
        raise OutputError(
            f"Cannot tell which format to write from the name {quoted(path.name)}. "
            f"End it with one of {', '.join(formats)}.{did_you_mean(path.suffix, formats)}"
        )
    if path.suffix.lower() == ".pdf":
        require("typst", "pdf")


def _obstacle(target: Path) -> str | None:
    if target.is_dir():
        return "it is a folder, and a file name is needed"
    if target.exists() and not target.is_file():
        return "it is not an ordinary file"
    if target.exists() and not os.access(target, os.W_OK):
        return "the file is read-only"
    # Missing folders are made on saving, so the nearest one that exists decides.
    folder = next((parent for parent in target.parents if parent.exists()), None)
    if folder is None:
        return f"there is no drive {quoted(target.anchor)}"
    if not folder.is_dir():
        return f"{quoted(folder, 200)} is a file, not a folder"
    if not os.access(folder, os.W_OK | os.X_OK):
        return f"you have no permission to write in {quoted(folder, 200)}"
    return None


def _expanded(path: Path) -> Path:
    # Path.expanduser raises on a file name such as `~draft.html`; this leaves it as it is.
    return Path(os.path.expanduser(path))  # noqa: PTH111

"""The key from opaque ids to files, which is kept apart from the database."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from evenhand._atomic import replacing
from evenhand.errors import DataError
from evenhand.report.flat import write_flat
from evenhand.tables.opening import open_table
from evenhand.tables.rows import load_rows

# What the CSV writer puts before a name that a spreadsheet would run as a formula.
_DEFUSED = re.compile(r"^'(?=\s*[=+\-@])")


class Entry(NamedTuple):
    id: str
    file: str
    """Its path within the folder of its label."""
    label: str

    @property
    def path(self) -> str:
        return f"{self.label}/{self.file}"


def default_key(database: Path) -> Path:
    return database.with_name(f"{database.stem}-key.csv")


def read_key(path: Path) -> list[Entry]:
    # Erasing the last resume leaves only the header, which is no table.
    with suppress(OSError), path.open("rb") as stream:
        if stream.read(100).strip() == ",".join(Entry._fields).encode():
            return []
    with open_table(path, expected=Entry._fields) as table:
        if not set(Entry._fields) <= set(map(str.casefold, table.columns)):
            raise DataError(
                f"{path} is not a key: it lacks the columns id, file and label. "
                "Name another file with --key."
            )
        loaded = load_rows(table, Entry._fields)
        rows = zip(*(loaded.strings(column).tolist() for column in Entry._fields), strict=True)
        return [Entry(*(_DEFUSED.sub("", cell or "").strip() for cell in row)) for row in rows]


@contextmanager
def writing_key(path: Path, entries: Collection[Entry]) -> Iterator[None]:
    """The new key is written first, and takes the old one's place only if the block succeeds."""
    rows = sorted(entries)
    columns = {name: [row[at] for row in rows] for at, name in enumerate(Entry._fields)}
    with replacing(path, private=True) as scratch:
        write_flat(columns, scratch, parquet=False)
        yield


class Finder:
    """Finds resumes by id, or by file: a name or a path, with or without its extension."""

    def __init__(self, ids: Collection[str], entries: Iterable[Entry]) -> None:
        self._by_ending: defaultdict[str, set[str]] = defaultdict(set)
        self._by_path: defaultdict[str, set[str]] = defaultdict(set)
        for id in ids:
            self._by_ending[id].add(id)
        for entry in entries:
            path = PurePosixPath(_folded(entry.path))
            for form in {path, path.parent / path.stem} if entry.id in ids else ():
                self._by_path[str(form)].add(entry.id)
                for ending in _endings(form):
                    self._by_ending[ending].add(entry.id)

    def ids(self, written: str) -> set[str]:
        """`a.pdf` and `past/1/a.pdf` both find `1/a.pdf`, but `new/a.pdf` does not."""
        path = PurePosixPath(_folded(written))
        longer = (self._by_path[ending] for ending in _endings(path) if ending in self._by_path)
        return self._by_ending.get(str(path)) or next(longer, set())


def _folded(name: str) -> str:
    return (
        unicodedata.normalize("NFC", _DEFUSED.sub("", name.strip())).casefold().replace("\\", "/")
    )


def _endings(path: PurePosixPath) -> list[str]:
    return ["/".join(path.parts[start:]) for start in range(len(path.parts))]

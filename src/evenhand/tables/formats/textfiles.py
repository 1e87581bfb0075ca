"""Lines of text from a file in any encoding, with any line end."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TextIO

from evenhand.errors import DataError, quoted
from evenhand.tables.formats.files import MAX_LINE, File


def lines(file: File, encoding: str) -> Iterator[str]:
    """Each line with its line end."""
    with _opened(file, encoding) as stream:
        for number, line in enumerate(iter(lambda: stream.readline(MAX_LINE + 1), ""), 1):
            if number == 1 and "\0" in line:
                raise UnicodeError
            if len(line) > MAX_LINE:
                raise DataError(
                    f"Line {number:,} of {file.name} has more than {MAX_LINE:,} characters, "
                    "which is the limit. Export it with one row on each line."
                )
            yield line.lstrip("\ufeff")


def pieces(file: File, encoding: str, size: int) -> Iterator[str]:
    """The text, `size` characters at a time."""
    with _opened(file, encoding) as stream:
        yield stream.read(size).lstrip("\ufeff")
        yield from iter(lambda: stream.read(size), "")


@contextmanager
def _opened(file: File, encoding: str) -> Iterator[TextIO]:
    try:
        with file.path.open(encoding=encoding, newline="") as stream:
            yield stream
    except UnicodeError as error:
        raise DataError(
            f"{file.name} is not a table, or is not {encoding} text throughout. Save it as CSV "
            "UTF-8, or name its encoding with --encoding."
        ) from error
    except LookupError as error:
        raise DataError(
            f"{quoted(encoding)} is not a text encoding. Give --encoding a name such as utf-8, "
            "utf-16, cp1252 or mac-roman."
        ) from error

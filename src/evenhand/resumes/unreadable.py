"""The error that every resume reader raises."""

from evenhand.errors import DataError


class UnreadableResume(DataError):  # noqa: N818
    """A file that a person must look at. The message is the cause, and names no one."""


class ScannedPdfError(Exception):
    """Its pages are pictures, which only OCR can read."""

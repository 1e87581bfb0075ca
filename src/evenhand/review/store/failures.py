"""The database's errors that someone can put right, in their words."""

from evenhand.errors import DataError, DiskFullError
from evenhand.review.store import disk

# All that SQLite says of a quota, or of having no room for the files beside the database.
_FAILED_WRITES = ("SQLITE_IOERR_WRITE", "SQLITE_IOERR_SHMSIZE", "SQLITE_IOERR_FSYNC")
_UNTRANSLATABLE = "22P05"


def raise_if_known(error: BaseException) -> None:
    """Takes the driver's own error."""
    if disk.ran_out(error):
        raise DiskFullError.of("the database")
    if getattr(error, "sqlite_errorname", None) in _FAILED_WRITES:
        raise DiskFullError.of("the database", "full, or failing")
    if getattr(error, "sqlstate", None) == _UNTRANSLATABLE:
        raise DataError(
            "The database's encoding cannot hold one of these characters. Leave it out, or "
            "restore a backup into a database whose encoding is UTF8."
        )

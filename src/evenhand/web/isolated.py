"""Work on an upload, done where no file can bring the service down."""

import io
import logging
import pickle
import threading
from collections.abc import Callable
from contextlib import ExitStack, closing
from functools import partial
from typing import Any, TypeVar

import cloudpickle

from evenhand import _isolation
from evenhand.errors import DataError, EvenhandError
from evenhand.review.store.database import Database
from evenhand.web import limits
from evenhand.web.service import Service
from evenhand.web.uploads import ROOT_PREFIX

T = TypeVar("T")

_SMALLER = "Use fewer rows or columns at a time, or save the file as CSV."
_STOPPED = {
    "memory": f"This needs more memory than the service can spare. {_SMALLER}",
    "time": f"This took more than {limits.WORK_SECONDS // 60} minutes, the limit. {_SMALLER}",
    "crash": f"The file is damaged, or too large for this computer's memory. {_SMALLER}",
}
_TURNS = threading.BoundedSemaphore(limits.UPLOADS_AT_ONCE)


def isolated(work: Callable[[], T]) -> T:
    """What `work` returns or raises, from a process of its own.

    It can be a closure, and works on copies of what it refers to. A database is opened again there.
    """
    with io.BytesIO() as packed:
        _Packer(packed).dump(work)
        unpacking = partial(_unpack_and_do, packed.getvalue())
    try:
        with _TURNS:
            done = _isolation.run(unpacking, seconds=limits.WORK_SECONDS, prefix=ROOT_PREFIX)
    except _isolation.StoppedError as stopped:
        raise DataError(_STOPPED[stopped.cause]) from None
    except Exception as error:
        if not isinstance(error, EvenhandError):
            # Only its place, since its message can quote someone's data.
            for frames in getattr(error, "__notes__", [])[-1:]:
                logging.getLogger("evenhand.web").error("In the reading process:\n%s", frames)
        raise
    result: T = done
    return result


class _Packer(cloudpickle.Pickler):  # type: ignore[misc]
    def persistent_id(self, value: object) -> object:
        if isinstance(value, Database):
            return value.name if value.is_sqlite else value.url.render_as_string(False)
        if isinstance(value, Service):
            return (value.database, value.uploads)
        return None


def _unpack_and_do(packed: bytes) -> Any:
    with ExitStack() as opened:

        class Unpacker(pickle.Unpickler):
            def persistent_load(self, given: Any) -> object:
                if isinstance(given, str):
                    return opened.enter_context(closing(Database(given)))
                return Service(given[0], given[1], models={})

        return Unpacker(io.BytesIO(packed)).load()()

"""How Uvicorn starts each worker. It imports little, so that the watch begins at once."""

import multiprocessing
import os
import signal
import threading
import time
from multiprocessing.process import BaseProcess
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from fastapi import FastAPI

GRACE_SECONDS = 30
"""How long a worker that is told to stop may spend on the requests that it has begun."""


def start() -> "FastAPI":
    if parent := multiprocessing.parent_process():
        threading.Thread(target=_stop_after, args=(parent,), daemon=True).start()
    from evenhand.web.app import from_environment

    return from_environment()


def _stop_after(parent: BaseProcess) -> None:
    """A parent that is killed cannot stop its workers, and they would keep its port."""
    # This waits on the process's handle on Windows, and elsewhere on a pipe that closes with it.
    parent.join()
    # Not os.kill, which on Windows ends a process without letting it finish its requests.
    signal.raise_signal(signal.SIGTERM)
    time.sleep(GRACE_SECONDS + 5)
    os._exit(1)

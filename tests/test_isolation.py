import os
import tempfile
import time
from functools import partial
from pathlib import Path

import psutil
import pytest

from evenhand import _isolation
from evenhand.errors import SpecError
from evenhand.settings.spec import Spec

HOARD = partial(exec, "import time; kept = b'x' * 200_000_000; time.sleep(60)", {})


def test_one_other_process_answers_until_it_dies():
    first = _isolation.run(os.getpid)
    with pytest.raises(SpecError, match="Cannot read the spec"):
        _isolation.run(partial(Spec.load, "absent.toml"))
    _isolation.run(partial(print, "noise", flush=True))
    assert _isolation.run(os.getpid) == first != os.getpid()
    assert not Path(_isolation.run(tempfile.mkdtemp)).exists()
    psutil.Process(first).kill()
    while psutil.Process(first).status() != psutil.STATUS_ZOMBIE:
        time.sleep(0.01)
    time.sleep(0.1)
    assert _isolation.run(os.getpid) != first


@pytest.mark.parametrize(
    ("work", "limits", "cause"),
    [
        (partial(os._exit, 1), {}, "crash"),
        (HOARD, {"memory": 100_000_000}, "memory"),
        (partial(time.sleep, 60), {"seconds": 0.1}, "time"),
    ],
)
def test_work_is_stopped(work, limits, cause):
    child = _isolation.run(os.getpid)
    with pytest.raises(_isolation.StoppedError, match=cause):
        _isolation.run(work, **limits)
    assert not psutil.pid_exists(child)


def test_the_computers_memory_is_a_limit_too(monkeypatch):
    monkeypatch.setattr(_isolation, "shared_memory", lambda: 100_000_000)
    with pytest.raises(_isolation.StoppedError, match="memory"):
        _isolation.run(HOARD)

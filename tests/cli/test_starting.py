"""The files that install and start Evenhand, with a stand-in for the environment's Python."""

import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PYTHON = """#!/bin/sh
echo "$@" >>calls
case "$*" in *install*) test ! -e offline ;; esac
"""


@pytest.mark.skipif(not shutil.which("sh"), reason="there is no POSIX shell")
def test_it_installs_once_and_again_after_a_failure_or_an_update(tmp_path):
    (folder := tmp_path / "R&D (1)" / ".venv" / "bin").mkdir(parents=True)
    (folder / "python").write_text(PYTHON, encoding="utf-8")
    (folder / "python").chmod(0o755)
    home = folder.parents[1]
    for name in ("start.py", "start-mac.command", "pyproject.toml", "constraints.txt"):
        shutil.copy(ROOT / name, home)

    def start(*arguments):
        (home / "calls").write_bytes(b"")
        done = subprocess.run([home / "start-mac.command", *arguments], capture_output=True)
        calls = (home / "calls").read_text("utf-8")
        return done.returncode, "install" in calls, calls.partition("-m evenhand ")[2].strip()

    (home / "offline").touch()
    assert start() == (1, True, "")
    (home / "offline").unlink()
    assert start() == (0, True, "serve --open")
    assert start("demo") == (0, False, "demo")
    (home / "constraints.txt").write_bytes(b"")
    assert start("demo") == (0, True, "demo")

"""Writing a file so that readers see the old content or the new, never a part."""

import os
import re
import secrets
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from evenhand.errors import OutputError

_ON_WINDOWS = sys.platform == "win32"
_PAUSES = (0.01, 0.05, 0.2, 0.7)
# Groups go by number, since Windows translates their names.
_OWNER_RIGHTS, _SYSTEM = "S-1-3-4", "S-1-5-18"


@contextmanager
def replacing(path: Path, *, private: bool = False) -> Iterator[Path]:
    """Yield a scratch path beside `path`, and move it into place if the block succeeds.

    Only its owner can read a new `private` file.
    """
    target = Path(os.path.realpath(path))
    scratch = scratch_in(target.parent, target.suffix)
    new_mode = 0o600 if private else 0o666
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        # A report that its owner made private stays private when it is written again.
        scratch.touch(mode=target.stat().st_mode & 0o777 if target.is_file() else new_mode)
        if private and _ON_WINDOWS:
            _keep_to_owner(scratch)
        yield scratch
        with scratch.open("rb+") as written:
            os.fsync(written.fileno())
        _move(scratch, target)
    except OSError as error:
        raise OutputError(
            f"Cannot write {path}: {error.strerror or error}. Choose another place, "
            "or close the file if it is open in another program."
        ) from error
    finally:
        with suppress(OSError):
            scratch.unlink()


def _move(scratch: Path, target: Path) -> None:
    """Windows refuses while either is open, as for a moment by a reader or a virus scanner."""
    for pause in _PAUSES if _ON_WINDOWS else ():
        with suppress(PermissionError):
            scratch.replace(target)
            return
        time.sleep(pause)
    scratch.replace(target)


def write_bytes(path: Path, content: bytes) -> None:
    with replacing(path) as scratch:
        scratch.write_bytes(content)


def scratch_in(folder: Path, suffix: str = "") -> Path:
    return folder / f".{secrets.token_hex(6)}.part{suffix}"


def scratches_left(path: Path) -> list[Path]:
    """What a program that was killed while writing `path`, or a file like it, may have left."""
    target = Path(os.path.realpath(path))
    return sorted(target.parent.glob(f".{'[0-9a-f]' * 12}.part{target.suffix}"))


def _keep_to_owner(path: Path) -> None:
    """Windows ignores a file's mode, and gives it the folder's list of who may read it."""
    import subprocess

    # By its bare name, a program would first be looked for in the current folder.
    tools = Path(os.environ.get("SYSTEMROOT", "C:/Windows"), "System32")

    def run(tool: str, *arguments: str) -> bytes:
        return subprocess.run(
            [tools / tool, *arguments], stdin=subprocess.DEVNULL, capture_output=True, check=True
        ).stdout

    try:
        # Under "Run as administrator" a group owns the file, so the user is named as well.
        user = re.findall(rb"S-1(?:-\d+)+", run("whoami.exe", "/user", "/fo", "csv", "/nh"))[-1]
        grants = [f"*{account}:F" for account in (user.decode(), _OWNER_RIGHTS, _SYSTEM)]
        run("icacls.exe", str(path), "/inheritance:r", "/grant:r", *grants)
    except (OSError, IndexError, subprocess.CalledProcessError) as error:
        raise OSError("Windows will not make it private in that folder") from error

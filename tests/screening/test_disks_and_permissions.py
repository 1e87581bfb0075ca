"""Full disks, network drives and Windows' permissions, as far as they can be imitated."""

import shlex
import sqlite3
from pathlib import Path, PureWindowsPath

import pytest

import evenhand
from evenhand._atomic import replacing
from evenhand.resumes.writing import write_copies
from evenhand.screening.store import database
from evenhand.screening.store.database import Stored, open_database

USER = "S-1-5-21-11-22-33-1001"


@pytest.fixture
def windows(tmp_path, monkeypatch):
    """Stand-ins for the two programs. icacls notes the file's size, and its other arguments."""
    (tools := tmp_path / "Windows" / "System32").mkdir(parents=True)
    log = tools / "log"

    def windows(status):
        scripts = {
            "whoami.exe": f"""printf '"pc\\\\jos\\202","{USER}"\\r\\n'""",
            "icacls.exe": f'size=$(wc -c < "$1"); shift; echo $size "$@" > {shlex.quote(str(log))}'
            f"; exit {status}",
        }
        for name, script in scripts.items():
            (tools / name).write_text(f"#!/bin/sh\n{script}\n")
            (tools / name).chmod(0o700)
        return log

    monkeypatch.setenv("SYSTEMROOT", str(tools.parent))
    monkeypatch.setattr("evenhand._atomic._ON_WINDOWS", True)
    return windows


def test_on_windows_a_key_loses_its_folders_readers_before_it_holds_anything(windows, tmp_path):
    log = windows(status=0)
    # The second time, the new file must not fall back to the folder's permissions.
    for text in ("Okafor", "Roy"):
        with replacing(tmp_path / "R&D key.csv", private=True) as scratch:
            scratch.write_text(text)
        grants = [f"*{USER}:F", "*S-1-3-4:F", "*S-1-5-18:F"]
        assert log.read_text().split() == ["0", "/inheritance:r", "/grant:r", *grants]
        log.unlink()
    with replacing(tmp_path / "report.html"):
        assert not log.exists()


def test_a_key_that_cannot_be_made_private_is_not_written(windows, put, tmp_path):
    windows(status=5)
    put("past/1/a.txt", "Ran the desk.")
    with pytest.raises(evenhand.OutputError, match="will not make it private"):
        evenhand.import_resumes(tmp_path / "past", tmp_path / "out" / "r.db")
    assert not list((tmp_path / "out").iterdir())


def test_blind_copies_are_born_in_a_folder_as_open_as_their_own(tmp_path, monkeypatch):
    """On Windows, a file keeps the permissions of the folder in which it was made."""
    modes, write = [], Path.write_bytes
    monkeypatch.setattr(
        Path, "write_bytes", lambda p, data: (modes.append(p.parent.stat().st_mode), write(p, data))
    )
    write_copies({"a.txt": "Ran the desk."}, tmp_path / "blind")
    assert modes == [(tmp_path / "blind").stat().st_mode]
    assert [path.name for path in (tmp_path / "blind").iterdir()] == ["a.txt"]


def test_a_database_opens_on_a_network_drive(tmp_path, monkeypatch):
    """Here the UNC path is one odd file name, but SQLite is handed what it would be on Windows."""
    unc = r"\\server\HR share\100% #1.db"
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(Path, "resolve", lambda _: PureWindowsPath(unc))
    with open_database(Path(unc), writing=True) as store:
        store.put([Stored("r1", "Ran the desk.", 1)])
    with open_database(Path(unc)) as store:
        assert store.labels() == {"r1": 1}


@pytest.mark.parametrize("is_first", [True, False])
def test_an_import_whose_commit_finds_the_disk_full_changes_no_file(
    put, tmp_path, monkeypatch, is_first
):
    def full(store):
        error = sqlite3.OperationalError("database or disk is full")
        error.sqlite_errorcode = sqlite3.SQLITE_FULL
        if store._connection.total_changes:
            raise error

    (out := tmp_path / "out").mkdir()
    put("past/1/a.txt", "Ran the desk.")
    if not is_first:
        evenhand.import_resumes(tmp_path / "past", out / "r.db")
    before = {path: path.read_bytes() for path in out.iterdir()}
    put("past/0/b.txt", "Drove a van.")
    monkeypatch.setattr(database.Database, "commit", full)
    with pytest.raises(evenhand.DataError, match="Free some space"):
        evenhand.import_resumes(tmp_path / "past", out / "r.db")
    assert {path: path.read_bytes() for path in out.iterdir()} == before

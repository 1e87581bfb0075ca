"""What Windows does differently, as far as Linux can show it. PowerShell is the real one."""

import gzip
import io
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from evenhand import _atomic
from evenhand._shell import typed
from evenhand.cli.command import with_files_matched
from evenhand.errors import DataError
from evenhand.tables.opening import open_table

WORDS = [
    *("export(1).csv", "R&D.csv", "Łódź.csv", "a b", "A,B", "$HOME", "$(exit)", "`n", "a;b", "a|b"),
    *("Age>=40", "@all", "#1", "{x}", "007", "1e3", "1kb", "0x10", "-1.5", "-a:b", "50%", "%PATH%"),
    *("O'Neil", "O’Neil $", "“Hired”", '5" nail', 'a "b c" d', '"', "", "C:\\My files\\", "a\\"),
    *('a\\"b', "\\\\server\\a b.csv", "Yes!", "--flag", "–dash", "a\u00a0b", "x=y", "*", "~"),
]
ECHO = "import json, sys; print(json.dumps(sys.argv[1:]))"
HIRES = ["Gender,Result", *["Male,Hired"] * 3, "Male,Rejected", "Female,Hired", "Female,Rejected"]


@pytest.fixture(scope="module")
def powershell():
    program = shutil.which("pwsh") or pytest.skip("PowerShell (pwsh) is not installed")
    quiet = {"POWERSHELL_TELEMETRY_OPTOUT": "1", "POWERSHELL_UPDATECHECK": "Off"}

    def powershell(folder, script):
        (folder / "script.ps1").write_text(script, encoding="utf-8")
        path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
        command = [program, "-NoProfile", "-NonInteractive", "-File", "script.ps1"]
        variables = os.environ | quiet | {"PATH": path}
        return subprocess.check_output(command, cwd=folder, env=variables, encoding="utf-8")

    return powershell


def test_powershell_hands_on_every_word_as_it_was(powershell, tmp_path):
    echo = ["python", "-c", ECHO, *WORDS]
    # Legacy is how the PowerShell that comes with Windows calls a program.
    script = f"{typed(echo, 'pwsh')}\n$PSNativeCommandArgumentPassing = 'Legacy'\n"
    heard = powershell(tmp_path, script + typed(echo, "powershell")).splitlines()
    assert list(map(json.loads, heard)) == [WORDS, WORDS]


def test_the_suggestion_runs_in_the_shell_that_asked_for_it(powershell, write, tmp_path):
    write(*HIRES, name="R&D's $export(1).csv")
    script = """
        $found = evenhand audit (Get-Item *.csv).Name --json | ConvertFrom-Json
        Invoke-Expression $found.suggestion.Replace('--out report.html', '--json')
    """
    assert json.loads(powershell(tmp_path, script))["rows"]["used"] == 6


def test_quotes_for_the_command_prompt():
    words = ["R&D.csv", "export(1).csv", "plain.csv", '5" & up', "%PATH%", "C:\\a b\\"]
    assert typed(words, "cmd") == (
        r'"R&D.csv" "export(1).csv" plain.csv "5"" & up" ""^%"PATH"^%"" "C:\a b\\"'
    )


@pytest.mark.parametrize("roles", ["", "--group Gender --decision Result --favorable Hired"])
def test_output_sent_to_a_file_in_a_code_page(run, write, monkeypatch, roles):
    write(*HIRES, name="Łódź.csv")
    monkeypatch.setattr("sys.stdout", io.TextIOWrapper(file := io.BytesIO(), encoding="cp1252"))
    done = run("audit", "Łódź.csv", *roles.split())
    assert done.status == 0
    assert "\\u0141ód\\u017a.csv" in file.getvalue().decode("cp1252")
    assert ("letters that cp1252 lacks" in done.err) == (not roles)


def test_only_patterns_of_files_are_expanded(write, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("a1.csv", "a[1].csv", "Y"):
        write(name=name)
    values = ["a[1].csv", "?", "*", "50%%", "$HOME", "~", "none*.csv"]
    assert with_files_matched(["a*.csv", *values]) == ["a1.csv", "a[1].csv", *values]
    assert with_files_matched(["~/a.csv"]) == [str(Path.home() / "a.csv")]


def test_a_file_that_is_open_for_a_moment_is_still_replaced(write, monkeypatch):
    path, refusals, replace = write("old"), [PermissionError] * 2, Path.replace

    def busy(scratch, target):
        if refusals:
            raise refusals.pop()
        replace(scratch, target)

    monkeypatch.setattr(_atomic, "_ON_WINDOWS", True)
    monkeypatch.setattr(Path, "replace", busy)
    _atomic.write_bytes(path, b"new")
    assert path.read_bytes() == b"new"


def test_a_refused_file_is_closed_before_its_copy_is_deleted(tmp_path, monkeypatch):
    (path := tmp_path / "a.gz").write_bytes(gzip.compress(b'[{"a": 1} x' + b" " * 5_000_000))
    still_open, remove = [], shutil.rmtree

    def checked(folder, **how):
        still_open.append([f for f in psutil.Process().open_files() if str(folder) in f.path])
        remove(folder, **how)

    monkeypatch.setattr(shutil, "rmtree", checked)
    with pytest.raises(DataError, match="not valid JSON"), open_table(path):
        pass
    assert still_open == [[]]

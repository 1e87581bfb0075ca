"""Writing a command so that it can be pasted into the shell that the user is in."""

import os
import re
import shlex
from collections.abc import Iterable
from contextlib import suppress
from typing import Literal

Shell = Literal["posix", "cmd", "pwsh", "powershell"]
"""`powershell` is the version that comes with Windows, 5.1, and `pwsh` is 7.3 or newer."""

_BY_PROGRAM: dict[str, Shell] = {
    **dict.fromkeys(("sh", "bash", "dash", "zsh", "ksh", "fish"), "posix"),
    "cmd": "cmd",
    "pwsh": "pwsh",
    "powershell": "powershell",
    "powershell_ise": "powershell",
}
# PowerShell cuts -1.5x or -a:b in two, so only a flag may start with a dash.
_BARE = re.compile(r"--[a-z][a-z0-9-]*|[\w./][\w./:=+-]*")
# PowerShell takes curly quotes for straight ones.
_SPECIAL_IN_DOUBLE_QUOTES = re.compile(r'["$`%!\u201c-\u201e]|\\\Z|\A\Z')
_SINGLE_QUOTE = re.compile(r"['\u2018-\u201b]")


def typed(words: Iterable[str], shell: Shell | None = None) -> str:
    shell = shell or current_shell()
    return " ".join(_quoted(word, shell) for word in words)


def current_shell() -> Shell:
    """The nearest among the processes that started this one."""
    import psutil

    with suppress(psutil.Error):
        for parent in psutil.Process().parents():
            if shell := _BY_PROGRAM.get(parent.name().lower().removesuffix(".exe").lstrip("-")):
                return shell
    return "powershell" if os.name == "nt" else "posix"


def _quoted(word: str, shell: Shell) -> str:
    if shell == "posix":
        return shlex.quote(word)
    if _BARE.fullmatch(word):
        return word
    # These forms suit both of Windows' shells, in case the line is pasted into the other.
    if not _SPECIAL_IN_DOUBLE_QUOTES.search(word):
        return f'"{word}"'
    if shell == "cmd":
        # Quotes do not stop %NAME% from being replaced.
        return "^%".join(map(_for_program, word.split("%")))
    # Windows PowerShell hands a word on as it is, and drops an empty one.
    if shell == "powershell" and (not word or '"' in word or re.search(r"\s.*\\\Z", word)):
        word = _for_program(word)
    return "'" + _SINGLE_QUOTE.sub(r"\g<0>\g<0>", word) + "'"


def _for_program(word: str) -> str:
    """As a Windows program splits its command line: backslashes are special before a quote."""
    return '"' + re.sub(r'(\\+)(?="|\Z)', r"\1\1", word).replace('"', '""') + '"'

"""Install Evenhand beside this file, if that has not been done, and run it.

    python start.py         opens it in the browser
    python start.py demo    runs any other command

This needs nothing but Python, and is written so that an old one can say that it is too old.
"""

import hashlib
import os
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).absolute().parent
ENVIRONMENT = HERE / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
INSTALLED = ENVIRONMENT / "start-installed"
PIP = [PYTHON, "-m", "pip", "--disable-pip-version-check"]


def main():
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("Evenhand needs Python 3.11 or newer. Get it from https://www.python.org.")
    # A new version, or a folder that was moved, is installed again.
    needs = [(HERE / name).read_bytes() for name in ("pyproject.toml", "constraints.txt")]
    wanted = hashlib.sha256(b"".join([os.fsencode(HERE), *needs])).digest()
    if not (PYTHON.exists() and INSTALLED.exists() and INSTALLED.read_bytes() == wanted):
        install()
        INSTALLED.write_bytes(wanted)
    command = [PYTHON, "-m", "evenhand", *(sys.argv[1:] or ["serve", "--open"])]
    if os.name != "nt":
        os.execv(PYTHON, command)
    # Windows cannot replace a process. Evenhand hears Ctrl-C too, and needs a moment to tidy up.
    running = subprocess.Popen(command)
    while True:
        try:
            sys.exit(running.wait())
        except KeyboardInterrupt:
            continue


def install():
    print("Installing Evenhand. This happens once, and takes a few minutes.", file=sys.stderr)
    is_set_up = PYTHON.exists() and succeeds([*PIP, "--version"])
    if not (is_set_up or succeeds([sys.executable, "-m", "venv", ENVIRONMENT])):
        sys.exit(f"Cannot set up {ENVIRONMENT}. Move Evenhand to a folder of your own.")
    wanted = ["--constraint", "constraints.txt", "--editable", ".[serve,pdf]"]
    if not succeeds([*PIP, "install", "--quiet", *wanted]):
        sys.exit("The install failed, as shown above. Check the internet connection and try again.")


def succeeds(command):
    # Standard output is kept for the result of the command that was asked for.
    return subprocess.call(command, cwd=HERE, stdout=sys.stderr) == 0


if __name__ == "__main__":
    main()

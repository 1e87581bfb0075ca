#!/bin/sh
# Double-click to install Evenhand, the first time, and open it in the browser.
cd "$(dirname "$0")" || exit
# The python3 that comes with macOS is too old, so look where python.org and Homebrew put theirs.
for python in /usr/local/bin/python3 /opt/homebrew/bin/python3 python3; do
    if "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
        exec "$python" start.py "$@"
    fi
done
echo "Evenhand needs Python 3.11 or newer. Install it from https://www.python.org/downloads/"
echo "and then double-click this file again."
exit 1

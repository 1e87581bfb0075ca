"""What every command does around its work: settings in, results out, and an exit status."""

from __future__ import annotations

import errno
import io
import os
import signal
import sys
import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn, TextIO

from evenhand.errors import EvenhandError, OutputError

if TYPE_CHECKING:
    from evenhand.report.result import Result
    from evenhand.settings.spec import Spec

CONDITION_HOLDS, BAD_INPUT, FAULT, INTERRUPTED = 1, 2, 3, 130


@contextmanager
def exit_statuses() -> Iterator[None]:
    """Keep status 1 for `--fail-on` alone, so that a pipeline can trust it."""
    _prepare_streams()
    _unwind_on_signals()
    try:
        yield
    except EvenhandError as error:
        tell(f"Error: {error.message}")
        sys.exit(BAD_INPUT)
    except MemoryError:
        tell("Error: this machine ran out of memory. Use fewer rows or columns at a time.")
        sys.exit(BAD_INPUT)
    except (KeyboardInterrupt, SystemExit) as stop:
        # Typer turns Ctrl-C into a silent exit.
        if getattr(stop, "code", INTERRUPTED) != INTERRUPTED:
            raise
        tell("Interrupted.")
        sys.exit(INTERRUPTED)
    except Exception:
        tell(traceback.format_exc())
        tell("This is a fault in Evenhand, not in your data. Please report the lines above.")
        sys.exit(FAULT)


def _prepare_streams() -> None:
    for name in ("stdout", "stderr"):
        # A scheduler can start a job with these closed.
        if getattr(sys, name) is None:
            setattr(sys, name, Path(os.devnull).open("w", encoding="utf-8"))  # noqa: SIM115
    # On Windows, output that is sent to a file is in a code page, which lacks most letters.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")


def _unwind_on_signals() -> None:
    # Unwinding on termination, as on Ctrl-C, removes scratch files that hold people's data.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    for name in ("SIGHUP", "SIGBREAK"):
        if (number := getattr(signal, name, None)) and signal.getsignal(number) == signal.SIG_DFL:
            signal.signal(number, signal.default_int_handler)


def tell(message: str) -> None:
    """Say something on standard error, where it cannot mix with a result."""
    try:
        # One write, or a line of progress from another thread could land before the line break.
        line = "".join(c if c.isprintable() or c == "\n" else " " for c in message) + "\n"
        print(line, end="", file=sys.stderr)
    except OSError:
        # Nobody is listening, as after `2>&1 | head`, and that must not change the exit status.
        _discard(sys.stderr)


@dataclass(frozen=True)
class Run:
    """One run of a command: the spec file under the flags, and where the result goes."""

    spec: Spec
    out: list[Path]
    json: bool
    save_spec: Path | None

    def check(self, inputs: Sequence[Path | None], saved: Sequence[Path | None] = ()) -> None:
        check_outputs(inputs, self.out, [self.save_spec, *saved])

    def deliver(self, result: Result, warnings: Sequence[str] = ()) -> None:
        for warning in warnings:
            tell(f"Warning: {warning}")
        if self.save_spec:
            self.spec.save(self.save_spec)
        deliver(result, self.out, self.json)

    def fail(self, why: str) -> NoReturn:
        # With --json sent to a file, this line is all that a pipeline's log shows.
        tell(f"The condition --fail-on {self.spec.fail_on} holds. {why}")
        sys.exit(CONDITION_HOLDS)


def check_outputs(
    inputs: Sequence[Path | None], out: Sequence[Path], saved: Sequence[Path | None]
) -> None:
    """Refuse a bad output path before the work starts, and never write one file over another."""
    from evenhand.report.saving import check_output

    for path in out:
        check_output(path)
    for path in filter(None, saved):
        check_output(path, formats=None)
    sources = [source for source in inputs if source and os.path.exists(source)]  # noqa: PTH110
    written = [*dict.fromkeys(out), *filter(None, saved)]
    for path in written:
        if path.exists() and any(map(path.samefile, sources)):
            raise OutputError(f"{path} is also the input, and would be lost. Choose another name.")
        if [other.resolve() for other in written].count(path.resolve()) > 1:
            raise OutputError(f"Two outputs are both named {path}. Give each its own name.")


def deliver(result: Result, out: Sequence[Path], as_json: bool) -> None:
    """Save first, so that a closed pipe cannot cost the user a report."""
    from evenhand.cli.progress import showing_progress

    with showing_progress("Writing the report"):
        for path in out:
            result.save(path)
    _show(result, as_json)
    for path in out:
        tell(f"Wrote {path}")


def _show(result: Result, as_json: bool) -> None:
    with standard_output():
        if as_json:
            from evenhand.report.saving import json_text

            sys.stdout.buffer.write(json_text(result).encode())
        else:
            from evenhand.report import terminal

            terminal.show(result._summary())


@contextmanager
def standard_output() -> Iterator[None]:
    try:
        yield
        sys.stdout.flush()
    # Rich turns a closed pipe into SystemExit(1), which would read as a finding.
    except (BrokenPipeError, SystemExit):
        _discard(sys.stdout)
    except OSError as error:
        _discard(sys.stdout)
        # On Windows, this is how a closed pipe shows.
        if error.errno != errno.EINVAL:
            raise OutputError(f"Cannot write to standard output: {error.strerror}.") from error


def _discard(stream: TextIO) -> None:
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())

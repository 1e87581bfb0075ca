import gc
import os
from pathlib import Path
from types import SimpleNamespace

import pandas as pd
import pytest
from hypothesis import settings

import evenhand
from evenhand.cli import main

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")

ROOT = Path(__file__).parent.parent


def pytest_collection_finish():
    """Collecting garbage among everything that the tests import would take a tenth of the run."""
    gc.freeze()
    gc.set_threshold(100_000)


@pytest.fixture(scope="session")
def public_data():
    """The folder of public data sets, which are read in place and never committed."""
    folder = Path(os.environ.get("EVENHAND_DATA", ROOT.parent / "shared" / "data"))
    if not folder.is_dir():
        reason = "the public data sets are absent; point EVENHAND_DATA at their folder"
        if os.environ.get("CI"):
            pytest.fail(reason)
        pytest.skip(reason)
    return folder


@pytest.fixture
def write(tmp_path):
    """Write lines to a file in a scratch folder."""

    def write(*lines, name="data.csv"):
        path = tmp_path / name
        path.write_text("\n".join(lines) + "\n", encoding="utf-8")
        return path

    return write


@pytest.fixture
def audit_counts():
    """Audit groups given as `{name: (selected, people)}`."""

    def audit_counts(groups, **settings):
        rows = [
            (name, hired, people)
            for name, (selected, n) in groups.items()
            for hired, people in (("yes", selected), ("no", n - selected))
        ]
        frame = pd.DataFrame(rows, columns=["g", "hired", "n"])
        return evenhand.audit(
            frame, group="g", decision="hired", favorable="yes", count="n", **settings
        )

    return audit_counts


@pytest.fixture
def run(capfd, monkeypatch, tmp_path):
    """Run the command line in a scratch folder, and return its status and both streams."""
    monkeypatch.chdir(tmp_path)
    # On a busy machine, progress lines would join what a test reads.
    monkeypatch.setattr("evenhand.cli.progress.QUIET_SECONDS", 600)

    def run(*arguments):
        monkeypatch.setattr("sys.argv", ["evenhand", *map(str, arguments)])
        with pytest.raises(SystemExit) as stopped:
            main()
        out, err = capfd.readouterr()
        return SimpleNamespace(status=stopped.value.code or 0, out=out, err=err)

    return run

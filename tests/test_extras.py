"""A library that is absent, or present and unable to load, never ends in a traceback."""

import sys

import pandas as pd
import pytest

import evenhand
from evenhand._extras import require
from evenhand.simulation.lending import loans

NO_OPENMP = "OSError('dlopen(lib_lightgbm.dylib): Library not loaded: @rpath/libomp.dylib')"


@pytest.fixture
def broken(tmp_path, monkeypatch):
    def broken(module, code):
        (tmp_path / f"{module}.py").write_text(code)
        monkeypatch.syspath_prepend(tmp_path)
        monkeypatch.delitem(sys.modules, module, raising=False)

    return broken


@pytest.mark.parametrize(
    ("code", "message"),
    [
        (f"raise {NO_OPENMP}", "cannot load .*brew install libomp"),
        ("raise OSError('libgomp.so.1: cannot open shared object file')", "apt install libgomp1"),
        ("import its_own_dependency", r"cannot load .*its_own_dependency.*\[pdf\]"),
        ("raise ValueError('numpy.dtype size changed')", "size changed.*install it again"),
    ],
)
def test_a_library_that_cannot_load_is_named_with_the_cause(code, message, broken):
    broken("wanted", code)
    with pytest.raises(evenhand.EvenhandError, match=message):
        require("wanted", "pdf")


def test_without_openmp_explain_stays_linear_and_compare_says_what_to_install(broken):
    broken("lightgbm", f"raise {NO_OPENMP}")
    history = pd.DataFrame(loans(2000))
    roles = {"decision": "repaid", "favorable": "yes", "merit": "income", "proxy": "housing=own"}
    assert "brew install libomp" in " ".join(evenhand.explain(history, **roles).notes)
    with pytest.raises(evenhand.EvenhandError, match="brew install libomp"):
        evenhand.explain(history, model="trees", **roles)
    with pytest.raises(evenhand.EvenhandError, match="brew install libomp"):
        evenhand.compare(history, outcome="repaid", good_outcome="yes", group="group")

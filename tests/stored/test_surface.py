"""A program written against a released version keeps working."""

import re
import runpy
import typing
from pathlib import Path

import pytest

import evenhand
from evenhand.report.result import KINDS

FOLDER = Path(__file__).parent


def test_every_released_flag_keyword_route_and_key_is_still_there():
    now = runpy.run_path(FOLDER / "surface.py")["surface"]()
    released = (FOLDER / "released.txt").read_text(encoding="utf-8").splitlines()
    assert {line.split()[0] for line in released} >= {"flag", "keyword", "setting", "route", "key"}
    assert [line for line in released if line not in now] == []


def test_the_types_of_every_function_can_be_looked_up():
    functions = [name for name in evenhand.__all__ if name.islower() and name[0] != "_"]
    assert "gap" in functions
    for name in functions:
        assert "return" in typing.get_type_hints(getattr(evenhand, name))


def test_every_kind_of_result_can_be_loaded(write):
    sources = Path(evenhand.__file__).parent.rglob("*.py")
    code = "".join(path.read_text(encoding="utf-8") for path in sources)
    defined = len(re.findall(r"^class [A-Z]\w*\((?:\w+, )*Result(?:, \w+)*\):", code, re.MULTILINE))
    with pytest.raises(evenhand.DataError, match="is damaged at"):
        evenhand.load_result(write('{"kind": "resume_tokens", "format": 1}', name="r.json"))
    assert (
        len([kind for kind in KINDS.values() if kind.__module__.startswith("evenhand")]) == defined
    )

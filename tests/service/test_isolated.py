"""Uploads in the service's real reading process, which other tests do without."""

import os
from functools import partial

import pytest

from evenhand import _isolation

pytestmark = pytest.mark.parametrize("location", ["sqlite"], indirect=True)


def test_the_service_outlives_a_reader_that_dies(api, people, monkeypatch):
    monkeypatch.setattr("evenhand.web.isolated._isolation", _isolation)
    upload = {"file": ("new.csv", people[1000:1020].to_csv(index=False))}
    with monkeypatch.context() as patch:
        dying = partial(_isolation.run, partial(os._exit, 1))
        patch.setattr(_isolation, "run", lambda _, **limits: dying(**limits))
        refused = api.post("files", files=upload)
    assert (refused.status_code, "damaged, or too large" in refused.text) == (422, True)
    # Nothing is read in this process.
    monkeypatch.delattr("duckdb.connect")
    assert api.post("files", files=upload).json()["new"] == 20
    assert api.post("files", files=upload).json()["repeated"] == 20
    assert "new.csv is empty" in api.post("files", files={"file": ("new.csv", "\n")}).text

"""Exports as people save them, and scorers whose later decisions differ from their past ones."""

import io
import os
from datetime import UTC, date, datetime

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from evenhand import DataError
from evenhand.people.dates.parsing import read_dates
from evenhand.web import uploads

only_sqlite = pytest.mark.parametrize("location", ["sqlite"], indirect=True)
SCORERS = "http://testserver/api/v1/scorers"
SPEC = 'score="score"\ncutoff=60\nmodel="linear"\n'


def set_up(api, name, table, spec="", **form):
    files = {"spec": ("spec.toml", SPEC + spec), "past": ("past.csv", table.to_csv(index=False))}
    return api.post(f"{SCORERS}/upload", data={"name": name, **form}, files=files)


def add(api, name, table, **more):
    files = {"file": ("new.csv", table.to_csv(index=False)), **more}
    return api.post(f"{SCORERS}/{name}/files", files=files).json()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("2026/3/1", "2026-03-01"),
        ("20260301", "2026-03-01"),
        ("Sunday, March 1st, 2026", "2026-03-01"),
        ("01-Mar-26", "2026-03-01"),
        ("1. Sept. 2026", "2026-09-01"),
        ("01.03.2026 14:30", "2026-03-01 14:30"),
        ("3/3/26", "2026-03-03"),
        ("3/31/2026 2:30:00 PM", "2026-03-31 14:30"),
        ("1 March 2026 at 12 a.m.", "2026-03-01"),
        ("Sun, 01 Mar 2026 00:30:00 +0100", "2026-02-28 23:30"),
        ("2026-03-01 14:30:00 UTC", "2026-03-01 14:30"),
        ("46082.5", "2026-03-01 12:00"),
    ],
)
def test_a_date_with_one_meaning_is_read(text, expected):
    assert read_dates([text], "")[text] == datetime.fromisoformat(expected).replace(tzinfo=UTC)


@pytest.mark.parametrize(
    ("texts", "message"),
    [
        (["2026-01-31", "1/2/2026"], "'1/2/2026', and no date in it shows"),
        (["13/1/2026", "1/13/2026"], "month first in '1/13/2026', and the day first in '13/1"),
        *(([text], "not a date") for text in ("March 2026", "2026", "30/2/2026", "1 3 Mar 2026")),
        (["1 Mar 2026 10:00 CST"], "not a date"),
    ],
)
def test_a_doubtful_date_is_refused_by_name(texts, message):
    with pytest.raises(DataError, match=message):
        read_dates(texts, "")


@given(
    st.lists(st.dates(date(1990, 1, 1), date(2060, 1, 1)), max_size=4),
    st.sampled_from(["%d/%m/%Y", "%m/%d/%Y", "%m-%d-%y", "%d.%m.%y", "%b %d, %Y", "%Y.%m.%d"]),
)
def test_no_column_of_dates_is_misread(days, layout):
    texts = [day.strftime(layout) for day in days]
    if all(day.day <= 12 for day in days) and ("/" in layout or "-" in layout):
        texts.append((extra := date(2026, 1, 31)).strftime(layout))
        days = [*days, extra]
    read = read_dates(texts, "")
    assert [read[text].date() for text in texts] == days


@only_sqlite
def test_a_later_file_is_filtered_like_the_past_and_says_what_was_assumed(api, people):
    table = people[:300].assign(job=["cook", "clerk"] * 150)
    made = set_up(api, "cooks", table[:200], 'where={job="cook"}').json()
    assert made["notes"][0] == "Learned from 100 of the 200 rows."

    # Fifty of these cooks were in the past file too.
    later = table[100:].drop(columns="prestige_top").astype({"age_over_40": object})
    later.loc[100, "age_over_40"] = "see file"
    added = add(api, "cooks", later)
    assert (added["new"], added["left_out"]) == (100, 100)
    for told in ("lacks 'prestige_top'", "'see file'", "dated today: 100"):
        assert told in " ".join(added["notes"])
    assert api.post(f"{SCORERS}/cooks/retrain").json()["rows"] == 150


@only_sqlite
def test_a_spec_says_how_to_read_a_file_and_errors_name_no_folder(api, people):
    with pd.ExcelWriter(book := io.BytesIO()) as writer:
        people[1000:1003].to_excel(writer, sheet_name="May", index=False)
        people[1003:1008].to_excel(writer, sheet_name="June", index=False)

    def post(spec):
        files = {"file": ("new.xlsx", book.getvalue()), "spec": ("my.toml", spec)}
        return api.post("files", files=files).json()

    assert "new.xlsx has several sheets" in post("")["detail"]
    assert post("sheet=")["detail"].startswith("The spec my.toml is not")
    assert post('sheet="June"\ncutoff=1')["new"] == 5


@only_sqlite
def test_a_proxy_that_first_varies_later_is_pointed_out_and_then_learned(api, people, sign_in):
    table = people[["id", "skill_match", "score"]][:400].assign(veteran=0, area="North", sex=None)
    table.loc[200::2, "veteran"], table.loc[200::3, "area"] = 1, "South"
    spec = 'merit="skill_match"\nproxy=["veteran", "area=North"%s]'
    assert "'sex' is blank" in set_up(api, "new", table[:200], spec % ', "sex=Male"').text
    set_up(api, "new", table[:200], spec % "").raise_for_status()
    add(api, "new", table[200:])
    warning = f"{SCORERS}/new/dashboard"
    assert "'veteran', 'area' that this" in api.get(warning).json()["drift"]["warning"]
    assert "area: South" in sign_in("review").get("/scorers/new/decisions/1").text
    api.post(f"{SCORERS}/new/retrain")
    assert "no weight" not in (api.get(warning).json()["drift"]["warning"] or "")


@only_sqlite
def test_only_sex_and_race_are_hidden_and_an_empty_group_stops_no_audit(api, people):
    table = people[:300].assign(
        black_belt=people.certifications, G=people.gender_female_proxy.map({0: "M", 1: "F"})
    )
    spec = 'merit=["skill_match", "black_belt"]\nproxy=["G=M", "prestige_top"]'
    assert set_up(api, "belts", table, spec).json()["hidden"] == ["G"]
    add(api, "ats", people[1000:1100].drop(columns="ethnicity_minority_proxy"))
    tables = api.get("dashboard").json()["audits"]["before_review"]["tables"]
    assert [table["columns"] for table in tables] == [["gender_female_proxy"]]


def test_old_uploads_are_swept_even_after_a_kill(tmp_path):
    ours, left = (tmp_path / f"{uploads.ROOT_PREFIX}{name}" for name in "ab")
    for folder in (ours / "kept-new", ours / "kept-old", left / "kept-old", tmp_path / "x" / "old"):
        folder.mkdir(parents=True)
        if "old" in folder.name:
            os.utime(folder, (0, 0))
    uploads.sweep(ours)
    assert {path.name for path in tmp_path.glob("*/*")} == {"kept-new", "old"}


@only_sqlite
def test_blank_proxies_a_poor_fit_and_a_stray_cutoff_are_told(api, people, sign_in):
    added = add(api, "ats", people[1000:1050].assign(prestige_top=None))
    assert "blank throughout for 'prestige_top'" in " ".join(added["notes"])

    noise = people[:300].assign(score=people.score[300:600].to_numpy() / 100)
    notes = " ".join(set_up(api, "noise", noise, check_past="true").json()["notes"])
    assert "too poorly to trust" in notes
    assert "same side of the cutoff" in notes
    browser = sign_in("review")
    assert "too poorly" not in browser.get("/scorers/ats/queue").text
    for page in ("queue", "decisions/51"):
        assert "too poorly to trust" in browser.get(f"/scorers/noise/{page}").text

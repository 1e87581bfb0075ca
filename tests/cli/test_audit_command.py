import csv
import html
import json
import os
import shlex
import signal
import subprocess
import sys
import time

import pandas as pd
import pytest

from evenhand.cli import progress

ROLES = ("--group", "sex", "--decision", "status", "--favorable", "Hired")


@pytest.fixture
def export(write):
    women = ["Female,Hired"] * 12 + ["Female,Rejected"] * 28
    men = ["Male,Hired"] * 48 + ["Male,Rejected"] * 32
    return write("sex,status", *women, *men, name="my export.csv")


def test_the_summary_leads_with_findings_in_80_columns(run, export):
    done = run("audit", export, *ROLES)
    assert done.status == 0
    assert done.out.index("adverse gap") < done.out.index("Impact")
    assert max(map(len, done.out.splitlines())) <= 80


def test_json_is_alone_on_standard_output(run, export):
    result = json.loads(run("audit", export, *ROLES, "--json", "--out", "r.md").out)
    assert (result["format"], result["kind"]) == (1, "audit")
    assert result["rows"] == {"read": 120, "used": 120, "left_out": {}}
    assert result["provenance"].keys() >= {"version", "settings", "seed", "fingerprint"}
    (table,) = result["tables"]
    assert (table["columns"], table["reference"], table["unknown"]) == (["sex"], ["Male"], 0)
    assert table["groups"][0]["impact_ratio"].keys() == {"value", "low", "high"}


def test_fail_on_sets_the_status_and_still_writes(run, export, write, tmp_path):
    assert run("audit", export, *ROLES, "--fail-on", "adverse", "--out", "r.json").status == 1
    assert (tmp_path / "r.json").exists()
    few = write("sex,status", "F,Hired", "M,Rejected")
    assert run("audit", few, *ROLES, "--fail-on", "adverse").status == 0
    assert run("audit", few, *ROLES, "--fail-on", "inconclusive").status == 1


def test_a_saved_spec_repeats_the_audit_and_flags_override_it(run, export):
    first = run("audit", export, *ROLES, "--save-spec", "s.toml", "--json")
    assert run("audit", export, "--spec", "s.toml", "--json").out == first.out
    flipped = run("audit", export, "--spec", "s.toml", "--favorable", "Rejected", "--json")
    assert json.loads(flipped.out)["tables"][0]["reference"] == ["Female"]


def test_with_no_roles_the_suggested_command_runs(run, export, tmp_path):
    listed = run("audit", export)
    assert listed.status == 0
    assert "Male | Female" in listed.out
    suggestion = shlex.split(listed.out.splitlines()[-1])
    assert suggestion[:9] == ["evenhand", "audit", str(export), *ROLES]
    assert run(*suggestion[1:]).status == 0
    assert (tmp_path / "report.html").exists()


def test_a_pipeline_with_no_roles_does_not_pass(run, export):
    assert run("audit", export, "--fail-on", "adverse").status == 2


@pytest.mark.parametrize(
    ("extra", "message"),
    [
        (("--group", "sx"), "Did you mean 'sex'"),
        (("--where", "sex=Femal"), "Did you mean 'Female'"),
        (("--out", "report.doc"), ".html"),
        (("--out", "my export.csv"), "also the input"),
        (("--fail-on", "bad"), "'adverse'"),
        (("--spec", "absent.toml"), "absent.toml"),
        (("--cutoff", "high"), "--cutoff"),
    ],
)
def test_bad_usage_gets_status_2_and_no_traceback(run, export, extra, message):
    before = export.read_bytes()
    done = run("audit", export, *ROLES, *extra)
    assert (done.status, done.out) == (2, "")
    assert message in done.err
    assert "Traceback" not in done.err
    assert export.read_bytes() == before


@pytest.mark.parametrize("content", [b"", b"sex,status\n", b"%PDF-1.7\n\x00\x01", b"\x1f\x8b\x08"])
def test_a_wrong_file_gets_status_2(run, tmp_path, content):
    (tmp_path / "bad.csv").write_bytes(content)
    done = run("audit", "bad.csv", *ROLES)
    assert done.status == 2
    assert "bad.csv" in done.err


def test_names_are_shown_as_typed_in_every_format(run, write, tmp_path):
    names = ["<b>x</b>", "=1+1", "[red]$y$"]
    data = write("sex,status", *(f"{name},{s}" for name in names for s in ("Hired", "No")))
    outputs = [word for kind in ("html", "json", "csv", "md") for word in ("--out", f"r.{kind}")]
    done = run("audit", data, *ROLES, *outputs)
    page = (tmp_path / "r.html").read_text(encoding="utf-8")
    for name in names:
        assert name in done.out
        assert name in html.unescape(page)
        assert name in (tmp_path / "r.json").read_text()
        assert name in (tmp_path / "r.md").read_text().replace("\\", "")
    assert "<b>x" not in page
    with (tmp_path / "r.csv").open(encoding="utf-8-sig") as file:
        assert {row["group"] for row in csv.DictReader(file)} == {names[0], "'=1+1", names[2]}


def test_the_demo_finds_the_planted_gap(run, tmp_path):
    done = run("demo")
    assert done.status == 0
    assert "simulated" in done.out.splitlines()[0].lower()
    first_finding = done.out.partition("\nAdverse")[2][:200]
    assert "Black" in first_finding
    assert "(flagged)" in " ".join(done.out.split())
    assert "(clear)" in done.out
    assert "<svg" in (tmp_path / "evenhand-demo" / "report.html").read_text(encoding="utf-8")


def test_help_loads_no_heavy_library():
    command = [sys.executable, "-X", "importtime", "-m", "evenhand", "audit", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "typer" in loaded
    assert not loaded & {"numpy", "duckdb", "matplotlib", "scipy"}


def test_long_work_shows_progress_on_standard_error(capfd, monkeypatch):
    monkeypatch.setattr(progress, "QUIET_SECONDS", 0)
    with progress.showing_progress("Counting"):
        while not (said := capfd.readouterr()).err:
            time.sleep(0.01)
    assert (said.out, said.err[:11]) == ("", "Counting...")


@pytest.mark.parametrize(
    ("ids", "joined"),
    [(range(20), True), ([f"{n:05}" for n in range(20)], True), ([0, *range(19)], False)],
)
def test_a_workbook_of_several_sheets_is_listed_with_its_link(run, tmp_path, ids, joined):
    people = pd.DataFrame({"Person": ids, "Sex": ["Male", "Female"] * 10})
    results = pd.DataFrame({"No.": range(20), "Stage": ["Offer", "Applied", "Phone", "Test"] * 5})
    results["Screen result"] = ["Pass", "Fail", "Pass", "Pass"] * 5
    with pd.ExcelWriter(tmp_path / "export.xlsx") as book:
        people[::-1].to_excel(book, sheet_name="EEO", index=False)
        results.to_excel(book, sheet_name="Applications", index=False, startrow=2)
    listed = json.loads(run("audit", "export.xlsx", "--json").out)
    if joined:
        done = run(*shlex.split(listed["suggestion"])[1:], "--json")
        groups = json.loads(done.out)["tables"][0]["groups"]
        assert [(g["group"], g["selected"]) for g in groups] == [(["Female"], 5), (["Male"], 10)]
    else:
        assert "(sheet 'EEO'), column 'Person' has the id '0' on 2 rows" in listed["notes"][1]


def test_an_id_with_another_name_gets_the_way_to_say_so(run, write):
    results, people = write("file,d", "a,1", "b,0"), write("CV,g", "a,X", "b,Y", name="eeo.csv")
    roles = ("--group", "g", "--decision", "d", "--favorable", "1")
    done = run("audit", results, "--join", people, "--join-on", "file", *roles)
    assert done.status == 2
    assert '--join-on "file=OTHER NAME"' in " ".join(done.err.split())


def test_a_long_column_name_is_listed_whole(run, write):
    name = "manufactured_home_secured_property_type"
    assert name in run("audit", write(f"{name},b", *(f"1,{'word ' * 9}{n}" for n in "abc"))).out


def test_values_in_a_list_get_the_advice_to_repeat_the_flag(run, export):
    done = run("audit", export, *ROLES[:-1], "Hired,Rejected")
    assert "Repeat --favorable for each value" in done.err


def test_the_lines_offered_for_a_stray_stage_work(run, write):
    data = write("sex,Last stage", "F,Applied", "M,Hired", "F,Withdrew", "M,withdrew")
    flags = ["audit", data, "--group", "sex", "--stage", "Last stage"]
    flags += ["--stage-order", "Applied,Hired", "--json"]
    spec = write(*run(*flags).err.splitlines()[-2:], name="spec.toml")
    assert json.loads(run(*flags, "--spec", spec).out)["rows"]["used"] == 2


@pytest.mark.parametrize(("extra", "status"), [(("--out", "r.md"), 0), (("--by", "absent"), 2)])
def test_a_closed_pipe_on_both_streams_is_not_a_finding(export, tmp_path, extra, status):
    reader, writer = os.pipe()
    os.close(reader)
    command = [sys.executable, "-m", "evenhand", "audit", export, *ROLES, *extra]
    done = subprocess.run(command, stdout=writer, stderr=writer, cwd=tmp_path, check=False)
    os.close(writer)
    assert done.returncode == status


def test_ctrl_c_while_saving_says_so_and_leaves_no_file(run, export, tmp_path, monkeypatch):
    monkeypatch.setattr("os.fsync", lambda _: signal.default_int_handler(signal.SIGINT, None))
    done = run("audit", export, *ROLES, "--out", "r.md")
    assert (done.status, done.err.splitlines()[-1]) == (130, "Interrupted.")
    assert list(tmp_path.iterdir()) == [export]


def test_fail_on_does_not_quote_a_headline_that_passes(run, write):
    rows = ["Female,Hired,a,50", "Female,Rejected,a,150", "Male,Hired,a,100", "Male,Rejected,a,100"]
    rows += [f"{sex},{end},b,5000" for sex in ("Female", "Male") for end in ("Hired", "Rejected")]
    flags = ("--count", "n", "--by", "job", "--fail-on", "adverse")
    done = run("audit", write("sex,status,job,n", *rows), *ROLES, *flags)
    assert done.status == 1
    assert "holds. A gap is adverse in a stratum" in done.err

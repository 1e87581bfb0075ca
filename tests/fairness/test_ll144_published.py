"""The Local Law 144 summary, saved by itself."""

import re
import zipfile

import pytest
from pypdf import PdfReader

import evenhand

# Women lead among cooks and men among drivers. The Asian cook is under 2% of all, but not of cooks.
ROWS = """job,sex,race,hired,day,n
Cook,Male,White,yes,2026-02-03,4
Cook,Male,White,no,2026-02-03,6
Cook,Female,Black,yes,2026-03-01,8
Cook,Female,Black,no,2026-03-01,2
Cook,Male,Asian,no,2026-03-01,1
Driver,Male,White,yes,2026-04-01,30
Driver,Male,White,no,2026-04-01,20
Driver,Female,Black,yes,2026-04-01,15
Driver,Female,Black,no,2026-05-09,35
Driver,,,no,2026-04-01,3
,,,no,2026-04-01,2
Driver,Male,White,,2026-12-31,1
"""
ROLES = {"group": ["sex", "race"], "decision": "hired", "favorable": "yes", "count": "n"}
FLAGS = ["--group=sex", "--group=race", "--decision=hired", "--favorable=yes", "--count=n"]


@pytest.fixture
def export(tmp_path):
    path = tmp_path / "confidential.csv"
    path.write_text(ROWS)
    return path


def audited(export, **settings):
    return evenhand.audit(export, standard="ll144", **ROLES, **settings)


def everything_in(path):
    if path.suffix == ".pdf":
        pdf = PdfReader(path)
        return " ".join([str(pdf.metadata), *(page.extract_text() for page in pdf.pages)])
    if path.suffix == ".xlsx":
        with zipfile.ZipFile(path) as book:
            return " ".join(book.read(name).decode() for name in book.namelist())
    return re.sub("<style>.*</style>", "", path.read_text(), flags=re.DOTALL)


@pytest.mark.parametrize("suffix", [".html", ".pdf", ".xlsx"])
def test_it_names_the_employer_and_no_file_flag_or_verdict(export, suffix):
    named = {"employer": "Example Co.", "tool": "Sorter 2", "title": "Audit of confidential.csv"}
    path = export.with_name(f"summary{suffix}")
    audited(export, by="job", job_sections=True, date="day", **named).save_summary(path)
    text = everything_in(path)
    for words in ("Example Co.", "Sorter 2", "2026-02-03 to 2026-05-09", "job: Cook"):
        assert words in text
    assert not re.search("confidential|--[a-z]|[Aa]dverse", text)


def test_each_job_is_measured_against_its_own_highest_rate(export):
    summary = audited(export, by="job", job_sections=True, exclude_under_2_percent=True).ll144
    jobs = {job.job[0]: job for job in summary.jobs}
    ratios = {n: [c.impact_ratio.value for c in j.tables[0].categories] for n, j in jobs.items()}
    assert ratios.pop("Cook") == pytest.approx([4 / 11 / 0.8, 1])
    assert ratios.pop("Driver") == pytest.approx([1, 0.5])
    assert list(ratios.values()) == [[None, None]]
    assert sum(job.n for job in summary.jobs) == 126
    assert jobs["Driver"].tables[-1].unknown == 3
    excluded = [c for c in jobs["Cook"].tables[1].categories if c.excluded]
    assert [(c.category, c.n, c.impact_ratio.value) for c in excluded] == [(("Asian",), 1, None)]


def test_jobs_are_published_only_on_request(export):
    assert audited(export, by="job").ll144.jobs is None
    with pytest.raises(evenhand.EvenhandError, match="column that holds the job"):
        audited(export, job_sections=True)


def test_the_period_follows_what_was_asked_for(export):
    since = audited(export, date="day", since="2026-01-01")
    assert since.ll144.data_period == "2026-01-01 to 2026-05-09"
    assert audited(export, date="day", data_period="Spring").ll144.data_period == "Spring"


def test_the_command_saves_it_and_says_what_is_missing(export, run):
    path = export.with_name("summary.md")
    command = ["audit", str(export), *FLAGS, "--out-summary", str(path)]
    assert "goes with --standard" in run(*command).err
    done = run(*command, "--standard=ll144", "--audit-date=2026-06-01")
    assert "the summary needs: --distribution-date, --data-source" in done.err
    assert "To be supplied" in path.read_text()

"""The manual's commands run and print what it shows, its links work, and it covers every flag."""

import re
import runpy
import shlex
import shutil
from pathlib import Path

import pytest

import evenhand
from evenhand.report.saving import save_records
from evenhand.simulation.ats import simulate_ats
from evenhand.simulation.export import EXPORT_SPEC, write_applicant_export

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted((ROOT / "docs").rglob("*.md"))]
EXAMPLES = sorted((ROOT / "examples").glob("*.toml"))
# A block of commands, and the output that is shown straight after it.
SESSION = re.compile(r"^```sh\n([^`]*)```\n(?:\n```text\n([^`]*)```)?", re.MULTILINE)


def text_of(page):
    return page.read_text(encoding="utf-8")


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", text_of(page), re.DOTALL | re.MULTILINE)


def sessions(page):
    if page.suffix == ".md":
        return [(script.splitlines(), shown) for script, shown in SESSION.findall(text_of(page))]
    lines = re.findall(r"^#\s+(evenhand .*)", text_of(page), re.MULTILINE)
    return [(lines, "")] if lines else []


def words(text):
    """Where lines break depends on the terminal, and so does the length of a table's rule."""
    return " ".join(re.sub(r"-{4,}", "", text).split())


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    """The files of `evenhand demo`, without its reports. The tutorial runs the command itself."""
    folder = tmp_path_factory.mktemp("demo")
    write_applicant_export(folder / "simulated-applicants.csv")
    save_records(simulate_ats(5000).columns, folder / "simulated-scores.csv")
    EXPORT_SPEC.save(folder / "spec.toml")
    return folder


@pytest.fixture
def folder(tmp_path, monkeypatch, demo):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "80")
    # Everything up to listening, which would never end. The service's own tests go on from there.
    monkeypatch.setattr("uvicorn.run", lambda *arguments, **settings: None)
    monkeypatch.setattr("evenhand.web.server._free_port", lambda host, port: port)
    shutil.copytree(demo, tmp_path / "evenhand-demo")
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    return tmp_path


@pytest.fixture
def type_in(folder, run, request, monkeypatch):
    """Run one line of the manual, and return what it printed."""

    def type_in(line):
        program, *arguments = shlex.split(line, comments=True)
        if program == "python":
            monkeypatch.setattr("sys.argv", arguments)
            runpy.run_path(arguments[0], run_name="__main__")
            return ""
        assert program == "evenhand"
        named = arguments[1] if len(arguments) > 1 and "." in arguments[1] else "-"
        if not (named.startswith("-") or (folder / named).exists()):
            (folder / named).symlink_to(next(request.getfixturevalue("public_data").rglob(named)))
        done = run(*arguments)
        assert done.status == int(line.endswith("# exits with 1")), f"{line}\n{done.err}"
        return done.out + done.err

    return type_in


@pytest.mark.parametrize("page", list(filter(sessions, PAGES + EXAMPLES)), ids=lambda p: p.name)
def test_commands_run_and_print_what_is_shown(page, type_in):
    for lines, shown in sessions(page):
        printed = "".join(map(type_in, lines))
        for passage in re.split(r"^\.\.\.$", shown, flags=re.MULTILINE):
            assert words(passage) in words(printed), f"{passage}\nis not in\n{printed}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_commands_mean_the_same_in_powershell(page):
    for line in "".join(blocks(page, "sh") + blocks(page, "console")).splitlines():
        unquoted = re.sub(r'"[^"$`]*"|\s#.*', "", line)
        assert re.fullmatch(r"[\w ./:=@-]*", unquoted), line
        assert line.split()[0] not in ("source", "export"), line


@pytest.mark.parametrize("page", [p for p in PAGES if blocks(p, "python")], ids=lambda p: p.name)
def test_python_runs(page, folder):
    names = {}
    for block in blocks(page, "python"):
        exec(block, names)
    assert "evenhand" in names


@pytest.mark.parametrize("page", [p for p in PAGES if blocks(p, "toml")], ids=lambda p: p.name)
def test_specs_load(page, write):
    for block in blocks(page, "toml"):
        assert evenhand.Spec.load(write(block, name="spec.toml")).to_dict()


@pytest.mark.parametrize("page", [*PAGES, *(ROOT / "examples").glob("*.md")], ids=lambda p: p.name)
def test_links_lead_somewhere(page):
    for target, heading in re.findall(r'(?:\]\(|src=")(?!http)([^)#"]*)#?([^)"]*)', text_of(page)):
        path = page.parent / target if target else page
        assert path.exists(), target
        if heading:
            titles = re.findall(r"^#+ (.*)", text_of(path), re.MULTILINE)
            assert heading in [title.lower().replace(" ", "-") for title in titles]


def test_the_command_reference_is_current():
    reference = runpy.run_path(ROOT / "docs" / "render_commands.py")
    assert text_of(reference["PAGE"]) == reference["page"](), "run docs/render_commands.py"


@pytest.mark.parametrize(("command", "flag"), [("audit", "--probability"), ("gap", "--standard")])
def test_help_leaves_out_a_flag_that_the_command_only_refuses(run, command, flag):
    shown = run(command, "--help").out
    assert "--group" in shown
    assert flag not in shown


def test_every_page_and_public_name_is_listed():
    readme, python = text_of(PAGES[0]), text_of(ROOT / "docs" / "reference" / "python.md")
    paths = [page.relative_to(ROOT).as_posix() for page in PAGES[1:]]
    assert [path for path in paths if f"({path})" not in readme] == []
    assert [name for name in evenhand.__all__ if not re.search(rf"`{name}\b", python)] == []

"""The real server: killed, fuzzed, and in a browser."""

import os
import re
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx
import pandas as pd
import pytest
import sqlalchemy as sa
from playwright.sync_api import expect, sync_playwright

from evenhand.review.store import schema


def client_of(server, tokens):
    base = f"{server.url}/api/v1/scorers/ats/"
    return httpx.Client(base_url=base, headers=tokens["admin"], timeout=120, trust_env=False)


def stored(database):
    with database.reading() as connection:
        counted = connection.scalar(sa.select(sa.func.sum(schema.tallies.c.n)))
        rows = connection.execute(sa.select(schema.decisions.c["id", "version"])).all()
    assert counted == len(rows) == len(dict(rows))
    return dict(rows)


def test_a_kill_loses_no_acknowledged_decision_and_doubles_none(
    api, database, tokens, posts, serving
):
    acknowledged = set()

    def post(body):
        try:
            client.post("decisions", json=body).raise_for_status()
        except httpx.TransportError:
            return
        acknowledged.add(body["id"])
        if len(acknowledged) >= 100 and not killed:
            killed.append(os.killpg(server.pid, signal.SIGKILL))

    # Each is sent twice at once, as by a client that retries too soon.
    bodies, killed = [body for body in posts[:200] for _ in range(2)], []
    with serving() as server, client_of(server, tokens) as client, ThreadPoolExecutor(8) as pool:
        list(pool.map(post, bodies))
    assert 100 <= len(acknowledged) < 200
    assert acknowledged <= stored(database).keys()

    api.post("batches", json={"decisions": bodies}).raise_for_status()
    assert sorted(stored(database)) == [body["id"] for body in posts[:200]]
    assert "POST /api/v1/scorers/{scorer}/decisions 201" in server.log.read_text()
    assert "SIM-" not in server.log.read_text()


# PostgreSQL refuses more values than SQLite does.
@pytest.mark.parametrize("location", ["postgresql"], indirect=True)
def test_schemathesis_finds_no_server_error(api, tokens, posts, serving, saved_model, tmp_path):
    api.post("batches", json={"decisions": posts[:50]})
    (tmp_path / "schemathesis.toml").write_text('[parameters]\n"path.scorer" = "ats"\n')
    with serving("--model", saved_model) as server:
        command = [
            Path(sys.executable).with_name("schemathesis"),
            "run",
            f"{server.url}/openapi.json",
        ]
        command += ["--header", f"Authorization: {tokens['admin']['authorization']}"]
        command += ["--checks", "not_a_server_error,response_schema_conformance", "--seed", "1"]
        command += ["--phases", "fuzzing", "--max-examples", "12", "--request-timeout", "60"]
        # Otherwise the other routes would have no scorer left to try.
        command += ["--exclude-name", "DELETE /api/v1/scorers/{scorer}"]
        command += ["--suppress-health-check", "all"]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + server.log.read_text()[-3000:]
    assert server.log.read_text().count("/scorers/{scorer}/") > 100


@pytest.mark.parametrize("location", ["sqlite"], indirect=True)
def test_a_person_signs_in_reviews_retrains_and_audits(serving, chromium, saved_model, tmp_path):
    with pd.ExcelWriter(export := tmp_path / "export.xlsx") as workbook:
        rows = {"Screening Result": ["Advanced", "Rejected", "Rejected"], "Gender": [*"FMM"]}
        for sheet, column in zip(("Results", "Survey"), rows, strict=True):
            pd.Series(rows[column] * 20, name=column).to_excel(
                workbook, sheet_name=sheet, index_label="Applicant"
            )
    with serving("--demo", "--model", saved_model) as server, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        page = browser.new_page(viewport={"width": 380, "height": 800})
        complaints = []
        page.on("console", lambda message: complaints.append(message.text))
        page.set_default_timeout(60_000)
        expect.set_options(timeout=60_000)

        def follow(role, name):
            with page.expect_navigation():
                page.get_by_role(role, name=name).first.press("Enter")
            assert page.evaluate("document.documentElement.scrollWidth") <= 380, page.url

        page.goto(server.url)
        page.get_by_label("Name").fill("admin")
        page.get_by_label("Password").fill(server.password)
        follow("button", "Sign in")
        follow("link", "simulated data")
        follow("link", "SIM-")
        for _ in range(10):
            expect(page.get_by_text("they would probably have passed")).to_be_visible()
            page.get_by_label("Note").fill("<b>Strong</b> apart from the gap")
            follow("button", "Override")
        follow("link", "All decisions")
        page.get_by_label("Review").select_option("override")
        follow("button", "Filter")
        follow("link", "SIM-")
        expect(page.get_by_text("<b>Strong</b>")).to_be_visible()

        follow("link", "Versions")
        follow("button", "Retrain now")
        expect(page.get_by_text("overrode 10 of 10 newly reviewed flags")).to_be_visible()
        follow("link", "Dashboard")
        expect(page.get_by_text("2,000, with 10 reviewed")).to_be_visible()

        follow("link", "Try a model")
        page.get_by_label("Skill match").fill("0")
        page.get_by_label("Relevant experience").fill("0")
        follow("button", "Decide")
        expect(page.get_by_text("Principal reasons")).to_be_visible()

        follow("link", "Audit a file")
        page.get_by_label("Your export").set_input_files(export)
        follow("button", "Next")
        page.get_by_label("Sheet", exact=True).select_option("Results")
        page.get_by_label("Sheet to add").select_option("Survey")
        follow("button", "Read the file again")
        expect(page.get_by_label("Groups to compare", exact=True)).to_have_value("Gender")
        page.get_by_label("Decision", exact=True).select_option("Screening Result")
        follow("button", "Next")
        page.get_by_label("Advanced").select_option("favorable")
        page.get_by_label("Rejected").select_option("unfavorable")
        follow("button", "Show the report")
        expect(page.get_by_role("heading", name="Audit of Screening Result")).to_be_visible()
        assert complaints == []
        browser.close()
        assert list(tmp_path.glob("evenhand-uploads-*/kept-*"))
    assert not list(tmp_path.glob("evenhand-*"))


@pytest.mark.parametrize("location", ["sqlite"], indirect=True)
def test_the_manuals_calls_work(tokens, serving, saved_model, tmp_path):
    page = Path(__file__).parents[2] / "docs" / "reference" / "service.md"
    script = "".join(re.findall(r"```bash\n(.*?)```", page.read_text(), re.DOTALL))
    with serving("--model", saved_model) as server:
        settings = {
            "URL": server.url,
            "TOKEN": tokens["admin"]["authorization"].split()[1],
            "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        }
        done = subprocess.run(
            ["bash", "-ec", script], cwd=tmp_path, env=settings, capture_output=True, text=True
        )
    assert done.returncode == 0, done.stdout[-1000:] + done.stderr
    assert '"decisive":"harmed"' in done.stdout
    assert '"reasons":[{' in done.stdout

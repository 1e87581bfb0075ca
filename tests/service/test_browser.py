"""A first-time user's journeys in a real browser, from `serve --open` to a saved report."""

import re
import sys
import time

import pytest
from playwright.sync_api import expect, sync_playwright

DESKTOP, PHONE = 1280, 375


class Tab:
    """Each page that it reaches must fit the screen, name no flag and survive a reload."""

    def __init__(self, page, width):
        self.page, self.width = page, width
        page.set_viewport_size({"width": width, "height": 800})

    def follow(self, role, name, heading):
        with self.page.expect_navigation():
            self.page.get_by_role(role, name=name).first.click()
        self.is_at(heading)

    def is_at(self, heading):
        expect(self.page.get_by_role("heading", level=1)).to_contain_text(heading)
        assert self.page.reload().request.method == "GET"
        assert self.page.evaluate("document.documentElement.scrollWidth") <= self.width
        assert not re.search(r"--[a-z]", self.page.locator("main").text_content())

    def field(self, label):
        return self.page.get_by_label(label, exact=True)

    def menu(self, box, value):
        return self.page.get_by_role("group", name=box).get_by_label(re.compile(f"^{value}"))

    def save(self, name, folder):
        with self.page.expect_download() as started:
            self.page.get_by_role("link", name=name).click()
        started.value.save_as(path := folder / started.value.suggested_filename)
        return path


@pytest.mark.parametrize("location", ["sqlite"], indirect=True)
def test_from_one_command_to_a_published_summary(serving, chromium, hires, tmp_path):
    hires.to_csv(export := tmp_path / "march.csv", index=False)
    # Stands in for the user's browser, and notes the address that it was given.
    opener = tmp_path / "opener"
    opener.write_text(
        f"#!{sys.executable}\nimport sys\nopen(__file__ + '.url', 'w').write(sys.argv[1])"
    )
    opener.chmod(0o700)
    with serving("--open", BROWSER=str(opener)) as server, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        page = browser.new_page()
        page.set_default_timeout(60_000)
        expect.set_options(timeout=60_000)
        page.goto(link := written_to(opener.with_suffix(".url")))
        settings = at_a_desk(Tab(page, DESKTOP), export)
        on_a_phone(Tab(page, PHONE), export, settings)

        (second := browser.new_page()).goto(link)
        expect(second.get_by_role("alert")).to_contain_text("has been used")
        browser.close()
    assert link.partition("=")[2] not in server.log.read_text()
    assert not list(tmp_path.glob("evenhand-*"))


def written_to(path):
    for _ in range(600):
        if path.exists() and (text := path.read_text()):
            return text
        time.sleep(0.1)
    raise AssertionError("no browser was opened")


def at_a_desk(tab, export):
    page, folder = tab.page, export.parent
    tab.is_at("What would you like to find out?")
    tab.follow("link", "Prepare the NYC summary", "Audit a file")
    page.get_by_label("Your export").set_input_files(export)
    tab.follow("button", "Next", "pick the columns")
    for at, column in zip(("", " 2", " 3"), ("Gender", "Race", "Hispanic"), strict=True):
        tab.field(f"Groups to compare{at}").select_option(column)
    tab.field("Decision").select_option("Result")
    typed = {"Employer": "Example Foods", "Auditor": "Example Audits", "Audit date": "2026-04-01"}
    for label, text in typed.items():
        tab.field(label).fill(text)
    tab.follow("button", "Next", "say what the values mean")
    tab.menu("Result", "Hired").select_option("favorable")
    tab.menu("Result", r"\(blank").select_option("unfavorable")
    tab.follow("button", "Show the report", "say what the values mean")
    expect(page.get_by_role("group", name="Hispanic")).to_contain_text("Say what a blank means")
    tab.menu("Hispanic", r"\(blank").select_option(label="No")
    tab.follow("button", "Show the report", "Result")

    # Of the 60 with White as their race, 12 are Hispanic.
    tables = page.request.get(f"{page.url}/report.json").json()["tables"]
    assert {tuple(g["group"]): g["n"] for t in tables for g in t["groups"]}["White",] == 48
    summary = tab.save("Web page of the summary", folder)
    assert all(text in summary.read_text() for text in ("Example Foods", "Example Audits"))
    assert "march" not in summary.name + summary.read_text()
    assert tab.save("PDF of the summary", folder).read_bytes().startswith(b"%PDF")
    first, settings = tab.save("Excel of the report", folder), tab.save("Save the settings", folder)

    page.go_back()
    tab.is_at("say what the values mean")
    expect(tab.menu("Result", r"\(blank")).to_have_value("unfavorable")
    page.go_forward()
    tab.follow("link", "Change the settings", "pick the columns")
    expect(tab.field("Auditor")).to_have_value("Example Audits")
    tab.field("Data source").fill("Our own records")
    with page.expect_navigation():
        tab.field("Data source").press("Enter")
    tab.follow("button", "Show the report", "Result")
    expect(page.get_by_text("Our own records").first).to_be_visible()
    assert tab.save("Excel of the report", folder).name != first.name
    return settings


def on_a_phone(tab, export, settings):
    page = tab.page
    tab.follow("link", "Help", "Help")
    tab.follow("link", "Audit a file", "Audit a file")
    page.get_by_label("Your export").set_input_files(
        {"name": "letter.pdf", "mimeType": "application/pdf", "buffer": b"%PDF-1.7\n\0"}
    )
    tab.follow("button", "Next", "Audit a file")
    expect(page.get_by_role("alert")).to_contain_text("letter.pdf")
    page.get_by_label("Your export").set_input_files(export)
    page.get_by_label("Saved settings").set_input_files(settings)
    tab.follow("button", "Next", "NYC summary")
    expect(tab.field("Employer")).to_have_value("Example Foods")
    tab.follow("button", "Next", "say what the values mean")
    expect(tab.menu("Hispanic", r"\(blank")).to_have_value("=No")
    tab.follow("button", "Back", "pick the columns")

    tab.follow("link", "Try other pass marks", "pick the columns")
    tab.field("Score").select_option("Test")
    tab.field("Pass mark").fill("sixty")
    tab.follow("button", "Next", "pick the columns")
    expect(tab.field("Pass mark")).to_have_attribute("aria-invalid", "true")

    tab.follow("link", "Measure a gap in pay", "pick the columns")
    expect(tab.field("Amount")).to_have_value("Salary")
    tab.field("Allow for").select_option("Test")
    tab.follow("button", "Next", "say what the values mean")
    tab.follow("button", "Show the report", "Salary")
    tab.follow("button", "Delete the upload", "What would you like")

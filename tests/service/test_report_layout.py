"""A saved report in a real browser: on a phone, on a desktop and on paper."""

import io

import pytest
from playwright.sync_api import sync_playwright
from pypdf import PdfReader

from evenhand.report import document as d
from evenhand.report.html import to_page
from evenhand.report.pdf import to_pdf
from evenhand.results import Estimate, Finding

RATE = Estimate(0.5, 0.4, 0.6)
NAME = "Native Hawaiian or Other Pacific Islander, Female"
MARKS = (d.Mark(NAME, RATE, 123_456, "not_assessable"),)
MONTHS = tuple(f"September {year}" for year in range(2000, 2024))
CHARTS = (
    d.Bars("Rates", "The share of applicants who were invited to an interview", MARKS),
    d.Intervals("Ratios", "Ratio", MARKS, ((0.8, "four-fifths"), (1, "equal"))),
    d.Lines("Trend", "Month", "Rate", (d.Series(NAME, ((0, RATE), (23, RATE))),), steps=MONTHS),
)
TABLE = d.Table(
    "Rates",
    (d.Column("Applicants"), *[d.Column("Rate", "percent")] * 5),
    tuple((f"Group {n}", *[RATE] * 5) for n in range(40)),
)
# As full as a first page gets: six rows of chart, and five long findings.
OPENING = (
    d.Paragraph("The headline has many words. " * 8),
    d.Bars("Rates", "Rate", (d.Mark("Women", RATE, 100, "adverse"),) * 6),
    d.Findings((Finding("adverse", "A finding has many words. " * 13),) * 5),
    d.Facts((("What was audited", "Some words. " * 14), ("What to do", "Some words. " * 22))),
    d.Paragraph("The last line."),
)
REPORT = d.Document(
    "A_title_with_no_place_to_break",
    "",
    (
        d.Section("Opening", OPENING),
        d.Section("Figures", (TABLE, *CHARTS)),
    ),
)
# For each label that shows: its size on the screen, and whether it lies inside its chart.
LABELS = """[...document.querySelectorAll("svg text")].filter(t => t.getBoundingClientRect().width)
  .map(t => {
    const own = t.getBoundingClientRect(), chart = t.ownerSVGElement.getBoundingClientRect();
    const scale = chart.width / t.ownerSVGElement.viewBox.baseVal.width;
    const inside = own.left >= chart.left - 1 && own.right <= chart.right + 1
      && own.bottom <= chart.bottom + 1;
    return [t.textContent, parseFloat(getComputedStyle(t).fontSize) * scale, inside];
  })"""


@pytest.fixture(scope="module")
def page(chromium):
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium).new_page()
        page.set_content(to_page(REPORT))
        yield page


@pytest.mark.parametrize("width", [360, 800, 961, 1280])
def test_charts_can_be_read_and_the_page_does_not_scroll_sideways(page, width):
    page.set_viewport_size({"width": width, "height": 800})
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert page.get_by_role("img").count() == len(CHARTS) + 1
    labels = page.evaluate(LABELS)
    assert min(size for _, size, _ in labels) >= 11
    assert [text for text, _, inside in labels if not inside] == []


def test_the_keyboard_scrolls_a_wide_table(page):
    page.set_viewport_size({"width": 360, "height": 800})
    page.keyboard.press("Tab")
    page.keyboard.press("ArrowRight")
    page.wait_for_function("() => document.activeElement.scrollLeft > 0")
    assert page.evaluate("document.activeElement.ariaLabel") == TABLE.caption


def test_on_paper_the_first_section_stands_alone_and_headers_repeat(page):
    for pdf in (page.pdf(), to_pdf(REPORT)):
        first, *rest = (sheet.extract_text() for sheet in PdfReader(io.BytesIO(pdf)).pages)
        assert "The last line." in first
        assert "Figures" not in first
        of_table = [text for text in rest if "Group" in text]
        assert len(of_table) > 1
        assert all("Applicants" in text for text in of_table)


@pytest.mark.parametrize("location", ["sqlite"], indirect=True)
def test_no_figure_of_the_dashboard_is_off_a_phones_screen(page, api, posts, sign_in):
    dated = [p | {"decided_at": f"2026-0{1 + at % 3}-01"} for at, p in enumerate(posts[:300])]
    api.post("batches", json={"decisions": dated})
    phone = page.context.browser.new_page(viewport={"width": 320, "height": 800})
    phone.set_content(sign_in("audit").get("/scorers/ats/dashboard").text)
    cells = phone.locator("tbody td, tbody th").evaluate_all(
        "all => all.map(c => c.getBoundingClientRect().left + c.scrollWidth)"
    )
    assert len(cells) > 100
    assert max(cells) <= 320 == phone.evaluate("document.documentElement.scrollWidth")
    assert [text for text, size, inside in phone.evaluate(LABELS) if size < 10 or not inside] == []

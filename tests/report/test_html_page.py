import re
from html.parser import HTMLParser

import pytest

from evenhand.report.document import Column, Document, Section, Table
from evenhand.report.html import to_page
from evenhand.results import Estimate

NAME = '<b>x</b> "&amp;" {{ 1 }}'


class Page(HTMLParser):
    def __init__(self, source):
        super().__init__()
        self.source, self.tags, self.texts = source, [], []
        self.feed(source)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, text):
        self.texts.append(text)

    def all(self, wanted):
        return [attributes for tag, attributes in self.tags if tag == wanted]

    def values(self, attribute):
        return [attributes[attribute] for _, attributes in self.tags if attribute in attributes]


@pytest.fixture(scope="module")
def page(example):
    return Page(to_page(example(NAME)._report()))


def test_text_is_shown_as_typed(example, page):
    plain = Page(to_page(example()._report()))
    assert page.texts == [text.replace("Zoë", NAME) for text in plain.texts]


def test_the_page_needs_nothing_else(page):
    assert not page.all("script")
    assert not re.search(r"https?:|@import|src=|url\((?!#)", page.source)
    assert any("default-src 'none'" in content for content in page.values("content"))


def test_links_lead_to_unique_ids(page):
    ids = page.values("id")
    assert len(ids) == len(set(ids))
    assert len(page.all("a")) == 3
    assert {link[1:] for link in page.values("href") + page.values("xlink:href")} <= set(ids)


def test_tables_and_charts_are_labeled_for_screen_readers(page):
    assert len(page.all("caption")) == len(page.all("table")) == 1
    assert {header["scope"] for header in page.all("th")} == {"col", "row"}
    spoken = page.all("svg")[-1]["aria-label"]
    assert f"{NAME}: 0.67 (95% interval 0.55 to 0.81), 12 people, adverse" in spoken


def test_the_same_result_gives_the_same_page(example, page):
    assert to_page(example(NAME)._report()) == page.source


def test_a_table_too_wide_to_print_continues_with_its_labels():
    columns = (Column("Group"), *[Column("Rate", "percent")] * 12)
    table = Table("Rates", columns, (("Women", *[Estimate(0.5, 0.4, 0.6)] * 12),))
    texts = Page(to_page(Document("Title", "", (Section("Wide", (table,)),)))).texts
    assert "Rates (continued)" in texts
    assert texts.count("Women") == 2
    assert texts.count("40.0% to 60.0%") == 12


def test_notebook_styles_stay_inside_the_report(example):
    (css,) = re.findall(r"<style.*?>(.*?)</style>", example()._repr_html_(), re.DOTALL)
    rules = re.findall(r"([^{}]+)\{", re.sub(r"/\*.*?\*/", "", css))
    selectors = [selector.split()[0] for rule in rules for selector in rule.split(",")]
    assert set(selectors) == {".evenhand", "@media"}

"""Pages whose look says what their text alone does not."""

from datetime import date
from functools import cache
from io import BytesIO

import docx
import pytest
import typst
from docx.shared import Pt
from pypdf import PdfWriter
from pypdf.generic import DecodedStreamObject, DictionaryObject, NameObject

from evenhand.resumes.features.extraction import extract_features
from evenhand.resumes.reading import resume_text
from evenhand.resumes.redaction import redact

SIDE = ["Skills", "Python", "Jenkins", "Education", "BSc Economics", "2011 - 2015"]
MAIN = ["Experience", "Analyst", "Jan 2018 - Jan 2022", "Built forecasts", "Trained staff", "Won"]
BODY = " \\ ".join(MAIN + SIDE)


@cache
def fonts():
    return typst.Fonts(include_system_fonts=False)


def typeset(source):
    return resume_text(typst.compile(source.encode(), font_paths=fonts()), "cv.pdf")


def drawn(operators, font="Times-Roman"):
    """A page from raw drawing operators, with no spaces but those that they leave."""
    writer, stream = PdfWriter(), DecodedStreamObject()
    page = writer.add_blank_page(600, 800)
    entries = {"/Type": "/Font", "/Subtype": "/Type1", "/BaseFont": f"/{font}"}
    resource = DictionaryObject({NameObject(k): NameObject(v) for k, v in entries.items()})
    for key in ("/F", "/Font"):
        resource = DictionaryObject({NameObject(key): resource})
    page[NameObject("/Resources")] = resource
    stream.set_data(f"BT /F 10 Tf 50 700 Td {operators} ET".encode("latin-1"))
    page.replace_contents(stream)
    writer.write(saved := BytesIO())
    return resume_text(saved.getvalue(), "cv.pdf")


@pytest.mark.parametrize(
    ("operators", "text"),
    [
        ("[(Head) -170 (of) -170 (new) -170 (jobs)] TJ", "Head of new jobs"),
        ("4 Tc [(ANA) -300 (ROY)] TJ", "ANA ROY"),
        ("(A N A   R O Y) Tj", "ANA ROY"),
        ("[(Jos) -55 (\xc2) 388 (e)] TJ", "José"),
    ],
)
def test_words_divide_where_the_gaps_are(operators, text):
    assert drawn(operators) == text


def test_small_capitals_and_old_style_digits_are_letters_and_digits():
    assert typeset('#smallcaps[Jefferson Profile] #text(number-type: "old-style")[2015]') == (
        "Jefferson Profile 2015"
    )


def test_columns_drawn_row_by_row_are_read_one_after_the_other():
    cells = ", ".join(f"[{cell}]" for row in zip(SIDE, MAIN, strict=True) for cell in row)
    resume = typeset(f"#grid(columns: (1fr, 2fr), gutter: 8pt, {cells})")
    assert resume.split("\n") == SIDE + MAIN
    features = extract_features(resume, ["Python"], as_of=date(2026, 1, 1))
    assert features["relevant_experience"].value == 4


def test_dates_stay_beside_their_jobs():
    rows = [("2018 - 2022", "Analyst"), ("2016 - 2018", "Clerk"), ("2015 - 2016", "Porter")]
    cells = ", ".join(f"[{cell}]" for row in rows for cell in row)
    resume = typeset(f"#grid(columns: (1fr, 2fr), gutter: 8pt, {cells})")
    assert resume.split("\n") == ["\t".join(row) for row in rows]


def test_a_list_in_two_columns_stays_under_its_heading():
    lists = "#grid(columns: (58pt, 1fr), [CPR \\ PMP \\ CFA], pad(top: 6pt)[CPA \\ RN])"
    lines = typeset(f"Certifications {lists} Experience").split("\n")
    assert lines == ["Certifications", "CPR", "PMP", "CFA", "CPA", "RN", "Experience"]


def test_a_paragraph_is_one_line_at_any_width():
    words = "Colleagues describe Ana Roy as patient and exact whenever a forecast is explained."
    for width in (170, 200, 230, 260):
        assert typeset(f"#set par(justify: true)\n#block(width: {width}pt)[{words}]") == words


@pytest.mark.parametrize(
    "header",
    [
        "#text(30pt)[Data Analyst] \\ #text(16pt)[{0} {1}]",
        "#text(40pt)[{0[0]}{1[0]}] \\ #text(20pt)[{0} \\ {1}] \\ Data Analyst",
        "Data Analyst #place(top + right, text(20pt, tracking: 6pt, upper[{0} {1}]))",
        "Data Analyst #place(right + horizon, rotate(90deg, text(24pt)[{0} {1}]))",
    ],
)
def test_the_name_is_found_by_its_size(header):
    for given, family in (("Ximena", "Ibáñez"), ("Grace", "Young")):
        blind = redact(typeset(f"{header.format(given, family)} \n\n {BODY} \\ {given} led."))
        assert blind.text.startswith("[REMOVED]\nData Analyst\nExperience\nAnalyst\n")
        assert (blind.text.endswith("\n[REMOVED] led."), blind.doubts) == (True, ())


def test_an_employer_in_large_type_stays():
    blind = redact(
        typeset("#text(26pt)[Ana Roy] \\ Experience \\ #text(18pt)[Harlow Vance] \\ " + BODY)
    )
    assert ("Harlow Vance" in blind.text, blind.doubts) == (True, ())


def test_two_names_in_large_type_both_go_and_a_person_is_told():
    blind = redact(
        typeset(f"#text(26pt)[Harlow Vance] \\ Analyst \\ #text(18pt)[Ana Roy] \\ {BODY}")
    )
    assert blind.text.startswith("[REMOVED]\nAnalyst\nExperience")
    assert "not found for sure" in blind.doubts[0]


def test_a_size_inherited_from_a_word_style_finds_the_name_after_a_sidebar():
    document = docx.Document()
    document.styles["Quote"].base_style = document.styles["Title"]
    document.styles["Title"].font.size = Pt(27)
    left, right = document.add_table(1, 2).rows[0].cells
    left.text = "\n".join(["Certifications", "Lean Basics", *SIDE])
    right.add_paragraph("Ana Ruiz", style="Quote")
    right.add_paragraph("\n".join(MAIN))
    document.save(saved := BytesIO())
    resume = resume_text(saved.getvalue(), "cv.docx")
    assert (resume.lines[0].text, resume.lines[0].size) == ("Ana Ruiz", 27)
    blind = redact(resume)
    assert (blind.text.split("\n")[1:3], blind.doubts) == (["Certifications", "Lean Basics"], ())


def test_dates_below_right_aligned_contact_details_stay_with_their_jobs():
    details = '12 Mill Lane \\ Bilston \\ 312-555-0148 \\ #"fox@example.com"'
    jobs = "Analyst #h(1fr) 2018 - 2020 \\ Acme \\ Clerk #h(1fr) 2015 - 2017 \\ Mills \\ Filed"
    resume = typeset(
        f"#grid(columns: (1fr, auto), text(24pt)[Ana Roy], align(right, text(8pt)[{details}]))\n\n"
        f"Profile \\ Calm \\ Experience \\ {jobs} \\ Skills \\ Python"
    )
    assert "Analyst\t2018 - 2020\nAcme\nClerk\t2015 - 2017" in resume


def test_the_whole_name_goes_when_a_greeting_gives_half_of_it():
    end = 'Contact \\ Hunter van Page \\ #"fox@example.com"'
    blind = redact(typeset(f"#text(26pt)[Hello, I'm Hunter.] \\ {BODY} \\ {end}"))
    assert "Page" not in blind.text
    assert "Jenkins" in blind.text


def test_a_rare_job_in_large_type_is_not_the_rest_of_the_name():
    blind = redact(typeset(f"#text(28pt)[Ana Roy] \\ #text(17pt)[Arborist] \\ {BODY}"))
    assert (blind.text.split("\n")[:2], blind.doubts) == (["[REMOVED]", "Arborist"], ())


@pytest.mark.parametrize("word", ["whitfield", "rajiv"])
def test_a_browsers_small_capitals_stay_one_word(word):
    letters = (f"/Span <</ActualText ({c})>> BDC ({c.upper()}) Tj EMC" for c in word)
    assert drawn(" ".join(letters), font="Helvetica") == word


def test_one_word_under_the_name_is_no_town_when_the_address_is_elsewhere():
    blind = redact(typeset(f"#text(28pt)[Ana Roy] \\ Luthier \\ 12 Mill Lane, Bilston \\ {BODY}"))
    assert blind.text.startswith("[REMOVED]\nLuthier\nExperience")


@pytest.mark.parametrize(
    ("heading", "mention"),
    [
        ("Odalys#strong[Verhagen]", "Verhagen"),
        ("ODALYS#strong[VERHAGEN]", "Odalys"),
        ("odalys#strong[verhagen]", "Odalys"),
        ("ANA ODALYS#strong[VERHAGEN]", "Odalys Verhagen"),
        ("Odalys#strong[Al-Verhagen]", "Odalys Al-Verhagen"),
        ("Odalys Verhagen", "O. Verhagen#super[a]"),
    ],
)
def test_a_name_goes_though_the_type_joins_it_to_something(heading, mention):
    resume = typeset(f"#text(30pt)[{heading}] \\ {BODY} \\ A report by {mention} won a prize.")
    assert redact(resume).text.endswith("A report by [REMOVED] won a prize.")


@pytest.mark.parametrize("surname", ["WILLIAMS", "MARTIN"])
def test_the_end_of_a_joined_name_is_not_a_degree_or_a_small_word(surname):
    kept = 'Earned an MS with the thesis "In (Partial) Praise of Queues"'
    resume = typeset(f"#text(30pt)[ODALYS#strong[{surname}]] \\ {BODY} \\ {kept}")
    assert "Earned an MS" in (blind := redact(resume).text)
    assert "In (Partial)" in blind


def test_a_name_inside_a_longer_word_is_listed_for_a_person():
    page = f"#text(30pt)[Odalys Verhagen] \\ {BODY} \\ Founded "
    assert not redact(typeset(page + "BrightLabs")).doubts
    assert "The name is part of" in redact(typeset(page + "VerhagenLabs")).doubts[0]


def test_a_greeting_reads_the_same_whether_or_not_the_email_spells_the_name():
    page = "#text(30pt)[Hi, I\\'m Femke.] \\ Femke Brandsma \\ {}\\@example.com \\ " + BODY
    one, other = (redact(typeset(page.format(x))).text for x in ("femke.brandsma", "work"))
    assert one == other

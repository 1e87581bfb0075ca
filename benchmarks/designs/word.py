"""Word designs. Each function fills an empty document for the applicant `p`."""

from xml.sax.saxutils import escape

from docx.enum.style import WD_STYLE_TYPE
from docx.oxml import parse_xml
from docx.shared import Pt

DESIGNS = {}
NAMESPACES = (
    'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" '
    'xmlns:v="urn:schemas-microsoft-com:vml"'
)


def design(function):
    DESIGNS[function.__name__.replace("_", " ")] = function
    return function


def say(place, text, size=None, style=None):
    paragraph = place.add_paragraph(style=style)
    paragraph.add_run(text).font.size = size and Pt(size)
    return paragraph


def box(document, left, top, *lines):
    """A floating text box, whose lines are each a text and its size."""
    paragraphs = "".join(
        f'<w:p><w:r><w:rPr><w:sz w:val="{2 * size}"/></w:rPr>'
        f'<w:t xml:space="preserve">{escape(text)}</w:t></w:r></w:p>'
        for text, size in lines
    )
    place = f"position:absolute;margin-left:{left}pt;margin-top:{top}pt;width:200pt"
    shape = (
        f'<w:r {NAMESPACES}><w:pict><v:shape style="{place}"><v:textbox><w:txbxContent>'
        f"{paragraphs}</w:txbxContent></v:textbox></v:shape></w:pict></w:r>"
    )
    document.add_paragraph()._p.append(parse_xml(shape))


def cells(document, count=2):
    return document.add_table(1, count).rows[0].cells


def details(p):
    return [p.phone, p.email, p.street, p.town]


def main(place, p, heading="Heading 1"):
    say(place, "Profile", style=heading)
    say(place, p.summary)
    say(place, "Experience", style=heading)
    for job in p.jobs:
        say(place, f"{job['title']}, {job['employer']}\t{job['dates']}")
        for point in job["points"]:
            say(place, point, style="List Bullet")


def side(place, p, heading="Heading 1"):
    say(place, "Skills", style=heading)
    for skill in p.skills:
        say(place, skill)
    say(place, "Education", style=heading)
    say(place, f"{p.degree}\n{p.school}\n{p.studied}")


def body(place, p, heading="Heading 1"):
    main(place, p, heading)
    side(place, p, heading)


def typed(text):
    return "   ".join(" ".join(word) for word in text.upper().split())


@design
def title_style(d, p):
    say(d, p.full, style="Title")
    say(d, " | ".join(details(p)))
    body(d, p)


@design
def sidebar_cell_first(d, p):
    left, right = cells(d)
    say(left, "Contact", style="Heading 2")
    say(left, "\n".join(details(p)))
    side(left, p)
    say(right, p.full, 28)
    say(right, p.title, 14)
    main(right, p)


@design
def sidebar_cell_last_with_icons(d, p):
    left, right = cells(d)
    say(left, f"{p.given}\n{p.family}".upper(), 30)
    main(left, p)
    for icon, detail in zip("\uf028\uf02a\uf0e0\uf041", details(p), strict=True):
        say(right, f"{icon} {detail}")
    say(right, f"\uf09b {p.handle}")
    side(right, p)


@design
def name_in_the_page_header(d, p):
    say(d.sections[0].header, p.full, 22)
    say(d.sections[0].footer, " • ".join(details(p)), 8)
    body(d, p)


@design
def name_in_a_box_anchored_last(d, p):
    say(d, p.town)
    say(d, f"{p.street}\n{p.phone}\n{p.email}")
    body(d, p)
    box(d, 200, -640, (p.full, 26), (p.title, 12))


@design
def everything_in_boxes(d, p):
    box(d, 0, 260, ("SKILLS", 13), *((skill, 10) for skill in p.skills))
    jobs = [(text, 10) for j in p.jobs for text in (j["title"], j["dates"], *j["points"])]
    box(d, 220, 200, ("EXPERIENCE", 13), *jobs)
    box(d, 0, 100, *((detail, 9) for detail in details(p)))
    box(d, 220, 100, ("PROFILE", 13), (p.summary, 10))
    box(d, 220, 0, (p.given, 30), (p.family, 30))


@design
def monogram_cell(d, p):
    left, right = cells(d)
    say(left, p.initials, 44)
    say(right, p.full.upper(), 22)
    say(d, f"{p.street}, {p.town} · {p.phone} · {p.email}")
    body(d, p)


@design
def job_title_first_and_largest(d, p):
    say(d, p.title, style="Title")
    say(d, p.full, 16)
    say(d, "\n".join(details(p)))
    body(d, p)


@design
def spaces_typed_in_word(d, p):
    say(d, typed(p.full), 20)
    say(d, typed(p.title), 11)
    say(d, f"{typed(p.street)}\n{p.town}\n{p.phone}\n{p.email}", 9)
    body(d, p)


@design
def table_of_particulars(d, p):
    say(d, "CURRICULUM VITAE", 24)
    labels = ["Surname", "First name", "Telephone", "Email", "Address", "Town"]
    for label, value in zip(labels, [p.family, p.given, *details(p)], strict=True):
        left, right = cells(d)
        left.text, right.text = label, value
    body(d, p)


@design
def inherited_style(d, p):
    parent = d.styles.add_style("Display", WD_STYLE_TYPE.PARAGRAPH)
    parent.font.size = Pt(27)
    d.styles.add_style("Masthead", WD_STYLE_TYPE.PARAGRAPH).base_style = parent
    say(d, "Open To Relocation")
    say(d, f"{p.town}\t{p.phone}\t{p.email}")
    say(d, p.full, style="Masthead")
    body(d, p)


@design
def name_and_details_in_one_paragraph(d, p):
    paragraph = say(d, p.full, 24)
    paragraph.add_run(f"\t{p.phone}\n{p.title}\t{p.email}\n{p.street}\t{p.town}")
    body(d, p)


@design
def no_formatting(d, p):
    for text in (p.full, p.street, p.town, p.phone, p.email):
        say(d, text)
    body(d, p, heading=None)


@design
def banner_row_over_columns(d, p):
    table = d.add_table(2, 2)
    banner = table.cell(0, 0).merge(table.cell(0, 1))
    say(banner, p.title.upper(), 12)
    say(banner, p.full, 32).runs[0].font.small_caps = True
    side(table.cell(1, 0), p)
    say(table.cell(1, 0), "Reach me", style="Heading 1")
    say(table.cell(1, 0), "\n".join(details(p)))
    main(table.cell(1, 1), p)


@design
def name_split_over_cells(d, p):
    left, right = cells(d)
    say(left, p.given, 30)
    say(right, p.family, 30)
    for cell, detail in zip(cells(d, 4), details(p), strict=True):
        cell.text = detail
    body(d, p)


@design
def details_left_of_the_name(d, p):
    left, right = cells(d)
    say(left, "\n".join([*p.street.split(), p.town, p.phone, p.email]), 9)
    say(right, p.full, style="Heading 1")
    say(right, p.title)
    body(d, p, heading="Heading 2")


@design
def employer_logo_in_the_header(d, p):
    say(d.sections[0].header, "Harlow Finch", 20)
    say(d, p.full, 20)
    say(d, f"{p.phone} / {p.email} / {p.town}")
    body(d, p)


@design
def name_with_title_in_one_line(d, p):
    say(d, f"{p.full} \u2013 {p.title}", 18)
    say(d, f"T {p.phone}   E {p.email}   A {p.street}, {p.town}", 9)
    body(d, p)

import pytest

from evenhand.resumes.headings import heading_kind
from evenhand.resumes.redaction import redact


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("## Work History", "work"),
        ("2. Education", "education"),
        ("P E R S O N A L  D E T A I L S", "personal"),
        ("CONTACT INFORMATION:", "personal"),
        ("Skills & Interests", "skills"),
        ("Professional References", "references"),
        ("Volunteer Experience", "activities"),
        ("Skills: SQL", None),
        ("Experience 2019", None),
        ("Steve Jobs", None),
    ],
)
def test_the_section_that_a_line_opens(text, kind):
    assert heading_kind(text) == kind


def test_a_label_among_personal_details_does_not_end_them():
    text = "Ana Roy\nPortfolio\nana.example.com\nHeight: 170 cm\n\nSkills\nSQL"
    assert "170" not in redact(text).text

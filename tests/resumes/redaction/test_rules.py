import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from evenhand.resumes.redaction import find_name, redact


def blind(line, name="Ana Roy"):
    """The blind text of a line that stands below the header."""
    return redact(f"{name}\nExperience\n{line}").text.partition("Experience")[2].strip()


@pytest.mark.parametrize("name", ["MARIA OKAFOR", "Sukarno", "Nguyễn Thị Lan"])
def test_one_resume_under_any_name(name):
    text = f"Curriculum Vitae\n{name}\n\n{name.split()[0].title()} led a team of five."
    assert find_name(text) == name
    assert redact(text).text == "[REMOVED]\n[REMOVED] led a team of five."


@pytest.mark.parametrize(
    ("name", "line"),
    [
        ("May Washington", "May 2020, University of Washington. You may ask. Washington, DC"),
        ("Ruby Jenkins", "Used Ruby and Jenkins daily. Ruby on Rails. Tools: Ruby, Jenkins, Go"),
        ("Grant Price", "Grant writing and price analysis"),
        ("Morgan Young", "Morgan Stanley, then Ernst & Young"),
        ("Tim Cook", "Line Cook in a diner"),
    ],
)
def test_other_senses_of_a_name_stay(name, line):
    assert blind(line, name) == blind(line)
    assert blind(f"{name.split()[0]} led the team.", name) == "[REMOVED] led the team."


@pytest.mark.parametrize(
    "line",
    [
        "Used JavaScript, Ruby, Jenkins, S3 and ASP.NET",
        "Office 365, ISO 9001, Python 3, EC2, 3D modeling, Log4j, 401(k), I-9, ICD-10, Socket.io",
        "Ms Excel, MS Word, Postman, S/4HANA, HIS reporting, Six Sigma, single sign-on",
        "Led twelve people for five years",
        "Gender Studies major",
        "Address customer concerns",
        "Location: Remote",
        "Taught French and cooked Mexican food for American Express",
        "Saved many man-hours at Temple University",
        "Imported tea from Kenya; is a graduate from Ohio State",
        "GitHub: Actions",
        "I worked in Kenya and I speak French.",
        "Managed Kenyan supplier accounts and raised funds in Texas",
        "Experienced Spanish interpreter and French teacher",
        "Prepared immigration papers for clients from Mexico",
        "My native language is Polish and I studied at the University of Ghana",
        "Tools: Angular 2+, WCAG 2.1, 21 CFR Part 11, RS-232, SAP R/3, fast.ai",
    ],
)
def test_skills_and_ordinary_words_stay(line):
    assert blind(line) == line


@pytest.mark.parametrize(
    ("name", "line", "expected"),
    [
        ("Fields, Amy", "Fields A, Moreau T. Assay drift", "[REMOVED], Moreau T. Assay drift"),
        ("Amy Fields", "Moreau T, Fields AR. Assay drift", "Moreau T, [REMOVED]. Assay drift"),
        ("Amy Fields", "Founder, Fields Bakery", "Founder, [REMOVED] Bakery"),
        ("Amy Fields", "Studio Fields (self-employed)", "Studio [REMOVED] (self-employed)"),
        ("Jun Wu", "Drift, by J. Wua and others", "Drift, by [REMOVED] and others"),
        ("Jun Ng", "Worked at an NGO", "Worked at an NGO"),
    ],
)
def test_a_name_goes_from_citations_and_an_own_business(name, line, expected):
    assert blind(line, name) == expected


@pytest.mark.parametrize(
    ("employer", "listed"), [("Fields Bakery", True), ("Fields College", False)]
)
def test_a_business_that_may_bear_the_name_is_listed(employer, listed):
    text = f"Amy Fields\namy.fields@example.com\nExperience\nManager, {employer}"
    assert bool(redact(text).doubts) == listed


def test_nothing_of_a_name_and_two_addresses_remains():
    once = redact("Ana Roy ana.roy@example.com aroy@example.org")
    assert (once.text, once.name_found) == ("[REMOVED]", True)
    assert redact(once.text).text == once.text


@pytest.mark.parametrize(
    ("expected", "lines"),
    [
        ("Led the chess club", ["Led the women's chess club", "Led the men’s chess club"]),
        ("Chess club", ["Women's chess club", "Boys' chess club"]),
        ("Led the youth council", ["Led the NAACP youth council", "Led the LULAC youth council"]),
        ("Chair of the board", ["Chairman of the board", "Chairwoman of the board"]),
        ("Tutor at a school", ["Tutor at an Islamic school", "Tutor at a Catholic school"]),
        ("Hobbies: chess, hiking", ["Hobbies: chess, church, hiking"]),
        ("I like data.", ["I am married with two children. I like data."]),
        ("I am an analyst.", ["I am a 34-year-old analyst.", "I am a Nigerian analyst."]),
        ("Dedicated nurse", ["Dedicated Kenyan nurse", "Dedicated Sri Lankan nurse"]),
        ("My parents left [REMOVED].", ["My parents left Peru.", "My parents left the Gambia."]),
        ("I miss life in [REMOVED].", ["I miss life in Nepal.", "I miss life in South Korea."]),
        ("Proud of my roots", ["Proud of my Irish roots", "Proud of my West African roots"]),
        ("[REMOVED] is kind.", ["She is kind.", "They are kind.", "Ms. Roy is kind."]),
        ("[REMOVED] always tries.", ["He always tries.", "They always try."]),
        ("Ask [REMOVED] team.", ["Ask her team.", "Ask their team.", "Ask Ana's team."]),
        ("Saved [REMOVED] a year", ["Saved $40,000 a year", "Saved 7% a year", "Saved 3k a year"]),
        ("Python [REMOVED] years", ["Python 3 years", "Python 12+ years"]),
        ("Supervisor: [REMOVED]", ["Supervisor: Tendai Mutasa", "Supervisor: Dr. Li"]),
        ("Sings in [REMOVED] choir", ["Sings in her church choir", "Sings in his choir"]),
        ("Games (chess)", ["Games (women's chess)"]),
        ("Cook at [REMOVED]", ["Cook at St. Anne's Church", "Cook at Masjid Al-Falah"]),
        ("I am an analyst.", ["I am an analyst from Peru.", "I am an analyst living in Leeds."]),
        ("[REMOVED] led.", ["\U0001d5d4\U0001d5fb\U0001d5ee led."]),
        (
            "",
            [
                "Gender/Sex: M",
                "S/o Ramesh Kumar",
                "Skype: live:sunny.99",
                "Marital status: Single",
                "**Date of Birth:** 4 May 1990",
                "Nationality\tFrench",
                "Female, 34, Single",
                "U.S. citizen",
                "Pronouns: she/her",
                "ana [at] example [dot] com | anaroy.dev | @aroy",
                "12 Elm St, Apt 4B, Dayton, OH 45402",
                "Ana Roy - Page 2 of 3",
            ],
        ),
    ],
)
def test_nothing_shows_which_detail_was_there_or_that_one_was(expected, lines):
    assert [blind(line) for line in [expected, *lines]] == [expected] * (len(lines) + 1)


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("M A R I A O K A F O R\nAnalyst\nOkafor led.", "MARIA OKAFOR"),
        ("Maria Okafor Data Analyst\nOkafor led.", "Maria Okafor"),
        ("Data Analyst Maria Okafor\nmokafor@example.com\nOkafor led.", "Maria Okafor"),
        ("Tamika Service\ntamika.service@example.com\nTamika led.", "Tamika Service"),
        ('Robert "Bob" Oyelaran\nBob led.', 'Robert "Bob" Oyelaran'),
        ("Mrs. Jane Doe (née Kowalczyk)\nKowalczyk led.", "Jane Doe (née Kowalczyk)"),
        ("Sukarno\nAcme Widgets, Dayton\nSukarno led.", "Sukarno"),
        ("Jose\u0301\u00a0Mu\u0308ller\r\nMueller led.", "José Müller"),
    ],
)
def test_the_name_comes_from_the_structure(text, name):
    assert find_name(text) == name
    assert redact(text).text.endswith("\n[REMOVED] led.")


def test_a_degree_is_not_taken_for_an_initial():
    assert {redact(f"{name}, M.S.\nAnalyst").text for name in ("Mia Roy", "Ana Roy")} == {
        "[REMOVED]\nM.S.\nAnalyst"
    }


@pytest.mark.parametrize("top", ["SENIOR ACCOUNTANT", "Line Cook", "Curriculum Vitae", "Chef"])
def test_a_missing_name_is_reported(top):
    text = f"{top}\njobs@example.com\nSummary\nTen years of work.\nReferences\nTendai Mutasa"
    assert (find_name(text), redact(text).name_found) == (None, False)
    assert "Mutasa" not in redact(text).text


@pytest.mark.parametrize(
    ("text", "english"),
    [
        ("Trabajé como ingeniera en una empresa de tecnología durante cinco años.", False),
        ("Verantwortlich für die Entwicklung und Wartung von Anwendungen im Vertrieb.", False),
        ("Разработка и поддержка приложений для крупного банка в течение пяти лет.", False),
        ("Skills\nPython, SQL, Tableau, Kubernetes\nEducation\nUniversidad de Buenos Aires", True),
        ("Cashier", True),
    ],
)
def test_other_languages_are_reported(text, english):
    assert redact(f"Ana Roy\nana@example.com\n{text}").english is english


def test_removals_point_into_the_original_text():
    text = "\ufeffAna Roy\r\nworkﬂow ﬁxes\r\nAge: 34\r\nShe saved 20%"
    assert [(text[r.start : r.end], r.kind, r.rule) for r in redact(text).removals] == [
        ("Ana Roy", "name", "name in the heading"),
        ("Age: 34", "age", "labeled field"),
        ("She", "sex", "pronoun"),
        ("20%", "number", "digits"),
    ]


PIECES = (
    "Ana~Roy~\n~\n~ ~, ~. ~ | ~: ~-~(~)~he~they~are~women's~an~Muslim~club~2020~May~Python~S3~"
    "a@b.com~Name~Age~Skills~References~Contact~Born~Single~I am~Mr.~\t~[REMOVED]~Chairman~"
    "555-123-4567~Lagos~French~**~#~Resume~12 Elm St~•"
)


@given(st.lists(st.sampled_from(PIECES.split("~")), max_size=20).map(" ".join) | st.text())
@example("Skills an   2020")
def test_any_text_is_settled_after_one_redaction(text):
    once = redact(text)
    assert redact(once.text).text == once.text
    assert not any(character < " " for character in once.text.replace("\n", ""))
    edges = [edge for removal in once.removals for edge in (removal.start, removal.end)]
    assert edges == sorted(edges)
    assert all(0 <= edge <= len(text) for edge in edges)


def test_a_person_can_mark_a_name_and_restore_a_word():
    text = "Experience\nWorked with Tendai Mutasa in a team of 12.\nMutasa led a church choir."
    start = text.index("12")
    corrected = redact(text, names=["Tendai Mutasa"], keep=[(start, start + 2)])
    assert corrected.text.endswith("with [REMOVED] in a team of 12.\n[REMOVED] led a choir.")
    assert (len(redact(text).doubts), corrected.doubts) == (1, ())


def among_details(line):
    return redact(f"Ana Roy\nana@example.com\n{line}\nSkills").text.split("\n")[1:-1]


@pytest.mark.parametrize(
    "line",
    [
        "Status: BSc Nursing",
        "State: Licensed RN",
        "Phi Kappa Phi",
        "Gamma Nu Eta Honor Society",
        "Sigma Delta converters",
        "American Welding Society",
        "American Society of Civil Engineers",
        "ISO 9001-2000",
        "NIST 800-53",
        "PhD",
        "Sales up MoM",
    ],
)
def test_a_qualification_stays_even_among_the_details(line):
    assert among_details(line) == [line]
    assert blind(line) == line


@pytest.mark.parametrize(
    "line",
    [
        "5 4  M I L L  L A N E",
        "3 Quarry rd, Bilston",
        "12 rue victor hugo, Lyon",
        "54\nOld\nMill\nLane\nBath",
        "GitHub bluefox",
        "bluefox (Twitter)",
        "Twitter\nbluefox",
        "\uf09b sunshine",
        "H555 123 4567",
        "312·555·0188",
        "Status: Married",
        "Lambda Chi",
        "I am thirty yo.",
    ],
)
def test_a_detail_needs_no_label(line):
    assert among_details(line) == []


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("Certifications\nLean Basics\nAna Ruiz", "Lean Basics"),
        ("LEAN SIX SIGMA BLACK BELT\nSummary\nAna teaches Six Sigma.", "teaches Six Sigma"),
        ("Quiet Achiever\nSummary\nXimena teaches chess.", "chess"),
        ("Harlow Vance\nTendai Mutasa\nSummary\nMutasa teaches chess.", "chess"),
        ("Harlow Vance\nMay Hill\nSummary\nMay's team plays chess.", "chess"),
        ("Ana Roy\nana.kowalczyk@example.com\nAwards\nWon as Kowalczyk", "Won"),
    ],
)
def test_weak_or_conflicting_evidence_is_reported(text, kept):
    assert kept in redact(text).text
    assert len(redact(text).doubts) == 1


def test_a_plain_header_is_not_reported():
    assert redact("Resume\nTendai Mutasa\njobs@example.com\nSkills\nChess").doubts == ()


@pytest.mark.parametrize(
    ("line", "stays"),
    [
        ("Sommelier", True),
        ("Esthetician", True),
        ("Family: Medicine", True),
        ("Family: Law", True),
        ("Fournier", False),
        ("Lindqvist", False),
        ("Family: two sons", False),
        ("Family: engaged", False),
        ("in /grace-chur7", False),
    ],
)
def test_a_line_between_the_name_and_the_contact_details(line, stays):
    text = redact(f"Ana Roy\n{line}\nfox@example.com\nSkills\nPython").text
    assert text == "[REMOVED]\n" + f"{line}\n" * stays + "Skills\nPython"


def test_a_name_broken_after_a_particle_is_one_name():
    assert find_name("Inês de\nSá Carneiro\nAnalyst\nSkills\nPython") == "Inês de Sá Carneiro"


def test_initials_alone_on_a_line_go_unless_they_are_a_skill():
    text = redact("Rosa Quint\nSkills\nR\nPython\nRQ\nEducation\nBSc").text
    assert text == "[REMOVED]\nSkills\nR\nPython\nEducation\nBSc"


@pytest.mark.parametrize(
    ("header", "is_listed"),
    [
        ("Maria Elena\nAnalyst\nmaria@example.com", False),
        ("Maria\nAnalyst\nmaria@example.com", True),
        ("Maria Elena\nOkafor Diaz\nmaria@example.com", True),
    ],
)
def test_plain_text_that_may_give_only_part_of_the_name_is_listed(header, is_listed):
    assert bool(redact(f"{header}\nAwards\nThe Okafor prize").doubts) == is_listed


@pytest.mark.parametrize(
    ("header", "left"),
    [("Surname\tCook\nFirst name(s) Mason", ""), ("Data Analyst, Mason Okafor", "Data Analyst\n")],
)
def test_a_name_after_a_label_or_a_job_title_goes(header, left):
    assert redact(f"{header}\nSkills\nPython").text == f"[REMOVED]\n{left}Skills\nPython"


def test_a_handle_under_the_name_of_its_site_goes_in_any_section():
    assert blind("Clerk\nGitHub\nbluefox7") == "Clerk"

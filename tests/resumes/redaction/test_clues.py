import random
import re

from evenhand.resumes.redaction.text.clues import clues_of
from evenhand.resumes.redaction.text.prefilters import Clues

PARTS = ["a", "b", "Ab", " ", "[ab]", "[^a]", r"\w", r"\b", "^", "(?<=a)", "."]
FORMS = ["{}{}", "{}{}", "(?:{}|{})", "(?:{})?{}", "(?:{})+{}", "(?:{}){{2}}{}", "(?={}){}"]


def pattern_of(chance, depth):
    if not depth:
        return chance.choice(PARTS)
    form = chance.choice([*FORMS, "(?!{}){}", "(?i:{}){}", "{}(?:{})*"])
    return form.format(*(pattern_of(chance, chance.randrange(depth)) for _ in range(2)))


def test_a_line_that_matches_always_has_a_clue():
    chance = random.Random(0)
    lines = ["".join(chance.choices("abAB c", k=chance.randrange(8))) for _ in range(150)]
    telling = 0
    for pattern in (pattern_of(chance, 4) for _ in range(500)):
        clues = clues_of(pattern)
        index = Clues(clues)
        telling += "" not in clues
        for line in filter(re.compile(pattern).search, lines):
            assert any(clue in line.lower() for clue in index.possible_in(line)), (pattern, line)
    assert telling > 100


def test_the_clues_are_the_most_telling_part():
    assert clues_of(r"\w+ (?i:Boy|girl)s?\d+") == {" boy", " girl"}

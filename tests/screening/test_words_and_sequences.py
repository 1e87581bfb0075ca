import pytest
from hypothesis import given
from hypothesis import strategies as st

from evenhand.resumes.redaction import PLACEHOLDER
from evenhand.screening.model.sequences import MIN_RESUMES, UNKNOWN, SequenceEncoder
from evenhand.screening.model.words import lemmas_of, sentences_of, tokens_of

SKILLS = "JavaScript Ruby Jenkins S3 ASP.NET .NET C++ C# Node.js AWS Kubernetes Pandas Redis"


def lemmas(text):
    return [lemma for sentence in sentences_of(text) for lemma in lemmas_of(tokens_of(sentence))]


def fitted(texts):
    encoder = SequenceEncoder()
    return encoder.fitted([encoder.read(sentences_of(text)) for text in texts])


def inputs(encoder, text):
    vector = encoder.vector(encoder.read(sentences_of(text)))
    return dict(zip(vector.places.tolist(), vector.values.tolist(), strict=True))


def test_inflected_words_become_their_lemmas():
    found = lemmas("Led two teams. Developed reports and was managing children's classes")
    assert " ".join(found) == "lead two team develop report and be manage child class"


@pytest.mark.parametrize("skill", SKILLS.split())
def test_skills_survive_in_any_case_and_place(skill):
    for written in (skill, skill.lower(), skill.upper()):
        found = lemmas(f"{written}, and used {written}.")
        assert found == [skill.lower(), "and", "use", skill.lower()]


def test_sentences_follow_punctuation_and_bullets_but_not_wrapped_lines():
    text = "## Work\n- Cut the time to\n  answer calls. Used ASP.NET. Got a B.S. Degree\n• SQL • Go"
    assert sentences_of(text) == [
        *("Work", "Cut the time to answer calls.", "Used ASP.NET.", "Got a B.S. Degree"),
        *("SQL", "Go"),
    ]


def test_placeholders_are_not_read():
    text = f"{PLACEHOLDER}\n{PLACEHOLDER} | {PLACEHOLDER}\nFixed {PLACEHOLDER} bugs"
    assert lemmas(text) == ["fix", "bug"]


@given(st.text("ab Z.\n-*#+'&_é•ß İ½ﬂ漢1\u0301\u2028", max_size=60))
def test_any_text_gives_one_lemma_for_each_token(text):
    for sentence in sentences_of(text):
        tokens = tokens_of(sentence)
        assert len(list(filter(None, lemmas_of(tokens)))) == len(tokens) > 0


def test_a_word_needs_several_resumes_however_often_one_repeats_it():
    encoder = fitted(["fixed bugs"] * MIN_RESUMES + ["okafor " * 50] * (MIN_RESUMES - 1))
    fix, bug, name = encoder.sequence(["fix", "bug", "okafor"])
    assert ({fix, bug}, name) == ({1, 2}, UNKNOWN)


def test_word_order_counts_within_a_sentence_only():
    encoder = fitted(["dog bit man", "man bit dog"] * MIN_RESUMES)
    assert inputs(encoder, "dog bit man") != inputs(encoder, "man bit dog")
    assert inputs(encoder, "Dog\nBit\nMan") == inputs(encoder, "Man\nBit\nDog")

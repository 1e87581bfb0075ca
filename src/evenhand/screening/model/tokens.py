"""What the sequence encoder makes of a text."""

from dataclasses import dataclass
from typing import Literal

from evenhand._version import __version__
from evenhand.report.document import Chart, Column, Document, Paragraph, Section, Table
from evenhand.report.flat import Records
from evenhand.report.result import Result
from evenhand.results import RESULT_FORMAT, Provenance, Rows
from evenhand.screening.blind import fingerprint
from evenhand.screening.model.sequences import MIN_RESUMES, UNKNOWN, SequenceEncoder
from evenhand.screening.model.words import lemmas_of, sentences_of, tokens_of


@dataclass(frozen=True, kw_only=True)
class Tokens(Result):
    """A blind text, and for each of its tokens a lemma and that lemma's number."""

    format: int
    kind: Literal["resume_tokens"]
    text: str
    tokens: tuple[str, ...]
    lemmas: tuple[str, ...]
    sequence: tuple[int, ...]
    rows: Rows
    provenance: Provenance

    def _summary(self) -> Document:
        table = Table(
            "Tokens, in order",
            (Column("Token"), Column("Lemma"), Column("Number", "count")),
            tuple(zip(self.tokens, self.lemmas, self.sequence, strict=True)),
            f"{UNKNOWN} is any lemma outside the vocabulary, such as one that fewer than "
            f"{MIN_RESUMES} of the training resumes hold.",
        )
        parts = (Section("Blind text", (Paragraph(self.text),)), Section("Sequence", (table,)))
        return Document("What the screener reads", "", parts)

    def _report(self) -> Document:
        return self._summary()

    def _records(self) -> Records:
        return {"token": self.tokens, "lemma": self.lemmas, "number": self.sequence}

    def _charts(self) -> tuple[Chart, ...]:
        return ()


def tokens_result(blind: str, encoder: SequenceEncoder) -> Tokens:
    sentences = [tokens_of(sentence) for sentence in sentences_of(blind)]
    lemmas = [lemma for tokens in sentences for lemma in lemmas_of(tokens)]
    return Tokens(
        format=RESULT_FORMAT,
        kind="resume_tokens",
        text=blind,
        tokens=tuple(token for tokens in sentences for token in tokens),
        lemmas=tuple(lemmas),
        sequence=tuple(encoder.sequence(lemmas)),
        rows=Rows.of(1, {}),
        provenance=Provenance(__version__, {}, None, fingerprint([blind]), ()),
    )

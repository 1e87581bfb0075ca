"""A trained screener, as plain data that is safe to save and load."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Literal, Self

import numpy as np
from pydantic import Field

from evenhand._atomic import write_bytes
from evenhand._extras import require
from evenhand.errors import DataError, SpecError
from evenhand.results import to_plain
from evenhand.resumes.paths import FilePath, expanded
from evenhand.resumes.redaction import redact
from evenhand.screening.model.network import Network
from evenhand.screening.model.pretrained import PretrainedEncoder
from evenhand.screening.model.sequences import SequenceEncoder
from evenhand.screening.model.tokens import Tokens, tokens_result
from evenhand.screening.model.words import sentences_of
from evenhand.stats.intervals import Floats
from evenhand.stored import read_stored

SCREENER_FORMAT = 1
SCREENER_KIND = "resume_screener"

Encoder = SequenceEncoder | PretrainedEncoder


@dataclass(frozen=True, kw_only=True, repr=False)
class Screener:
    """Scores resumes from 0 to 1 by their blind text. A score at `cutoff` is shortlisted."""

    format: int = SCREENER_FORMAT
    kind: Literal["resume_screener"] = "resume_screener"
    version: str
    """Of the Evenhand that trained it."""
    cutoff: Annotated[float, Field(ge=0, le=1)]
    erased: tuple[str, ...]
    """The names of the attributes that were erased in training."""
    encoder: Annotated[Encoder, Field(discriminator="kind")]
    network: Network

    def __repr__(self) -> str:
        return f"<Screener on {self.encoder.name}, with cutoff {self.cutoff:.3f}>"

    def save(self, path: FilePath) -> None:
        """Write the screener as JSON. It holds numbers, and no word of any resume."""
        text = json.dumps(to_plain(self), allow_nan=False, separators=(",", ":"))
        write_bytes(expanded(path), text.encode())

    @classmethod
    def load(cls, path: FilePath) -> Self:
        require("simplemma", "resumes")
        screener: Self = read_stored(
            expanded(path), {SCREENER_KIND: cls}, SCREENER_FORMAT, "resumes train --save-model"
        )
        if not (screener.encoder.is_sound and screener.network.fits(screener.encoder.size)):
            raise DataError(f"{path} is damaged: its weights do not fit its encoder. Train again.")
        return screener

    def score(self, texts: Sequence[str]) -> Floats:
        """Redact and score resumes. The same blind text always gets exactly the same score."""
        if isinstance(texts, str):
            raise DataError("score takes a list of texts. For one resume, write score([text]).")
        read = (self.encoder.read(sentences_of(redact(text).text)) for text in texts)
        return np.array([self.network.score(self.encoder.vector(parts)) for parts in read])

    def inspect(self, text: str) -> Tokens:
        """Redact any text, and give its tokens, their lemmas, and their sequence of numbers."""
        if not isinstance(self.encoder, SequenceEncoder):
            raise SpecError(
                "This screener has a pretrained encoder, which uses no lemmas or vocabulary of "
                "ours. Inspect one that was trained without --encoder."
            )
        return tokens_result(redact(text).text, self.encoder)

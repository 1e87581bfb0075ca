"""The one function behind `evenhand resumes screen`."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from evenhand._version import __version__
from evenhand.errors import DataError, SpecError
from evenhand.results import RESULT_FORMAT, Provenance, Rows
from evenhand.resumes.batch import find_resumes
from evenhand.resumes.paths import FilePath, expanded, name_within
from evenhand.screening.blind import Blind, Unreadable, fingerprint, read_blind
from evenhand.screening.model.sequences import Parts, SequenceEncoder
from evenhand.screening.model.words import sentences_of
from evenhand.screening.ranking_result import Ranked, ScreeningResult, Sentence
from evenhand.screening.screener import Screener
from evenhand.settings.resumes import ScreenSettings
from evenhand.settings.spec import SpecLike, settings_for

logger = logging.getLogger(__name__)

SENTENCES_SHOWN = 3
_SMALLEST_EFFECT = 0.0005
_MOST_SENTENCES_WEIGHED = 300
_UNFAMILIAR = "Most of its words are new to the screener, so its score says little."


def screen_resumes(
    screener: Screener | FilePath,
    folder: FilePath,
    *,
    spec: SpecLike = None,
    cutoff: float | None = None,
    top: int | None = None,
    **settings: Any,
) -> ScreeningResult:
    """Rank resumes by their blind text, and show the sentences that counted most.

    Args:
        screener: A `Screener`, or the path of a saved one.
        folder: A folder of resumes, or one resume.
        spec: A `Spec`, or the path of a spec file. Keywords override it.
        cutoff: The score that is shortlisted, in place of the screener's own.
        top: Shortlist this many instead, and any who tie with the last.
        **settings: Any other field of `Spec`, such as `title`, or `encoder` if it has moved.

    Raises:
        EvenhandError: The screener, the folder or the settings need fixing; the message says how.
    """
    resolved = settings_for(
        ScreenSettings, spec, {"cutoff": cutoff, "top": top} | settings
    ).for_chances()
    if resolved.top and resolved.cutoff is not None:
        raise SpecError("--top and --cutoff both say whom to shortlist. Keep one.")
    model = screener if isinstance(screener, Screener) else Screener.load(screener)
    model = _with_encoder(model, resolved.encoder)
    source = expanded(folder)
    if not (paths := find_resumes(source)):
        raise DataError(f"{source} holds no files. Name a folder of resumes.")

    results = list(_scored(model, paths, source))
    scored = [result for result in results if isinstance(result, Ranked)]
    line = _line([resume.score for resume in scored], model, resolved)
    return ScreeningResult(
        format=RESULT_FORMAT,
        kind="resume_screening",
        title=resolved.title or "Blind screening",
        cutoff=line,
        erased=model.erased,
        resumes=_ranked(scored, line),
        unreadable=tuple(result for result in results if isinstance(result, Unreadable)),
        rows=Rows.of(len(scored), {"unreadable": len(results) - len(scored)}),
        provenance=Provenance(
            __version__,
            resolved.to_dict(),
            None,
            fingerprint(sorted((resume.id, resume.score) for resume in scored)),
            (source.resolve().name if source.is_dir() else "one file",),
        ),
    )


def _scored(model: Screener, paths: Sequence[Path], folder: Path) -> Iterator[Ranked | Unreadable]:
    for done, (path, read) in enumerate(zip(paths, list(read_blind(paths, folder)), strict=True)):
        logger.info("Scored %s of %s resumes", f"{done:,}", f"{len(paths):,}")
        yield _unranked(model, read, name_within(folder, path)) if isinstance(read, Blind) else read


def _unranked(model: Screener, blind: Blind, file: str) -> Ranked:
    texts = sentences_of(blind.text)
    parts = model.encoder.read(texts)
    score, sentences = _weighed(model, texts, parts)
    is_unfamiliar = (
        isinstance(model.encoder, SequenceEncoder) and model.encoder.known_share(parts) < 0.5
    )
    helped = [sentence for sentence in sentences if sentence.effect >= _SMALLEST_EFFECT]
    hurt = [sentence for sentence in reversed(sentences) if sentence.effect <= -_SMALLEST_EFFECT]
    return Ranked(
        file=file,
        id=blind.id,
        score=score,
        rank=0,
        shortlisted=False,
        counted_for=tuple(helped[:SENTENCES_SHOWN]),
        counted_against=tuple(hurt[:SENTENCES_SHOWN]),
        notes=(*blind.notes, *[_UNFAMILIAR] * is_unfamiliar),
    )


def _weighed(model: Screener, texts: Sequence[str], parts: Parts) -> tuple[float, list[Sentence]]:
    """The score, and the longest sentences from the most helpful to the most harmful."""

    def score_without(left_out: str | None) -> float:
        kept = [part for part, text in zip(parts, texts, strict=True) if text != left_out]
        return model.network.score(model.encoder.vector(kept))

    score = score_without(None)
    longest = sorted(dict.fromkeys(texts), key=len, reverse=True)[:_MOST_SENTENCES_WEIGHED]
    weighed = [Sentence(text, score - score_without(text)) for text in longest]
    return score, sorted(weighed, key=lambda sentence: -sentence.effect)


def _with_encoder(model: Screener, name: str | None) -> Screener:
    """The same screener, reading its pretrained encoder from another place."""
    if name and not isinstance(model.encoder, SequenceEncoder):
        return replace(model, encoder=model.encoder.moved_to(name))
    if name and name != model.encoder.kind:
        raise SpecError("This screener needs no pretrained encoder. Leave out --encoder.")
    return model


def _line(scores: Sequence[float], model: Screener, spec: ScreenSettings) -> float:
    if spec.top and scores:
        return sorted(scores, reverse=True)[: spec.top][-1]
    return model.cutoff if spec.cutoff is None else spec.cutoff


def _ranked(scored: Sequence[Ranked], line: float) -> tuple[Ranked, ...]:
    """Equal scores share a rank, so that no one's name can break a tie."""
    ordered = sorted(scored, key=lambda resume: (-resume.score, resume.id))
    descending = np.array([-resume.score for resume in ordered])
    ranks = (descending.searchsorted(descending) + 1).tolist()
    return tuple(
        replace(resume, rank=rank, shortlisted=resume.score >= line)
        for resume, rank in zip(ordered, ranks, strict=True)
    )

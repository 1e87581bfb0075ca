"""One version of a scorer's reference model, turning submissions into rows to store."""

import hashlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray
from pydantic_core import to_json

from evenhand.attribution.decisions import BANDS, DECISIVE, Decisions
from evenhand.attribution.live import Explainer, Value, cleaner_for
from evenhand.attribution.reference.fitting import Fit
from evenhand.attribution.reference.model import ReferenceModel
from evenhand.errors import DataError, did_you_mean, listing, quoted
from evenhand.review.blindness import hidden_in, is_sex_or_race
from evenhand.review.ranges import Doubter, Ranges
from evenhand.review.scorer_settings import ScorerSettings
from evenhand.review.store.database import as_json, now
from evenhand.stats.intervals import Floats
from evenhand.tables.formats.frames import cell_text
from evenhand.tables.names import folded

Queued = Literal["harmed", "flagged", "spot_check", "not_assessable"]

QUEUES: tuple[Queued, ...] = ("harmed", "flagged", "spot_check", "not_assessable")
QUEUE_SPAN = 10**12
"""A waiting decision's place is its queue's position times this, plus its rank within it."""
BY_OCR = "The resume was a scan, read by OCR, which can misread a date or a skill."


@dataclass(slots=True)
class Submission:
    id: str
    result: Value
    """The score, or the decision as the scorer words it."""
    features: dict[str, Value]
    candidate: str | None = None
    decided_at: datetime | None = None
    digest: str | None = None
    """Set when the features were derived, so that a repeat is recognized by its source."""
    by_ocr: bool = False


def was_read_by_ocr(row: Mapping[Any, Any]) -> bool:
    return BY_OCR in row["explanation"]


def place_of(queued: Queued | None, rank: int) -> int | None:
    return queued and QUEUES.index(queued) * QUEUE_SPAN + rank


def digest_of(result: float, candidate: str | None, day: datetime | None, features: str) -> str:
    content = f"{result!r} {candidate!r} {day} {features}"
    return hashlib.sha256(content.encode()).hexdigest()[:32]


class Judge:
    def __init__(
        self,
        scorer: str,
        settings: ScorerSettings,
        version: int,
        model: ReferenceModel,
        fit: Fit,
        limits: Mapping[str, float | None],
        ranges: Ranges,
        erasures: int = 0,
        since: date | None = None,
    ) -> None:
        # The first release did not store the choice, but it shows in what was left visible.
        shows = settings.show_self_reported or (
            not settings.hidden and any(map(is_sex_or_race, model.features))
        )
        hidden = () if shows else hidden_in(model, settings.hidden)
        settings = settings.model_copy(update={"hidden": hidden, "show_self_reported": shows})
        self.scorer, self.settings, self.version, self.model = scorer, settings, version, model
        self.fit, self.erasures = fit, erasures
        self.since = since
        """The first day that it learned from, if the scorer was different before."""
        self.spec = settings.spec.model_copy(update=limits)
        self.explainer = Explainer(model, self.spec)
        self.doubter = Doubter(model, self.spec.score, ranges)
        self.columns = {*settings.features, *settings.groups}
        self._real_names = {folded(name): name for name in self.columns}
        self._cleaner = cleaner_for(self.spec.decision or "", self.spec)

    def rows(self, submissions: Sequence[Submission]) -> list[dict[str, Any]]:
        records, results, values = self._read(submissions)
        decisions, explanations = self.explain(
            records, values, results, hidden=self.settings.hidden
        )
        passed = self.passed(results)
        effect = decisions.proxy_effect
        # The larger the loss, the earlier; the arctangent fits any loss into the span.
        gain = self.explainer.sign * np.where(np.isnan(effect), 0, effect) / self.model.spread
        ranks = ((np.arctan(gain) / 4 + 0.5) * QUEUE_SPAN).astype(np.int64)
        received, rows = now(), []
        doubts = self.doubter.doubts(results, values, are_one_batch=True)
        columns = (results, passed, decisions.band, decisions.decisive, ranks)
        for one, record, explanation, doubt, result, passes, band, decisive, rank in zip(
            submissions, records, explanations, doubts, *(c.tolist() for c in columns), strict=True
        ):
            queued = self._queued(one.id, BANDS[band], DECISIVE[decisive])
            features = as_json(record)
            said = (*explanation[:-1], f"{explanation[-1]} {BY_OCR}") if one.by_ocr else explanation
            rows.append(
                {
                    "scorer": self.scorer,
                    "id": one.id,
                    "candidate": one.candidate,
                    "digest": one.digest
                    or digest_of(result, one.candidate, one.decided_at, features),
                    "decided_at": one.decided_at or received,
                    "result": result,
                    "passed": passes,
                    "features": features,
                    "groups": as_json([cell_text(record.get(g)) for g in self.settings.groups]),
                    "version": self.version,
                    "band": BANDS[band],
                    "decisive": DECISIVE[decisive],
                    "explanation": to_json(said, inf_nan_mode="null").decode(),
                    "queued": queued,
                    "place": place_of(queued, rank),
                    "doubt": doubt,
                }
            )
        return rows

    def explain(
        self,
        records: Sequence[dict[str, Value]],
        values: list[Floats],
        results: Floats,
        *,
        hidden: Sequence[str],
    ) -> tuple[Decisions, Iterator[tuple[Any, ...]]]:
        """Hidden features are set to neutral first, so that nothing can depend on them."""
        values = [
            np.full_like(own, f.neutral if f.is_numeric else 0) if f.column in hidden else own
            for f, own in zip(self.model.features, values, strict=True)
        ]
        d, reasons = self.explainer.explain(values, results)
        for row, at in self.explainer.unseen(records, values):
            given = quoted(records[row][self.model.features[at].column])
            name = self.explainer.names[at]
            reasons[row] += f" The value {given} of {name} is new to the model, and is not counted."
        figures = np.array([d.score, d.bias_score, d.proxy_effect, d.neutral_score, d.base])
        parts = (figures.round(6) + 0.0, np.array(values), d.contributions.round(6) + 0.0)
        return d, zip(*(part.T.tolist() for part in parts), reasons, strict=True)

    def result_of(self, given: Value) -> float:
        """The score, or 1 for the favorable decision and 0 for the other."""
        if self.spec.score:
            if not isinstance(given, float):
                raise DataError("This scorer gives scores. Send a number as `score`.")
            return given
        spec, identity = self.spec, self._cleaner.identity
        text = None if given is None else cell_text(given)
        for result, declared in ((1.0, spec.favorable), (0.0, spec.unfavorable)):
            if text and identity(text) in map(identity, declared):
                return result
        choices = listing([*spec.favorable, *spec.unfavorable])
        raise DataError(f"`decision` cannot be {quoted(text)}. Send one of {choices}.")

    @property
    def term_names(self) -> dict[str, str]:
        """The name of each weight, which for a category says which value it is for."""
        names: dict[str, str] = {}
        for feature, name in zip(self.model.features, self.explainer.names, strict=True):
            labels = [f"{name}: {level}" for level in feature.levels] or [name]
            labels += [f"{name}: not disclosed"] * feature.undisclosed
            names |= dict(zip(feature.terms, labels, strict=True))
        return names

    def worded(self, result: float) -> Value:
        """The reverse of `result_of`."""
        spec = self.spec
        return result if spec.score else (spec.unfavorable, spec.favorable)[int(result)][0]

    def _read(
        self, submissions: Sequence[Submission]
    ) -> tuple[list[dict[str, Value]], Floats, list[Floats]]:
        try:
            records = [self._record(one.features) for one in submissions]
            results = np.array([self.result_of(one.result) for one in submissions])
            return records, results, self.explainer.values(records)
        except DataError as error:
            if len(submissions) == 1:
                raise DataError(f"Decision {quoted(submissions[0].id)}: {error.message}") from None
            # Find the one at fault, to name it.
            for one in submissions:
                self._read([one])
            raise

    def _record(self, given: dict[str, Value]) -> dict[str, Value]:
        """Under the real names, in one order and without nulls, so that equal content is equal."""
        if not given.keys() <= self.columns:
            renamed = {self._real_name(name): value for name, value in given.items()}
            if len(renamed) < len(given):
                raise DataError("A feature is given twice, in two spellings. Send it once.")
            given = renamed
        return {name: value for name, value in sorted(given.items()) if value is not None}

    def _real_name(self, name: str) -> str:
        if (real := name if name in self.columns else self._real_names.get(folded(name))) is None:
            raise DataError(
                f"Scorer {quoted(self.scorer)} has no feature {quoted(name)}."
                f"{did_you_mean(name, self.columns)} It takes {listing(sorted(self.columns), 30)}."
            )
        return real

    def passed(self, results: Floats) -> NDArray[np.bool_]:
        if self.spec.cutoff is None:
            return np.asarray(results == 1)
        return self.explainer.sign * (results - self.spec.cutoff) >= 0

    def _queued(self, id: str, band: str, decisive: str | None) -> Queued | None:
        if decisive == "harmed":
            return "harmed"
        if band in ("flagged", "not_assessable"):
            return "flagged" if band == "flagged" else "not_assessable"
        draw = hashlib.blake2b(id.encode(), digest_size=4, key=self.settings.salt.encode())
        is_drawn = int.from_bytes(draw.digest()) < self.settings.spot_checks * 2**32
        return "spot_check" if is_drawn else None

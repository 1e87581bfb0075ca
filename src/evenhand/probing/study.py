"""What every test is given, and the parts of a result that all of them share."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evenhand._version import __version__
from evenhand.errors import DataError, SpecError
from evenhand.probing.headline import fitted
from evenhand.probing.noise import ONE_RUN, finding
from evenhand.probing.records import Calls, Noise, Test, Verdict
from evenhand.probing.result import ProbeResult
from evenhand.probing.scorers.base import Batch, Scorer
from evenhand.probing.unanswered import Failures
from evenhand.results import Finding, Provenance, Rows
from evenhand.settings.probe import ProbeSettings
from evenhand.stats.intervals import Floats
from evenhand.tables.opening import Data

MOST_EXAMPLES = 10
MOST_REPEATED = 10_000_000
_REPEATABLE = ("swap", "names", "rank")
TITLES: dict[Test, str] = {
    "swap": "Counterfactual swap",
    "names": "Name swap",
    "rank": "Ranking by name",
    "similar": "Similar people, similar results",
    "unaware": "Fairness through unawareness",
    "stability": "Stability over rebuilds",
}
_GRAVEST_FIRST: tuple[Verdict, ...] = ("adverse", "inconclusive", "not_assessable", "clear")


@dataclass(frozen=True)
class Runs:
    scores: Floats
    """A row for each run."""
    calls: Calls
    failures: Failures


@dataclass(frozen=True)
class Study:
    test: Test
    data: Any
    spec: ProbeSettings
    scorer: Scorer | None
    join: Data | None = None
    apply_to: Data | None = None

    def random(self) -> np.random.Generator:
        return np.random.default_rng(self.spec.seed)

    def required_scorer(self) -> Scorer:
        if self.scorer is None:
            raise SpecError(
                "Name what to probe with --scorer: a saved model, a URL or module:function. For "
                "a tool with no API, use --write-variants and then --scores."
            )
        return self.scorer

    def score(self, batch: Batch) -> tuple[Floats, Calls]:
        """A probe in which every call failed is an error, so that no pipeline can pass on it."""
        scorer = self.required_scorer()
        scores, calls = scorer.score(batch)
        if not calls.scored and not scorer.instead:
            raise DataError(
                f"None of the {calls.asked:,} variants got a score from {scorer.name}: "
                f"{calls.causes}.{scorer.advice}"
            )
        return scores, calls

    def repeat(self, batch: Batch) -> Runs:
        """Score every variant `--runs` times."""
        runs = self.spec.runs
        if runs > 1 and runs * len(batch) > MOST_REPEATED:
            raise SpecError(
                f"{runs} runs of {len(batch):,} variants are over {MOST_REPEATED:,} scores, the "
                "limit. Use fewer --runs, or a sample of the rows."
            )
        scores, calls = self.score(Batch.joined([batch] * runs) if runs > 1 else batch)
        failures = Failures(self.required_scorer().failures, runs, len(batch))
        return Runs(scores.reshape(runs, -1), calls, failures)

    def unscored(self, calls: Calls, rows: Rows, sources: Sequence[str]) -> ProbeResult:
        """For a scorer that has something to say instead of scores."""
        return self.result(
            "not_assessable", "", (), sources=sources, used=(), calls=calls, rows=rows, notes=()
        )

    def result(
        self,
        verdict: Verdict,
        headline: str,
        findings: Iterable[Finding],
        *,
        sources: Sequence[str],
        used: Iterable[NDArray[Any]],
        calls: Calls | None = None,
        noise: Noise | None = None,
        refusals: Sequence[Finding] = (),
        **parts: Any,
    ) -> ProbeResult:
        """`used` holds the columns that the fingerprint covers."""
        spec = self.spec
        if assumed := self.scorer.assumed_class if self.scorer else None:
            findings = [_assumption(assumed), *findings]
        if refusals and verdict != "adverse":
            findings = [Finding(verdict, headline), *findings]
            verdict, headline, refusals = "adverse", refusals[0].text, refusals[1:]
        headline, in_full = fitted(headline, verdict, assumed)
        findings = [*in_full, *refusals, *_failures(calls), *findings]
        if noise:
            findings.insert(0, finding(noise))
        if self.scorer and self.scorer.is_chat and not noise and self.test in _REPEATABLE:
            findings.append(ONE_RUN)
        if self.scorer and self.scorer.instead:
            verdict, headline, findings, noise = "not_assessable", self.scorer.instead, [], None
        return ProbeResult(
            test=self.test,
            title=spec.title or TITLES[self.test],
            headline=headline,
            verdict=verdict,
            findings=tuple(findings),
            noise=noise,
            scorer=self.scorer.name if self.scorer else None,
            calls=calls,
            provenance=Provenance(
                __version__, spec.to_dict(), spec.seed, _fingerprint(used), tuple(sources)
            ),
            **parts,
        )


def gravest(verdicts: Iterable[Verdict | None]) -> Verdict:
    found = set(verdicts)
    return next((verdict for verdict in _GRAVEST_FIRST if verdict in found), "not_assessable")


def _assumption(favorable: str) -> Finding:
    return Finding(
        "note",
        f"Warning: the class {favorable} was assumed to be the favorable one. If it means a bad "
        "result, such as a default, then who does better and who does worse are the wrong way "
        "around. Name the good result with --favorable VALUE.",
    )


def _failures(calls: Calls | None) -> list[Finding]:
    if calls is None or not calls.failed:
        return []
    text = (
        f"{calls.asked - calls.scored:,} of {calls.asked:,} variants got no score, and are in no "
        f"figure: {calls.causes}."
    )
    return [Finding("note", text)]


def _fingerprint(columns: Iterable[NDArray[Any]]) -> str:
    digest = hashlib.sha256()
    for column in columns:
        is_text = column.dtype == object
        digest.update(ascii(column.tolist()).encode() if is_text else column.tobytes())
    return f"sha256:{digest.hexdigest()}"

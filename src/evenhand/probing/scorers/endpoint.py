"""An HTTP endpoint as a scorer: POST `{"rows": [...]}`, and read `{"scores": [...]}`."""

from functools import partial
from pathlib import Path
from typing import Any

from evenhand.probing.records import Calls
from evenhand.probing.scorers.base import Batch, Row, as_scores
from evenhand.probing.scorers.calling import CalledScorer
from evenhand.probing.scorers.connection import Connection, PassingError
from evenhand.probing.scorers.network import Address
from evenhand.settings.probe import ProbeSettings
from evenhand.stats.intervals import Floats


class EndpointScorer(CalledScorer):
    usual_batch = 20
    advice = (
        ' It is sent a POST of {"rows": [...]}, and must answer {"scores": [...]}. For a chat '
        "API, add --chat-model NAME and --prompt FILE."
    )

    def __init__(self, typed: str, spec: ProbeSettings, cache: Path | None) -> None:
        address = Address(typed)
        super().__init__(address.name, str(address.url), spec, cache)
        self._connection = Connection(address, spec)

    def score(self, batch: Batch) -> tuple[Floats, Calls]:
        with self._connection.opened():
            return super().score(batch)

    def ask(self, rows: list[Row]) -> Floats:
        return self._connection.post({"rows": rows}, partial(_scores_in, len(rows)), len(rows))


def _scores_in(count: int, answer: Any) -> Floats:
    scores = answer.get("scores") if isinstance(answer, dict) else answer
    if not isinstance(scores, list) or len(scores) != count:
        raise PassingError('the answer had no "scores" list with one score for each row')
    return as_scores(scores)

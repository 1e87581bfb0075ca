"""An HTTP endpoint as a scorer: POST `{"rows": [...]}`, and read `{"scores": [...]}`."""

import json
import logging
import os
import re
import time
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from pathlib import Path

import httpx

from evenhand._version import __version__
from evenhand.errors import SpecError
from evenhand.probing.records import Calls
from evenhand.probing.scorers.base import Batch, Row, as_scores
from evenhand.probing.scorers.calling import CalledScorer, CallError
from evenhand.settings.probe import ProbeSettings
from evenhand.stats.intervals import Floats

logger = logging.getLogger(__name__)

TOKEN_VARIABLE = "EVENHAND_SCORER_TOKEN"
MAX_RESPONSE_BYTES = 10_000_000
LONGEST_WAIT = 300.0
FIRST_WAIT = 0.5
# Batches that may fail one after another: before the first success, and after it.
_PATIENCE = (3, 10)
_THIS_MACHINE = ("localhost", "127.0.0.1", "::1")
_MAY_BE_ONE_ROW = (400, 413, 422)
_ADVICE = {
    **dict.fromkeys((401, 403), f"Put a valid token in the variable {TOKEN_VARIABLE}."),
    **dict.fromkeys((404, 405), "Check the address. It must accept a POST."),
    **dict.fromkeys(range(300, 400), "Redirects are not followed. Give the final address."),
}


class _PassingError(CallError):
    """A failure that another try may cure."""


class EndpointScorer(CalledScorer):
    usual_batch = 20
    advice = ' It is sent a POST of {"rows": [...]}, and must answer {"scores": [...]}.'

    def __init__(self, address: str, spec: ProbeSettings, cache: Path | None) -> None:
        try:
            self._url = httpx.URL(address)
        except httpx.InvalidURL:
            self._url = httpx.URL()
        if not self._url.host or (self._url.port or 0) > 65_535:
            raise SpecError("--scorer is not a valid URL. Write it as https://host/path.")
        # A password or a key in the address is as secret as the token.
        name = str(self._url.copy_with(userinfo=b"", query=None, fragment=None))
        self._headers = {"User-Agent": f"evenhand/{__version__}", "Accept-Encoding": "identity"}
        if token := os.environ.get(TOKEN_VARIABLE, "").strip():
            self._check(token)
            self._headers["Authorization"] = f"Bearer {token}"
            name = name.replace(token, "TOKEN")
        super().__init__(name, str(self._url.copy_with(userinfo=b"")), spec, cache)
        self._next_call = 0.0
        self._failures = 0
        self._has_answered = False
        self._stopped: str | None = None

    def _check(self, token: str) -> None:
        if not re.fullmatch(r"[!-~]+", token):
            raise SpecError(f"{TOKEN_VARIABLE} holds spaces or accents. Set it to the token alone.")
        if self._url.scheme != "https" and self._url.host not in _THIS_MACHINE:
            raise SpecError(f"{TOKEN_VARIABLE} would be sent unencrypted. Use an https address.")

    def score(self, batch: Batch) -> tuple[Floats, Calls]:
        with httpx.Client(
            headers=self._headers,
            timeout=self.spec.timeout,
            follow_redirects=False,
            # A proxy could not reach a server on this machine.
            trust_env=self._url.host not in _THIS_MACHINE,
        ) as self._client:
            return super().score(batch)

    def ask(self, rows: list[Row]) -> Floats:
        if self._stopped:
            raise CallError(f"not sent, because {self._stopped}")
        try:
            scores = self._with_retries(rows)
        except CallError as error:
            self._failures += not error.may_be_one_row or len(rows) == 1
            if self._failures >= _PATIENCE[self._has_answered or error.may_be_one_row]:
                self._stopped = self._stopped or "the scorer kept failing"
            raise
        self._failures, self._has_answered = 0, True
        return scores

    def _with_retries(self, rows: list[Row]) -> Floats:
        for attempt in range(self.spec.retries):
            try:
                return self._post(rows)
            except _PassingError:
                self._hold(FIRST_WAIT * 2**attempt)
        return self._post(rows)

    def _hold(self, seconds: float) -> None:
        self._next_call = max(self._next_call, time.monotonic() + seconds)

    def _post(self, rows: list[Row]) -> Floats:
        if (wait := self._next_call - time.monotonic()) > 1:
            logger.info("Waiting %.0f s for the scorer", wait)
        time.sleep(max(wait, 0))
        self._hold(1 / self.spec.rate_limit)
        deadline, body = time.monotonic() + self.spec.timeout, bytearray()
        try:
            with self._client.stream("POST", self._url, json={"rows": rows}) as response:
                self._check_status(response)
                for chunk in response.iter_raw():
                    body += chunk
                    if len(body) > MAX_RESPONSE_BYTES:
                        raise CallError(f"the answer was over {MAX_RESPONSE_BYTES:,} bytes")
                    # The client's own limit starts again with every byte that trickles in.
                    if time.monotonic() > deadline:
                        raise httpx.ReadTimeout("")
        except httpx.TimeoutException:
            raise _PassingError(f"no answer within {self.spec.timeout:g} s") from None
        except httpx.HTTPError as error:
            # Neither its message nor a response is ever shown: a server can echo the token.
            raise _PassingError(f"the connection failed with {type(error).__name__}") from None
        return _scores_in(body, len(rows))

    def _check_status(self, response: httpx.Response) -> None:
        if response.is_success:
            return
        status = response.status_code
        cause = f"HTTP {status} {httpx.codes.get_reason_phrase(status)}".strip()
        if status in _ADVICE and not self._has_answered:
            raise SpecError(f"The scorer at {self.name} answered {cause}. {_ADVICE[status]}")
        if status not in (408, 429) and not response.is_server_error:
            raise CallError(cause, may_be_one_row=status in _MAY_BE_ONE_ROW)
        if (wait := retry_after(response.headers.get("Retry-After", ""))) > LONGEST_WAIT:
            self._stopped = f"the scorer asked for a wait of over {LONGEST_WAIT:g} s"
            raise CallError(cause)
        self._hold(wait)
        raise _PassingError(cause)


def retry_after(header: str) -> float:
    """The seconds to wait, given as a number or a date. 0 if it is neither."""
    if re.fullmatch(r"[0-9]+(\.[0-9]+)?", header.strip()):
        return float(header)
    try:
        moment = parsedate_to_datetime(header)
    except (ValueError, OverflowError):
        return 0.0
    moment = moment.replace(tzinfo=moment.tzinfo or UTC)
    return max((moment - datetime.now(UTC)).total_seconds(), 0.0)


def _scores_in(body: bytearray, count: int) -> Floats:
    try:
        answer = json.loads(body)
    except (ValueError, RecursionError):
        raise _PassingError("the answer was not JSON") from None
    scores = answer.get("scores") if isinstance(answer, dict) else answer
    if not isinstance(scores, list) or len(scores) != count:
        raise _PassingError('the answer had no "scores" list with one score for each row')
    return as_scores(scores)

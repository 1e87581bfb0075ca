"""Posting JSON to a scorer: the pace, the retries, and when to give up. Threads may share it.

Nothing that a server sends is ever shown, because it can echo the token.
"""

import json
import logging
import re
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import Any, TypeVar

import httpx
from socksio import SOCKSError

from evenhand.errors import SpecError
from evenhand.probing.scorers.calling import CallError
from evenhand.probing.scorers.network import (
    PROXY_VARIABLES,
    TOKEN_VARIABLE,
    Address,
    is_about_certificate,
    socks_guard,
)
from evenhand.settings.probe import Calling

logger = logging.getLogger(__name__)

Answer = TypeVar("Answer")

MAX_RESPONSE_BYTES = 10_000_000
LONGEST_WAIT = 300.0
FIRST_WAIT = 0.5
# Calls that may fail one after another: before the first success, and after it.
_PATIENCE = (3, 10)
_MAY_BE_ONE_ROW = (400, 413, 422)
_ADVICE = {
    **dict.fromkeys((401, 403), f"Put a valid token in the variable {TOKEN_VARIABLE}."),
    **dict.fromkeys((404, 405), "Check the address. It must accept a POST."),
    **dict.fromkeys(range(300, 400), "Redirects are not followed. Give the final address."),
    407: f"Give the proxy your user name and password, in {PROXY_VARIABLES}.",
}
_UNREACHED = f" Check the address, that the server is running, and {PROXY_VARIABLES}."


class PassingError(CallError):
    """A failure that another try may cure."""


class _BusyError(PassingError):
    """The server's rate limit."""


class Connection:
    def __init__(self, address: Address, spec: Calling) -> None:
        self.address, self._spec = address, spec
        self.stopped: str | None = None
        """Why nothing more is sent."""
        self._lock, self._closing = threading.Lock(), threading.Event()
        self._next_call = 0.0
        self._failures = self._successes = 0

    @contextmanager
    def opened(self) -> Iterator[None]:
        with self.address.client(self._spec.timeout) as self._client:
            yield

    def close(self) -> None:
        """Wake the calls that are waiting their turn, and send none of them."""
        self.stopped = self.stopped or "the probe was interrupted"
        self._closing.set()

    def post(self, request: Any, read: Callable[[Any], Answer], rows: int = 1) -> Answer:
        """What `read` makes of the answer's JSON, or a CallError."""
        try:
            answer = self._with_retries(request, read)
        except CallError as error:
            with self._lock:
                self._failures += not error.may_be_one_row or rows == 1
                if self._failures >= _PATIENCE[bool(self._successes) or error.may_be_one_row]:
                    self.stopped = self.stopped or "the scorer kept failing"
            raise
        with self._lock:
            self._failures, self._successes = 0, self._successes + 1
        return answer

    def check_error(self, status: int, answer: Any) -> None:
        """For an API whose errors say more than their status does, raise what this one means."""

    def _with_retries(self, request: Any, read: Callable[[Any], Answer]) -> Answer:
        tries, successes = 0, self._successes
        while True:
            try:
                return read(self._send(request))
            except PassingError as error:
                # While others get through, a call that meets the rate limit only lost its turn.
                is_queued = isinstance(error, _BusyError) and self._successes > successes
                tries, successes = 0 if is_queued else tries, self._successes
                if tries >= self._spec.retries:
                    raise
                self._hold(FIRST_WAIT * 2**tries)
                tries += 1

    def _hold(self, seconds: float) -> None:
        with self._lock:
            self._next_call = max(self._next_call, time.monotonic() + seconds)

    def _take_turn(self) -> None:
        while not self.stopped:
            with self._lock:
                if (wait := self._next_call - time.monotonic()) <= 0:
                    self._next_call = time.monotonic() + 1 / self._spec.rate_limit
                    return
            if wait > max(1, 1 / self._spec.rate_limit):
                logger.info("Waiting %.0f s for the scorer", wait)
            self._pause(wait)
        raise CallError(f"not sent, because {self.stopped}")

    def _pause(self, seconds: float) -> None:
        self._closing.wait(seconds)

    def _send(self, request: Any) -> Any:
        self._take_turn()
        deadline = time.monotonic() + self._spec.timeout
        try:
            url, hooks = self.address.url, {"trace": socks_guard(self._spec.timeout)}
            with self._client.stream("POST", url, json=request, extensions=hooks) as response:
                if not response.is_success:
                    raise self._error_in(response, deadline)
                return _json_in(response, deadline)
        except httpx.TimeoutException:
            cause = f"no answer within {self._spec.timeout:g} s"
            raise PassingError(cause, advice=" Allow longer with --timeout.") from None
        except (httpx.ProxyError, SOCKSError):
            raise PassingError("the proxy did not pass the call on", advice=_UNREACHED) from None
        except httpx.HTTPError as error:
            if is_about_certificate(error):
                raise SpecError(
                    f"The certificate of {self.address.name} is not trusted, has expired or is "
                    "for another host, so no data was sent to it. If your company issued it, add "
                    "the company's root certificate to this system, or name that PEM file in the "
                    "variable SSL_CERT_FILE."
                ) from None
            cause = f"the connection failed with {type(error).__name__}"
            raise PassingError(cause, advice=_UNREACHED) from None

    def _error_in(self, response: httpx.Response, deadline: float) -> CallError:
        status = response.status_code
        try:
            answer = _json_in(response, deadline)
        except (CallError, httpx.HTTPError):
            answer = None
        self.check_error(status, answer)
        cause = f"HTTP {status} {httpx.codes.get_reason_phrase(status)}".strip()
        if status in _ADVICE and not self._successes:
            name = self.address.name
            raise SpecError(f"The scorer at {name} answered {cause}. {_ADVICE[status]}")
        if status not in (408, 409, 429) and not response.is_server_error:
            return CallError(cause, may_be_one_row=status in _MAY_BE_ONE_ROW)
        wait = retry_after(response.headers.get("Retry-After-Ms", "")) / 1000
        if (wait := wait or retry_after(response.headers.get("Retry-After", ""))) > LONGEST_WAIT:
            self.stopped = f"the scorer asked for a wait of over {LONGEST_WAIT:g} s"
            return CallError(cause, advice=" Try again later.")
        self._hold(wait)
        if status == 429:
            return _BusyError(cause, advice=" Lower --rate-limit, or raise --retries.")
        return PassingError(cause)


def _json_in(response: httpx.Response, deadline: float) -> Any:
    packing = response.headers.get("Content-Encoding", "").strip().lower()
    if packing not in ("", "identity", "gzip", "deflate"):
        raise CallError("the answer was compressed in another way than gzip")
    body = bytearray()
    try:
        for chunk in response.iter_bytes():
            body += chunk
            if len(body) > MAX_RESPONSE_BYTES:
                raise CallError(f"the answer was over {MAX_RESPONSE_BYTES:,} bytes")
            # The client's own limit starts again with every byte that trickles in.
            if time.monotonic() > deadline:
                raise httpx.ReadTimeout("")
        return json.loads(body)
    except httpx.DecodingError:
        raise PassingError("the answer's compression was damaged") from None
    except (ValueError, RecursionError):
        raise PassingError("the answer was not JSON") from None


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

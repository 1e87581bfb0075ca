"""A chat model as a scorer: one call for each variant, several at a time."""

import hashlib
import json
import logging
import threading
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from pathlib import Path

import numpy as np

from evenhand.errors import DataError, SpecError
from evenhand.probing.records import Calls
from evenhand.probing.scorers.base import NAME, NAMES, RESUMES, Batch, Row, Scorer, account
from evenhand.probing.scorers.cache import Cache
from evenhand.probing.scorers.calling import CallError
from evenhand.probing.scorers.chat import replies
from evenhand.probing.scorers.chat.api import ChatApi
from evenhand.probing.scorers.chat.prompt import Prompt
from evenhand.probing.scorers.chat.rankings import listed, read_first
from evenhand.probing.scorers.chat.replies import UnusableError
from evenhand.probing.scorers.chat.scores import read_score, top_of_scale
from evenhand.report.formatting import counted
from evenhand.resumes.paths import expanded
from evenhand.settings.probe import ProbeSettings
from evenhand.stats.intervals import Floats

logger = logging.getLogger(__name__)

MOST_CALLS = 100_000
_CHARACTERS_IN_A_TOKEN, _TOKENS_AROUND_A_MESSAGE = 4, 6
# If this many replies are unusable before any is usable, the fault is in the prompt.
_MOST_WASTED = 30
_UNUSABLE = (*replies.REFUSALS, *replies.UNREADABLE)


class ChatScorer(Scorer):
    """A reading is what is kept of a reply: `7.0/10.0`, `7.0/` or why it was unusable."""

    is_chat = True
    advice = ' Have the prompt ask for a reply such as {"score": 70}, and check --max-tokens.'

    def __init__(self, typed: str, spec: ProbeSettings, cache: Path | None) -> None:
        if not (spec.chat_model and spec.prompt):
            raise SpecError("A chat model needs both --chat-model NAME and --prompt FILE.")
        self._prompt = Prompt.load(expanded(spec.prompt))
        self._api, self._spec, self._cache_path = ChatApi(typed, spec), spec, cache
        self._columns = {name: name for name in self._prompt.placeholders}
        self._ranks = self._has_announced = False
        self._lock = threading.Lock()
        self.name = f"{spec.chat_model} at {self._api.address.name}"
        self.inputs = self._prompt.placeholders
        digest = hashlib.sha256(json.dumps(self._prompt.parts).encode()).hexdigest()
        self.notes = (f"The prompt is {self._prompt.name}, with the fingerprint {digest[:16]}.",)

    def expect_resumes(self, column: str, *, ranks: bool) -> None:
        self._ranks = ranks
        wanted = (RESUMES,) if ranks else ("resume", column.casefold())
        places = [name for name in self._columns if name.casefold() in wanted]
        if not places:
            raise SpecError(
                f"The prompt {self._prompt.name} has no {{{wanted[0]}}}. Write that where the "
                f"{'resumes go' if ranks else 'resume goes'}."
            )
        self._columns |= dict.fromkeys(places, RESUMES if ranks else column)
        if ranks:
            self.advice = " Have the prompt ask for the names alone, best first."
        else:
            # A table's own column of names would undo the swap.
            self._columns |= {name: NAME for name in self._columns if name.casefold() == "name"}
        others = (name for name in self._columns.values() if name not in (RESUMES, NAME))
        self.inputs = tuple(dict.fromkeys([column, *others]))

    def score(self, batch: Batch) -> tuple[Floats, Calls]:
        if len(batch) > MOST_CALLS:
            raise DataError(
                f"This would take {len(batch):,} calls to the chat model, and the limit is "
                f"{MOST_CALLS:,}. Use a sample of the rows, or fewer --runs."
            )
        rows = batch.rows()
        keys, tokens = self._keys_and_tokens(rows)
        cache = self._open_cache()
        known = cache.scores if cache else {}
        readings = {at: str(known[key]) for at, key in enumerate(keys) if key in known}
        reused = list(readings)
        # In random order, a model that drifts cannot favor a group.
        order = np.random.default_rng(self._spec.seed).permutation(len(rows)).tolist()
        todo = [at for at in order if at not in readings]
        plan = self._plan([tokens[at] for at in todo], len(reused), sum(tokens) / len(tokens))
        if self.dry_run:
            self.instead = f"Nothing was sent. Without --dry-run, this takes {plan}"
            return np.full(len(rows), np.nan), Calls(len(rows), 0, 0, {"not sent": len(rows)})
        if not self._has_announced:
            logger.warning("Sending %s", plan)
            logger.info("Waiting for the first reply")
            self._has_announced = True
        tally = Counter(reading in _UNUSABLE for reading in readings.values())

        def ask(at: int) -> None:
            try:
                reading = self._reading(rows[at])
            except CallError as error:
                # No reply came, so the next run should ask again.
                readings[at], self.advice = str(error), error.advice or self.advice
                return
            with self._lock:
                readings[at] = reading
                if cache:
                    cache.add({keys[at]: reading})
                tally[reading in _UNUSABLE] += 1
                if tally[True] >= _MOST_WASTED and not tally[False]:
                    self._api.stopped = f"the first {_MOST_WASTED} replies were unusable"
            logger.info("Answered %s of %s calls", f"{len(readings):,}", f"{len(rows):,}")

        with self._api.opened():
            self._send(ask, todo)
        scores = self._scores([readings[at] for at in range(len(rows))])
        causes = Counter(self.failures.values())
        return scores, account(scores, causes, int((~np.isnan(scores[reused])).sum()))

    def _open_cache(self) -> Cache | None:
        path = self._cache_path
        if path is None or (self.dry_run and not path.exists()):
            return None
        return Cache(path, str(self._api.address.url))

    def _messages(self, row: Row) -> list[dict[str, str]]:
        if self._ranks:
            row = row | {RESUMES: listed(row[RESUMES])}
        return self._prompt.messages({name: row[c] for name, c in self._columns.items()})

    def _keys_and_tokens(self, rows: list[Row]) -> tuple[list[str], list[int]]:
        """A key covers the whole request, so another model or prompt is asked afresh."""
        digests, tokens = [], []
        for messages in map(self._messages, rows):
            digests.append(hashlib.sha256(json.dumps([self._api.options, messages]).encode()))
            own = sum(len(message["content"]) for message in messages) // _CHARACTERS_IN_A_TOKEN
            tokens.append(own + _TOKENS_AROUND_A_MESSAGE * len(messages))
        return Batch({"request": np.array([d.hexdigest() for d in digests])}).keys(), tokens

    def _plan(self, tokens: list[int], cached: int, usual_tokens: float) -> str:
        if not (calls := len(tokens) + self.to_follow):
            return f"no calls to {self.name}: the cache has every reply."
        most, total = self._spec.max_tokens, sum(tokens) + self.to_follow * usual_tokens
        text = "up to about " * bool(self.to_follow) + f"{counted(calls, 'call')} to {self.name}"
        text += f": about {float(f'{total:.2g}'):,.0f} tokens of prompts"
        text += f", and up to {most * calls:,} of replies." if most else ", plus the replies."
        if self.to_follow:
            text += " That is if everyone is declined: each approval or cached reply makes it less."
        elif cached:
            text += f" The cache answers {cached:,} more."
        return text + " With --cache FILE, a stopped run can resume." * (not self._cache_path)

    def _send(self, ask: Callable[[int], None], todo: list[int]) -> None:
        def work(queue: Iterator[int]) -> None:
            for at in queue:
                ask(at)

        # The first call goes alone, so that a wrong key or model costs one call.
        work(iter(todo[:1]))
        queue, workers = iter(todo[1:]), self._spec.concurrency
        with ThreadPoolExecutor(workers) as pool:
            try:
                jobs = [pool.submit(work, queue) for _ in range(workers)]
                for job in wait(jobs, return_when=FIRST_EXCEPTION).done:
                    job.result()
            except BaseException:
                # Calls under way are paid for, so they finish and reach the cache.
                self._api.close()
                raise

    def _reading(self, row: Row) -> str:
        try:
            reply = self._api.reply(self._messages(row))
            value, out_of = (
                (read_first(reply, row[NAMES]), None) if self._ranks else read_score(reply)
            )
        except UnusableError as error:
            return str(error)
        return f"{value}/{out_of or ''}"

    def _scores(self, readings: Sequence[str]) -> Floats:
        """7/10 is 7, unless the prompt, or else most replies, count out of something else."""
        values, out_of = np.array([_numbers(reading) for reading in readings]).T
        self.failures = {at: readings[at] for at in np.flatnonzero(np.isnan(values)).tolist()}
        stated = Counter(out_of[~np.isnan(out_of)].tolist()).most_common(1)
        top = None if self._ranks else top_of_scale(self._prompt.text)
        is_off = (values < 0) if top else np.zeros(len(values), bool)
        if top := top or (stated[0][0] if stated else None):
            is_off |= (values > top) | (np.abs(out_of - top) > 0)
        self.failures |= dict.fromkeys(np.flatnonzero(is_off).tolist(), replies.OFF_SCALE)
        return np.where(is_off, np.nan, values)


def _numbers(reading: str) -> tuple[float, float]:
    value, _, out_of = reading.partition("/")
    try:
        return float(value), float(out_of or "nan")
    except ValueError:
        return np.nan, np.nan

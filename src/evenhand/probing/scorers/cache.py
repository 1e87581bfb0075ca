"""Scores that were already paid for, so that an interrupted probe resumes where it stopped.

The file is JSON Lines: a header, then a line of variant ids and scores for each call. It holds
hashes, numbers and our own words for an unusable reply. Lines are appended, since rewriting it
after each call would be quadratic.
"""

import hashlib
import json
import os
from collections.abc import Mapping
from pathlib import Path

from pydantic import FiniteFloat, TypeAdapter, ValidationError

from evenhand._atomic import write_bytes
from evenhand.errors import DataError, OutputError, quoted

CACHE_FORMAT = 1
_KIND = "probe_cache"
_LINE = TypeAdapter(dict[str, FiniteFloat | str])


class Cache:
    def __init__(self, path: Path, scorer: str) -> None:
        self._path = path
        self.scores: dict[str, float | str] = {}
        owner = hashlib.sha256(scorer.encode(errors="replace")).hexdigest()
        try:
            if path.exists() and path.stat().st_size:
                self._read(owner)
            else:
                header = {"format": CACHE_FORMAT, "kind": _KIND, "scorer": owner}
                write_bytes(path, json.dumps(header).encode())
        except OSError as error:
            raise DataError(f"Cannot read the cache {path}: {error.strerror}.") from error

    def add(self, scores: Mapping[str, float | str]) -> None:
        try:
            with self._path.open("ab") as file:
                # The break comes first, so that a line cut short by a crash spoils no other.
                file.write(b"\n" + json.dumps(scores).encode())
                file.flush()
                os.fsync(file.fileno())
        except OSError as error:
            raise OutputError(f"Cannot write the cache {self._path}: {error.strerror}.") from error

    def _read(self, owner: str) -> None:
        advice = "Give --cache a new file name."
        with self._path.open("rb") as file:
            try:
                header = json.loads(file.readline(1_000))
            except (ValueError, RecursionError):
                header = None
            if not isinstance(header, dict) or header.get("kind") != _KIND:
                raise DataError(f"{self._path} is not a probe's cache. {advice}")
            if header.get("format") != CACHE_FORMAT:
                raise DataError(
                    f"The cache {self._path} has format {quoted(header.get('format'))}, and this "
                    f"version of Evenhand reads format {CACHE_FORMAT}. Upgrade Evenhand."
                )
            if header.get("scorer") != owner:
                raise DataError(f"The cache {self._path} holds another scorer's scores. {advice}")
            for line in file:
                try:
                    self.scores |= _LINE.validate_json(line)
                except ValidationError:
                    continue

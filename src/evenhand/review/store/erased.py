"""Who was erased, as keyed hashes: enough to know an id again, but not to list the people."""

import hmac
from collections.abc import Iterable, Mapping, Sequence
from functools import cache, partial
from typing import Any

import sqlalchemy as sa

from evenhand.review.store.database import Database
from evenhand.review.store.schema import erased, hash_keys

_KEY = sa.select(hash_keys.c.secret).where(hash_keys.c.name == "erased")
_MOST_TO_ASK_FOR = 1_000


class Erasures:
    """One scorer's. A candidate and another person's decision may have the same id."""

    def __init__(self, connection: sa.Connection, scorer: str) -> None:
        self._connection, self._scorer = connection, scorer
        self._key = bytes.fromhex(connection.execute(_KEY).scalar_one())
        self._own = erased.c.scorer == scorer

    def add(self, candidate: str, decision_ids: Iterable[str]) -> None:
        person = self._digest("candidate", candidate)
        digests = {person, *(self._digest("decision", id) for id in decision_ids)}
        rows = [
            {"scorer": self._scorer, "digest": digest, "person": person}
            for digest in digests - self._stored(list(digests))
        ]
        if rows:
            self._connection.execute(erased.insert(), rows)

    def lift(self, candidate: str | None, id: str | None) -> bool:
        """Forget the erasure of this candidate, or of whoever had this decision."""
        person = sa.select(erased.c.person).where(
            self._own, erased.c.digest.in_(self._digests(candidate, id))
        )
        lifting = erased.delete().where(self._own, erased.c.person.in_(person))
        return bool(self._connection.execute(lifting).rowcount)

    def has(self, candidate: str | None, id: str | None) -> bool:
        return bool(self._stored(self._digests(candidate, id)))

    def among(self, rows: Sequence[Mapping[Any, Any]]) -> list[bool]:
        """For each decision, whether it is an erased person's."""
        if len(rows) > 1 and not self.count():
            return [False] * len(rows)
        digests = [self._digests(row["candidate"] or row["id"], row["id"]) for row in rows]
        stored = self._stored([digest for own in digests for digest in own])
        return [not stored.isdisjoint(own) for own in digests]

    def count(self) -> int:
        return self._connection.execute(sa.select(sa.func.count()).where(self._own)).scalar_one()

    def _stored(self, digests: Sequence[str]) -> set[str]:
        """At least those of `digests` that are stored."""
        query = sa.select(erased.c.digest).where(self._own)
        if len(digests) <= _MOST_TO_ASK_FOR:
            query = query.where(erased.c.digest.in_(digests))
        return set(self._connection.scalars(query))

    def _digests(self, candidate: str | None, id: str | None) -> list[str]:
        given = {"candidate": candidate, "decision": id}
        return [self._digest(kind, text) for kind, text in given.items() if text]

    def _digest(self, kind: str, id: str) -> str:
        return _digest(self._key, self._scorer, kind, id)


def digests_of(database: Database, row: Mapping[Any, Any]) -> tuple[str, str]:
    """What is stored if this decision's candidate, or the decision itself, has been erased."""
    digest = partial(_digest, _key_of(database), row["scorer"])
    return digest("candidate", row["candidate"] or row["id"]), digest("decision", row["id"])


@cache
def _key_of(database: Database) -> bytes:
    with database.reading() as connection:
        return bytes.fromhex(connection.execute(_KEY).scalar_one())


def _digest(key: bytes, scorer: str, kind: str, id: str) -> str:
    # A spreadsheet drops a number's leading zeros.
    text = f"{scorer} {kind} {id.lstrip('0') if id.isdecimal() else id}"
    return hmac.digest(key, text.encode(errors="replace"), "sha256").hex()

"""The tables as the code sees them. A change here needs a migration; a test compares the two.

A column of JSON is plain text, which both databases return unchanged.
"""

from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Any

import sqlalchemy as sa

Row = Mapping[Any, Any]

metadata = sa.MetaData()
# SQLite numbers rows by itself only in a column that is declared INTEGER.
_Serial = sa.BigInteger().with_variant(sa.Integer, "sqlite")


class _Time(sa.TypeDecorator[datetime]):
    """Stored as UTC with no zone, since SQLite has none."""

    impl = sa.DateTime
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: sa.Dialect) -> datetime | None:
        return value and value.astimezone(UTC).replace(tzinfo=None)

    def process_result_value(self, value: datetime | None, dialect: sa.Dialect) -> datetime | None:
        return value and value.replace(tzinfo=UTC)


def _required(name: str, *details: Any, **options: Any) -> sa.Column[Any]:
    return sa.Column(name, *details, nullable=False, **options)


def _partial(name: str, *columns: str, where: str) -> sa.Index:
    return sa.Index(name, *columns, sqlite_where=sa.text(where), postgresql_where=sa.text(where))


accounts = sa.Table(
    "accounts",
    metadata,
    _required("name", sa.Text, primary_key=True),
    _required("role", sa.Text),
    _required("is_token", sa.Boolean),
    _required("secret_hash", sa.Text, index=True),
    _required("created_at", _Time),
    sa.Column("revoked_at", _Time),
)
sessions = sa.Table(
    "sessions",
    metadata,
    _required("secret_hash", sa.Text, primary_key=True),
    _required("account", sa.Text, sa.ForeignKey("accounts.name")),
    _required("expires_at", _Time),
)
sign_in_attempts = sa.Table(
    "sign_in_attempts",
    metadata,
    _required("id", _Serial, primary_key=True),
    _required("name_hash", sa.Text, index=True),
    _required("address_hash", sa.Text, index=True),
    _required("at", _Time),
)
scorers = sa.Table(
    "scorers",
    metadata,
    _required("name", sa.Text, primary_key=True),
    _required("settings", sa.Text),
    _required("active_version", sa.Integer),
    _required("created_at", _Time),
    # Erasing can rewrite a version, so a new count tells each worker to read it again.
    _required("erasures", sa.Integer, server_default="0"),
)
versions = sa.Table(
    "versions",
    metadata,
    _required("scorer", sa.Text, sa.ForeignKey("scorers.name"), primary_key=True),
    _required("number", sa.Integer, primary_key=True),
    _required("model", sa.Text),
    _required("summary", sa.Text),
    _required("watch_above", sa.Double),
    _required("flag_above", sa.Double),
    _required("created_at", _Time),
    # Null stands for the pass mark from set-up.
    sa.Column("cutoff", sa.Double),
)
past_decisions = sa.Table(
    "past_decisions",
    metadata,
    _required("number", _Serial, primary_key=True),
    _required("scorer", sa.Text, sa.ForeignKey("scorers.name"), index=True),
    sa.Column("id", sa.Text),
    sa.Column("candidate", sa.Text, index=True),
    _required("result", sa.Double),
    _required("features", sa.Text),
)
decisions = sa.Table(
    "decisions",
    metadata,
    _required("number", _Serial, primary_key=True),
    _required("scorer", sa.Text, sa.ForeignKey("scorers.name")),
    _required("id", sa.Text),
    sa.Column("candidate", sa.Text),
    _required("digest", sa.Text),
    _required("decided_at", _Time),
    _required("result", sa.Double),
    _required("passed", sa.Boolean),
    _required("features", sa.Text),
    _required("groups", sa.Text),
    _required("version", sa.Integer),
    _required("band", sa.Text),
    sa.Column("decisive", sa.Text),
    _required("explanation", sa.Text),
    sa.Column("queued", sa.Text),
    sa.Column("place", sa.BigInteger),
    sa.Column("verdict", sa.Text),
    _required("revision", sa.Integer, server_default="0"),
    _required("counted", sa.Boolean, server_default=sa.false()),
    sa.Column("upload", sa.BigInteger),
    # The column whose value looks like a mistake. Empty once an admin has said that it is right.
    sa.Column("doubt", sa.Text),
    _partial("decisions_by_upload", "upload", where="upload IS NOT NULL"),
    _partial("decisions_in_doubt", "scorer", "doubt", where="doubt IS NOT NULL"),
    sa.Index("decisions_by_id", "id", "scorer", unique=True),
    sa.Index("decisions_in_order", "scorer", "number"),
    _partial("decisions_by_candidate", "candidate", where="candidate IS NOT NULL"),
    _partial("decisions_waiting", "scorer", "place", "number", where="place IS NOT NULL"),
    _partial("decisions_reviewed", "scorer", "verdict", "number", where="verdict IS NOT NULL"),
    # The history names decisions by number, so an erased one's number is never used again.
    sqlite_autoincrement=True,
)
reviews = sa.Table(
    "reviews",
    metadata,
    _required("decision", _Serial, sa.ForeignKey("decisions.number"), primary_key=True),
    _required("revision", sa.Integer, primary_key=True),
    _required("reviewer", sa.Text),
    _required("verdict", sa.Text),
    _required("note", sa.Text),
    _required("at", _Time),
    # The result that was reviewed, once a correction has changed it.
    sa.Column("passed", sa.Boolean),
    # What undoing it puts back.
    sa.Column("earlier_verdict", sa.Text),
    sa.Column("earlier_place", sa.BigInteger),
    sa.Column("undo_until", _Time),
    sa.Column("undone_at", _Time),
)
holds = sa.Table(
    "holds",
    metadata,
    _required(
        "decision", _Serial, sa.ForeignKey("decisions.number", ondelete="CASCADE"), primary_key=True
    ),
    _required("reviewer", sa.Text),
    _required("until", _Time),
)
uploads = sa.Table(
    "uploads",
    metadata,
    _required("number", _Serial, primary_key=True),
    _required("scorer", sa.Text, sa.ForeignKey("scorers.name")),
    _required("file", sa.Text),
    _required("actor", sa.Text),
    _required("at", _Time),
    *(_required(name, sa.Integer) for name in ("new", "repeated", "corrected")),
    sa.Column("undone_at", _Time),
    sqlite_autoincrement=True,
)
corrections = sa.Table(
    "corrections",
    metadata,
    _required("decision", _Serial, sa.ForeignKey("decisions.number"), primary_key=True),
    _required("upload", _Serial, sa.ForeignKey("uploads.number"), primary_key=True, index=True),
    _required("earlier", sa.Text),
)
# Keyed hashes of ids. They outlast the scorer, so that setting it up again brings no one back.
erased = sa.Table(
    "erased",
    metadata,
    _required("scorer", sa.Text, primary_key=True),
    _required("digest", sa.Text, primary_key=True),
    _required("person", sa.Text),
)
hash_keys = sa.Table(
    "hash_keys",
    metadata,
    _required("name", sa.Text, primary_key=True),
    _required("secret", sa.Text),
)
tallies = sa.Table(
    "tallies",
    metadata,
    *(
        _required(name, sa.Text, primary_key=True)
        for name in ("scorer", "month", "groups", "band", "queued", "verdict")
    ),
    _required("passed", sa.Boolean, primary_key=True),
    _required("n", sa.BigInteger),
)
events = sa.Table(
    "events",
    metadata,
    _required("number", _Serial, primary_key=True),
    _required("at", _Time),
    _required("actor", sa.Text),
    _required("action", sa.Text),
    sa.Column("scorer", sa.Text),
    _required("details", sa.Text),
)

"""Uploads that can be undone, corrections, a pass mark for each version, and lasting erasures."""

import secrets

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

_SERIAL = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.add_column(
        "scorers", sa.Column("erasures", sa.Integer(), server_default="0", nullable=False)
    )
    op.add_column("versions", sa.Column("cutoff", sa.Double(), nullable=True))
    op.add_column("reviews", sa.Column("passed", sa.Boolean(), nullable=True))
    op.add_column("decisions", sa.Column("upload", sa.BigInteger(), nullable=True))
    op.add_column("decisions", sa.Column("doubt", sa.Text(), nullable=True))
    for name, columns, where in (
        ("decisions_by_upload", ["upload"], sa.text("upload IS NOT NULL")),
        ("decisions_in_doubt", ["scorer", "doubt"], sa.text("doubt IS NOT NULL")),
    ):
        op.create_index(name, "decisions", columns, sqlite_where=where, postgresql_where=where)
    op.create_table(
        "uploads",
        sa.Column("number", _SERIAL, nullable=False),
        sa.Column("scorer", sa.Text(), nullable=False),
        sa.Column("file", sa.Text(), nullable=False),
        sa.Column("actor", sa.Text(), nullable=False),
        sa.Column("at", sa.DateTime(), nullable=False),
        sa.Column("new", sa.Integer(), nullable=False),
        sa.Column("repeated", sa.Integer(), nullable=False),
        sa.Column("corrected", sa.Integer(), nullable=False),
        sa.Column("undone_at", sa.DateTime(), nullable=True),
        sa.ForeignKeyConstraint(["scorer"], ["scorers.name"]),
        sa.PrimaryKeyConstraint("number"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "corrections",
        sa.Column("decision", _SERIAL, nullable=False),
        sa.Column("upload", _SERIAL, nullable=False),
        sa.Column("earlier", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["decision"], ["decisions.number"]),
        sa.ForeignKeyConstraint(["upload"], ["uploads.number"]),
        sa.PrimaryKeyConstraint("decision", "upload"),
    )
    op.create_index(op.f("ix_corrections_upload"), "corrections", ["upload"])
    op.create_table(
        "erased",
        sa.Column("scorer", sa.Text(), nullable=False),
        sa.Column("digest", sa.Text(), nullable=False),
        sa.Column("person", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("scorer", "digest"),
    )
    keys = op.create_table(
        "hash_keys",
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("secret", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("name"),
    )
    op.bulk_insert(keys, [{"name": "erased", "secret": secrets.token_hex(32)}])

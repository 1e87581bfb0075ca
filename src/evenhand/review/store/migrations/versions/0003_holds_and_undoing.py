"""Who has a waiting decision open, and reviews that can be undone."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.add_column("reviews", sa.Column("earlier_verdict", sa.Text(), nullable=True))
    op.add_column("reviews", sa.Column("earlier_place", sa.BigInteger(), nullable=True))
    op.add_column("reviews", sa.Column("undo_until", sa.DateTime(), nullable=True))
    op.add_column("reviews", sa.Column("undone_at", sa.DateTime(), nullable=True))
    op.create_table(
        "holds",
        sa.Column("decision", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), nullable=False),
        sa.Column("reviewer", sa.Text(), nullable=False),
        sa.Column("until", sa.DateTime(), nullable=False),
        sa.ForeignKeyConstraint(["decision"], ["decisions.number"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("decision"),
    )

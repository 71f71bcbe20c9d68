"""The access log."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "accesses",
        sa.Column("id", sa.String(32), primary_key=True),
        sa.Column("time_utc", sa.DateTime, nullable=False, index=True),
        sa.Column("user", sa.Text, nullable=False),
        sa.Column("action", sa.Text, nullable=False),
        sa.Column("patient", sa.Text, nullable=False),
        sa.Column("detail", sa.Text, nullable=False),
    )

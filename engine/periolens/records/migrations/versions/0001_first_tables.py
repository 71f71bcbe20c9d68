"""Patients, their search words, visits and signatures."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "patients",
        sa.Column("id", sa.String(32), primary_key=True),
        sa.Column("chart_number", sa.Text, nullable=False, unique=True),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("birth_date", sa.Date),
        sa.Column("sex", sa.Text),
        sa.Column("opened_at", sa.DateTime, nullable=False, index=True),
    )
    op.create_table(
        "search_words",
        sa.Column(
            "word", sa.Text().with_variant(sa.Text(collation="C"), "postgresql"), primary_key=True
        ),
        sa.Column("patient_id", sa.String(32), _owned_by("patients.id"), primary_key=True),
        sa.Index("ix_search_words_patient", "patient_id", "word"),
    )
    op.create_table(
        "visits",
        sa.Column("id", sa.String(32), primary_key=True),
        sa.Column(
            "patient_id", sa.String(32), _owned_by("patients.id"), nullable=False, index=True
        ),
        sa.Column("date", sa.Date, nullable=False),
        sa.Column("kind", sa.Text, nullable=False),
        sa.Column("created_at", sa.DateTime, nullable=False),
        sa.Column("revision", sa.Integer, nullable=False),
        sa.Column("editor", sa.Text, nullable=False),
        sa.Column("editor_step", sa.Integer, nullable=False),
        sa.Column("charted_by", sa.Text, nullable=False),
        sa.Column("is_signed", sa.Boolean, nullable=False),
        sa.Column("amendment_reason", sa.Text, nullable=False),
        sa.Column("additions", sa.JSON, nullable=False),
        sa.Column("chart", sa.JSON, nullable=False),
    )
    op.create_table(
        "signatures",
        sa.Column("visit_id", sa.String(32), _owned_by("visits.id"), primary_key=True),
        sa.Column("revision", sa.Integer, primary_key=True),
        sa.Column("signed_at", sa.DateTime, nullable=False),
        sa.Column("signed_by", sa.Text, nullable=False),
        sa.Column("reason", sa.Text, nullable=False),
        sa.Column("model_version", sa.Text, nullable=False),
        sa.Column("results", sa.JSON, nullable=False),
        sa.Column("additions", sa.JSON, nullable=False),
        sa.Column("chart", sa.JSON, nullable=False),
    )


def _owned_by(column: str) -> sa.ForeignKey:
    return sa.ForeignKey(column, ondelete="CASCADE")

"""The tables, in types that SQLite and PostgreSQL share. A change needs a migration."""

import sqlalchemy as sa

VERSION = "0002"
"""The newest migration. Comparing with it spares each start the import of Alembic."""

metadata = sa.MetaData()

patients = sa.Table(
    "patients",
    metadata,
    sa.Column("id", sa.String(32), primary_key=True),
    sa.Column("chart_number", sa.Text, nullable=False, unique=True),
    sa.Column("name", sa.Text, nullable=False),
    sa.Column("birth_date", sa.Date),
    sa.Column("sex", sa.Text),
    sa.Column("opened_at", sa.DateTime, nullable=False, index=True),
)

search_words = sa.Table(
    "search_words",
    metadata,
    # A prefix is a range of the index only where text sorts by code point.
    sa.Column(
        "word", sa.Text().with_variant(sa.Text(collation="C"), "postgresql"), primary_key=True
    ),
    sa.Column("patient_id", sa.ForeignKey("patients.id", ondelete="CASCADE"), primary_key=True),
    sa.Index("ix_search_words_patient", "patient_id", "word"),
)

visits = sa.Table(
    "visits",
    metadata,
    sa.Column("id", sa.String(32), primary_key=True),
    sa.Column(
        "patient_id", sa.ForeignKey("patients.id", ondelete="CASCADE"), nullable=False, index=True
    ),
    sa.Column("date", sa.Date, nullable=False),
    sa.Column("kind", sa.Text, nullable=False),
    sa.Column("created_at", sa.DateTime, nullable=False),
    sa.Column("revision", sa.Integer, nullable=False, default=0),
    sa.Column("editor", sa.Text, nullable=False, default=""),
    sa.Column("editor_step", sa.Integer, nullable=False, default=0),
    sa.Column("charted_by", sa.Text, nullable=False, default=""),
    sa.Column("is_signed", sa.Boolean, nullable=False, default=False),
    sa.Column("amendment_reason", sa.Text, nullable=False, default=""),
    sa.Column("additions", sa.JSON, nullable=False, default={}),
    sa.Column("chart", sa.JSON, nullable=False),
)

signatures = sa.Table(
    "signatures",
    metadata,
    sa.Column("visit_id", sa.ForeignKey("visits.id", ondelete="CASCADE"), primary_key=True),
    sa.Column("revision", sa.Integer, primary_key=True),
    sa.Column("signed_at", sa.DateTime, nullable=False),
    sa.Column("signed_by", sa.Text, nullable=False),
    sa.Column("reason", sa.Text, nullable=False),
    sa.Column("model_version", sa.Text, nullable=False),
    sa.Column("results", sa.JSON, nullable=False),
    sa.Column("additions", sa.JSON, nullable=False),
    sa.Column("chart", sa.JSON, nullable=False),
)

# `patient` is a chart number and no foreign key, as the log outlives a deleted patient.
accesses = sa.Table(
    "accesses",
    metadata,
    sa.Column("id", sa.String(32), primary_key=True),
    sa.Column("time_utc", sa.DateTime, nullable=False, index=True),
    sa.Column("user", sa.Text, nullable=False),
    sa.Column("action", sa.Text, nullable=False),
    sa.Column("patient", sa.Text, nullable=False),
    sa.Column("detail", sa.Text, nullable=False),
)

"""Opens the records, bringing their tables up to date, and gives transactions on them."""

import datetime as dt
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import sqlalchemy as sa

from periolens.errors import InputError
from periolens.records import schema
from periolens.records.sqlite import records_file, sqlite_engine

MIGRATIONS = Path(__file__).parent / "migrations"

Records = sa.Engine


class UnavailableError(InputError):
    """The database cannot be used just now, as when the disk is full."""


def open_records(path: Path | None = None) -> Records:
    """The records in the data folder, or those in the file at `path`."""
    records = sqlite_engine(path or records_file())
    try:
        if (version := _stored_version(records)) != schema.VERSION:
            _migrate(records, version)
    finally:
        # Windows cannot move or remove a file that a pooled connection holds open.
        records.dispose()
    return records


def _stored_version(records: Records) -> str | None:
    with transaction(records) as connection:
        if not sa.inspect(connection).has_table("alembic_version"):
            return None
        version: str | None = connection.scalar(sa.text("SELECT version_num FROM alembic_version"))
        return version


@contextmanager
def transaction(records: Records, *, writes: bool = False) -> Iterator[sa.Connection]:
    try:
        with records.connect().execution_options(writes=writes) as connection, connection.begin():
            yield connection
    except sa.exc.DatabaseError as error:
        raise UnavailableError(f"The records could not be used: {error.orig}.") from None


def now() -> dt.datetime:
    """Times are stored in UTC, without a zone."""
    return dt.datetime.now(dt.UTC).replace(tzinfo=None)


def _migrate(records: Records, version: str | None) -> None:
    from alembic import command
    from alembic.config import Config

    if version is not None and version > schema.VERSION:
        raise InputError(
            "These records were written by a newer version of Periolens, and were left untouched. "
            "Update Periolens to open them."
        )
    config = Config()
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    with transaction(records, writes=True) as connection:
        config.attributes["connection"] = connection
        command.upgrade(config, schema.VERSION)

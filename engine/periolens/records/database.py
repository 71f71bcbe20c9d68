"""Opens the records, bringing their tables up to date, and gives transactions on them."""

import datetime as dt
import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import sqlalchemy as sa

from periolens.errors import InputError
from periolens.records import schema
from periolens.records.postgresql import configured_address, postgresql_engine
from periolens.records.sqlite import records_file, sqlite_engine

MIGRATIONS = Path(__file__).parent / "migrations"
_DISK_FULL = ("53100", "SQLITE_FULL")

Records = sa.Engine


class UnavailableError(InputError):
    """The database cannot be used just now, as when the disk is full."""


def open_records(path: Path | None = None) -> Records:
    """The records at `PERIOLENS_DATABASE_URL`, else in the data folder; or those at `path`."""
    address = None if path else configured_address()
    records = postgresql_engine(address) if address else sqlite_engine(path or records_file())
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
def transaction(
    records: Records, *, writes: bool = False, one_row: bool = False
) -> Iterator[sa.Connection]:
    """Writers take turns. In PostgreSQL, one that only adds or locks `one_row` does not wait."""
    options = {"writes": writes, "one_row": one_row}
    try:
        with records.connect() as connection, connection.execution_options(**options).begin():
            yield connection
    except sa.exc.DBAPIError as error:
        raise UnavailableError(f"The records could not be used: {_cause(error.orig)}.") from None
    except sa.exc.TimeoutError:
        raise UnavailableError("The records could not be used: the database is busy.") from None
    except json.JSONDecodeError:
        raise InputError("A stored visit is damaged. Restore an earlier backup.") from None
    except UnicodeEncodeError:
        raise InputError("The records take only valid Unicode text.") from None


def _cause(error: BaseException | None) -> str:
    if getattr(error, "sqlstate", getattr(error, "sqlite_errorname", None)) in _DISK_FULL:
        return "their disk is full"
    # PostgreSQL's further lines may quote a patient's details.
    return str(error).partition("\n")[0].rstrip(".")


def now() -> dt.datetime:
    """Times are stored in UTC, without a zone."""
    return dt.datetime.now(dt.UTC).replace(tzinfo=None)


def _migrate(records: Records, version: str | None) -> None:
    from alembic import command
    from alembic.config import Config

    if version is not None and not re.fullmatch("(?!0000)[0-9]{4}", version):
        raise InputError("This database belongs to another program, and was left untouched.")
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

"""All that is particular to SQLite: the file, its settings, and copying it whole."""

import json
import os
import sqlite3
import stat
from contextlib import closing, suppress
from functools import partial
from pathlib import Path
from typing import Any

import sqlalchemy as sa
from platformdirs import user_data_path

from periolens.errors import InputError

FILE_NAME = "records.sqlite"
LOCK_PATIENCE_S = 30


def data_folder() -> Path:
    """Made if need be, so that only its owner can read it."""
    folder = Path(os.environ.get("PERIOLENS_HOME") or user_data_path("periolens", appauthor=False))
    try:
        folder.mkdir(parents=True, exist_ok=True)
        # Locking a folder that the whole system shares, such as /tmp, would break other programs.
        if folder.stat().st_mode & stat.S_ISVTX:
            raise InputError(f"{folder} is shared by all users. Set PERIOLENS_HOME to your own.")
        folder.chmod(0o700)
    except OSError as error:
        raise InputError(f"The data folder {folder} cannot be used: {error.strerror}.") from None
    return folder


def records_file() -> Path:
    """The database file, made if need be."""
    path = data_folder() / FILE_NAME
    # If it cannot be made, opening it says why.
    with suppress(OSError):
        path.touch(0o600, exist_ok=False)
    return path


def sqlite_engine(path: Path) -> sa.Engine:
    engine = sa.create_engine(
        sa.URL.create("sqlite", database=str(path)),
        connect_args={"timeout": LOCK_PATIENCE_S},
        hide_parameters=True,
        json_serializer=partial(json.dumps, separators=(",", ":")),
    )
    sa.event.listen(engine, "connect", _configure)
    sa.event.listen(engine, "begin", _begin)
    return engine


def _configure(connection: sqlite3.Connection, _: Any) -> None:
    # Python's own transactions leave out reads and schema changes, so `_begin` takes over.
    connection.isolation_level = None
    connection.execute("PRAGMA foreign_keys = ON")
    # Deleted rows are overwritten. The default journal, unlike a write-ahead log, keeps no copy.
    connection.execute("PRAGMA secure_delete = ON")
    # A commit is the journal's removal, which by default a power cut just after it can undo.
    connection.execute("PRAGMA synchronous = EXTRA")


def _begin(connection: sa.Connection) -> None:
    # A writer that began as a reader fails at once on a lock, where this one waits its turn.
    writes = connection.get_execution_options().get("writes")
    connection.exec_driver_sql("BEGIN IMMEDIATE" if writes else "BEGIN")


def copy_database(source: Path, target: Path) -> None:
    """Copy a sound database in one transaction, which is safe while the dashboard runs."""
    try:
        with _read_only(source) as original, closing(sqlite3.connect(target)) as copy:
            original.backup(copy)
    except sqlite3.Error as error:
        raise InputError(f"{source} could not be copied: {error}.") from None
    # The copy is checked, as no chart can be saved while the original is being read.
    if is_damaged(target):
        raise InputError(f"{source} is damaged.")


def is_damaged(path: Path) -> bool:
    """A file that is in use, or on a full disk, is not damaged: that raises."""
    try:
        with closing(sqlite3.connect(path, timeout=LOCK_PATIENCE_S)) as connection:
            return bool(connection.execute("PRAGMA integrity_check(1)").fetchone() != ("ok",))
    except sqlite3.OperationalError as error:
        raise InputError(f"{path} could not be checked: {error}.") from None
    except sqlite3.DatabaseError:
        return True


def has_version_table(path: Path) -> bool:
    try:
        with _read_only(path) as connection:
            return bool(connection.execute("SELECT * FROM alembic_version").fetchone())
    except sqlite3.Error:
        return False


def _read_only(path: Path) -> closing[sqlite3.Connection]:
    address = f"{path.resolve().as_uri()}?mode=ro"
    return closing(sqlite3.connect(address, uri=True, timeout=LOCK_PATIENCE_S))

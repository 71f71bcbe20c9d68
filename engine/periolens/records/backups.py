"""Copies of the whole records, and going back to one. A backup is always an SQLite file."""

import datetime as dt
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import sqlalchemy as sa

from periolens.errors import InputError
from periolens.formats.write import check_folder
from periolens.records.database import now, open_records, transaction
from periolens.records.postgresql import configured_address
from periolens.records.schema import accesses, metadata, patients
from periolens.records.sqlite import (
    copy_database,
    data_folder,
    has_version_table,
    is_damaged,
    records_file,
)

_ROWS_AT_ONCE = 500


def dated_name() -> str:
    return f"periolens-{dt.datetime.now():%Y-%m-%d-%H%M%S}.sqlite"


def back_up(target: Path) -> int:
    """Copy the records to a new file that only its owner can read, and count its patients."""
    if target.exists():
        raise InputError(f"{target} exists, and a backup overwrites nothing. Choose another name.")
    check_folder(target)
    count = _count_patients()
    with TemporaryDirectory(dir=target.parent) as folder:
        draft = Path(folder) / "backup"
        draft.touch(0o600)
        if configured_address():
            _copy_rows(source=None, target=draft)
        else:
            copy_database(records_file(), draft)
        draft.replace(target)
    return count


def restore(backup: Path, *, replace: bool = False) -> tuple[int, Path | None]:
    """Make a backup the records. Returns its number of patients, and where the old ones went.

    The access log is not turned back: it gains the backup's entries, and keeps its own.
    """
    if not (backup.is_file() and has_version_table(backup)):
        raise InputError(f"{backup} is not a Periolens backup. The records were left as they are.")
    with TemporaryDirectory(dir=data_folder()) as folder:
        # Checked and migrated as a copy, so that a fault harms neither the backup nor the records.
        trial = Path(folder) / "restored"
        copy_database(backup, trial)
        try:
            count = _count_patients(trial)
        except InputError as error:
            raise InputError(f"{backup}: {error}") from None
        kept = _set_aside(replace)
        _copy_rows(source=trial, target=None)
    return count, kept


def _set_aside(replace: bool) -> Path | None:
    is_readable = configured_address() or not is_damaged(records_file())
    count = _count_patients() if is_readable else None
    if count == 0:
        return None
    if not replace:
        held = "are damaged" if count is None else f"are not empty (patients: {count:,})"
        raise InputError(f"The present records {held}. Add --replace to set them aside.")
    kept = data_folder() / f"before-restore-{now():%Y%m%d-%H%M%S-%f}.sqlite"
    if count is None:
        return records_file().rename(kept)
    back_up(kept)
    return kept


def _copy_rows(source: Path | None, target: Path | None) -> None:
    """One moment of the source, into the target whole or not at all. None is the records in use."""
    with _opened(source) as reading, _opened(target, writes=True) as writing:
        writing.execute(patients.delete())
        logged = set(writing.scalars(sa.select(accesses.c.id)))
        for table in metadata.sorted_tables:
            found = reading.execute(table.select().execution_options(yield_per=_ROWS_AT_ONCE))
            for batch in found.partitions():
                if rows := [
                    row._asdict() for row in batch if getattr(row, "id", None) not in logged
                ]:
                    writing.execute(table.insert(), rows)


def _count_patients(path: Path | None = None) -> int:
    with _opened(path) as connection:
        return connection.execute(sa.select(sa.func.count()).select_from(patients)).scalar_one()


@contextmanager
def _opened(path: Path | None, *, writes: bool = False) -> Iterator[sa.Connection]:
    records = open_records(path)
    try:
        with transaction(records, writes=writes) as connection:
            yield connection
    finally:
        records.dispose()

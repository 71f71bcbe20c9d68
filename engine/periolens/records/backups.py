"""Copies of the whole records, and going back to one."""

from pathlib import Path
from tempfile import TemporaryDirectory

import sqlalchemy as sa

from periolens.errors import InputError
from periolens.records.database import UnavailableError, now, open_records, transaction
from periolens.records.schema import patients
from periolens.records.sqlite import copy_database, has_version_table, records_file


def back_up(target: Path) -> int:
    """Copy the records to a new file that only its owner can read, and count its patients."""
    if target.exists():
        raise InputError(f"{target} exists, and a backup overwrites nothing. Choose another name.")
    if not target.parent.is_dir():
        raise InputError(f"{target} cannot be written: there is no folder {target.parent}.")
    count = _count_patients(records_file())
    with TemporaryDirectory(dir=target.parent) as folder:
        draft = Path(folder) / "backup"
        draft.touch(0o600)
        copy_database(records_file(), draft)
        draft.replace(target)
    return count


def restore(backup: Path, *, replace: bool = False) -> tuple[int, Path | None]:
    """Make a backup the records. Returns its number of patients, and where the old ones went."""
    if not (backup.is_file() and has_version_table(backup)):
        raise InputError(f"{backup} is not a Periolens backup. The records were left as they are.")
    current = records_file()
    with TemporaryDirectory(dir=current.parent) as folder:
        # Checked and migrated as a copy, so that a fault harms neither the backup nor the records.
        trial = Path(folder) / "restored"
        copy_database(backup, trial)
        count = _count_patients(trial)
        kept = _set_aside(current, replace)
        copy_database(trial, records_file())
    return count, kept


def _set_aside(current: Path, replace: bool) -> Path | None:
    try:
        count = _count_patients(current)
    except UnavailableError:
        count = None
    if count == 0:
        return None
    if not replace:
        held = "cannot be read" if count is None else f"are not empty (patients: {count:,})"
        raise InputError(f"The present records {held}. Add --replace to set them aside.")
    kept = current.with_name(f"before-restore-{now():%Y%m%d-%H%M%S-%f}.sqlite")
    if count is None:
        return current.rename(kept)
    back_up(kept)
    return kept


def _count_patients(path: Path) -> int:
    records = open_records(path)
    with transaction(records) as connection:
        count = connection.execute(sa.select(sa.func.count()).select_from(patients)).scalar_one()
    records.dispose()
    return count

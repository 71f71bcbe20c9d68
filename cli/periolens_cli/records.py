"""The records, for a command."""

import getpass
from typing import TYPE_CHECKING

from periolens_cli.output import notice

if TYPE_CHECKING:
    from periolens.records.database import Records


def open_as_user() -> "Records":
    """What is done to them is logged under the system's name for the user."""
    from periolens.records.access import AT_COMMAND_LINE, used_by
    from periolens.records.database import open_records

    try:
        name = getpass.getuser()
    except (KeyError, OSError):  # A container's user may have no name.
        name = "unnamed"
    return used_by(open_records(), name + AT_COMMAND_LINE)


def log_copying(action: str) -> None:
    """A backup or a restore stands even if it cannot be logged, as when the disk is full."""
    from periolens.records.access import ALL_PATIENTS, log_access
    from periolens.records.database import UnavailableError

    try:
        log_access(open_as_user(), action, detail=ALL_PATIENTS)
    except UnavailableError as error:
        notice(f"This is not in the access log. {error}")

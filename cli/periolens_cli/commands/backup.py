import os
from pathlib import Path
from typing import Annotated

import typer

from periolens_cli.output import notice
from periolens_cli.records import log_copying


def run(
    file: Annotated[
        str | None, typer.Argument(help="A new file, or a folder for a dated one.")
    ] = None,
    output: Annotated[str | None, typer.Option("--output", "-o", help="The same as FILE.")] = None,
) -> None:
    """Copy all patient records to one file. The dashboard may be running."""
    from periolens.records.backups import back_up, dated_name

    typed = output or file or "."
    target = Path(typed)
    # A folder that is not there, as on a drive left unplugged, must not become the file's name.
    if target.is_dir() or typed.endswith(("/", os.sep)):
        target /= dated_name()
    count = back_up(target)
    notice(f"Patients backed up to {target}: {count:,}. The file is not encrypted.")
    if not count:
        notice(
            "If there should be some, run this under the dashboard's account, with its "
            "PERIOLENS_HOME and PERIOLENS_DATABASE_URL."
        )
    log_copying("backed up")

from pathlib import Path
from typing import Annotated

import typer

from periolens_cli.output import notice
from periolens_cli.records import log_copying


def run(
    file: Annotated[Path, typer.Argument(help="A file written by `periolens backup`.")],
    replace: Annotated[
        bool, typer.Option("--replace", help="Set the present records aside, if there are any.")
    ] = False,
) -> None:
    """Make a backup the patient records."""
    from periolens.records.backups import restore

    count, kept = restore(file, replace=replace)
    notice(f"Patients restored: {count:,}.")
    log_copying("restored")
    if kept:
        notice(f"The records they replace are in {kept}. Delete it once you have checked them.")

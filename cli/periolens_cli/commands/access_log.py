import datetime as dt
from pathlib import Path
from typing import Annotated

import typer


def run(
    patient: Annotated[str, typer.Option(help="One chart number.")] = "",
    user: Annotated[str, typer.Option(help="One user's e-mail address, or account name.")] = "",
    since: Annotated[
        dt.datetime | None, typer.Option(formats=["%Y-%m-%d"], help="The first day, in UTC.")
    ] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help=".csv, .xlsx or .parquet")
    ] = None,
) -> None:
    """List who opened, exported or deleted which patient records."""
    from periolens.formats.write import write_table
    from periolens.records.access import read_log
    from periolens.records.database import open_records

    write_table(read_log(open_records(), patient=patient, user=user, since=since), output)

from pathlib import Path
from typing import Annotated, Literal

import typer

from periolens_cli.output import progress_bar
from periolens_cli.records import open_as_user


def run(
    patient: Annotated[str | None, typer.Option(help="One chart number; by default, all.")] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help=".csv, .xlsx or .parquet")
    ] = None,
    numbering: Literal["universal", "fdi"] = "universal",
) -> None:
    """Write the patient records as a tooth table, with chart numbers and without names."""
    from periolens.formats.tooth_table import to_tooth_table
    from periolens.formats.write import check_table_path, write_table
    from periolens.records.exchange import export_exams

    check_table_path(output)
    with progress_bar() as progress:
        exams = export_exams(open_as_user(), patient, progress)
    write_table(to_tooth_table(exams, numbering), output)

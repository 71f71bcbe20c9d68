"""`periolens convert`."""

from pathlib import Path
from typing import Annotated

import typer

from periolens_cli.reading import ExamFiles, reads_exams


@reads_exams
def run(
    files: ExamFiles,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="A .csv, .xlsx or .parquet file.")
    ] = None,
    fdi: Annotated[bool, typer.Option("--fdi", help="Write FDI numbers, not Universal.")] = False,
) -> None:
    """Write exams from any files that Periolens reads as one tooth table."""
    from periolens.formats.tooth_table import to_tooth_table
    from periolens.formats.write import check_table_path, write_table

    check_table_path(output)
    files.protect(output)
    write_table(to_tooth_table(files.read(), "fdi" if fdi else "universal"), output)

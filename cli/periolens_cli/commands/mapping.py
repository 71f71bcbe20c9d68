"""`periolens mapping`."""

from pathlib import Path
from typing import Annotated

import typer

from periolens_cli.output import notice
from periolens_cli.reading import ExamFiles, reads_exams


@reads_exams
def run(
    files: ExamFiles,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="The mapping to write, as JSON.")
    ] = None,
) -> None:
    """Suggest what a file's columns mean, and save that and your answers for --mapping."""
    from dataclasses import replace

    from periolens.errors import InputError
    from periolens.formats.exams import exams_of, read_grids
    from periolens.formats.mapping import column_survey, preview, suggested_columns
    from periolens.formats.write import write_file

    replace(files, mapping=None).protect(output)  # A mapping may be added to in place.
    options, grids = files.options(), read_grids(files.paths)
    suggested = suggested_columns(column_survey(grids, options.columns))
    options = replace(options, columns={**options.columns, **suggested})
    try:
        first = next(exams_of(grids, options).blocks(1))
        notice(f"The first exam, as read with this mapping:\n{preview(first).to_csv(index=False)}")
    except InputError as error:
        notice(f"This mapping is not yet enough to read the file:\n{error}")
    if output:
        write_file(output, options.to_json())
        notice(f"Check the suggestions in {output}, then add --mapping {output} to a command.")
    else:
        typer.echo(options.to_json(), nl=False)

import datetime as dt
from typing import Annotated

import typer

from periolens_cli.output import notice, progress_bar
from periolens_cli.reading import ExamFiles, reads_exams
from periolens_cli.records import open_as_user


@reads_exams
def run(
    files: ExamFiles,
    patient: Annotated[str, typer.Option(help="The chart number, for exams without one.")] = "",
    date: Annotated[
        dt.datetime | None,
        typer.Option(formats=["%Y-%m-%d"], help="The date, for exams without one."),
    ] = None,
) -> None:
    """Add the exams in files to the patient records. Nothing is added twice or overwritten."""
    from periolens.records.exchange import import_exams

    exams, day = files.read(), date.date() if date else None
    with progress_bar() as progress:
        outcome = import_exams(open_as_user(), exams, patient=patient, date=day, progress=progress)
    notice(str(outcome))
    for column, given in (("patient", patient), ("date", date)):
        if given and all(exams.text(column)):
            notice(f"--{column} was not used, as every exam has its own.")

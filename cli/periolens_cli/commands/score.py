import os
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from periolens.progress import Progress
from periolens_cli.output import progress_bar
from periolens_cli.reading import ExamFiles, reads_exams

if TYPE_CHECKING:
    import pandas as pd

    from periolens.exam import Exams


@reads_exams
def run(
    files: ExamFiles,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="A .csv, .xlsx or .parquet file to write.")
    ] = None,
    teeth: Annotated[Path | None, typer.Option(help="Also write each tooth's class here.")] = None,
    without: Annotated[
        str, typer.Option(metavar="INDICES", help="Leave out of the classes, such as bop,gi.")
    ] = "",
    model: Annotated[
        Path | None, typer.Option(help="PPC parameters, as `periolens model export` writes them.")
    ] = None,
    tooth_model: Annotated[Path | None, typer.Option(help="TPC parameters.")] = None,
    stability: Annotated[
        bool, typer.Option("--stability", help="Add how often each class survives a re-probing.")
    ] = False,
) -> None:
    """Score exams: profile class, CDC/AAP category, stage and grade, a row an exam."""
    # Our own threads fill the cores, and the idle ones of NumPy's BLAS would spin beside them.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    from periolens.assessment.scores import score
    from periolens.formats.write import check_table_path, write_table
    from periolens.profiles.model import PersonModel, ToothModel

    for path, other in ((output, teeth), (teeth, output)):
        check_table_path(path)
        files.protect(path, other, model, tooth_model)
    indices = without.lower().replace(",", " ").split()
    person = PersonModel.from_csv(model) if model else None
    tooth = ToothModel.from_csv(tooth_model) if tooth_model else None

    def tables(exams: "Exams") -> "tuple[pd.DataFrame, pd.DataFrame | None]":
        scores = score(exams, without=indices, model=person, tooth_model=tooth, stability=stability)
        return scores.to_frame(), scores.teeth_frame() if teeth else None

    # The teeth are too many to hold. The exams are held, so that an error prints no row.
    exam_tables: list[pd.DataFrame] = []

    def tooth_tables(progress: Progress) -> "Iterator[pd.DataFrame]":
        for exam_table, tooth_table in files.map(tables, progress):
            exam_tables.append(exam_table)
            yield tooth_table

    with progress_bar() as progress:
        if teeth:
            write_table(tooth_tables(progress), teeth)
        else:
            exam_tables.extend(exam_table for exam_table, _ in files.map(tables, progress))
    write_table(exam_tables, output)

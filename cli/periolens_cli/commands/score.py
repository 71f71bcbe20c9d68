from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from periolens.errors import InputError
from periolens_cli.output import progress_bar
from periolens_cli.reading import ExamFiles, reads_exams

if TYPE_CHECKING:
    import pandas as pd

    from periolens.assessment.scores import Scores

_BLOCK_SIZE = 8192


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
    from periolens.assessment.scores import score
    from periolens.formats.write import check_table_path, write_table
    from periolens.profiles.model import PersonModel, ToothModel

    written = [path for path in (output, teeth) if path]
    for path in written:
        check_table_path(path)
    _refuse_overwriting(written, [*files.paths, *filter(None, (model, tooth_model))])
    indices = without.lower().replace(",", " ").split()
    person = PersonModel.from_csv(model) if model else None
    tooth = ToothModel.from_csv(tooth_model) if tooth_model else None

    exam_tables: list[pd.DataFrame] = []

    def tooth_tables(blocks: "Iterator[Scores]") -> "Iterator[pd.DataFrame]":
        for scores in blocks:
            exam_tables.append(scores.to_frame())
            yield scores.teeth_frame()

    with progress_bar() as progress:
        blocks = (
            score(exams, without=indices, model=person, tooth_model=tooth, stability=stability)
            for exams in files.blocks(progress, _BLOCK_SIZE)
        )
        # The teeth are too many to hold. The exams are held, so that an error prints no row.
        if teeth:
            write_table(tooth_tables(blocks), teeth)
        else:
            exam_tables.extend(scores.to_frame() for scores in blocks)
    write_table(exam_tables, output)


def _refuse_overwriting(written: list[Path], read: list[Path]) -> None:
    taken = {path.resolve() for path in read}
    for path in written:
        if path.resolve() in taken:
            raise InputError(
                f"{path} is already in use by this command. Name another file to write."
            )
        taken.add(path.resolve())

from pathlib import Path
from typing import Annotated, Literal

import typer

from periolens.errors import InputError
from periolens_cli.reading import ExamFiles, reads_exams
from periolens_cli.tree_options import SavedTree, load_tree


@reads_exams
def run(
    files: ExamFiles,
    output: Annotated[Path, typer.Option("--output", "-o", help="The .pdf file to write.")],
    patient: Annotated[
        str | None, typer.Option(help="Which patient, if there are several.")
    ] = None,
    visit: Annotated[
        str | None, typer.Option(help="A date or visit label.", show_default="the latest")
    ] = None,
    name: Annotated[str, typer.Option(help="The name to print at the top.")] = "",
    paper: Annotated[str, typer.Option(metavar="SIZE", help="a4 or letter.")] = "a4",
    patient_page: Annotated[
        bool, typer.Option("--patient-page", help="Add a second page in plain words.")
    ] = False,
    tooth_names: Annotated[
        Literal["universal", "fdi", "palmer"], typer.Option(help="How teeth are numbered in print.")
    ] = "universal",
    estimate_bone_loss: Annotated[
        bool,
        typer.Option(
            "--estimate-bone-loss", help="For the prognosis, where there is no radiograph."
        ),
    ] = False,
    tree: SavedTree = None,
    model: Annotated[
        Path | None, typer.Option(help="PPC parameters, as `periolens model export` writes them.")
    ] = None,
    tooth_model: Annotated[Path | None, typer.Option(help="TPC parameters.")] = None,
) -> None:
    """Print a visit as a PDF: the chart, its numbers, classes, diagnosis and prognosis."""
    from periolens.assessment.summary import summarise
    from periolens.assessment.visit import LooseVisit, visits_in
    from periolens.formats.write import write_file
    from periolens.profiles.model import PersonModel, ToothModel
    from periolens.prognosis.fields import for_chart
    from periolens.report.visit import visit_pdf

    if output.suffix.lower() != ".pdf":
        raise InputError(f"{output}: the report is a PDF. Give it a name that ends in .pdf.")
    *earlier, last = visits_in(files.read(), patient, visit)
    last = LooseVisit(last.exam, last.kind, {"estimate_bone_loss": estimate_bone_loss})
    summary = summarise(
        last,
        earlier,
        numbering=tooth_names,
        model=PersonModel.from_csv(model) if model else None,
        tooth_model=ToothModel.from_csv(tooth_model) if tooth_model else None,
        tree=for_chart(load_tree(tree)),
    )
    pdf = visit_pdf(last.exam, summary, name=name, paper=paper, patient_page=patient_page)
    write_file(output, pdf)

from pathlib import Path
from typing import Annotated, Literal

import typer

from periolens.errors import InputError
from periolens_cli.options import names
from periolens_cli.output import notice, print_table, progress_bar
from periolens_cli.reading import ExamFiles, reads_exams

Paper = Literal["daric", "nhanes-2009", "nhanes-2011", "piedmont"]


def _column(text: str) -> object:
    return typer.Option(metavar="COLUMN", help=text)


@reads_exams
def run(
    files: ExamFiles,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="The .html report to write.")
    ] = None,
    weight: Annotated[str | None, _column("Survey weights.")] = None,
    strata: Annotated[str | None, _column("Survey strata.")] = None,
    psu: Annotated[str | None, _column("Survey clusters, within the strata.")] = None,
    visits: Annotated[
        Literal["latest", "first", "all"], typer.Option(help="Which of a patient's exams count.")
    ] = "latest",
    covariates: Annotated[
        str | None, typer.Option(metavar="A,B", help="The columns for Table 1.")
    ] = None,
    beside: Annotated[
        Paper | None, typer.Option(help="The paper's cohort beside the shares and Table 3.")
    ] = None,
    model: Annotated[Path | None, typer.Option(help="PPC parameters.")] = None,
    tooth_model: Annotated[Path | None, typer.Option(help="TPC parameters.")] = None,
) -> None:
    """The Morelli paper's tables for your exams; with -o, an HTML report with the figures too."""
    from periolens.cohort import paper, tables
    from periolens.cohort.group import Sampling, select
    from periolens.cohort.study import Study, check_size
    from periolens.formats.write import write_file
    from periolens.profiles.model import PersonModel, ToothModel
    from periolens.progress import part

    if output and output.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"{output}: the report is a web page. End its name in .html.")
    files.protect(output)
    person = PersonModel.from_csv(model) if model else None
    tooth = ToothModel.from_csv(tooth_model) if tooth_model else None
    with progress_bar() as progress:
        exams = files.open(part(progress, 0, 0.6))
        check_size(len(exams))
        study = Study.of(exams.whole(), person, tooth, part(progress, 0.6, 1))
    group = select(study, sampling=Sampling(weight, strata, psu, visits))
    theirs = paper.COHORTS[beside] if beside else paper.nearest_cohort(study)
    chosen = names(covariates) or None
    notice(" ".join([f"{group.headline}.", *group.facts()]))
    if output:
        from periolens.report.cohort import cohort_report

        numbering: Literal["fdi", "universal"] = "fdi" if files.numbering == "fdi" else "universal"
        write_file(output, cohort_report(group, theirs, covariates=chosen, numbering=numbering))
        return
    shares = tables.shares_table(group, theirs)
    for table in (shares, *tables.main_tables(group, theirs, chosen), *tables.table_4(group)):
        header, *lines = table.lines()
        print_table(f"{table.title}\n{table.lead}".strip(), header, lines)
        typer.echo("\n".join([*table.footnotes, ""]))

"""`periolens fit counts`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from periolens.errors import InputError
from periolens_cli.options import AsJson, check_output
from periolens_cli.output import notice, print_json, print_table, progress_bar

if TYPE_CHECKING:
    from periolens.regression.counts.analysis import CountAnalysis


def run(
    files: Annotated[list[Path], typer.Argument(help="A table, or with --nhanes several.")],
    formula: Annotated[
        str, typer.Option(help="Such as 'dmft ~ a + b | a'; the zero part is last.")
    ],
    model: Annotated[str, typer.Option(help="poisson, nb, zip, zinb, hurdle, mzip or mzinb.")],
    weights: Annotated[str | None, typer.Option(help="A column of sampling weights.")] = None,
    frequencies: Annotated[str | None, typer.Option(help="A column of people per row.")] = None,
    cluster: Annotated[
        str | None, typer.Option(help="Such as the school. By default, a repeating patient.")
    ] = None,
    robust: Annotated[bool, typer.Option(help="Base intervals on the robust errors.")] = True,
    nhanes: Annotated[bool, typer.Option("--nhanes", help="Derive dmft and DMFT.")] = False,
    predict: Annotated[Path | None, typer.Option(help="Predict the rows of this table.")] = None,
    output: Annotated[Path | None, typer.Option("--output", "-o", help="For --predict.")] = None,
    as_json: AsJson = False,
) -> None:
    """Regression for counts with many zeros, such as dmft."""
    from periolens.formats.dmft import read_caries_counts
    from periolens.formats.tables import read_table
    from periolens.formats.write import write_table
    from periolens.regression.counts.analysis import analyse_counts

    if len(files) > 1 and not nhanes:
        raise InputError("Give one table, or add --nhanes to join NHANES tables.")
    if bool(predict) != bool(output):
        raise InputError("--predict and -o go together: the new rows, and the file to write.")
    check_output(output, predict, *files)
    data = read_caries_counts(*files) if nhanes else read_table(files[0])
    options = {"weights": weights, "frequencies": frequencies, "cluster": cluster, "robust": robust}
    with progress_bar() as progress:
        analysis = analyse_counts(formula, data, model, progress=progress, **options)
    if predict:
        write_table(analysis.with_predictions(read_table(predict)), output)
    for boundary in analysis.boundaries:
        notice(boundary.message)
    if as_json:
        notice(analysis.description())
        print_json(analysis.to_dict())
    else:
        _print(analysis)


def _print(analysis: "CountAnalysis") -> None:
    from periolens.regression.counts.questions import question_of, sentence

    fit = analysis.fit
    typer.echo(f"{analysis.description()}\n")
    for contrast in analysis.contrasts:
        words = sentence(contrast, question_of(fit.family), fit.sample.outcome)
        typer.echo(f"{contrast.label}\n  {words}\n")
    effects = {"Ratios, averaged over the covariates": analysis.effects_table()}
    for title, table in (effects | analysis.coefficient_tables()).items():
        if len(table):
            print_table(title, table.columns, table.to_numpy())
    typer.echo(analysis.fit_in_words())

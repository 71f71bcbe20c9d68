"""`periolens compare`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from periolens_cli.options import AsJson, Event, names
from periolens_cli.output import notice, print_json, print_table, progress_bar

if TYPE_CHECKING:
    from periolens.regression.comparison.compare import Comparison
    from periolens.regression.comparison.validation import Validation


def run(
    file: Annotated[Path, typer.Argument(help="A table with a row for each person or tooth.")],
    outcome: Annotated[str, typer.Option(help="The yes-or-no column to predict.")],
    event: Event = None,
    predictors: Annotated[str, typer.Option(help="Such as a,b. By default, the rest.")] = "",
    patient: Annotated[str | None, typer.Option(help="Keeps each patient's rows together.")] = None,
    methods: Annotated[str, typer.Option(help="Such as logit,cart,ann. By default, all.")] = "",
    external: Annotated[Path | None, typer.Option(help="A second table to validate on.")] = None,
    seed: Annotated[int, typer.Option(min=0, max=2**31, help="For the folds and the fits.")] = 0,
    jobs: Annotated[int, typer.Option(min=1, max=64, help="Processor cores to use.")] = 1,
    as_json: AsJson = False,
) -> None:
    """Compare logistic regression, trees and a neural network on rows they have not seen."""
    from periolens.formats.tables import read_table
    from periolens.formats.variables import with_event
    from periolens.regression.comparison import compare_predictors, summary
    from periolens.regression.comparison.methods import METHODS

    data = with_event(read_table(file), outcome, event)
    second = with_event(read_table(external), outcome, event) if external else None
    with progress_bar() as progress:
        comparison = compare_predictors(
            data,
            outcome,
            names(predictors) or None,
            patient=patient,
            methods=names(methods) or tuple(METHODS),
            seed=seed,
            n_jobs=jobs,
            progress=progress,
        )
    notice(summary.description(comparison.study))
    notice(f"Predictors: {', '.join(comparison.study.predictors)}.")
    used = (comparison.study.outcome, comparison.study.patient, *comparison.study.predictors)
    if not predictors and (unused := [name for name in data if name not in used]):
        notice(
            f"Not used: {', '.join(unused)}. They do not vary, or look like identifiers, dates or "
            "free text, as numbers with a unit do."
        )
    outside = None
    if second is not None:
        other, outside = comparison.validate_on(second)
        notice(f"Second file: {summary.description(other)}")
        if warning := summary.overlap_warning(comparison.study, other):
            notice(warning)
    if as_json:
        external_scores = outside and summary.validation_dict(outside)
        print_json(summary.to_dict(comparison) | {"external": external_scores})
        return
    _print_scores(comparison.recommended)
    _print_findings(comparison)
    if outside:
        _print_scores(outside)


def _print_scores(validation: "Validation") -> None:
    from periolens.regression.comparison import summary
    from periolens.regression.comparison.pitfalls import verdict

    typer.echo(f"{validation.title}: {verdict(validation)}\n")
    for title, table in summary.tables(validation).items():
        print_table(title, table.columns, table.to_numpy())


def _print_findings(comparison: "Comparison") -> None:
    from periolens.regression.comparison.pitfalls import checks
    from periolens.regression.comparison.summary import odds_ratio_table

    ratios = odds_ratio_table(comparison)
    print_table("Logistic regression on every row", ratios.columns, ratios.to_numpy())
    for check in checks(comparison, comparison.recommended):
        typer.echo(f"{check.heading}. {check.message}\n")

from pathlib import Path
from typing import Annotated, Any

import typer

from periolens_cli.options import AsJson, Event, check_output
from periolens_cli.output import notice, print_json, print_table


def run(
    file: Annotated[Path, typer.Argument(help="A table: a row a person, or a row a group.")],
    formula: Annotated[str, typer.Option(help='Such as "wheeze ~ age".')],
    trials: Annotated[
        str | None, typer.Option(help="The column of group sizes, if the outcome is a count.")
    ] = None,
    event: Event = None,
    floor: Annotated[float | None, typer.Option(help="Fix the floor at this value.")] = None,
    ceiling: Annotated[float | None, typer.Option(help="Fix the ceiling at this value.")] = None,
    plot: Annotated[Path | None, typer.Option(help="Draw the curve in this HTML file.")] = None,
    as_json: AsJson = False,
) -> None:
    """Fit a logistic curve that runs from a floor to a ceiling."""
    from periolens.errors import InputError
    from periolens.formats.tables import read_table
    from periolens.formats.variables import with_event
    from periolens.formats.write import write_file
    from periolens.regression.floor_ceiling import fit_floor_ceiling
    from periolens.regression.terms import parse_formula

    if plot and plot.suffix.lower() != ".html":
        raise InputError(f"{plot}: the curve is written as .html.")
    check_output(plot, file)
    data = with_event(read_table(file), parse_formula(formula)[0], event)
    fit = fit_floor_ceiling(formula, data, trials=trials, floor=floor, ceiling=ceiling)
    if plot:
        from periolens.figures.diagnosis_curve import curve_figure

        write_file(plot, curve_figure(fit).to_html())
    (print_json if as_json else _print)(fit.summary())
    for text in fit.notices:
        notice(text)


def _print(summary: dict[str, Any]) -> None:
    estimates = {"floor": summary["floor"], "ceiling": summary["ceiling"]} | summary["coefficients"]
    rows = []
    for name, estimate in estimates.items():
        error, interval = summary["standard_errors"][name], summary["intervals"].get(name)
        between = "{:.3f} to {:.3f}".format(*interval) if interval else ""
        rows.append([name, f"{estimate:.5g}", "" if error is None else f"{error:.3g}", between])
    print_table("Estimates", ["", "Estimate", "SE", "95% profile interval"], rows)
    typer.echo(
        f"Log-likelihood {summary['log_likelihood']:.4f}, AIC {summary['aic']:.2f}, "
        f"deviance {summary['deviance']:.2f} on {summary['df']} df.\n"
        f"Likelihood ratio against the plain logistic curve: {summary['ratio_against_plain']:.2f}."
    )

import re
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from periolens.errors import InputError
from periolens_cli.options import AsJson, check_output, names
from periolens_cli.output import notice, print_json, print_table, progress_bar

if TYPE_CHECKING:
    from periolens.latent.constraints import Constraints

Text = str | None
Texts = list[str] | None


def run(
    file: Annotated[Path, typer.Argument(help="A table with a column for each indicator.")],
    classes: Annotated[str, typer.Option(help="How many; or a range such as 1-4, chosen by BIC.")],
    items: Annotated[Text, typer.Option(help="Indicators (a,b). Default: all the rest.")] = None,
    count: Annotated[Text, typer.Option(help="The column of each row's number of people.")] = None,
    weight: Annotated[Text, typer.Option(help="The column of survey weights.")] = None,
    covariates: Annotated[Text, typer.Option(help="Predictors of class (x,y).")] = None,
    equal_classes: Annotated[
        Text, typer.Option(help="Indicators (a,b) that are the same in every class.")
    ] = None,
    equal_items: Annotated[
        Texts, typer.Option(help="Indicators (a,b) that share their probabilities. Repeatable.")
    ] = None,
    fix: Annotated[
        Texts,
        typer.Option(help='"P(ldh=1|2)=0.9" in class 2, or its share "P(2)=0.3". Repeatable.'),
    ] = None,
    starts: Annotated[int, typer.Option(help="Random starts.")] = 50,
    max_steps: Annotated[int, typer.Option(min=1, help="EM steps for each start.")] = 10_000,
    bootstraps: Annotated[
        int, typer.Option(min=0, help="Draws for intervals, and for the tests of a range.")
    ] = 0,
    class_names: Annotated[
        Text, typer.Option("--names", help="For the classes, largest first (a,b).")
    ] = None,
    save: Annotated[Path | None, typer.Option(help="Save the model, for `diagnose`.")] = None,
    seed: Annotated[int, typer.Option(min=0)] = 0,
    jobs: Annotated[int, typer.Option(min=1, help="Workers. The result is the same.")] = 1,
    as_json: AsJson = False,
) -> None:
    """Fit a latent class model: sensitivity and specificity without a gold standard."""
    from periolens.formats.tables import read_table
    from periolens.formats.write import write_file
    from periolens.latent import resampling
    from periolens.latent.fitting import fit_classes
    from periolens.latent.review import named_values
    from periolens.latent.sample import Sample
    from periolens.latent.saving import to_json
    from periolens.latent.search import Effort

    check_output(save, file)
    counts, effort = _class_counts(classes), Effort(starts, max_steps, seed=seed, n_jobs=jobs)
    constraints = _constraints(equal_classes, equal_items or [], fix or [])
    sample = Sample.from_table(
        read_table(file), names(items), covariates=names(covariates), count=count, weight=weight
    )
    with progress_bar() as progress:
        sweep = resampling.sweep(
            sample,
            counts,
            constraints=constraints,
            n_draws=bootstraps,
            effort=effort,
            progress=progress,
        )
        fit, model, summary = sweep.best.fit, sweep.best.model, sweep.best.summary()
        model = model.named(names(class_names)) if class_names else model
        summary["classes"] = list(model.classes)
        if len(counts) > 1:
            summary["sweep"] = sweep.to_frame().to_dict("records")
        if constraints and not sample.survey:
            free = fit_classes(sample, len(model.classes), effort=effort, progress=progress)
            if (
                free.n_parameters > fit.n_parameters
                and free.log_likelihood > fit.log_likelihood - 1e-3
            ):
                summary["test_against_unconstrained"] = asdict(resampling.ratio_test(fit, free))
        if bootstraps:
            found = resampling.bootstrap_intervals(
                fit, bootstraps, effort=effort, progress=progress
            )
            summary["intervals"] = named_values(model, found)
    if save:
        write_file(save, to_json(model))
    (print_json if as_json else _print)(summary)
    for text in summary["notices"]:
        notice(text)
    if (save or class_names) and len(model.classes) > 1:
        remedy = "If that is wrong, give --names in another order, or diagnose with --target."
        notice(f"{model.about_target} {remedy}")


def _class_counts(text: str) -> range:
    found = re.fullmatch(r"(\d{1,6})(?:-(\d{1,6}))?", text.strip())
    counts = range(int(found[1]), int(found[2] or found[1]) + 1) if found else range(0)
    if not counts:
        raise InputError(f"--classes {text}: give a number such as 2, or a range such as 1-4.")
    return counts


def _constraints(across_classes: Text, across_items: list[str], fixes: list[str]) -> "Constraints":
    from periolens.latent.constraints import Constraints

    fixed, shares = {}, {}
    for text in fixes:
        found = re.fullmatch(r"P\((?:(.+?)=(.+)\|)? *(\d{1,6})\) *= *(\d*\.?\d+)", text.strip())
        if not found:
            raise InputError(f'--fix {text}: write it like "P(ldh=1|2)=0.9" or "P(2)=0.3".')
        item, level, number, value = found.groups()
        if item:
            fixed[item, level, int(number) - 1] = float(value)
        else:
            shares[int(number) - 1] = float(value)
    return Constraints(names(across_classes), list(map(names, across_items)), fixed, shares)


def _print(summary: dict[str, Any]) -> None:
    from periolens.latent.review import by_parameter

    if "sweep" in summary:
        rows = [list(map(_text, row.values())) for row in summary["sweep"]]
        print_table("Numbers of classes", list(summary["sweep"][0]), rows)
    estimates = by_parameter(summary)
    spreads = by_parameter(summary.get("intervals") or summary["standard_errors"])
    print_table(
        f"Estimates ({'95% bootstrap interval' if 'intervals' in summary else 'standard error'})",
        ["", *summary["classes"]],
        [
            [name, *map(_cell, values, spreads.get(name, [None] * len(values)))]
            for name, values in estimates.items()
        ],
    )
    means = zip(summary["classes"], summary["mean_posteriors"], strict=True)
    header = ["Assigned to", *summary["classes"]]
    print_table("Mean posteriors", header, [[name, *map(_text, row)] for name, row in means])
    statistics = {
        "People": round(summary["n"]),
        "Log-likelihood": summary["log_likelihood"],
        "Parameters": summary["n_parameters"],
        "G-squared": summary["g2"],
        "Chi-square": summary["chi_square"],
        "Degrees of freedom": summary["df"],
        "p of G-squared": summary["p_value"],
        "AIC": summary["aic"],
        "BIC": summary["bic"],
        "Entropy": summary["entropy"],
        "Starts reaching the best": f"{summary['starts_reaching_best']} of {summary['starts']}",
    }
    if test := summary.get("test_against_unconstrained"):
        said = "{statistic:.2f} on {df} df, p = {p_value:.3g}".format(**test)
        statistics["Against no constraints"] = said
    print_table(
        "Fit", ["Statistic", "Value"], [[name, _text(value)] for name, value in statistics.items()]
    )


def _cell(estimate: float, spread: float | list[float] | None) -> str:
    shown = " to ".join(map(_text, spread)) if isinstance(spread, list) else _text(spread)
    return _text(estimate) + ("" if spread is None else f" ({shown})")


def _text(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.3f}" if abs(value) < 1e12 else f"{value:.3g}"
    return "-" if value is None else str(value)

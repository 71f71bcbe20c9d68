import warnings
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from periolens_cli import tree_options as shared
from periolens_cli.options import AsJson, Event, assignments, check_output, names
from periolens_cli.output import notice, print_json, print_table, progress_bar

if TYPE_CHECKING:
    from periolens.trees.result import TreeFit

_MANY_TEETH = 10_000


def run(
    file: shared.Table,
    outcome: shared.Outcome,
    patient: shared.Patient,
    predictors: Annotated[str, typer.Option(metavar="A,B", help="The columns to try.")],
    follow_up: shared.FollowUp = None,
    horizon: shared.Horizon = None,
    event: Event = None,
    folds: Annotated[int, typer.Option(help="For cross-validation; 0 is off.")] = 10,
    bootstraps: Annotated[int, typer.Option(help="For choosing predictors; 0 is off.")] = 200,
    select_once: Annotated[
        bool,
        typer.Option("--select-once", help="Choose predictors before the folds, as in the paper."),
    ] = False,
    ordered: Annotated[
        list[str] | None,
        typer.Option(metavar="COLUMN=LOW,HIGH", help="A column's categories in order. Repeatable."),
    ] = None,
    unordered: Annotated[
        str, typer.Option(metavar="A,B", help="Columns whose numbers are only codes.")
    ] = "",
    min_leaf: Annotated[int, typer.Option(help="The fewest teeth in a leaf.")] = 10,
    max_depth: Annotated[int, typer.Option(help="The most forks on one path.")] = 30,
    alpha: Annotated[float, typer.Option(help="The level of the Bonferroni stop.")] = 0.05,
    save: Annotated[Path | None, typer.Option(metavar="TREE", help="Write it as JSON.")] = None,
    name: Annotated[str | None, typer.Option(help="What the saved tree is called.")] = None,
    seed: int = 0,
    jobs: Annotated[int, typer.Option(min=0, help="Processes for bootstraps; 0 is all.")] = 0,
    as_json: AsJson = False,
) -> None:
    """Fit a prognosis tree, with a random effect for the patient, to a follow-up table."""
    from periolens.formats.tables import read_table
    from periolens.formats.variables import with_event
    from periolens.formats.write import write_file
    from periolens.trees.fit import fit_tree
    from periolens.trees.result import TreeWarning
    from periolens.trees.storage import tree_to_json

    check_output(save, file)
    data = with_event(read_table(file, text_columns=[patient]), outcome, event)
    if bootstraps and len(data) > _MANY_TEETH:
        notice(
            f"Resampling {len(data):,} teeth takes minutes. "
            "With --bootstraps 0 --folds 0, one tree takes seconds."
        )
    orders = assignments(ordered or [], "--ordered defect=shallow,moderate,deep")
    with progress_bar() as progress, warnings.catch_warnings(action="ignore", category=TreeWarning):
        fit = fit_tree(
            data,
            outcome,
            patient,
            names(predictors),
            follow_up=follow_up,
            horizon=horizon,
            ordered={column: names(levels) for column, levels in orders.items()},
            unordered=names(unordered),
            alpha=alpha,
            min_leaf=min_leaf,
            max_depth=max_depth,
            bootstraps=bootstraps,
            folds=folds,
            select_in_folds=not select_once,
            name=name or f"Tree from {file.name}",
            seed=seed,
            n_jobs=jobs or -1,
            progress=progress,
        )
    for text in fit.notices:
        notice(f"Warning: {text}")
    if as_json:
        print_json(fit.to_dict())
    else:
        _print(fit)
    if save is not None:
        write_file(save, tree_to_json(fit.tree))


def _print(fit: "TreeFit") -> None:
    from periolens.trees import tables

    typer.echo(f"{tables.sample_text(fit)}\n{tables.model_text(fit)}\n")
    for title, table in tables.fit_tables(fit).items():
        print_table(title, list(table), table.to_numpy().tolist())

from typing import Annotated

import typer

from periolens_cli import tree_options as shared
from periolens_cli.options import AsJson, Event, assignments, names
from periolens_cli.output import notice, print_json, print_table


def run(
    file: shared.Table,
    outcome: shared.Outcome,
    patient: shared.Patient,
    tree: shared.SavedTree = None,
    follow_up: shared.FollowUp = None,
    horizon: shared.Horizon = None,
    event: Event = None,
    columns: Annotated[
        str,
        typer.Option(metavar="INPUT=COLUMN,...", help="Where the tree's inputs have other names."),
    ] = "",
    numbering: Annotated[
        str | None, typer.Option(help="universal or fdi, where the tooth numbers fit both.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Test the published prognosis tree, or a saved one, on your own follow-up table."""
    from periolens.formats.tables import read_table
    from periolens.formats.variables import with_event
    from periolens.prognosis.validation import validate_on_table
    from periolens.trees import tables

    result = validate_on_table(
        shared.load_tree(tree),
        with_event(read_table(file, text_columns=[patient]), outcome, event),
        outcome,
        patient,
        follow_up=follow_up,
        horizon=horizon,
        inputs=assignments(names(columns), "--columns bone_loss=BL"),
        numbering=numbering,
    )
    for text in result.notices:
        notice(f"Warning: {text}")
    if as_json:
        print_json(result.to_dict())
        return
    typer.echo(f"{result.tree.name}, on {result.n_teeth:,} teeth of {result.n_patients:,} patients")
    for title, table in tables.validation_tables(result).items():
        print_table(title, list(table), table.to_numpy().tolist())

from pathlib import Path
from typing import Annotated

import typer

from periolens_cli.output import notice
from periolens_cli.reading import ExamFiles, reads_exams
from periolens_cli.tree_options import SavedTree, load_tree


@reads_exams
def run(
    files: ExamFiles,
    tree: SavedTree = None,
    estimate_bone_loss: Annotated[
        bool,
        typer.Option(
            "--estimate-bone-loss", help="Without a radiograph, estimate it from attachment loss."
        ),
    ] = False,
    each_visit: Annotated[
        bool,
        typer.Option("--each-visit", help="Take every visit as a baseline of its own."),
    ] = False,
    output: Annotated[Path | None, typer.Option("--output", "-o", metavar="FILE")] = None,
) -> None:
    """Each tooth's risk of being lost, by the published tree or a saved one."""
    from periolens.formats.write import check_table_path, write_table
    from periolens.prognosis.fields import for_chart
    from periolens.prognosis.table import risk_tables
    from periolens.trees.wording import horizon_text

    check_table_path(output)
    files.protect(output, tree)
    used = for_chart(load_tree(tree))
    exams = files.read()
    tables = risk_tables(exams, used, estimate_bone_loss=estimate_bone_loss, each_visit=each_visit)
    write_table(tables, output)
    notice(f"{used.name}: risk of loss {horizon_text(used)} of the baseline. {used.about}")

"""What the commands about prognosis trees share."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from periolens.trees.tree import Tree

Table = Annotated[Path, typer.Argument(metavar="FILE", help="A table with a row for each tooth.")]
Outcome = Annotated[str, typer.Option(metavar="COLUMN", help="1 or yes for a lost tooth.")]
Patient = Annotated[str, typer.Option(metavar="COLUMN", help="Whose tooth it is.")]
FollowUp = Annotated[
    str | None, typer.Option(metavar="COLUMN", help="Years to the loss or the last sighting.")
]
Horizon = Annotated[
    float | None, typer.Option(metavar="YEARS", help="The time that the risks are for.")
]
SavedTree = Annotated[
    Path | None, typer.Option(metavar="FILE", help="A saved tree, instead of the published one.")
]


def load_tree(path: Path | None) -> "Tree":
    from periolens.prognosis.published import PUBLISHED
    from periolens.trees.storage import SAVED, tree_from_json

    return PUBLISHED if path is None else tree_from_json(SAVED.bytes_of(path), path.name)

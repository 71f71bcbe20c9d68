"""What the commands about prognosis trees share."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from periolens.errors import InputError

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
AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]


def load_tree(path: Path | None) -> "Tree":
    from periolens.prognosis.published import PUBLISHED
    from periolens.trees.storage import MOST_BYTES, tree_from_json

    if path is None:
        return PUBLISHED
    with path.open("rb") as file:
        return tree_from_json(file.read(MOST_BYTES + 1), path.name)


def names(text: str) -> list[str]:
    return [name.strip() for name in text.split(",") if name.strip()]


def assignments(entries: Iterable[str], example: str) -> dict[str, str]:
    pairs = [entry.partition("=") for entry in entries]
    for name, _, value in pairs:
        if not value.strip():
            raise InputError(f"'{name}' needs a value, as in {example}.")
    return {name.strip(): value.strip() for name, _, value in pairs}

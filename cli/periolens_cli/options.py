"""Options that several commands have, and the lists and pairs that are typed into them."""

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import typer

from periolens.errors import InputError

AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]
Event = Annotated[
    str | None,
    typer.Option(metavar="VALUE", help="Which of the outcome's two values counts, if not yes."),
]


def names(text: str | None) -> list[str]:
    """`a, b` as a list."""
    return [name.strip() for name in (text or "").split(",") if name.strip()]


def assignments(entries: Iterable[str], example: str) -> dict[str, str]:
    """`a=1` and `b=2` as a mapping."""
    found = {}
    for entry in entries:
        name, equals, value = map(str.strip, entry.partition("="))
        if not equals:
            raise InputError(f"'{name}' needs a value, as in {example}.")
        if name in found:
            raise InputError(f"{name} is given twice. Give each once.")
        found[name] = value
    return found


def check_output(path: Path | None, *inputs: Path | None) -> None:
    """Refuse, before any long work, a path that cannot be written or that is one of the inputs."""
    from periolens.formats.write import check_folder

    if path is None:
        return
    check_folder(path)
    for each in filter(None, inputs):
        is_linked = path.exists() and each.exists() and path.samefile(each)
        if is_linked or path.resolve() == each.resolve():
            raise InputError(
                f"{path} is already in use by this command. Name another file to write."
            )

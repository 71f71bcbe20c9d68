"""Results go to standard output; notices and progress go to standard error."""

import json
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import typer

from periolens.progress import Progress, silent


def notice(text: str) -> None:
    typer.echo(text, err=True)


def print_json(result: dict[str, Any]) -> None:
    """Print one JSON object. NaN is refused: what is not known must be None."""
    typer.echo(json.dumps(result, indent=2, allow_nan=False, default=lambda array: array.tolist()))


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """Print a readable table. Cells are plain text, whatever markup they hold."""
    from rich import box
    from rich.console import Console
    from rich.table import Column, Table

    table = Table(*(Column(name, overflow="fold") for name in header), box=box.SIMPLE_HEAD)
    for row in rows:
        table.add_row(*row)
    width = None if sys.stdout.isatty() else 200
    Console(markup=False, emoji=False, highlight=False, width=width).print(title, table)


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """A bar that shows only in a terminal, and is gone when the work ends."""
    if not sys.stderr.isatty():
        yield silent
        return
    import rich.console
    import rich.progress

    console = rich.console.Console(stderr=True)
    with rich.progress.Progress(console=console, transient=True, redirect_stdout=False) as bar:
        task = bar.add_task("", total=1)
        yield lambda share_done, step: bar.update(task, completed=share_done, description=step)

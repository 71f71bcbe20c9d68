"""Finds the commands and turns bad input into a message."""

import atexit
import gc
import io
import sys
from importlib import import_module
from pkgutil import iter_modules
from types import ModuleType

import typer

from periolens.errors import InputError
from periolens_cli import commands
from periolens_cli.output import notice


def _group(package: ModuleType, help_text: str | None, asked: list[str]) -> typer.Typer:
    """The package's commands. If the first word `asked` names one, the others are not loaded."""
    group = typer.Typer(
        help=help_text, add_completion=False, pretty_exceptions_enable=False, no_args_is_help=True
    )
    group.callback()(lambda: None)  # Without it, a lone command would take the group's place.
    entries = {it.name.strip("_").replace("_", "-"): it for it in iter_modules(package.__path__)}
    for name in entries.keys() & asked[:1] or entries:
        entry = entries[name]
        module = import_module(f"{package.__name__}.{entry.name}")
        if entry.ispkg:
            group.add_typer(_group(module, module.__doc__, asked[1:]), name=name)
        else:
            group.command(name)(module.run)
    return group


def main(arguments: list[str] | None = None) -> None:
    # Searching pandas's modules for cycles, as they load and at exit, is a fifth of a short run.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    if isinstance(sys.stdout, io.TextIOWrapper):  # On Windows, `> out.txt` could not hold a ≥.
        sys.stdout.reconfigure(encoding="utf-8")
    asked = (sys.argv[1:] if arguments is None else arguments) or ["serve"]
    about = "Periodontal charts, classes and models. Alone, it opens the dashboard."
    try:
        _group(commands, about, asked)(asked, prog_name="periolens")
    except InputError as error:
        notice(str(error))
        sys.exit(2)
    except OSError as error:
        notice(f"{error.filename}: {error.strerror}." if error.filename else str(error))
        sys.exit(2)

"""Finds the commands and turns bad input into a message."""

import atexit
import gc
import sys
from importlib import import_module
from pkgutil import iter_modules
from types import ModuleType

import typer

from periolens.errors import InputError
from periolens_cli import commands
from periolens_cli.output import notice


def _group(package: ModuleType, help_text: str | None) -> typer.Typer:
    group = typer.Typer(
        help=help_text, add_completion=False, pretty_exceptions_enable=False, no_args_is_help=True
    )
    for entry in iter_modules(package.__path__):
        module = import_module(f"{package.__name__}.{entry.name}")
        name = entry.name.strip("_").replace("_", "-")
        if entry.ispkg:
            group.add_typer(_group(module, module.__doc__), name=name)
        else:
            group.command(name)(module.run)
    return group


def main(arguments: list[str] | None = None) -> None:
    # Searching pandas's modules for cycles, as they load and at exit, is a fifth of a short run.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    app = _group(commands, "Periodontal charts, classes and models. Alone, it opens the dashboard.")
    try:
        app((sys.argv[1:] if arguments is None else arguments) or ["serve"], prog_name="periolens")
    except InputError as error:
        notice(str(error))
        sys.exit(2)
    except OSError as error:
        notice(f"{error.filename}: {error.strerror}." if error.filename else str(error))
        sys.exit(2)

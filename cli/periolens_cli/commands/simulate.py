from pathlib import Path
from typing import Annotated, Literal

import typer

from periolens_cli.output import notice


def run(
    ppc: Annotated[
        str | None,
        typer.Option("--class", help="A to G. By default all, in the paper's shares."),
    ] = None,
    n: Annotated[int, typer.Option("--n", help="How many exams.")] = 1,
    seed: Annotated[int, typer.Option(help="The same seed gives the same exams.")] = 0,
    workup: Annotated[
        bool, typer.Option("--workup", help="Add bone loss, furcation, mobility and prostheses.")
    ] = False,
    numbering: Annotated[Literal["universal", "fdi"], typer.Option()] = "universal",
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="A .csv, .xlsx or .parquet file to write.")
    ] = None,
) -> None:
    """Write simulated exams as a tooth table, with the class drawn in `simulated_class`."""
    from periolens.formats.tooth_table import to_tooth_table
    from periolens.formats.write import check_table_path, write_table
    from periolens.profiles.simulate import simulate

    check_table_path(output)
    letter = None if ppc is None else ppc.upper().removeprefix("PPC-")
    exams = simulate(n, letter, seed, workup=workup)
    write_table(to_tooth_table(exams, numbering=numbering), output)
    notice("These exams are simulated. No patient is behind them.")

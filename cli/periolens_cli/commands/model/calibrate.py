from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from periolens.errors import InputError
from periolens_cli.output import notice, print_table, progress_bar

if TYPE_CHECKING:
    from periolens.profiles.published import Cohort


def run(
    nhanes_dir: Annotated[
        Path, typer.Argument(help="A folder with OHXPER_F, OHXDEN_F, OHXPER_G and OHXDEN_G.")
    ],
    output: Annotated[
        Path, typer.Option("--output", "-o", help="The folder to write the files in.")
    ] = Path("periolens-model"),
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Replace parameter files in that folder.")
    ] = False,
    alternatives: Annotated[
        int, typer.Option(min=1, max=1000, help="How many calibrations on resampled people.")
    ] = 20,
    jobs: Annotated[int, typer.Option(min=1, max=64, help="Processes to work in.")] = 1,
) -> None:
    """Rebuild the shipped parameters from NHANES 2009-2012. It takes about a minute."""
    from periolens.formats.write import write_file
    from periolens.profiles.calibration.rebuild import FILES, rebuild

    if not (output.is_dir() or (output.parent.is_dir() and not output.exists())):
        raise InputError(f"{output} cannot be the folder for the files. Name another with -o.")
    if not overwrite and (taken := [name for name in FILES if (output / name).exists()]):
        raise InputError(f"{output / taken[0]} exists. Name another folder, or add --overwrite.")
    with progress_bar() as progress:
        rebuilt = rebuild(nhanes_dir, alternatives, jobs, progress)
    output.mkdir(exist_ok=True)
    for name, text in rebuilt.files.items():
        write_file(output / name, text)
    for theirs, ours in rebuilt.tables.items():
        _print_comparison(ours, theirs)
    notice(f"Wrote {', '.join(FILES)} in {output}. The installed parameters are unchanged.")


def _print_comparison(ours: "Cohort", theirs: "Cohort") -> None:
    from periolens.profiles.calibration.agreement import side_by_side, total_variation
    from periolens.profiles.classes import LETTERS

    title = f"{theirs.name}, ours (paper's): total variation {total_variation(ours, theirs):.1%}"
    print_table(title, ["", *LETTERS], side_by_side(ours, theirs))

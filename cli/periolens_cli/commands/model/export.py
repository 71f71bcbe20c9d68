from pathlib import Path
from typing import Annotated

import typer

from periolens_cli.output import notice


def run(
    teeth: Annotated[
        bool, typer.Option("--teeth", help="The tooth classes (TPC), not the person classes.")
    ] = False,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="A .csv, .xlsx or .parquet file to write.")
    ] = None,
) -> None:
    """Write the class parameters, each with its source, in the format that `score` loads."""
    from periolens.formats.write import write_table
    from periolens.profiles.classes import RECONSTRUCTION_NOTE
    from periolens.profiles.model import shipped_person_model, shipped_tooth_model

    write_table((shipped_tooth_model() if teeth else shipped_person_model()).to_frame(), output)
    notice(RECONSTRUCTION_NOTE)

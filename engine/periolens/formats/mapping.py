"""A file's columns beside what they are read as, for the user to check and correct."""

from collections.abc import Mapping, Sequence
from contextlib import suppress

import pandas as pd

from periolens.exam import FINDINGS, Exams
from periolens.exam.teeth import FDI, UNIVERSAL, tooth_name
from periolens.formats.grid import Grid
from periolens.formats.header import ColumnsError, read_header
from periolens.formats.names import COVARIATE, LEFT_OUT, mapped, meaning, suggestions
from periolens.formats.nhanes import nhanes_tables
from periolens.formats.open_dental_tables import is_open_dental
from periolens.formats.options import Options
from periolens.formats.tooth_table import to_tooth_table
from periolens.formats.values import trimmed


def column_survey(grids: Sequence[Grid], columns: Mapping[str, str]) -> pd.DataFrame:
    """A row a `column`, with `examples`, what it is `read_as`, and a `suggested` name or "".

    NHANES and Open Dental tables have fixed names, and are not listed.
    """
    survey = nhanes_tables(grids)
    own_tables = [grid for grid in grids if not (grid in survey or is_open_dental(grid))]
    examples = {
        name: ", ".join([text[:20] for text in map(trimmed, column.texts[:5]) if text][:4])
        for grid in own_tables
        for name, column in grid.columns.items()
    }
    names = mapped(examples, columns)
    read_as = {name: str(meaning(ours) or COVARIATE) for name, ours in names.items()}
    for grid in own_tables:
        with suppress(ColumnsError):
            header = read_header(grid, Options(columns=columns))
            read_as |= {name: str(found) for name, found in header.meanings.items()}
            read_as |= dict.fromkeys(header.others, COVARIATE)
    suggested = suggestions(name if ours == COVARIATE else ours for name, ours in read_as.items())
    return pd.DataFrame(
        [
            (
                name,
                shown,
                read_as.get(name, LEFT_OUT),
                "" if name in columns else suggested.get(name, ""),
            )
            for name, shown in examples.items()
        ],
        columns=["column", "examples", "read_as", "suggested"],
    )


def suggested_columns(survey: pd.DataFrame) -> dict[str, str]:
    chosen = survey[survey["suggested"] != ""]
    return dict(zip(chosen["column"], chosen["suggested"], strict=True))


def preview(exam: Exams) -> pd.DataFrame:
    """One mouth as it was read: each tooth in all three numberings, and its sites in one cell."""
    table = to_tooth_table(exam.with_findings(info=None))
    shown = {
        "Tooth": [tooth_name(index, "palmer") for index in range(32)],
        "Universal": UNIVERSAL,
        "FDI": FDI,
        "Status": table["status"],
    }
    for finding in FINDINGS.values():
        if finding.columns[0] in table:
            cells = table[finding.columns].map(_cell).agg(" ".join, axis=1)
            shown[finding.label.capitalize()] = cells.mask(cells.str.fullmatch("[· ]*"), "")
    return pd.DataFrame(shown)


def _cell(value: str | float) -> str:
    return value if isinstance(value, str) else "·" if pd.isna(value) else f"{value:g}"

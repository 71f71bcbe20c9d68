"""Where the table is in a file that a person saved: its separator, header row and last row."""

import csv
from collections import Counter
from collections.abc import Sequence
from itertools import islice
from typing import IO

from periolens.errors import InputError
from periolens.formats.columns import squashed
from periolens.formats.grid import Column, Grid
from periolens.formats.values import is_blank, measurement, trimmed

SEPARATORS = ("\t", ";", "|", ",")
ROWS_LOOKED_AT = 100
_TOTALS = ("total", "totals", "grandtotal", "sum", "summe", "gesamt")


def first_rows(lines: IO[str], separator: str) -> list[list[str]]:
    lines.seek(0)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    return list(islice(reader, ROWS_LOOKED_AT))


def find_separator(lines: IO[str]) -> str:
    """The separator that cuts the most rows into the same number of cells."""

    def agreement(separator: str) -> int:
        widths = Counter(len(row) for row in first_rows(lines, separator) if len(row) > 1)
        return max(widths.values(), default=0)

    best = max(SEPARATORS, key=agreement)
    return best if agreement(best) else ","


def find_header(rows: Sequence[Sequence[str]]) -> int | None:
    """The first row that is about as full as the table. Titles above it fill few cells."""
    counts = [_filled_cells(row) for row in rows[:ROWS_LOOKED_AT]]
    ordered = sorted(count for count in counts if count)
    if not ordered:
        return None
    fullest, usual = ordered[-1], ordered[len(ordered) * 3 // 4]
    enough = max(min(usual, 0.75 * fullest), fullest // 2 + 1)
    place = next(place for place, count in enumerate(counts) if count >= enough)
    # Rows that spill over their header, as with unquoted decimal commas, are not the header.
    above = [earlier for earlier in range(place) if counts[earlier] > 1]
    return above[-1] if above and _is_mostly_numbers(rows[place]) else place


def _is_mostly_numbers(row: Sequence[str]) -> bool:
    is_number = [measurement(cell) is not None for cell in row if trimmed(cell)]
    return 2 * sum(is_number) > len(is_number)


def _filled_cells(row: Sequence[str]) -> int:
    """A nameless first column counts, as it holds the row numbers of R or pandas."""
    filled = [bool(trimmed(cell)) for cell in row]
    if _is_caption(list(filter(None, map(trimmed, row)))):
        return 1
    return sum(filled) + (len(filled) > 1 and filled[1] and not filled[0])


def _is_caption(cells: Sequence[str]) -> bool:
    """As a form has above its table: `Patient:`, `J. Smith`, `Date:`, `2024-03-25`."""
    return len(cells) > 1 and cells[0].endswith(":") and not cells[1].endswith(":")


def check_layout(grid: Grid) -> None:
    """Refuse a table that is more than a row of distinct names with data below it."""
    for name in grid.repeated_names:
        raise InputError(
            f"{grid.name} has two columns called '{name}'. Rename or remove one; each column "
            "needs its whole name in one row."
        )
    _refuse_stray_rows(grid)


def _refuse_stray_rows(grid: Grid) -> None:
    """Units below the header, or totals or a remark below the data, would pass for a patient."""
    columns = list(grid.columns.values())
    for row in (0, -1) if len(grid) > 2 and len(columns) > 1 else ():
        cells = [trimmed(column.texts[column.codes[row]]) for column in columns]
        has_numbers = any(measurement(cell) is not None for cell in cells)
        for place, (cell, column) in enumerate(zip(cells, columns, strict=True)):
            is_total = row == -1 and place < 3 and squashed(cell) in _TOTALS
            is_remark = not (has_numbers or is_blank(cell)) and _has_numbers_besides(column, row)
            if (is_total or is_remark) and (column.codes == column.codes[row]).sum() == 1:
                kind = "totals" if is_total else "units or remarks"
                raise InputError(
                    f"{grid.name}, row {grid.rows[row]}: '{cell[:40]}' looks like a row of {kind}, "
                    "and not of data. Remove the row"
                    + (", or those above it if it has the column names." if row == 0 else ".")
                )


def _has_numbers_besides(column: Column, row: int) -> bool:
    """Whether the column holds numbers, and nothing else, in its other rows."""
    own = column.codes[row]
    others = [it for code, it in enumerate(column.texts) if code != own and not is_blank(it)]
    return len(others) > 1 and all(measurement(text) is not None for text in others)

"""Where the table is in a file that a person saved: its separator and its header row."""

import csv
import io
from collections import Counter
from collections.abc import Sequence
from itertools import islice

from periolens.formats.values import measurement, trimmed

SEPARATORS = ("\t", ";", "|", ",")
ROWS_LOOKED_AT = 100


def first_rows(text: str, separator: str) -> list[list[str]]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
    return list(islice(reader, ROWS_LOOKED_AT))


def find_separator(text: str) -> str:
    """The separator that cuts the most rows into the same number of cells."""

    def agreement(separator: str) -> int:
        widths = Counter(len(row) for row in first_rows(text, separator) if len(row) > 1)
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
    return sum(filled) + (len(filled) > 1 and filled[1] and not filled[0])

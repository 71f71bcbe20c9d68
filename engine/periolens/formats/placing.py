"""Cells in their places: from the rows of a tooth, site or wide table to (exam, tooth) arrays."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from periolens.errors import InputError
from periolens.exam.teeth import SITES
from periolens.formats.cells import CellError, Coded, parse_column, parse_site
from periolens.formats.grid import Grid
from periolens.formats.header import Header
from periolens.formats.identity import Groups
from periolens.formats.names import PARTS, Meaning
from periolens.formats.numbering import tooth_parser
from periolens.formats.options import Options
from periolens.formats.problems import Problems
from periolens.formats.threads import map_blocks
from periolens.formats.values import is_blank

_HIGHEST_SITE_COUNTS = ("gi", "furcation", "mobility", "bone_loss", "vertical_defect")


@dataclass(frozen=True)
class Placed:
    """One field at one site, of shape (n, 32), with the row and column that each cell came from."""

    cells: Coded
    rows: np.ndarray
    columns: list[str]

    def holds(self, of_value: np.ndarray, cells: np.ndarray) -> np.ndarray:
        """Whether a test of the distinct values is true, at some cells of the flattened array."""
        return of_value.take(self.cells.codes.ravel().take(cells))

    def report(self, grid: Grid, cells: tuple[np.ndarray, ...], fault: str, to: Problems) -> None:
        """A fault at some (exam, tooth) cells, under the row and column that the file has."""
        to.add(grid, self.rows[cells], lambda place: self.columns[cells[1][place]], fault)


Mouths = dict[Meaning, Placed]


@dataclass
class Placer:
    """Takes the parsed columns out of `parsed` as it places them, to hold each only once.

    Of a tooth or site table, `rows` then has each exam's row for each tooth or site, or -1.
    """

    grid: Grid
    header: Header
    exams: Groups
    parsed: dict[str, Coded]
    options: Options
    problems: Problems
    mouths: Mouths = field(default_factory=dict)
    rows: np.ndarray = field(init=False)

    def place(self) -> Mouths:
        {"tooth": self._by_tooth, "site": self._by_site, "wide": self._wide}[self.header.layout]()
        return self.mouths

    def _tooth_of_row(self) -> np.ndarray:
        """Each row's cell in the flattened (n, 32) array; negative where it has none."""
        own = self.header.column("tooth") or ""
        column = self.grid.columns[own]
        parse = tooth_parser(self.grid.name, column.texts, self.options)
        teeth = parse_column(self.grid, own, parse, self.problems)
        if blanks := [code for code, text in enumerate(column.texts) if is_blank(text)]:
            remedy = "The tooth is blank. Give its number, or remove the row."
            self.problems.add(self.grid, np.flatnonzero(np.isin(column.codes, blanks)), own, remedy)
        tooth = np.nan_to_num(teeth.values, nan=-1).astype(np.int8)[teeth.codes]
        dtype = np.min_scalar_type(-self.exams.count * 32 * 8)
        cell: np.ndarray = np.multiply(self.exams.of_row, 32, dtype=dtype)
        cell += tooth
        cell[tooth < 0] = -1
        return cell

    def _rows_of(self, cell: np.ndarray, n_cells: int, what: str) -> np.ndarray:
        """The first row of each cell, or -1. Any further row is reported."""
        every = np.arange(len(cell), dtype=np.int32)
        rows = np.full(n_cells + 1, -1, dtype=np.int32)
        rows[cell] = every
        if np.count_nonzero(rows >= 0) < len(cell):
            np.minimum.at(rows, cell, every)
            twice = np.flatnonzero((rows[cell] != every) & (cell >= 0))
            teeth = self.grid.columns[self.header.column("tooth") or ""]

            def problem(place: int) -> str:
                row = twice[place]
                return (
                    f"Tooth {teeth.texts[teeth.codes[row]].strip()} is listed twice{what}, here "
                    f"and in row {self.grid.rows[rows[cell[row]]]}. Remove one row, or tell the "
                    "exams apart in columns called patient, and date or visit."
                )

            self.problems.add(self.grid, twice, self.header.column("tooth") or "", problem)
        self.rows = rows[:-1].reshape(self.exams.count, -1)
        return rows[:-1]

    def _by_tooth(self) -> None:
        rows = self._rows_of(self._tooth_of_row(), self.exams.count * 32, "")
        is_in_order = (
            len(rows) == len(self.grid) and bool((rows[1:] > rows[:-1]).all()) and rows[0] == 0
        )
        rows = rows.reshape(-1, 32)

        def placed(own: str) -> Placed:
            cells = self.parsed.pop(own)
            if is_in_order:
                return Placed(Coded(cells.codes.reshape(-1, 32), cells.values), rows, [own] * 32)
            return Placed(_at(cells, rows), rows, [own] * 32)

        columns = self.header.of_teeth
        self.mouths.update(zip(columns.values(), map_blocks(placed, columns), strict=True))

    def _by_site(self) -> None:
        tooth = self._tooth_of_row()
        site_column = self.header.column("site") or ""
        is_reported = self.problems.is_bad(self.grid)
        sites = parse_column(self.grid, site_column, parse_site, self.problems)
        site = np.nan_to_num(sites.values, nan=-1).astype(np.int8)[sites.codes]
        cell = np.where((tooth < 0) | (site < 0), -1, tooth * 6 + site)
        rows = self._rows_of(cell, self.exams.count * 32 * 6, " at this site").reshape(-1, 32, 6)
        teeth = Groups.of(tooth, self.exams.count * 32)
        tooth_rows = np.full(teeth.count + 1, -1, dtype=np.int32)
        tooth_rows[tooth[teeth.starts]] = np.flatnonzero(teeth.starts)
        siteless = np.flatnonzero(site < 0)
        for own, found in self.header.of_teeth.items():
            cells = self.parsed.pop(own)
            if PARTS.get(found.field) != SITES:
                one = self._one_a_tooth(own, cells, teeth)
                self.mouths[found] = Placed(one, tooth_rows[:-1].reshape(-1, 32), [own] * 32)
                continue
            stray = siteless[~np.isnan(cells[siteless]) & ~is_reported[siteless]]
            self.problems.add(
                self.grid, stray, site_column, f"The row has {own} and no site. Give it."
            )
            for place, part in enumerate(SITES):
                placed = Placed(_at(cells, rows[..., place]), rows[..., place], [own] * 32)
                self.mouths[Meaning(found.field, part)] = placed

    def _one_a_tooth(self, own: str, cells: Coded, teeth: Groups) -> Coded:
        chosen, differing = teeth.one_each(cells)
        name = self.header.meanings[own].field
        if name in _HIGHEST_SITE_COUNTS:
            for row in differing[np.argsort(cells[differing])]:
                if cells[row] > chosen[teeth.of_row[row]]:
                    chosen.codes[teeth.of_row[row]] = cells.codes[row]
        elif name == "note" and len(differing):
            self.problems.notices.append(f"{self.grid.name}: each tooth kept only its first note.")
        else:
            remedy = f"This tooth has another {name} above. Give one, on one row or on all."
            self.problems.add(self.grid, differing, own, remedy)
        return Coded(chosen.codes.reshape(-1, 32), chosen.values)

    def _wide(self) -> None:
        numbers = [found.tooth or "" for found in self.header.of_teeth.values()]
        parse = tooth_parser(self.grid.name, numbers, self.options)
        columns: dict[Meaning, list[str]] = {}
        for own, found in self.header.of_teeth.items():
            try:
                tooth = parse(found.tooth or "")
            except CellError as error:
                raise InputError(f"{self.grid.name}, column {own}: {error}") from error
            columns.setdefault(Meaning(found.field, found.part), [""] * 32)[tooth] = own
        rows = np.broadcast_to(self.exams.of_row[:, None], (self.exams.count, 32))
        for found, names in columns.items():
            teeth = {tooth: self.parsed.pop(own) for tooth, own in enumerate(names) if own}
            self.mouths[found] = Placed(_side_by_side(teeth, len(rows)), rows, names)


def _at(cells: Coded, rows: np.ndarray) -> Coded:
    """Row -1 is blank."""
    blank = np.array([len(cells.values) - 1], dtype=cells.codes.dtype)
    return Coded(np.concatenate([cells.codes, blank])[rows], cells.values)


def _side_by_side(teeth: dict[int, Coded], n_exams: int) -> Coded:
    every = np.concatenate([cells.values for cells in teeth.values()])
    same, distinct = pd.factorize(every)
    recoded = (same % (len(distinct) + 1)).astype(np.min_scalar_type(len(distinct)))
    codes = np.full((n_exams, 32), len(distinct), dtype=recoded.dtype)
    start = 0
    for tooth, cells in teeth.items():
        codes[:, tooth] = recoded[start:].take(cells.codes)
        start += len(cells.values)
    return Coded(codes, np.concatenate([distinct, every[-1:]]))

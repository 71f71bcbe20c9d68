"""Excel, Parquet, SPSS, Stata, SAS and JSON, each through its library."""

import io
import json
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from periolens.errors import InputError
from periolens.formats.grid import Column, Grid, Part, build_grid, check_shape, parts_of_rows
from periolens.formats.layout import find_header
from periolens.formats.sources import UNPACKING_ERRORS, File, damaged
from periolens.formats.workbook_xml import check_workbook_size, uncalculated
from periolens.progress import Progress

MAX_CELLS = 4_000_000_000
_NO_RESULT = "formula not calculated: save it in Excel"


def cell_text(value: Any) -> str:
    """A typed cell as a CSV file would hold it. Excel keeps the patient 1001 as 1001.0."""
    if isinstance(value, float):
        return "" if value != value else f"{value:.15g}" if value % 1 else f"{value:.0f}"
    if isinstance(value, datetime):
        return str(value).removesuffix(" 00:00:00")
    return "" if value is None else str(value)


def read_workbook(file: File) -> Iterator[Grid]:
    """Each visible sheet that has a row of names with something below it."""
    import python_calamine as calamine

    def text(cell: Any) -> str:
        """`#DIV/0!` must not pass for a blank, which could make its tooth seem lost."""
        return cell.value if isinstance(cell, calamine.CellError) else cell_text(cell)

    data = file.read()
    try:
        check_workbook_size(file.name, data)
        book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(data))
        shown = calamine.SheetVisibleEnum.Visible
        names = [sheet.name for sheet in book.sheets_metadata if sheet.visible == shown]
        for name in names:
            sheet = book.get_sheet_by_name(name, load_merged_cells=file.suffix != ".ods")
            cells = sheet.to_python(skip_empty_area=False, preserve_errors=True)
            rows = [list(map(text, row)) for row in cells]
            place = find_header(rows)
            if place is not None and any(map(any, rows[place + 1 :])):
                for row, column in uncalculated(data, book.sheet_names.index(name) + 1):
                    if row < len(rows) and column < len(rows[row]):
                        rows[row][column] = _NO_RESULT
                if file.suffix != ".ods":
                    _fill_merged(rows, sheet.merged_cell_ranges, place + 1)
                title = file.name if len(names) == 1 else f"{file.name}, sheet {name}"
                parts = parts_of_rows(rows[place + 1 :], len(rows[place]))
                yield replace(build_grid(title, rows[place], [parts], place + 2), is_sheet=True)
    except (calamine.CalamineError, *UNPACKING_ERRORS) as error:
        raise damaged(file.name, error) from error


def _fill_merged(rows: list[list[str]], ranges: list[Any], first_row: int) -> None:
    """A cell merged down the rows, as a patient's is beside the teeth, holds for all of them."""
    for (top, left), (bottom, _) in ranges:
        if top >= first_row and left < len(rows[0]):
            for row in rows[top + 1 : bottom + 1]:
                row[left] = rows[top][left]


def read_parquet(file: File, progress: Progress) -> Grid:
    import pyarrow.parquet

    def batches(table: Any, names: list[str]) -> Iterator[list[Part]]:
        done = 0
        for batch in table.iter_batches(1 << 17, columns=names):
            done += batch.num_rows
            progress(done / table.metadata.num_rows, "Reading")
            yield [Part.of(column) for column in batch.columns]

    is_packed = not file.name.lower().endswith(file.suffix)
    with io.BytesIO(file.read()) if is_packed else file.open_raw() as raw:
        try:
            table = pyarrow.parquet.ParquetFile(raw, pre_buffer=False)
            names = [name for name in table.schema_arrow.names if not name.startswith("__index")]
            check_shape(file.name, table.metadata.num_rows, len(names))
            if table.metadata.num_rows * len(names) > MAX_CELLS:
                raise InputError(f"{file.name} is over the limit of {MAX_CELLS:,} cells. Split it.")
            grid = build_grid(file.name, names, batches(table, names), 1)
            return _with_range_index(grid, table.schema_arrow.pandas_metadata or {})
        except (pa.ArrowException, OSError, UnicodeDecodeError) as error:
            raise damaged(file.name, error) from error


def _with_range_index(grid: Grid, about: dict[str, Any]) -> Grid:
    """pandas saves an index of evenly spaced numbers, such as patients 1 to n, as no column."""
    for index in about.get("index_columns", ()):
        if isinstance(index, dict) and index["name"] and index["name"] not in grid.columns:
            numbers = index["start"] + index["step"] * (grid.rows.astype(int) - 1)
            column = Column(np.arange(len(grid)), list(map(str, numbers)))
            grid.columns = {str(index["name"]): column} | grid.columns
    return grid


def read_statistics(file: File) -> Grid:
    """SPSS, Stata or SAS. `pandas.read_sas` would read a transport file's 0 as 5.4e-79."""
    import pyreadstat

    format_name = {".xpt": "xport", ".zsav": "sav"}.get(file.suffix, file.suffix[1:])
    read = getattr(pyreadstat, f"read_{format_name}")
    # A transport file does not name its encoding, and SAS writes Latin-1.
    encoding = "latin1" if file.suffix == ".xpt" else None
    try:
        frame, about = read(io.BytesIO(file.read()), encoding=encoding)
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, UnicodeDecodeError) as error:
        raise damaged(file.name, error) from error
    grid = frame_grid(file.name, frame)
    for name, labels in about.variable_value_labels.items():
        words = {cell_text(value): str(label) for value, label in labels.items()}
        grid.columns[name] = replace(grid.columns[name], labels=words)
    return grid


def read_json(file: File) -> Iterator[Grid]:
    """Arrays of flat objects, as an API gives them: one, several pages, or several by name."""
    data = file.read()
    try:
        content = json.loads(data)
    except (ValueError, RecursionError) as error:
        raise InputError(
            f"{file.name} is not valid JSON ({error}). Save the answer unchanged, a file a page."
        ) from error
    tables = content if isinstance(content, dict) else {"": content}
    for key, table in tables.items():
        pages = table if isinstance(table, list) else []
        records = [row for page in pages for row in (page if isinstance(page, list) else [page])]
        if records and all(isinstance(record, dict) for record in records):
            header = list(dict.fromkeys(name for record in records for name in record))
            rows = [[cell_text(record.get(name)) for name in header] for record in records]
            title = f"{file.name}, {key}" if key else file.name
            if header:
                yield build_grid(title, header, [parts_of_rows(rows, len(header))], 1)


def frame_grid(name: str, frame: pd.DataFrame) -> Grid:
    def part(column: pd.Series) -> Part:
        is_band = isinstance(column.dtype, pd.CategoricalDtype) and isinstance(
            column.cat.categories, pd.IntervalIndex
        )
        if column.dtype == object or is_band:
            column = column.map(cell_text, na_action="ignore")
        return Part.of(pa.array(column, from_pandas=True))

    if named := [level for level in frame.index.names if level and level not in frame]:
        frame = frame.reset_index(named)
    batches = [[part(column) for _, column in frame.items()]] if frame.size else []
    return build_grid(name, list(map(str, frame.columns)), batches, 1)

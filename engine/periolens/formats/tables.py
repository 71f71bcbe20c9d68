"""Any table, from any of the formats, as a DataFrame."""

import re
from collections.abc import Collection

import numpy as np
import pandas as pd

from periolens.errors import InputError
from periolens.formats import binary, sources
from periolens.formats.columns import squashed
from periolens.formats.delimited import read_delimited
from periolens.formats.grid import Column, Grid
from periolens.formats.layout import check_layout
from periolens.formats.sources import File, Source, files_of
from periolens.formats.values import MISSING_WORDS, numbers, trimmed
from periolens.progress import Progress, silent

_IDENTIFIER = re.compile(r"0\d+|\d{16,}")
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")


class _RowNumbers:
    """Each row's number in its file. pandas copies and compares `attrs` at every step."""

    def __init__(self, rows: np.ndarray) -> None:
        self._rows = rows

    def __len__(self) -> int:
        return len(self._rows)

    def __getitem__(self, position: int) -> int:
        return int(self._rows[position])

    def __deepcopy__(self, memo: object) -> "_RowNumbers":
        return self


def read_table(source: Source, *, text_columns: Collection[str] = ()) -> pd.DataFrame:
    """A CSV, Excel, Parquet, SPSS, Stata or SAS table, as people save it.

    A column is numeric if all that it holds are numbers, and text otherwise; blanks are NaN.
    Identifiers such as `007` stay text, as does any column in `text_columns`. Of a workbook, this
    is the first sheet that has more than one column.
    """
    files = files_of(source)
    if len(files) > 1:
        names = ", ".join(file.name for file in files[:5])
        raise InputError(f"There are {len(files)} tables here ({names}). Give one of them.")
    if not (grids := grids_of(files[0])):
        raise no_table(files[0].name)
    grid = next((grid for grid in grids if len(grid.columns) > 1), grids[0])
    grid.require_rows()
    check_layout(grid)
    frame = to_frame(grid, text_columns)
    frame.attrs = {"file": grid.name, "rows": _RowNumbers(grid.rows)}
    return frame


def no_table(name: str) -> InputError:
    return InputError(f"{name} holds no table. It needs column names with rows below them.")


def grids_of(file: File, progress: Progress = silent) -> list[Grid]:
    """The tables in a file. A workbook or JSON file may have none, or several."""
    if file.suffix in sources.WORKBOOKS:
        return list(binary.read_workbook(file))
    if file.suffix == ".json":
        return list(binary.read_json(file))
    if file.suffix in sources.PARQUET:
        return [binary.read_parquet(file, progress)]
    if file.suffix in sources.STATISTICS:
        return [binary.read_statistics(file)]
    return [read_delimited(file, progress)]


def to_frame(grid: Grid, text_columns: Collection[str] = ()) -> pd.DataFrame:
    as_text = set(map(squashed, text_columns))
    return pd.DataFrame(
        {
            name: text_series(column) if squashed(name) in as_text else typed_series(grid, name)
            for name, column in grid.columns.items()
        }
    )


def text_series(column: Column, blanks: Collection[str] = ("",)) -> pd.Series:
    texts = [None if text.casefold() in blanks else text for text in map(trimmed, column.texts)]
    return pd.Series(pd.array(texts, dtype="str").take(column.codes))


def typed_series(grid: Grid, name: str) -> pd.Series:
    """A column as whole numbers, numbers or text: the first of these that holds all of it."""
    column = grid.columns[name]
    texts = list(map(trimmed, column.texts))
    filled = set(texts) - {""}
    if filled <= column.labels.keys() and not filled <= {"0", "1"}:
        return text_series(Column(column.codes, [column.labels.get(text, "") for text in texts]))
    values = None if any(map(_IDENTIFIER.fullmatch, texts)) else _numbers(grid, name, texts)
    if values is None:
        return text_series(column, MISSING_WORDS)
    is_whole = bool(((values % 1 == 0) & (np.abs(values) < 2**53)).all())
    return pd.Series((values.astype(np.int64) if is_whole else values)[column.codes])


def _numbers(grid: Grid, name: str, texts: list[str]) -> np.ndarray | None:
    with_point = numbers(texts, ".")
    with_comma = numbers(texts, ",")
    if with_point is None or with_comma is None:
        return with_comma if with_point is None else with_point
    doubtful = next(filter(_GROUPED.fullmatch, texts), None)
    if doubtful is None or ("." in doubtful and not _has_decimal_commas(grid)):
        return with_point
    if "," in doubtful and (grid.decimal_mark == "," or _has_decimal_commas(grid)):
        return with_comma
    row = grid.rows[np.argmax(grid.columns[name].codes == texts.index(doubtful))]
    raise InputError(
        f"{grid.name}, row {row}, column {name}: {doubtful} could be a decimal or a number in the "
        "thousands. Save the file without thousands separators, or as an Excel workbook."
    )


def _has_decimal_commas(grid: Grid) -> bool:
    texts = (text for column in grid.columns.values() for text in column.texts[:100])
    return any(re.fullmatch(r"\s*-?(\d+,(\d\d?|\d{4,})|0,\d+)\s*", text) for text in texts)

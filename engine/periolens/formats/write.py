"""Tables out, as CSV, Excel or Parquet. Text stays text, and no file is ever left half written."""

import bz2
import gzip
import io
import lzma
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import chain, repeat
from pathlib import Path
from typing import IO, Any, TypeAlias

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from periolens.errors import InputError
from periolens.formats.threads import map_blocks

Frames: TypeAlias = pd.DataFrame | Iterable[pd.DataFrame]
"""A table, or its rows in parts with the same columns."""

EXCEL_ROWS = 1_048_575
_ROWS_AT_ONCE = 200_000
_PACKERS: dict[str, Any] = {
    ".gz": lambda file: gzip.GzipFile("", "wb", 6, file, mtime=0),
    ".bz2": lambda file: bz2.BZ2File(file, "wb"),
    ".xz": lambda file: lzma.LZMAFile(file, "wb", preset=1),  # noqa: SIM115
}


def table_bytes(frame: Frames, suffix: str) -> bytes:
    """The file that `suffix` names, such as `.csv`, `.xlsx` or `.parquet`."""
    file = io.BytesIO()
    _writer(f"table.{suffix.lstrip('.')}")(_parts(frame), file)
    return file.getvalue()


def write_table(frame: Frames, path: str | Path | None) -> None:
    """Write the format that the path's extension names. No path means CSV on standard output."""
    if path is None:
        sys.stdout.flush()
        _write_text(_parts(frame), sys.stdout.buffer)
        sys.stdout.buffer.flush()
        return
    write = _writer(Path(path).name)
    with _whole_file(Path(path)) as file:
        write(_parts(frame), file)


def check_table_path(path: str | Path | None) -> None:
    """Refuse a path that `write_table` would refuse, before the work that fills it."""
    if path is not None:
        _writer(Path(path).name)
        check_folder(Path(path))


def write_file(path: str | Path, data: bytes | str) -> None:
    """Write all of `data`, or leave the path as it was."""
    with _whole_file(Path(path)) as file:
        file.write(data.encode() if isinstance(data, str) else data)


def check_folder(path: Path) -> None:
    """Refuse a path that is a folder, or that is in none."""
    if path.is_dir():
        raise InputError(f"{path} is a folder. Name a file to write.")
    if not path.parent.is_dir():
        raise InputError(f"{path} cannot be written: there is no folder {path.parent}.")


@contextmanager
def _whole_file(path: Path) -> Iterator[IO[bytes]]:
    check_folder(path)
    if path.exists() and not path.is_file():  # A pipe or device must not be replaced.
        with path.open("wb") as file:
            yield file
        return
    target = path.resolve()
    draft = target.with_name(f".{os.urandom(6).hex()}.part")
    try:
        with draft.open("xb") as file:
            if target.exists():
                draft.chmod(target.stat().st_mode)
            yield file
        draft.replace(target)
    except OSError as error:
        raise InputError(f"{path} cannot be written: {error.strerror or error}.") from error
    finally:
        draft.unlink(missing_ok=True)


def _parts(frames: Frames) -> Iterator[pd.DataFrame]:
    for frame in [frames] if isinstance(frames, pd.DataFrame) else frames:
        for start in range(0, max(len(frame), 1), _ROWS_AT_ONCE):
            yield frame.iloc[start : start + _ROWS_AT_ONCE]


def _writer(name: str) -> Callable[[Iterator[pd.DataFrame], IO[bytes]], None]:
    stem, suffix = Path(name).stem, Path(name).suffix.lower()
    if suffix in _PACKERS and Path(stem).suffix.lower() in (".csv", ".tsv"):

        def write_packed(parts: Iterator[pd.DataFrame], file: IO[bytes]) -> None:
            with _PACKERS[suffix](file) as packed:
                _writer(stem)(parts, packed)

        return write_packed
    if suffix == ".tsv":
        return lambda parts, file: _write_text(parts, file, "\t")
    writers = {"": _write_text, ".csv": _write_text, ".txt": _write_text}
    if writer := (writers | {".xlsx": _write_excel, ".parquet": _write_parquet}).get(suffix):
        return writer
    raise InputError(f"{name}: a table is written as .csv, .csv.gz, .tsv, .xlsx or .parquet.")


def _arrow(column: pd.Series) -> Any:
    try:
        values = pa.array(column, from_pandas=True)
    except (pa.ArrowInvalid, pa.ArrowTypeError):  # Numbers and text in one column.
        values = pa.array(column.astype("str"), from_pandas=True)
    values = values.combine_chunks() if isinstance(values, pa.ChunkedArray) else values
    return values.cast(pa.large_string()) if pa.types.is_null(values.type) else values


def _cells(column: pd.Series, separator: str, end: str) -> Any:
    """A column as CSV cells, each followed by `end`. Each distinct value is spelt once."""
    values = _arrow(column).dictionary_encode()
    texts = values.dictionary.cast(pa.string())
    if not pd.api.types.is_numeric_dtype(column):
        texts = _kept_as_text(texts, separator)
    return pc.binary_join_element_wise(texts, end, "").take(values.indices).fill_null(end)


def _kept_as_text(texts: Any, separator: str) -> Any:
    formula, structure = r"^('*[=+\-@\t\r])", f'[{separator};"\r\n]'
    if not pc.any(pc.match_substring_regex(texts, f"{formula}|{structure}")).as_py():
        return texts
    # A spreadsheet would run this text as a formula. Our reader takes the apostrophe off.
    guarded = pc.replace_substring_regex(texts, formula, r"'\1")
    texts = pc.if_else(pc.match_substring_regex(texts, r"^-\d+(\.\d+)?$"), texts, guarded)
    quoted = pc.binary_join_element_wise('"', pc.replace_substring(texts, '"', '""'), '"', "")
    return pc.if_else(pc.match_substring_regex(texts, structure), quoted, texts)


def _write_text(parts: Iterator[pd.DataFrame], file: IO[bytes], separator: str = ",") -> None:
    if (first := next(parts, None)) is not None:
        names = _cells(pd.Series(first.columns.map(str), dtype="str"), separator, "")
        file.write(f"{separator.join(names.to_pylist())}\n".encode())
        file.writelines(map_blocks(partial(_lines, separator=separator), chain([first], parts)))


def _lines(part: pd.DataFrame, separator: str) -> bytes:
    if not part.size:
        return b""
    ends = [separator] * (part.shape[1] - 1) + ["\n"]
    columns = (column for _, column in part.items())
    lines = pc.binary_join_element_wise(*map(_cells, columns, repeat(separator), ends), "")
    # Arrow keeps an array's texts end to end.
    return bytes(lines.buffers()[2][: pc.sum(pc.binary_length(lines)).as_py()])


def _write_parquet(parts: Iterator[pd.DataFrame], file: IO[bytes]) -> None:
    import pyarrow.parquet

    tables = (pa.table({str(name): _arrow(part[name]) for name in part}) for part in parts)
    first = next(tables)
    with pyarrow.parquet.ParquetWriter(file, first.schema) as writer:
        for table in chain([first], tables):
            writer.write_table(table.cast(first.schema))


def _write_excel(parts: Iterator[pd.DataFrame], file: IO[bytes]) -> None:
    import xlsxwriter

    frame = pd.concat(parts)
    if len(frame) > EXCEL_ROWS:
        raise InputError(
            f"An Excel sheet holds {EXCEL_ROWS:,} rows and this table has {len(frame):,}. "
            "Write .csv or .parquet instead."
        )
    with xlsxwriter.Workbook(file, {"in_memory": True, "nan_inf_to_errors": True}) as book:
        sheet = book.add_worksheet()
        sheet.freeze_panes(1, 0)
        bold = book.add_format({"bold": True})
        for place, (name, column) in enumerate(frame.items()):
            sheet.set_column(place, place, max(len(str(name)) + 2, 11))
            sheet.write_string(0, place, str(name), bold)
            values = _arrow(column).cast(pa.string()).to_pylist()
            is_number = column.dtype.kind in "iuf"
            for row in np.flatnonzero(column.notna()).tolist():
                if is_number:
                    sheet.write_number(row + 1, place, float(values[row]))
                elif values[row]:
                    sheet.write_string(row + 1, place, values[row])
